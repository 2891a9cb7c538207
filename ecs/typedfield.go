package ecs

import (
	"fmt"
	"reflect"
	"unsafe"
)

// TypedField reaches one field as values of E. It follows the field by name, so
// it outlives redefinitions that keep the name and the kind.
type TypedField[E any] struct{ handle *fieldHandle }

// fieldHandle is shared by every TypedField of one field, and kept up to date
// by redefinitions.
type fieldHandle struct {
	component *Component
	name      string
	kind      Kind
	number    int // -1 while there is no such field
	world     *World
	bases     []unsafe.Pointer // of its column, by table id
}

// FieldOf returns a handle on a field. It panics if there is no such field, or
// if E is not the element type of its Kind. It must not run beside other
// goroutines. O(fields).
func FieldOf[E any](c *Component, name string) TypedField[E] {
	number := must(c.FieldNumber(name))
	c.checkElement(number, reflect.TypeFor[E]())
	for _, handle := range c.handles {
		if handle.number == number {
			return TypedField[E]{handle}
		}
	}
	handle := &fieldHandle{component: c, name: name, kind: c.fields[number].Kind, number: number, world: c.world}
	c.handles = append(c.handles, handle)
	c.publishAll()
	return TypedField[E]{handle}
}

func (h *fieldHandle) resolve() {
	c := h.component
	if h.number = findField(c.Fields(), h.name); h.number >= 0 && c.fields[h.number].Kind != h.kind {
		h.number = -1
	}
}

func (h *fieldHandle) Error() string {
	return fmt.Sprintf("ecs: component %q no longer has a %v field %q", h.component.name, h.kind, h.name)
}

// data returns the start of the field's column. Reading it as elements of E
// holds because FieldOf checked E against the kind, and resolve the kind.
func (h *fieldHandle) data(store *Store) unsafe.Pointer {
	if uint(h.number) >= uint(len(store.columns)) {
		panic(h)
	}
	return store.columns[h.number].data
}

// Get returns e's value, and whether e has the component. A Ref or an Any comes
// as it is stored. O(1).
func (f TypedField[E]) Get(e Entity) (value E, ok bool) {
	return inlined(func() (E, bool) {
		h := f.handle
		if table, row := h.world.tableOf(e); uint(table) < uint(len(h.bases)) && h.bases[table] != nil {
			return *(*E)(unsafe.Add(h.bases[table], uintptr(row)*unsafe.Sizeof(value))), true
		}
		return f.get(e)
	})
}

// get is Get for either storage.
func (f TypedField[E]) get(e Entity) (value E, ok bool) {
	store, row := f.handle.component.Locate(e)
	if store == nil {
		return value, false
	}
	return *(*E)(unsafe.Add(f.handle.data(store), uintptr(row)*unsafe.Sizeof(value))), true
}

// Read returns the field for the rows of a span, which hold until the next
// structural change. It returns nil if the component is not in place in the
// span's table; see Query.Spans. O(1).
func (f TypedField[E]) Read(span Span) []E {
	store := f.handle.component.In(span.Table)
	if store == nil {
		return nil
	}
	return unsafe.Slice((*E)(f.handle.data(store)), span.Table.Len())[span.Start:span.End:span.End]
}

// Write is Read, and marks the rows changed. It panics for a Ref field, which
// must be written with Set so that cascades and referrers know of it.
func (f TypedField[E]) Write(span Span) []E {
	if f.handle.kind == Ref {
		panic(fmt.Sprintf("ecs: %s.%s is a ref; write it with Set", f.handle.component.name, f.handle.name))
	}
	store := f.handle.component.In(span.Table)
	if store == nil {
		return nil
	}
	rows := unsafe.Slice((*E)(f.handle.data(store)), span.Table.Len())[span.Start:span.End:span.End]
	store.MarkRun(span.Start, span.End)
	return rows
}
