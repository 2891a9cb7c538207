package plain

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/lua51/vm"
	"github.com/ncsrun/ncs/internal/wire"
)

// The tags of encoded values. A table's entries follow the value that first
// mentions it, in order of first mention, and end with tagNil.
const (
	tagNil = iota
	tagFalse
	tagTrue
	tagNumber
	tagString
	tagNewTable
	tagKnownTable
	tagGap // format 1 pads a list with these; they mean nothing
)

// Encoder writes values. A table that two of them share is written once.
type Encoder struct {
	// LeftOut gets the path and nature of each thing that is not plain.
	LeftOut func(what string)

	numbers map[*lua.LTable]int
	work    []located
}

// Encode writes value, whose path is name. O(size).
func (e *Encoder) Encode(out *wire.Writer, value lua.LValue, name string) {
	e.put(out, value, nil, lua.LString(name))
	for i := 0; i < len(e.work); i++ {
		at := e.work[i]
		if hasMetatable(at.table) {
			e.LeftOut(at.path.String() + " has a metatable")
		}
		for key, value := range Entries(at.table) {
			if what := fault(key, value); what != "" {
				e.LeftOut(at.path.child(key).String() + " " + what)
				continue
			}
			e.put(out, key, at.path, key)
			e.put(out, value, at.path, key)
		}
		out.Uint(tagNil)
	}
	e.work = e.work[:0]
}

func (e *Encoder) put(out *wire.Writer, value lua.LValue, parent *path, key lua.LValue) {
	switch value := value.(type) {
	case lua.LBool:
		if value {
			out.Uint(tagTrue)
		} else {
			out.Uint(tagFalse)
		}
	case lua.LNumber:
		out.Uint(tagNumber)
		out.Float(Number(float64(value)))
	case lua.LString:
		out.Uint(tagString)
		out.Text(string(value))
	case *lua.LTable:
		if number, known := e.numbers[value]; known {
			out.Uint(tagKnownTable)
			out.Count(number)
			return
		}
		if e.numbers == nil {
			e.numbers = map[*lua.LTable]int{}
		}
		e.numbers[value] = len(e.numbers)
		where := &path{parent: parent, key: key}
		if parent == nil {
			where.root = key.String()
		}
		e.work = append(e.work, located{value, where})
		out.Uint(tagNewTable)
	default:
		out.Uint(tagNil)
	}
}

// Decoder reads the values of one Encoder, in the same order.
type Decoder struct {
	tables []*lua.LTable
	filled int
}

// Decode reads one value. Errors are left in the reader. O(size).
func (d *Decoder) Decode(in *wire.Reader) lua.LValue {
	value := d.get(in)
	for ; d.filled < len(d.tables) && in.Err() == nil; d.filled++ {
		d.fill(in, d.tables[d.filled])
	}
	return value
}

func (d *Decoder) fill(in *wire.Reader, table *lua.LTable) {
	var entries []entry
	var size size
	for key := d.get(in); key != lua.LNil; key = d.get(in) {
		size.count(key)
		entries = append(entries, entry{key, d.get(in)})
		if key, isNumber := key.(lua.LNumber); isNumber {
			in.Require(key == key, "a table key is NaN") //nolint:staticcheck // the test for NaN
		}
	}
	if in.Err() != nil {
		return
	}
	*table = *NewTable(size.items, size.names)
	for _, entry := range entries {
		vm.Store(table, entry.key, entry.value)
	}
}

func (d *Decoder) get(in *wire.Reader) lua.LValue {
	tag := in.Uint()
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
	case tagNewTable:
		d.tables = append(d.tables, NewTable(0, 0))
		return d.tables[len(d.tables)-1]
	case tagKnownTable:
		if number := in.Count(); in.Require(number < len(d.tables), "a table is mentioned before it appears") {
			return d.tables[number]
		}
	default:
		in.Require(tag == tagNil, "a value has an unknown type")
	}
	return lua.LNil
}
