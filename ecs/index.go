package ecs

import "github.com/ncsrun/ncs/internal/prefetch"

const (
	tableBits = 32 - generationBits
	maxTables = 1 << tableBits
)

// slot says where an entity's row is. The world's flat index and the paged
// index of a sparse set share this format, so one lookup serves both.
type slot struct {
	row uint32
	// place is the generation above the table's id. Table 0 is no table.
	place uint32
}

// What the row of a slot in no table means.
const (
	slotFree     = iota // its generation is the next to be issued
	slotReserved        // issued, and waiting to be spawned
	slotRetired         // its generations have run out
)

func newSlot(e Entity, table TableID, row int) slot {
	return slot{row: uint32(row), place: uint32(e)<<tableBits | uint32(table)}
}

func (s slot) table() TableID     { return TableID(s.place & (maxTables - 1)) }
func (s slot) generation() uint32 { return s.place >> tableBits }

// wideIndex is Index for a number that may never have been an entity: what is
// out of range stays out of range.
func (e Entity) wideIndex() uint64 { return uint64(e-firstEntity) >> generationBits }

// find returns the slot of e, or the zero slot if e does not own one.
func (w *World) find(e Entity) slot {
	if i := e.wideIndex(); i < uint64(len(w.slots)) && w.slots[i].generation() == e.Generation() {
		return w.slots[i]
	}
	return slot{}
}

// Alive tells whether e has been spawned and not despawned. It accepts any
// value. O(1).
func (w *World) Alive(e Entity) bool {
	i := e.wideIndex()
	// A wrong generation leaves high bits set, and table 0 wraps around.
	return i < uint64(len(w.slots)) && (w.slots[i].place^uint32(e)<<tableBits)-1 < maxTables-1
}

// isReserved tells whether e has been reserved and not yet spawned. O(1).
func (w *World) isReserved(e Entity) bool {
	s := w.find(e)
	return s.table() == 0 && s.row == slotReserved
}

// Issued tells whether e is alive, reserved or dead, as opposed to a number
// that was never an entity of this world. O(1).
func (w *World) Issued(e Entity) bool {
	i := e.wideIndex()
	if i >= uint64(len(w.slots)) {
		return false
	}
	s := w.slots[i]
	return e.Generation() < s.generation() || e.Generation() == s.generation() && (s.table() != 0 || s.row != slotFree)
}

// Resolve is how a ref reads: e if it is alive or reserved, otherwise 0. O(1).
func (w *World) Resolve(e Entity) Entity {
	if s := w.find(e); s.table() != 0 || s.row == slotReserved {
		return e
	}
	return 0
}

// EntityAt returns the live entity whose Index is index, or 0. O(1).
func (w *World) EntityAt(index uint32) Entity {
	if int(index) < len(w.slots) && w.slots[index].table() != 0 {
		return newEntity(index, w.slots[index].generation())
	}
	return 0
}

// IndexLimit is above the Index of every entity issued so far.
func (w *World) IndexLimit() int { return len(w.slots) }

// locate returns the archetype table and row of e, or nil if it is not alive.
// They hold until the next structural change. O(1).
func (w *World) locate(e Entity) (*Table, int) {
	s := w.find(e)
	return w.tables[s.table()], int(s.row)
}

// Locate returns the store and row that hold e's component, of either storage,
// or nil if e has none or is not alive. They hold until the next structural
// change. O(1).
func (c *Component) Locate(e Entity) (store *Store, row int) {
	if page := uint64(e-firstEntity) >> (generationBits + pageBits); page < uint64(len(c.index.pages)) {
		// firstEntity is a whole number of pages, so it need not be taken off.
		if slots := c.index.pages[page]; slots != nil {
			s := slots[e>>generationBits&pageMask]
			// A wrong generation leaves high bits set, beyond any table.
			if table := int(s.place ^ uint32(e)<<tableBits); table < len(c.ordinals) {
				return c.links[c.ordinals[table]].store, int(s.row)
			}
		}
	}
	return
}

// Has tells whether e is alive and has the component. O(1).
func (c *Component) Has(e Entity) bool {
	store, _ := c.Locate(e)
	return store != nil
}

// outgrowsCache tells whether a random row is likely to miss the cache, so that prefetching pays.
func (w *World) outgrowsCache() bool { return len(w.slots) > 1<<16 }

// LocateAll fills tables and rows, which must be as long as entities, with the
// archetype table and row of each entity; the table is 0 for one that is not
// alive. It returns the table that all of them share, or 0. The cache
// misses overlap. O(len(entities)).
func (w *World) LocateAll(entities []Entity, tables []TableID, rows []uint32) (shared TableID) {
	slots := w.slots
	tables, rows = tables[:len(entities)], rows[:len(entities)]
	if w.outgrowsCache() && len(entities) > 1 {
		for i, e := range entities {
			rows[i] = e.Index()
		}
		prefetch.Slice(slots, rows)
	}
	for i, e := range entities {
		var s slot
		if index := e.wideIndex(); index < uint64(len(slots)) {
			s = slots[index]
		}
		tables[i], rows[i] = TableID(s.place^uint32(e)<<tableBits), s.row
	}
	return sharedTable(tables)
}

// LocateAll is World.LocateAll for wherever this component is kept: the
// archetype tables, or its sparse set. At turns a table into a store, which is
// nil for an entity without the component.
func (c *Component) LocateAll(entities []Entity, tables []TableID, rows []uint32) (shared TableID) {
	if !c.sparse {
		return c.world.LocateAll(entities, tables, rows)
	}
	tables, rows = tables[:len(entities)], rows[:len(entities)]
	for i, e := range entities {
		var s slot
		if e.wideIndex() < maxSlots {
			s = c.index.get(e.Index())
		}
		tables[i], rows[i] = TableID(s.place^uint32(e)<<tableBits), s.row
	}
	return sharedTable(tables)
}

// sharedTable zeroes the ids that a wrong generation has put out of range.
func sharedTable(tables []TableID) TableID {
	some, all := TableID(0), ^TableID(0)
	for _, table := range tables {
		some |= table
		all &= table
	}
	if some >= maxTables {
		for i, table := range tables {
			if table >= maxTables {
				tables[i] = 0
			}
		}
		return 0
	}
	if some != all {
		return 0
	}
	return some
}
