package ecs

import (
	"fmt"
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
	return inlined(func() (T, bool) {
		words := int(unsafe.Sizeof(value) / 8)
		b := t.binding
		table, row := b.world.tableOf(e)
		if words == 0 || uint(table*words) >= uint(len(b.bases)) {
			return t.get(e)
		}
		// The list has words addresses for each table, or ends before that table's.
		bases := unsafe.Pointer(&b.bases[table*words])
		// Small structs stay in registers, and only one of these cases is compiled.
		switch {
		case b.bases[table*words] == nil:
			return t.get(e)
		case words == 1:
			return *(*T)(unsafe.Pointer(&struct{ x float64 }{floatAt(bases, 0, row)})), true
		case words == 2:
			return *(*T)(unsafe.Pointer(&struct{ x, y float64 }{floatAt(bases, 0, row), floatAt(bases, 1, row)})), true
		case words == 3:
			return *(*T)(unsafe.Pointer(&struct{ x, y, z float64 }{floatAt(bases, 0, row), floatAt(bases, 1, row), floatAt(bases, 2, row)})), true
		}
		var wide T
		for i := range uintptr(words) {
			*(*float64)(unsafe.Add(unsafe.Pointer(&wide), i*8)) = floatAt(bases, i, row)
		}
		return wide, true
	})
}

// floatAt reads a row of one of the float64 columns whose addresses start at bases.
func floatAt(bases unsafe.Pointer, column uintptr, row int) float64 {
	return *(*float64)(unsafe.Add(*(*unsafe.Pointer)(unsafe.Add(bases, column*unsafe.Sizeof(bases))), row*8))
}

// inlined lets a get be inlined into its caller's loop, which then keeps its
// variables in registers. The compiler allows a function literal that is called
// once ten times the size that it allows a method.
func inlined[T any](get func() (T, bool)) (T, bool) { return get() }

// get is Get for any struct and either storage.
func (t *Typed[T]) get(e Entity) (value T, ok bool) {
	store, row := t.Locate(e)
	if store == nil {
		return value, false
	}
	t.binding.loadFloats(store, row, unsafe.Pointer(&value))
	if len(t.binding.others) > 0 {
		t.binding.loadOthers(store, row, unsafe.Pointer(&value))
	}
	return value, true
}

// Set overwrites e's component and marks it changed. If e has none it reports
// false; World.Add would add it. It is a structural change only when it gives a
// cascading ref a dead target, which despawns e. O(fields).
func (t *Typed[T]) Set(e Entity, value T) bool {
	store, row := t.Locate(e)
	if store == nil {
		return false
	}
	if len(t.binding.others) > 0 {
		(&Value{source: unsafe.Pointer(&value), binding: t.binding}).check(t.Component)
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
	t.binding.loadFloats(removal.Old, removal.Row, unsafe.Pointer(&value))
	t.binding.loadOthers(removal.Old, removal.Row, unsafe.Pointer(&value))
	return value
}
