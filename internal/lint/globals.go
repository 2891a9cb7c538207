package lint

import (
	"fmt"
	"slices"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"

	"github.com/ncsrun/ncs/internal/lua51"
)

// nameCheck looks for names that nothing defines.
type nameCheck struct {
	*program
	state    *lua51.State
	live     *lua.LTable
	optional map[string]bool // names and module.field that the script tests for
	// unseen is set if globals may be made in ways that the trees do not show.
	unseen   bool
	ownScope map[string]bool // files that change their environment
	findings []Finding
	reported map[ast.Expr]bool // the names that findings are about
}

// UndefinedGlobals reports reads, inside functions, of globals that do not exist
// and that no file assigns, and of fields that a standard module lacks. A name
// that the script tests for, as in `if jit then`, is reported only if it looks
// like a misspelling of one of the script's own. O(source + findings * names).
func UndefinedGlobals(s *lua51.State) []Finding {
	c := newNameCheck(s)
	for _, f := range c.functions {
		if !f.isTopLevel() && !c.ownScope[f.file] {
			c.checkGlobals(f)
			c.checkModules(f)
		}
	}
	return Tidy(c.findings)
}

func newNameCheck(s *lua51.State) *nameCheck {
	c := &nameCheck{program: analyse(s), state: s, live: s.L.G.Global, optional: map[string]bool{}, ownScope: map[string]bool{}}
	c.unseen = s.L.GetMetaField(c.live, "__index") != lua.LNil
	for _, f := range c.functions {
		c.survey(f)
	}
	return c
}

func (c *nameCheck) survey(f *function) {
	for _, read := range f.reads {
		name := c.globalName(read)
		c.optional[name] = c.optional[name] || c.tested[read]
		c.ownScope[f.file] = c.ownScope[f.file] || name == "setfenv" || name == "module"
		c.unseen = c.unseen || !f.isTopLevel() && slices.Contains([]string{"_G", "dofile", "getfenv", "load", "loadfile", "loadstring", "require"}, name)
	}
	for _, use := range f.fields {
		if c.tested[use.node] {
			c.optional[c.globalName(use.object)+"."+use.name] = true
		}
	}
}

func (c *nameCheck) checkGlobals(f *function) {
	for _, read := range f.reads {
		v := c.variables[read]
		if !v.isGlobal() || v.assignments > 0 || c.live.RawGetString(v.name) != lua.LNil {
			continue
		}
		hint := c.ownNameHint(f, read)
		if hint == "" && !c.optional[v.name] {
			hint = c.state.Suggest("", c.live, v.name)
		}
		if hint != "" || !c.unseen && !c.optional[v.name] {
			c.findings = append(c.findings, Finding{f.file, read.Line(), fmt.Sprintf("undefined global %q%s", v.name, hint)})
		}
	}
}

// ownNameHint looks among the names that the script itself defines.
func (c *nameCheck) ownNameHint(f *function, read *ast.IdentExpr) string {
	var names []string
	for outer := f; outer != nil; outer = outer.parent {
		for _, local := range outer.locals {
			switch {
			case local.name != read.Value:
				names = append(names, local.name)
			case !c.optional[read.Value] || local.line > read.Line():
				return fmt.Sprintf(" (the local of that name on line %d is not in scope here)", local.line)
			}
		}
	}
	for name, global := range c.globals {
		if global.assignments > 0 {
			names = append(names, name)
		}
	}
	return lua51.CloseHint(read.Value, names)
}

// checkModules keeps to the main file. A library may well hold code for other
// versions of Lua, or functions that need io and are never called.
func (c *nameCheck) checkModules(f *function) {
	for _, use := range f.fields {
		name := c.globalName(use.object)
		module, ok := c.live.RawGetString(name).(*lua.LTable)
		if !ok || f.file != c.functions[0].file || !slices.Contains(lua51.Modules, name) || module.Metatable != lua.LNil {
			continue
		}
		if module.RawGetString(use.name) == lua.LNil && !c.optional[name+"."+use.name] && len(c.byField[use.name]) == 0 {
			message := fmt.Sprintf("%s has no field %q%s", name, use.name, c.state.Suggest(name, module, use.name))
			c.findings = append(c.findings, Finding{f.file, use.node.Line(), message})
		}
	}
}
