package lint

import (
	"fmt"
	"slices"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"

	"github.com/ncsrun/ncs/internal/lua51"
	"github.com/ncsrun/ncs/internal/lua51/trace"
	"github.com/ncsrun/ncs/internal/lua51/vm"
	"github.com/ncsrun/ncs/internal/spell"
)

// NilWatch finds the names and fields that gave nil in a declaration, while the
// top level runs. It lays the source of each call beside the values that
// arrived, so it is exact whatever the names stand for.
type NilWatch struct {
	State *lua51.State

	program *program // of the files loaded so far, made when first needed
	files   int
	found   map[ast.Expr]Finding
	// untraced has the tables that arrived by way of a list, a module or a call. See specs.go.
	untraced map[*lua.LTable]bool
}

// An observation is one call's source, read in the frame that made the call.
type observation struct {
	*NilWatch
	callScope
	// indirect is set for a table that was built before the call and may have
	// been changed since, so that a missing key proves nothing.
	indirect bool
	depth    int
}

// deepest bounds how many variables and helpers are followed back.
const deepest = 8

// Observe looks at the call of the running Go function, whose first arguments,
// hidden of them, are not written in its brackets.
func (w *NilWatch) Observe(l *lua.LState, hidden int) {
	caller := vm.Current(l).Parent
	if call := trace.SiteOf(caller).Call; call != nil {
		for i, argument := range call.Args {
			observation{NilWatch: w, callScope: callScope{l, caller}}.compare(argument, l.Get(hidden+i+1))
		}
	}
}

// compare looks for nils in an expression, given the value that it had.
func (o observation) compare(source ast.Expr, value lua.LValue) {
	table, isTable := value.(*lua.LTable)
	if _, written := source.(*ast.TableExpr); isTable && !written {
		o.noteUntraced(table, 0)
	}
	switch source := source.(type) {
	case *ast.TableExpr:
		if isTable {
			o.compareEntries(source, table)
		}
	case *ast.LogicalOpExpr:
		// The left of an `and` may be nil on purpose, and then the right was not read.
		o.indirect = o.indirect || source.Operator == "and" || value != lua.LNil
		if left, known := evaluate(o, source.Lhs); source.Operator == "or" || !known || left != lua.LNil {
			o.compare(source.Rhs, value)
		}
		if isTable && source.Operator == "or" {
			o.compare(source.Lhs, value)
		}
	case *ast.IdentExpr, *ast.AttrGetExpr:
		if name, isName := source.(*ast.IdentExpr); isName && isTable && o.depth < deepest {
			o.followVariable(name, table)
		} else if value == lua.LNil {
			o.report(source)
		}
	}
}

func (o observation) compareEntries(constructor *ast.TableExpr, table *lua.LTable) {
	position := 0
	for _, entry := range constructor.Fields {
		if entry.Key == nil {
			position++
			o.compare(entry.Value, vm.Get(table, lua.LNumber(position)))
		} else if key, known := evaluate(o, entry.Key); known {
			o.compare(entry.Value, vm.Get(table, key))
		}
	}
}

// followVariable goes back to where a table was written: in a variable, or in the call of a helper.
func (o observation) followVariable(name *ast.IdentExpr, table *lua.LTable) {
	if files := len(o.State.Files()); o.files != files {
		o.program, o.files = analyse(o.State), files
	}
	v := o.program.variables[name]
	if v == nil {
		return
	}
	o.indirect, o.depth = true, o.depth+1
	for _, value := range v.values {
		o.compare(value, table)
	}
	for _, store := range v.stores {
		if object, key, named := namedField(store.target); named && o.program.variableOf(object) == v {
			o.compare(store.value, table.RawGetString(key))
		}
	}
	if _, tree := o.State.Source(o.frame.Fn.Proto); v.isGlobal() || v.owner != o.program.functionOf(tree) || o.frame.TailCall > 0 {
		return
	}
	position, call := slices.Index(v.owner.parameters, v), trace.SiteOf(o.frame.Parent).Call
	if call != nil && call.Func == nil {
		position-- // self
	}
	if o.frame = o.frame.Parent; call != nil && position >= 0 && position < len(call.Args) {
		o.compare(call.Args[position], table)
	}
}

func (o observation) report(source ast.Expr) {
	if value, known := evaluate(o, source); !o.indirect || known && value == lua.LNil {
		o.add(o, source)
	}
}

func (w *NilWatch) add(s scope, source ast.Expr) {
	if _, seen := w.found[source]; seen {
		return
	}
	if w.found == nil {
		w.found = map[ast.Expr]Finding{}
	}
	message := fmt.Sprintf("%s is nil here%s; if that is meant, add `or nil`", spelling(source), hintIn(s, source))
	w.found[source] = Finding{s.file(), source.Line(), message}
}

// hintIn looks among the keys of the table that was indexed, or the variables in scope.
func hintIn(s scope, source ast.Expr) string {
	field, isField := source.(*ast.AttrGetExpr)
	if !isField {
		name := spelling(source)
		return lua51.CloseHint(name, slices.DeleteFunc(s.names(), func(other string) bool { return other == name }))
	}
	object, _ := evaluate(s, field.Object)
	key, _ := evaluate(s, field.Key)
	table, isTable := object.(*lua.LTable)
	if name, isText := key.(lua.LString); isTable && isText {
		return spell.Hint(string(name), stringKeys(table))
	}
	return ""
}

// spelling writes a name or a path as the source has it.
func spelling(source ast.Expr) string {
	switch source := source.(type) {
	case *ast.IdentExpr:
		return source.Value
	case *ast.NumberExpr:
		return source.Value
	case *ast.AttrGetExpr:
		if object, name, named := namedField(source); named {
			return spelling(object) + "." + name
		}
		return spelling(source.Object) + "[" + spelling(source.Key) + "]"
	}
	return "(...)"
}

// Findings gives what was observed, with what [NilsAtTheTopLevel] finds in the
// source. Call it when the top level has ended, with the locals that its files left.
func (w *NilWatch) Findings(locals []lua51.Local) []Finding {
	c := nilsAtTheTopLevel(w.State)
	w.matchUntraced(c.program, locals)
	for source, finding := range w.found {
		if !c.reported[source] {
			c.findings = append(c.findings, finding)
		}
	}
	*w = NilWatch{State: w.State}
	return Tidy(c.findings)
}
