package ecs

// holders counts those who are reading a table's present array of entities.
type holders struct{ count int }

// Hold is Entities for a loop that changes the world as it goes: the slice stays
// as it is until release is called, which need never happen. No other goroutine
// may be using the world. O(1); the first row to leave the table while it is
// held costs a copy of the table's entities.
func (s Span) Hold() (entities []Entity, release func()) {
	if s.Table.holders == nil {
		s.Table.holders = new(holders)
	}
	h, held := s.Table.holders, true
	h.count++
	return s.Entities(), func() {
		if held {
			held = false
			h.count--
		}
	}
}

// leaveHolders lets them keep the array. Adding rows never disturbs them.
func (t *Table) leaveHolders() {
	if t.holders.count > 0 {
		t.entities = resized(t.entities, cap(t.entities))
	}
	t.holders = nil
}
