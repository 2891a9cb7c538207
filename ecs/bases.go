package ecs

import "unsafe"

// Reading a field by way of Locate follows five pointers. So typed handles keep
// the addresses of their columns by table id, and a table keeps all its
// columns in one list. Table.account keeps all of them up to date.

// publish follows any change to the addresses of the store's columns.
func (s *Store) publish() {
	c, id := s.component, int(s.table.id)
	if !s.table.archetype {
		return
	}
	for _, h := range c.handles {
		if uint(h.number) < uint(len(s.columns)) {
			h.bases = extended(h.bases, id+1)
			h.bases[id] = s.columns[h.number].data
		}
	}
	for _, b := range c.bindings {
		if b.words == 0 || b.words > len(s.columns) {
			continue
		}
		b.bases = extended(b.bases, (id+1)*b.words)
		for i := range b.words {
			b.bases[id*b.words+i] = s.columns[i].data
		}
	}
}

// publishAll follows a new handle or binding, or new numbers for the fields.
func (c *Component) publishAll() {
	for _, h := range c.handles {
		h.bases = nil
	}
	for _, b := range c.bindings {
		b.bases = nil
	}
	for _, s := range c.allStores() {
		s.publish()
	}
}

// wordAt holds for the base of an 8-byte column without pointers and a row within its capacity.
func wordAt(base unsafe.Pointer, row int) *uint64 { return (*uint64)(unsafe.Add(base, row*8)) }

// tableOf returns the id of e's archetype table and its row there. For one that
// is not alive, the id is 0 or beyond any table.
func (w *World) tableOf(e Entity) (table, row int) {
	if i := e.wideIndex(); i < uint64(len(w.slots)) {
		s := w.slots[i]
		return int(s.place ^ uint32(e)<<tableBits), int(s.row)
	}
	return 0, 0
}
