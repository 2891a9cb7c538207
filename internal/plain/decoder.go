package plain

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/lua51/vm"
	"github.com/ncsrun/ncs/internal/paths"
	"github.com/ncsrun/ncs/internal/wire"
)

// Decoder reads the values of one Encoder, in the same order.
type Decoder struct {
	// Paths learns the paths of the named tables, and of the empty functions, metatables
	// and userdata that stand in for objects until a Scrubber replaces them.
	Paths *paths.Index

	tables  []*lua.LTable
	objects []lua.LValue
	filled  int
}

// Decode reads one value. Errors are left in the reader. O(size).
func (d *Decoder) Decode(in *wire.Reader) lua.LValue {
	value := d.get(in, in.Uint())
	for ; d.filled < len(d.tables) && in.Err() == nil; d.filled++ {
		d.fill(in, d.tables[d.filled])
	}
	return value
}

func (d *Decoder) fill(in *wire.Reader, table *lua.LTable) {
	var entries []entry
	var size size
	metatable, tag := lua.LNil, in.Uint()
	if tag == tagMetatable {
		metatable, tag = d.get(in, in.Uint()), in.Uint()
		in.Require(metatable.Type() == lua.LTTable, "a metatable is not a table")
	}
	for key := d.get(in, tag); key != lua.LNil; key = d.get(in, in.Uint()) {
		size.count(key)
		entries = append(entries, entry{key, d.get(in, in.Uint())})
		if key, isNumber := key.(lua.LNumber); isNumber {
			in.Require(key == key, "a table key is NaN") //nolint:staticcheck // the test for NaN
		}
	}
	if in.Err() != nil {
		return
	}
	*table = *NewTable(size.items, size.names)
	table.Metatable = metatable
	for _, entry := range entries {
		vm.Store(table, entry.key, entry.value)
	}
}

func (d *Decoder) get(in *wire.Reader, tag uint64) lua.LValue {
	for tag == tagGap {
		tag = in.Uint()
	}
	switch tag {
	case tagFalse, tagTrue:
		return lua.LBool(tag == tagTrue)
	case tagNumber:
		return lua.LNumber(in.Float())
	case tagString:
		return lua.LString(in.Text())
	case tagNewTable, tagNamedTable:
		table := NewTable(0, 0)
		if d.tables = append(d.tables, table); tag == tagNamedTable {
			kind := paths.Kind(in.CountUpTo(int(paths.Class)))
			d.Paths.Learn(table, in.Text(), kind)
		}
		return table
	case tagNewObject:
		object := standIn(in.CountUpTo(sortOwnIndex))
		d.objects = append(d.objects, object)
		d.Paths.Learn(object, in.Text(), paths.Class)
		return object
	case tagKnownObject:
		if number := in.Count(); in.Require(number < len(d.objects), "an object is mentioned before it appears") {
			return d.objects[number]
		}
	case tagKnownTable:
		if number := in.Count(); in.Require(number < len(d.tables), "a table is mentioned before it appears") {
			return d.tables[number]
		}
	default:
		in.Require(tag == tagNil, "a value has an unknown type")
	}
	return lua.LNil
}

func standIn(sort int) lua.LValue {
	switch sort {
	case sortFunction:
		return &lua.LFunction{IsG: true}
	case sortUserdata:
		return &lua.LUserData{Metatable: lua.LNil}
	}
	metatable := NewTable(0, 1)
	if sort == sortOwnIndex {
		metatable.RawSetString("__index", metatable)
	}
	return metatable
}
