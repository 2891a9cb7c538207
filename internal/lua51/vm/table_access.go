package vm

import (
	"iter"

	lua "github.com/yuin/gopher-lua"
)

// NewTable returns an empty table with room for so many items and other keys.
func NewTable(arrayHint, hashHint int) *lua.LTable {
	return (*lua.LState)(nil).CreateTable(arrayHint, hashHint) // it does not look at its state
}

// Get is rawget. It changes nothing, so goroutines may call it side by side.
func Get(t *lua.LTable, key lua.LValue) lua.LValue { return t.RawGet(key) }

// GetIndex is Get for a whole number.
func GetIndex(t *lua.LTable, i int) lua.LValue { return t.RawGet(lua.LNumber(i)) }

// StoreIndex is Store for a whole number.
func StoreIndex(t *lua.LTable, i int, value lua.LValue) { Store(t, lua.LNumber(i), value) }

// Insert is table.insert at a position from 1 up.
func Insert(t *lua.LTable, position int, value lua.LValue) {
	if end := Length(t) + 1; position < end {
		t.RawSetInt(end, lua.LNil)
		moved := Array(t)[position-1 : end]
		copy(moved[1:], moved)
	}
	t.RawSetInt(position, value)
}

// Remove is table.remove. Outside 1 to #t it does nothing and returns Go's nil.
func Remove(t *lua.LTable, position int) lua.LValue {
	last, array := Length(t), Array(t)
	if position < 1 || position > last {
		return nil
	}
	removed := array[position-1]
	copy(array[position-1:last], array[position:last])
	if array[last-1] = lua.LNil; last == len(array) {
		t.Remove(last)
	}
	return removed
}

// Entries yields a table's keys and values in the order of pairs.
func Entries(t *lua.LTable) iter.Seq2[lua.LValue, lua.LValue] {
	return func(yield func(key, value lua.LValue) bool) {
		for key, value, _ := Next(t, lua.LNil); key != lua.LNil && yield(key, value); {
			key, value, _ = Next(t, key)
		}
	}
}

// Shape is the distinct constant names of a constructor, in order.
type Shape struct{ names []lua.LValue }

// NewShape keeps names, which are all strings.
func NewShape(names []lua.LValue) *Shape { return &Shape{names} }

// New returns a table that has values, which may be nil, under the names.
func (s *Shape) New(values []lua.LValue) *lua.LTable {
	t := NewTable(0, len(s.names))
	for i, name := range s.names {
		Store(t, name, values[i])
	}
	return t
}

// NewList returns a table that has a copy of items, nils included.
func NewList(items []lua.LValue) *lua.LTable {
	t := NewTable(len(items), 0)
	tableOf(t).array = append(Array(t), items...)
	return t
}
