package ecs

import (
	"fmt"
	"reflect"
	"unsafe"
)

// Typed is a component seen as the Go struct T. Its uses of unsafe hold because
// Register made the binding from T.
type Typed[T any] struct {
	*Component
	binding *binding
}

// Value gives every member of a struct, for Spawn, SpawnMany, Add and Commands.
func (t *Typed[T]) Value(value T) Value {
	return Value{Component: t.Component, source: unsafe.Pointer(&value), binding: t.binding}
}

// Get returns a copy of e's component, and whether e has it. O(fields).
func (t *Typed[T]) Get(e Entity) (value T, ok bool) {
	store, row := t.Locate(e)
	if store != nil {
		t.binding.load(store, row, unsafe.Pointer(&value))
	}
	return value, store != nil
}

// Set overwrites e's component and marks it changed. If e has none it reports
// false; World.Add would add it. It is a structural change only when it gives a
// cascading ref a dead target, which despawns e. O(fields).
func (t *Typed[T]) Set(e Entity, value T) bool {
	store, row := t.Locate(e)
	if store == nil {
		return false
	}
	t.binding.write(store, row, unsafe.Pointer(&value))
	store.MarkChanged(row)
	if len(t.refIndexes) > 0 && t.world.orphaned(e, []Value{{Component: t.Component}}) {
		t.world.Despawn(e)
	}
	return true
}

// Old returns the last value of a removal of this component.
func (t *Typed[T]) Old(removal Removal) (value T) {
	if removal.Old.component != t.Component {
		panic(fmt.Sprintf("ecs: a removal of %s was read as one of %s", removal.Old.component.name, t.name))
	}
	_ = removal.Old.table.entities[removal.Row]
	t.binding.load(removal.Old, removal.Row, unsafe.Pointer(&value))
	return value
}

// TypedField gives the column of one field as slices of E. It follows the field
// by name, so it outlives redefinitions that keep the name and the kind.
type TypedField[E any] struct {
	component *Component
	name      string
	number    int
	kind      Kind
}

// FieldOf returns a handle on a field. It panics if there is no such field, or
// if E is not the element type of its Kind.
func FieldOf[E any](c *Component, name string) TypedField[E] {
	number := must(c.FieldNumber(name))
	c.checkElement(number, reflect.TypeFor[E]())
	return TypedField[E]{c, name, number, c.fields[number].Kind}
}

// Read returns the field for the rows of a span, which hold until the next
// structural change. It returns nil if the component is not in place in the
// span's table; see Query.Spans. O(1).
func (f TypedField[E]) Read(span Span) []E {
	store := f.component.In(span.Table)
	if store == nil {
		return nil
	}
	c, number := f.component, f.number
	if number >= c.declared || c.fields[number].Name != f.name || c.fields[number].Kind != f.kind {
		number = FieldOf[E](c, f.name).number
	}
	return elements[E](&store.columns[number], span.Table.Len())[span.Start:span.End:span.End]
}

// Write is Read, and marks the rows changed. It panics for a Ref field, which
// must be written with Set so that cascades and referrers know of it.
func (f TypedField[E]) Write(span Span) []E {
	if f.kind == Ref {
		panic(fmt.Sprintf("ecs: %s.%s is a ref; write it with Set", f.component.name, f.name))
	}
	rows := f.Read(span)
	if len(rows) > 0 {
		f.component.In(span.Table).MarkRun(span.Start, span.End)
	}
	return rows
}
