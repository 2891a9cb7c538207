package lint

import (
	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"

	"github.com/ncsrun/ncs/internal/lua51"
	"github.com/ncsrun/ncs/internal/lua51/vm"
)

// A spec may be written far from its declaration, as in a module's list of
// systems, where no variable leads back to it. So once the top level has ended,
// each of its constructors that holds a nil is compared with the tables that
// declarations were given: one with just the other entries was made there.

// noteUntraced keeps a table, and those in it that a spec could have, such as its `without`.
func (w *NilWatch) noteUntraced(table *lua.LTable, depth int) {
	const mostEntries = 64 // more than that is data
	if w.untraced[table] || count(table, mostEntries) == mostEntries {
		return
	}
	if w.untraced == nil {
		w.untraced = map[*lua.LTable]bool{}
	}
	w.untraced[table] = true
	for _, value := range vm.Entries(table) {
		if inner, isTable := value.(*lua.LTable); isTable && depth == 0 {
			w.noteUntraced(inner, 1)
		}
	}
}

func count(table *lua.LTable, most int) (entries int) {
	for range vm.Entries(table) {
		if entries++; entries == most {
			break
		}
	}
	return entries
}

func (w *NilWatch) matchUntraced(p *program, locals []lua51.Local) {
	for _, f := range p.functions {
		if !f.isTopLevel() || len(w.untraced) == 0 {
			continue
		}
		s := fileScope{p, f, w.State.L.G.Global, map[string]lua.LValue{}}
		for _, local := range locals {
			if local.File == f.file {
				s.locals[local.Name] = local.Value
			}
		}
		for _, constructor := range f.constructors {
			w.match(s, constructor)
		}
	}
}

// An entry is one of a constructor's. Its value is Go's nil if that cannot be told.
type entry struct {
	key, value lua.LValue
}

func (w *NilWatch) match(s scope, constructor *ast.TableExpr) {
	var entries []entry
	var nils []ast.Expr
	position, distinctive := 0, false
	for _, field := range constructor.Fields {
		var e entry
		var known bool
		if field.Key == nil {
			position++
			e.key = lua.LNumber(position)
		} else if e.key, known = evaluate(s, field.Key); !known {
			return
		}
		if e.value, known = evaluate(s, field.Value); !known {
			e.value = nil
		} else if e.value == lua.LNil {
			nils = append(nils, field.Value)
		} else {
			distinctive = true
		}
		entries = append(entries, e)
	}
	if len(nils) == 0 {
		return
	}
	for table := range w.untraced {
		if !fits(entries, table) {
			continue
		}
		for _, source := range nils {
			// Any empty table fits a constructor of nothing but nils.
			if distinctive || hintIn(s, source) != "" {
				w.add(s, source)
			}
		}
		return
	}
}

// fits reports whether a table has these entries and no others.
func fits(entries []entry, table *lua.LTable) bool {
	present := 0
	for _, e := range entries {
		value := vm.Get(table, e.key)
		if e.value != nil && value != e.value {
			return false
		}
		if value != lua.LNil {
			present++
		}
	}
	return count(table, present+1) == present
}
