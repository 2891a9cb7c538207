package api

import (
	"fmt"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/api/calls"
	"github.com/ncsrun/ncs/internal/lua51/trace"
	"github.com/ncsrun/ncs/internal/sim"
)

// declare runs the wrapper of a declaration, after the checks that they all share.
func (m *Module) declare(c call, description *calls.Call, body func(call) int) int {
	if !m.loading {
		c.fail("declarations belong at the top level of the script, not in a function that runs later")
	}
	name := c.text(c.Get(1), "the name")
	if name == "" {
		c.fail("the name must not be empty")
	}
	m.refuseSurplus(c, description)
	results := body(c)
	if handle := c.Get(-1); results == 1 && (handle.Type() == lua.LTUserData || handle.Type() == lua.LTTable) {
		m.Handles = append(m.Handles, Handle{strings.TrimPrefix(description.Name, "ncs."), name, handle})
	}
	return results
}

// Handle is what a declaration returned: a component, an arena, a resource's table and so on.
type Handle struct {
	Kind, Name string
	Value      lua.LValue
}

// declaration returns the name and line of a call whose description has Declares.
func (c call) declaration() sim.Declaration {
	return sim.Declaration{Name: c.Get(1).String(), Position: c.position()}
}

// about makes later messages name the thing being declared.
func (c call) about(declaration sim.Declaration) call {
	return call{c.LState, fmt.Sprintf("%s(%q)", c.name, declaration.Name)}
}

// claim takes the name, and fails if it is taken. It comes last in
// a declaration, so one that failed under pcall leaves no trace.
func (m *Module) claim(c call, kind string, declaration sim.Declaration) {
	key, second := [2]string{kind, declaration.Name}, c.callers()
	if first, taken := m.declared[key]; taken {
		// When one helper made both, the lines that tell them apart are its callers'.
		for len(first) > 1 && len(second) > 1 && first[0] == second[0] {
			first, second = first[1:], second[1:]
		}
		raise("%s %q is declared twice: at %s and at %s", kind, declaration.Name, first[0], second[0])
	}
	m.declared[key] = second
}

// callers lists the lines that led to the call, innermost first. It is never empty.
func (c call) callers() []sim.Position {
	lines := []sim.Position{c.position()}
	for frame := range trace.Frames(c.LState) {
		if !frame.Fn.IsG {
			lines = append(lines, sim.Position{File: frame.Fn.Proto.SourceName, Line: frame.Line()})
		}
	}
	return lines
}
