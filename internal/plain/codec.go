package plain

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/paths"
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
	tagNamedTable
	tagNewObject
	tagKnownObject
	tagMetatable // stands before a table's first key
)

// The sorts of object, which follow tagNewObject.
const (
	sortFunction = iota
	sortUserdata
	sortMetatable
	sortOwnIndex // a metatable that is its own __index
)

// Encoder writes values. A table or object that two of them share is written once.
type Encoder struct {
	Rules
	// LeftOut gets the path and nature of each thing that the rules refuse.
	LeftOut func(what string)

	survey  paths.Survey
	tables  map[*lua.LTable]int
	objects map[lua.LValue]int
	work    []unwritten
}

// Wrote reports whether a table is among those written so far.
func (e *Encoder) Wrote(table *lua.LTable) bool {
	_, known := e.tables[table]
	return known
}

// unwritten is a table whose entries are still to come.
type unwritten struct {
	located
	// spare is set if it will give way to the one at its path.
	spare bool
}

// Encode writes value, whose path is name. O(size).
func (e *Encoder) Encode(out *wire.Writer, value lua.LValue, name string) {
	if e.tables == nil {
		e.survey.Index, e.tables, e.objects = e.Paths, map[*lua.LTable]int{}, map[lua.LValue]int{}
	}
	if what := e.fault(lua.LNil, value); what != "" {
		e.LeftOut(name + " " + what)
		value = lua.LNil
	}
	e.put(out, value, unwritten{}, lua.LString(name))
	for i := 0; i < len(e.work); i++ {
		at := e.work[i]
		if what := e.metatableFault(at.table); what != "" && !at.spare {
			e.LeftOut(at.path.String() + " " + what)
		} else if metatable := paths.Metatable(at.table); metatable != nil && what == "" {
			out.Uint(tagMetatable)
			e.putObject(out, metatable)
		}
		for key, value := range Entries(at.table) {
			if what := e.fault(key, value); what == "" {
				e.put(out, key, at, key)
				e.put(out, value, at, key)
			} else if !at.spare {
				e.LeftOut(at.path.child(key).String() + " " + what)
			}
		}
		out.Uint(tagNil)
	}
	e.work = e.work[:0]
}

func (e *Encoder) put(out *wire.Writer, value lua.LValue, holder unwritten, key lua.LValue) {
	switch value := value.(type) {
	case *lua.LNilType:
		out.Uint(tagNil)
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
		e.putTable(out, value, holder, key)
	default:
		e.putObject(out, value)
	}
}

func (e *Encoder) putTable(out *wire.Writer, table *lua.LTable, holder unwritten, key lua.LValue) {
	if number, known := e.tables[table]; known {
		out.Uint(tagKnownTable)
		out.Count(number)
		return
	}
	e.tables[table] = len(e.tables)
	where, kind := &path{parent: holder.path, key: key}, e.survey.Kind(table)
	if holder.path == nil {
		where.root = key.String()
	}
	e.work = append(e.work, unwritten{located{table, where}, kind >= paths.Intact})
	if kind == paths.Data {
		out.Uint(tagNewTable)
		return
	}
	out.Uint(tagNamedTable)
	out.Uint(uint64(kind))
	out.Text(e.Path(table))
}

func (e *Encoder) putObject(out *wire.Writer, object lua.LValue) {
	if number, known := e.objects[object]; known {
		out.Uint(tagKnownObject)
		out.Count(number)
		return
	}
	e.objects[object] = len(e.objects)
	sort := sortFunction
	switch object := object.(type) {
	case *lua.LUserData:
		sort = sortUserdata
	case *lua.LTable:
		if sort = sortMetatable; object.RawGetString("__index") == object {
			sort = sortOwnIndex
		}
	}
	out.Uint(tagNewObject)
	out.Count(sort)
	out.Text(e.Path(object))
}
