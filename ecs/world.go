package ecs

import (
	"sync/atomic"
	"unsafe"

	"github.com/bits-and-blooms/bitset"

	"github.com/ncsrun/ncs/internal/indexset"
	"github.com/ncsrun/ncs/internal/slack"
)

// World holds entities and their components. Any number of goroutines may read
// it while none changes it; see Guard for sharing it further.
type World struct {
	slots    []slot
	index    paged[slot] // slots again, page by page
	free     []uint32    // a stack of slots to reuse
	count    int
	reserved int

	components []*Component
	byName     map[string]*Component

	tables      []*Table // by id; the first is nil
	bySignature map[string]*Table
	archetypes  int
	moves       uint64
	occupied    bitset.BitSet // archetype tables that have rows
	flips       flipLog
	lastSpawn   spawnRoute

	sets       [setGroups][]*Component
	membership paged[uint64] // for each entity, the groups of sets it may be in

	refIndexes []*refIndex
	doomed     []Entity // holders of cascading refs whose target has died

	// The rows that Cluster.Arrange swaps: members outside the front of a table, and others inside it.
	strays, gaps slack.Buffer[uint32]
	// everScattered has each cluster's scattered members, past ones too, so that other entities need not ask each.
	everScattered indexset.Set

	despawnHooks hookList
	removeHooks  int // on all components together
	fieldHooks   int // hooks of any kind that may use fields, which those of Track do not

	borrowState

	epoch      uint64
	clock      atomic.Uint64
	check      func(Growth) error
	anys       AnyHandler
	tableBytes int
	// What Trim keeps: its calls since the last review, and the steps that it has yet to take.
	trims   int
	chores  []chore
	freeUse slack.Gauge
	// plans counts changes of definitions, so that a stale Plan is noticed.
	plans int
}

// NewWorld returns a world with no entities and no components.
func NewWorld() *World {
	w := &World{
		byName:      map[string]*Component{},
		tables:      []*Table{nil},
		bySignature: map[string]*Table{},
		anys:        sharedAny{},
	}
	w.clock.Store(1)
	w.addArchetype(nil)
	return w
}

// Len counts live entities. O(1).
func (w *World) Len() int { return w.count }

// ArchetypeCount counts the combinations of table components that entities have had.
func (w *World) ArchetypeCount() int { return w.archetypes }

// ArchetypeMoves counts entities moved between archetypes. Spawns and despawns
// are not moves.
func (w *World) ArchetypeMoves() uint64 { return w.moves }

// Epoch changes with every structural change. While it stays the same, so do
// stores, rows, column addresses and field numbers.
func (w *World) Epoch() uint64 { return w.epoch }

// Bytes is the memory allocated for columns and indexes. What strings and Any
// values point to is not counted. O(sparse components + indexed ref fields).
func (w *World) Bytes() int {
	bytes := w.tableBytes + cap(w.slots)*int(unsafe.Sizeof(slot{})) + cap(w.free)*4 + w.membership.bytes
	for i := range w.sets {
		for _, c := range w.sets[i] {
			bytes += c.index.bytes
		}
	}
	for _, refs := range w.refIndexes {
		bytes += refs.heads.bytes + refs.links.bytes
	}
	return bytes
}

// Growth describes a step that a world is about to take.
type Growth struct {
	// Entities is how many will be alive or reserved afterwards.
	Entities int
	// Bytes is about how much World.Bytes will rise. It is usually 0.
	Bytes int
}

// SetGrowthCheck sets a function that is asked before ids are issued and before
// a table or the index grows. If it returns an error, the call that needed the
// room returns that error and changes nothing. Nil allows everything.
func (w *World) SetGrowthCheck(check func(Growth) error) { w.check = check }

func (w *World) allow(entities, bytes int) error {
	if w.check == nil {
		return nil
	}
	return w.check(Growth{Entities: w.count + w.reserved + entities, Bytes: bytes})
}

// grownCapacity doubles small arrays and adds a quarter to large ones. One
// large request gets a little slack, so that the next single spawn does not
// copy it all; pages that are never written take no memory.
func grownCapacity(capacity, needed int) int {
	const least, large = 8, 1 << 20
	step := capacity
	if capacity >= large {
		step = capacity / 4
	}
	return max(least, capacity+step, needed+needed/32)
}

// Shrink gives back the memory that despawns and removals have left unused.
// The index keeps 12 bytes for each slot, since ids are never issued twice.
// It is a structural change. O(size of the world).
func (w *World) Shrink() {
	w.lock()
	defer w.unlock()
	for _, t := range w.tables[1:] {
		t.shrink()
	}
	for _, c := range w.components {
		if c.sparse {
			c.index.shrink()
		}
		if c.removals != nil {
			c.removals.rows.shrink()
		}
	}
	for _, refs := range w.refIndexes {
		refs.heads.shrink()
		refs.links.shrink()
	}
	w.membership.shrink()
	w.free, w.doomed = resized(w.free, len(w.free)), nil
}
