package spatial

import (
	"math/bits"
	"sync/atomic"
)

// routeTable holds the cells of the A* routes to one goal: a sparse flow field.
// The cell that an entry's move leads to has an entry too.
//
// It is a hash table that is only added to, by one writer, so readers need no
// lock. Its length is a power of two, and it is at most half full.
type routeTable []routeEntry

type routeEntry struct {
	key                atomic.Uint32 // cell<<4 | move, stored last; 0 is free, as cell 0 is border
	straight, diagonal uint32
}

const routeEntryBytes = 12

// routeTableSize is the length of a table that holds this many cells.
func routeTableSize(cells int) int { return 1 << bits.Len(uint(2*cells)) }

func (r routeTable) home(cell int) int {
	return int(uint64(uint32(cell)*0x9e3779b1) * uint64(len(r)) >> 32)
}

// find returns noWay for a cell that is on no route.
func (r routeTable) find(cell int) (move, length) {
	if len(r) == 0 {
		return noWay, 0
	}
	for position := r.home(cell); ; position = (position + 1) & (len(r) - 1) {
		entry := &r[position]
		key := entry.key.Load()
		if key == 0 {
			return noWay, 0
		}
		if int(key>>4) == cell {
			return move(key & 15), entry.length()
		}
	}
}

func (e *routeEntry) length() length { return length(e.diagonal)<<32 | length(e.straight) }

// add reports whether the cell was new.
func (r routeTable) add(cell int, m move, total length) bool {
	for position := r.home(cell); ; position = (position + 1) & (len(r) - 1) {
		entry := &r[position]
		key := entry.key.Load()
		if key == 0 {
			entry.straight, entry.diagonal = uint32(total), uint32(total>>32)
			entry.key.Store(uint32(cell)<<4 | uint32(m))
			return true
		}
		if int(key>>4) == cell {
			return false
		}
	}
}

// addPath enters a path from its goal backwards, so that a reader who finds a
// cell can follow it to the end. It returns the path's length and the cells added.
func (r routeTable) addPath(t *terrain, goal int, path []move) (total length, added int) {
	cell, m := goal, arrived
	for i := len(path) - 1; ; i-- {
		if r.add(cell, m, total) {
			added++
		}
		if i < 0 {
			return total, added
		}
		m = path[i]
		cell, total = t.step(cell, m.opposite()), total+t.stepLength(cell, m.opposite())
	}
}

func (r routeTable) grown(size int) routeTable {
	grown := make(routeTable, size)
	for i := range r {
		if key := r[i].key.Load(); key != 0 {
			grown.add(int(key>>4), move(key&15), r[i].length())
		}
	}
	return grown
}
