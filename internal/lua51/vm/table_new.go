package vm

import (
	"unsafe"

	lua "github.com/yuin/gopher-lua"
)

// mostInlineItems is the longest array that is allocated together with its table.
const mostInlineItems = 8

// The cast holds because init has compared the layouts.
func (t *table) public() *lua.LTable { return (*lua.LTable)(unsafe.Pointer(t)) }

// NewTable returns an empty table with room for so many items and names.
func NewTable(items, names int) *lua.LTable {
	var t *table
	switch {
	case names > 0 && names <= groupSlots && canInlineMaps:
		t, _ = newRecord()
	case items <= 0 || items > mostInlineItems:
		t = &table{}
	case items <= 2:
		list := &withItems[[2]lua.LValue]{}
		t, list.array = &list.table, list.items[:0]
	case items <= 4:
		list := &withItems[[4]lua.LValue]{}
		t, list.array = &list.table, list.items[:0]
	default:
		list := &withItems[[mostInlineItems]lua.LValue]{}
		t, list.array = &list.table, list.items[:0]
	}
	if t.Metatable = lua.LNil; items > cap(t.array) {
		t.array = make([]lua.LValue, 0, items)
	}
	if names > groupSlots {
		t.strdict, t.k2i, t.keys = make(map[string]lua.LValue, names), make(map[lua.LValue]int, names), make([]lua.LValue, 0, names)
	}
	return t.public()
}

type withItems[Array any] struct {
	table
	items Array
}

// NewList returns a table that has a copy of items, nils included.
func NewList(items []lua.LValue) *lua.LTable {
	t := NewTable(len(items), 0)
	array := Array(t)[:len(items)]
	copy(array, items)
	tableOf(t).array = array
	return t
}

// Shape makes tables that have the same names, without hashing them each time.
type Shape struct {
	names []lua.LValue
	model *smallMaps // nil if the names do not fit
}

// NewShape keeps names, which are distinct strings in order of arrival.
func NewShape(names []lua.LValue) *Shape {
	shape := &Shape{names: names}
	if len(names) <= groupSlots && canInlineMaps {
		t, model := newRecord()
		for _, name := range names {
			t.setField(name, lua.LTrue)
		}
		shape.model = model
	}
	return shape
}

// New returns a table that has values, which may be nil, under the names.
func (s *Shape) New(values []lua.LValue) *lua.LTable {
	values = values[:len(s.names)]
	if s.model == nil || countItems(values) < len(values) {
		t := NewTable(0, len(values))
		for i, name := range s.names {
			tableOf(t).setField(name, values[i])
		}
		return t
	}
	t, maps := newRecord()
	maps.copyKeys(s.model, values)
	t.Metatable, t.keys = lua.LNil, append(t.keys, s.names...)
	return t.public()
}
