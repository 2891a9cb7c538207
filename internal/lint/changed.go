package lint

import (
	"fmt"
	"slices"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"

	"github.com/ncsrun/ncs/internal/lua51"
)

const resetAdvice = "at run time, and a reload would reset it; keep it in an ncs.resource"

// ChangedVariables reports, once each, the globals and file-level locals that a
// system or startup assigns to, and the tables written in them that it edits.
// What a call returned, such as a resource, is never reported as edited.
// The roots are the functions of the systems and startups, however they came to
// be declared. About O(source).
func ChangedVariables(s *lua51.State, roots []*lua.LFunction) []Finding {
	p := analyse(s)
	runTime, reported := p.runTime(), map[*variable]bool{}
	p.reach(p.heldBy(s, roots), runTime)
	var findings []Finding
	report := func(f *function, line int, v *variable, format string) {
		if v != nil && v.isFileLevel() && !reported[v] {
			reported[v] = true
			kind := "file-level local"
			if v.isGlobal() {
				kind = "global"
			}
			findings = append(findings, Finding{f.file, line, fmt.Sprintf(format, kind, v.name, resetAdvice)})
		}
	}
	for _, f := range p.functions {
		if !runTime[f] {
			continue
		}
		for _, store := range f.stores {
			report(f, store.target.Line(), p.variableOf(store.target), "%s %q changes %s")
		}
		for _, table := range p.editedTables(f) {
			if len(p.constructors(table)) > 0 {
				root, _ := p.rootOf(table)
				report(f, table.Line(), root, "the table in %s %q changes %s")
			}
		}
	}
	return Tidy(findings)
}

// editedTables returns the expressions whose contents f changes.
func (p *program) editedTables(f *function) (tables []ast.Expr) {
	for _, store := range f.stores {
		if field, ok := store.target.(*ast.AttrGetExpr); ok {
			tables = append(tables, field.Object)
		}
	}
	for _, call := range f.calls {
		edits := p.globalName(call.Func) == "rawset" || slices.Contains([]string{"insert", "remove", "sort"}, p.apiName(call.Func))
		if edits && len(call.Args) > 0 {
			tables = append(tables, call.Args[0])
		}
	}
	return tables
}

// rootOf returns the variable that a.b[c] starts from, and the number of steps.
func (p *program) rootOf(path ast.Expr) (root *variable, steps int) {
	for field, ok := path.(*ast.AttrGetExpr); ok; field, ok = path.(*ast.AttrGetExpr) {
		path, steps = field.Object, steps+1
	}
	return p.variableOf(path), steps
}

// constructors returns the constructors that a variable or path may hold, or
// nothing if it may hold anything else.
func (p *program) constructors(path ast.Expr) (tables []*ast.TableExpr) {
	for _, value := range p.valuesOf(path) {
		if call, ok := value.(*ast.FuncCallExpr); ok && p.globalName(call.Func) == "setmetatable" && len(call.Args) > 0 {
			value = call.Args[0]
		}
		table, ok := value.(*ast.TableExpr)
		if !ok {
			return nil
		}
		tables = append(tables, table)
	}
	return tables
}

// valuesOf returns what the source puts in a variable or at a path.
func (p *program) valuesOf(path ast.Expr) (values []ast.Expr) {
	field, ok := path.(*ast.AttrGetExpr)
	if !ok {
		if v := p.variableOf(path); v != nil {
			return v.values
		}
		return nil
	}
	holders := p.constructors(field.Object)
	if len(holders) == 0 {
		return nil
	}
	for _, holder := range holders {
		for _, entry := range holder.Fields {
			if mayBeSameKey(entry.Key, field.Key) {
				values = append(values, entry.Value)
			}
		}
	}
	root, steps := p.rootOf(path)
	for _, store := range root.stores {
		if _, storeSteps := p.rootOf(store.target); storeSteps == steps && mayBeSameKey(store.target.(*ast.AttrGetExpr).Key, field.Key) {
			values = append(values, store.value)
		}
	}
	return values
}

func mayBeSameKey(a, b ast.Expr) bool {
	first, firstIsName := a.(*ast.StringExpr)
	second, secondIsName := b.(*ast.StringExpr)
	return !firstIsName || !secondIsName || first.Value == second.Value
}
