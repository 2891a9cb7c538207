package ecs

import (
	"fmt"
	"reflect"
	"sync/atomic"
	"unsafe"
)

// Store is one component's share of a table: a column for each field, with the
// table's rows. A sparse component has a single store.
type Store struct {
	columns     []column
	table       *Table
	component   *Component
	firstColumn int       // the place of its columns in the table's list
	ticks       *rowTicks // nil until the component is watched
	updatedAt   atomic.Uint64
}

// Table returns the table whose rows the store shares.
func (s *Store) Table() *Table { return s.table }

// Component returns the component that the store holds.
func (s *Store) Component() *Component { return s.component }

// Base returns the address of a column's first element. It holds until the
// next structural change. Whoever writes through it must call MarkChanged or
// MarkRun, and must leave Ref fields to Set.
func (s *Store) Base(field int) unsafe.Pointer { return s.columns[field].data }

// Column returns a field's column as a slice, under the rules of Store.Base.
// It panics unless T is the element type of the field's Kind; a Bool column
// may also be taken as uint8. O(1).
func Column[T any](store *Store, field int) []T {
	store.component.checkElement(field, reflect.TypeFor[T]())
	return elements[T](&store.columns[field], store.table.Len())
}

func (c *Component) checkElement(field int, element reflect.Type) {
	if f := &c.fields[field]; !f.Kind.heldBy(element) {
		panic(fmt.Sprintf("ecs: %s.%s is a %v column, not one of %v", c.name, f.Name, f.Kind, element))
	}
}

// Get reads one field of one row. A Ref whose target is dead reads as 0. O(1).
func (s *Store) Get(field, row int) Datum {
	_ = s.table.entities[row]
	datum := s.columns[field].get(row)
	if s.columns[field].kind == Ref {
		datum.Bits = uint64(s.table.world.Resolve(Entity(datum.Bits)))
	}
	return datum
}

// Set writes one field of one row and marks the row changed. It is not a
// structural change, so when a cascading ref is given a dead target it reports
// orphaned, and the caller must despawn the row's entity or queue that. O(1).
func (s *Store) Set(field, row int, datum Datum) (orphaned bool) {
	s.component.checkDatum(field, datum.Bits)
	s.write(field, row, &datum)
	s.MarkChanged(row)
	return s.component.fields[field].Cascade && s.table.world.dead(Entity(datum.Bits))
}

func (s *Store) write(field, row int, datum *Datum) {
	e, c := s.table.entities[row], &s.columns[field]
	if c.kind == Ref {
		if refs := s.component.refIndex(field); refs != nil {
			refs.point(e, s.table.world.Resolve(Entity(datum.Bits)))
		}
	}
	c.set(row, datum)
}

func (c *Component) checkDatum(field int, bits uint64) {
	if f := &c.fields[field]; !f.holds(bits) {
		c.refuseDatum(f, bits)
	}
}

// holds is false for what is beyond a bool's or an enum's values.
func (f *Field) holds(bits uint64) bool {
	return (f.Kind != Enum || bits < uint64(len(f.Names))) && (f.Kind != Bool || bits <= 1)
}

func (c *Component) refuseDatum(f *Field, bits uint64) {
	panic(fmt.Sprintf("ecs: %d is no value of the %v field %s.%s", bits, f.Kind, c.name, f.Name))
}

// initial is what a new row holds: the default, which for Any is spelt nil.
func (f *Field) initial() *Datum {
	if f.Kind == Any {
		return &Datum{}
	}
	return &f.Default
}

func (s *Store) setDefaults(row int) {
	fields := s.component.fields
	for i := range s.columns {
		if c := &s.columns[i]; c.size == 8 {
			*wordAt(c.data, row) = fields[i].Default.Bits // the common case, spared a call
		} else {
			c.set(row, fields[i].initial())
		}
	}
}

// copyRow copies a row, with its ticks, from a store of the same component.
func (s *Store) copyRow(row int, from *Store, fromRow int) {
	copyCells(s.columns, row, from.columns, fromRow)
	if s.ticks != nil {
		s.ticks.place(row, from.ticks.added[fromRow], from.ticks.changedAt(fromRow))
	}
}

// clearRow lets go of what a vacated row points to.
func (s *Store) clearRow(row int) {
	for i := range s.columns {
		if s.columns[i].boxed() {
			s.columns[i].set(row, &Datum{})
		}
	}
}
