package lint

import (
	"fmt"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"

	"github.com/ncsrun/ncs/internal/lua51"
)

// NilsAtTheTopLevel reports globals that were nil when a top level gave them to
// ncs, or stored them in a table under a name close to one of the script's own.
// No declaration can notice that, since a key whose value is nil does not exist:
// { Position, arena = bussy } would visit every entity. O(source + findings * names).
func NilsAtTheTopLevel(s *lua51.State) []Finding { return Tidy(nilsAtTheTopLevel(s).findings) }

func nilsAtTheTopLevel(s *lua51.State) *nameCheck {
	c := newNameCheck(s)
	c.reported = map[ast.Expr]bool{}
	if s.L.GetMetaField(c.live, "__index") != lua.LNil {
		return c
	}
	for _, f := range c.functions {
		if !f.isTopLevel() || c.ownScope[f.file] {
			continue
		}
		for _, call := range f.calls {
			object, _, _ := calledField(call)
			if v := c.variableOf(object); v != nil && v.name == "ncs" {
				// A call that may have been skipped can name what a module that was also skipped defines.
				c.checkItems(f, call.Args, c.certain[call])
			}
		}
		for _, local := range f.locals {
			if len(local.values) != 1 || local.assignments > 0 {
				continue
			}
			if _, isTable := local.values[0].(*ast.TableExpr); isTable {
				c.checkItems(f, local.values, false)
			}
		}
	}
	return c
}

func (c *nameCheck) checkItems(f *function, items []ast.Expr, declared bool) {
	for _, item := range items {
		switch item := item.(type) {
		case *ast.TableExpr:
			for _, field := range item.Fields {
				if declared || !c.copiesGlobal(field) {
					c.checkItems(f, []ast.Expr{field.Value}, declared)
				}
			}
		case *ast.IdentExpr:
			if hint, wasNil := c.whyNil(f, item, declared); wasNil && (declared || hint != "") {
				c.reported[item] = true
				c.findings = append(c.findings, Finding{f.file, item.Line(), fmt.Sprintf("undefined global %q is nil here%s", item.Value, hint)})
			}
		}
	}
}

// copiesGlobal recognises { utf8 = utf8 }, with which a library keeps whatever its Lua has.
func (c *nameCheck) copiesGlobal(field *ast.Field) bool {
	key, named := field.Key.(*ast.StringExpr)
	return named && key.Value == c.globalName(field.Value)
}

func (c *nameCheck) whyNil(f *function, read *ast.IdentExpr, declared bool) (hint string, wasNil bool) {
	v := c.variables[read]
	if !v.isGlobal() || c.optional[v.name] {
		return "", false
	}
	if v.assignments == 0 {
		if c.live.RawGetString(v.name) != lua.LNil {
			return "", false
		}
		return c.ownNameHint(f, read), true
	}
	if !declared { // It may be one of Lua's own, kept before it is replaced.
		return "", false
	}
	for _, store := range f.stores {
		if c.variableOf(store.target) == v && v.assignments == 1 && store.target.Line() > read.Line() {
			return fmt.Sprintf(" (it is first assigned on line %d)", store.target.Line()), true
		}
	}
	return "", false
}
