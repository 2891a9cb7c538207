package arena

import (
	"iter"
	"sync"

	"github.com/ncsrun/ncs/ecs"
)

// Iterator visits, in order, those that were members when it began and still
// are when their turn comes. Anything may change between calls.
//
// It reads the tiers in place until the first change, which copies the members
// once for all open iterators.
type Iterator struct {
	cursor Cursor
	shared *sharedWalk // nil once closed
	taken  int

	batch       [32]ecs.Entity
	next, ahead int // batch[next:ahead] is read but not yet taken
}

// sharedWalk belongs to all the iterators begun between two changes.
type sharedWalk struct {
	open     int
	copied   bool
	members  []ecs.Entity
	borrowed *[]ecs.Entity // the owner of members, if they are in largeCopies
}

// An arena keeps the memory of a small copy. Keeping a large one would make a
// bitset cost as much as a packed tier for good.
const largestKeptCopy = 2048

var largeCopies = sync.Pool{New: func() any { return new([]ecs.Entity) }}

func (w *sharedWalk) bytes() int {
	if w == nil {
		return 0
	}
	return 8 * cap(w.members)
}

// Iterator starts at the first member. Do not copy the result once it is in use.
func (a *Arena) Iterator() Iterator {
	if a.walks == nil {
		a.walks, a.spare = a.spare, nil
	}
	if a.walks == nil {
		a.walks = new(sharedWalk)
	}
	a.walks.open++
	return Iterator{cursor: a.Cursor(), shared: a.walks}
}

// willChange must come before anything that moves, adds or removes a member.
func (a *Arena) willChange() {
	if a.walks != nil && a.walks.open > 0 {
		a.copyForIterators()
	}
}

func (a *Arena) copyForIterators() {
	shared := a.walks
	if a.Count() > largestKeptCopy {
		shared.borrowed = largeCopies.Get().(*[]ecs.Entity)
		shared.members = *shared.borrowed
	}
	shared.members, shared.copied = a.AppendTo(shared.members[:0]), true
	a.walks = nil
}

// Next returns the next member, or false at the end.
func (it *Iterator) Next() (ecs.Entity, bool) {
	switch {
	case it.shared == nil:
	case it.shared.copied:
		for it.taken < len(it.shared.members) {
			e := it.shared.members[it.taken]
			it.taken++
			if it.cursor.arena.Contains(e) {
				return e, true
			}
		}
	default:
		if it.next == it.ahead {
			it.next, it.ahead = 0, it.cursor.Next(it.batch[:])
		}
		if it.next < it.ahead {
			it.next++
			it.taken++
			return it.batch[it.next-1], true
		}
	}
	it.Close()
	return 0, false
}

// Close ends an iteration early. It is optional: an abandoned iterator costs
// one copy of the members at the next change.
func (it *Iterator) Close() {
	shared := it.shared
	if shared == nil {
		return
	}
	it.shared = nil
	if shared.open--; shared.open == 0 && shared.copied {
		if shared.borrowed != nil {
			*shared.borrowed = shared.members
			largeCopies.Put(shared.borrowed)
			shared.members, shared.borrowed = nil, nil
		}
		shared.copied = false
		it.cursor.arena.spare = shared
	}
}

// All is an [Iterator] for a range loop, whose body may change anything.
func (a *Arena) All() iter.Seq[ecs.Entity] {
	return func(yield func(ecs.Entity) bool) {
		it := a.Iterator()
		for e, ok := it.Next(); ok && yield(e); {
			e, ok = it.Next()
		}
		it.Close()
	}
}
