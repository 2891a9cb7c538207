package lint

import (
	"slices"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"

	"github.com/ncsrun/ncs/internal/lua51"
)

// MayUse reports whether fn, or a function that it can reach, has a field or
// method of one of these names in it. About O(source).
func MayUse(s *lua51.State, fn *lua.LFunction, names ...string) bool {
	p, reached := analyse(s), map[*function]bool{}
	p.reach(p.heldBy(s, []*lua.LFunction{fn}), reached)
	for f := range reached {
		if slices.ContainsFunc(f.fields, func(use fieldUse) bool { return slices.Contains(names, use.name) }) ||
			slices.ContainsFunc(f.calls, func(call *ast.FuncCallExpr) bool { return slices.Contains(names, p.apiName(call.Func)) }) {
			return true
		}
	}
	return false
}

// NeverReading returns the calls of x.method() that can never see one field of
// the table that it returns: they only take other fields by name, at once or
// through a local. O(source).
func NeverReading(s *lua51.State, method, field string) map[*ast.FuncCallExpr]bool {
	p, calls := analyse(s), map[*ast.FuncCallExpr]bool{}
	for _, f := range p.functions {
		for _, call := range f.calls {
			if _, name, _ := calledField(call); name == method {
				calls[call] = p.resultSkips(f, call, field)
			}
		}
	}
	return calls
}

func (p *program) resultSkips(f *function, call *ast.FuncCallExpr, field string) bool {
	uses := []ast.Expr{call}
	if i := slices.IndexFunc(f.locals, func(v *variable) bool { return len(v.values) > 0 && v.call == call && v.result == 0 }); i >= 0 {
		uses = f.locals[i].reads
	}
	return !slices.ContainsFunc(uses, func(use ast.Expr) bool {
		name, named := p.indexed[use]
		return !named || name == field
	})
}
