package ecs

import "iter"

// SparseSet maps entities to values of any Go type, packed densely, with an
// added and a changed tick for each. It stands apart from any world, for data
// that is not a component; a world keeps each sparse component in a set of the
// same design whose values are columns. The zero SparseSet is empty and ready.
//
// Every operation on one entity is O(1). Pointers and slices that it returns
// hold until the next insertion or removal.
type SparseSet[T any] struct {
	index          paged[uint32] // position plus one
	entities       []Entity
	values         []T
	added, changed []Tick
}

// occupant returns the position of whichever entity has e's slot, or -1.
func (s *SparseSet[T]) occupant(e Entity) int { return int(s.index.get(e.Index())) - 1 }

func (s *SparseSet[T]) position(e Entity) int {
	if i := s.occupant(e); i >= 0 && s.entities[i] == e {
		return i
	}
	return -1
}

// Len counts the entities.
func (s *SparseSet[T]) Len() int { return len(s.entities) }

// Contains tells whether e has a value.
func (s *SparseSet[T]) Contains(e Entity) bool { return s.position(e) >= 0 }

// Entities lists the entities in the order of iteration. It must not be changed.
func (s *SparseSet[T]) Entities() []Entity { return s.entities[:s.Len():s.Len()] }

// Insert sets e's value without marking it: a new entry has the zero tick, and
// an existing one keeps its ticks.
func (s *SparseSet[T]) Insert(e Entity, value T) { s.InsertAt(e, value, 0) }

// InsertAt sets e's value and marks it changed at now, and added too if it is
// new. An entity of another generation in the same slot is replaced. It panics
// for a value that cannot be an entity, such as 0.
func (s *SparseSet[T]) InsertAt(e Entity, value T, now Tick) {
	if e.wideIndex() >= maxSlots {
		panic("ecs: SparseSet was given a value that is not an entity")
	}
	switch i := s.occupant(e); {
	case i < 0:
		s.entities, s.values = append(s.entities, e), append(s.values, value)
		s.added, s.changed = append(s.added, now), append(s.changed, now)
		*s.index.at(e.Index()) = uint32(s.Len())
	case s.entities[i] == e:
		s.values[i], s.changed[i] = value, max(s.changed[i], now)
	default:
		s.entities[i], s.values[i], s.added[i], s.changed[i] = e, value, now, now
	}
}

// Remove takes e out, filling its place with the last entry, and returns its value.
func (s *SparseSet[T]) Remove(e Entity) (value T, ok bool) {
	i, last := s.position(e), s.Len()-1
	if i < 0 {
		return value, false
	}
	value = s.values[i]
	s.entities[i], s.values[i], s.added[i], s.changed[i] = s.entities[last], s.values[last], s.added[last], s.changed[last]
	*s.index.at(s.entities[i].Index()) = uint32(i + 1)
	*s.index.at(e.Index()) = 0
	clear(s.values[last:])
	s.entities, s.values, s.added, s.changed = s.entities[:last], s.values[:last], s.added[:last], s.changed[:last]
	return value, true
}

// Get returns e's value, and whether it has one.
func (s *SparseSet[T]) Get(e Entity) (value T, ok bool) {
	if i := s.position(e); i >= 0 {
		return s.values[i], true
	}
	return value, false
}

// Edit returns e's value for writing, or nil, without marking it.
func (s *SparseSet[T]) Edit(e Entity) *T { return s.EditAt(e, 0) }

// EditAt is Edit, and marks the value changed at now.
func (s *SparseSet[T]) EditAt(e Entity, now Tick) *T {
	i := s.position(e)
	if i < 0 {
		return nil
	}
	s.changed[i] = max(s.changed[i], now)
	return &s.values[i]
}

// AddedSince tells whether e was added strictly after since.
func (s *SparseSet[T]) AddedSince(e Entity, since Tick) bool {
	i := s.position(e)
	return i >= 0 && s.added[i] > since
}

// ChangedSince tells whether e was added or marked changed strictly after since.
func (s *SparseSet[T]) ChangedSince(e Entity, since Tick) bool {
	i := s.position(e)
	return i >= 0 && s.changed[i] > since
}

// All yields each entity and its value. The loop must not insert or remove.
func (s *SparseSet[T]) All() iter.Seq2[Entity, T] {
	return func(yield func(Entity, T) bool) {
		for i, e := range s.entities {
			if !yield(e, s.values[i]) {
				return
			}
		}
	}
}

// EditAll is All with each value for writing, unmarked.
func (s *SparseSet[T]) EditAll() iter.Seq2[Entity, *T] { return s.EditAllAt(0) }

// EditAllAt is EditAll, and marks each value that it yields changed at now.
func (s *SparseSet[T]) EditAllAt(now Tick) iter.Seq2[Entity, *T] {
	return func(yield func(Entity, *T) bool) {
		for i, e := range s.entities {
			s.changed[i] = max(s.changed[i], now)
			if !yield(e, &s.values[i]) {
				return
			}
		}
	}
}
