package api

import (
	"fmt"

	"github.com/ncsrun/ncs/internal/lua51/trace"
	"github.com/ncsrun/ncs/internal/sim"
)

// declaration checks that the call is at the top level and has no more than
// these parameters, of which the first is the name.
func (m *Module) declaration(c call, parameters int, usage string) sim.Declaration {
	if !m.loading {
		c.fail("declarations belong at the top level of the script, not in a function that runs later")
	}
	name := c.text(c.Get(1), "the name")
	if name == "" {
		c.fail("the name must not be empty")
	}
	c.atMost(parameters, usage)
	return sim.Declaration{Name: name, Position: c.position()}
}

// about makes later messages name the thing being declared.
func (c call) about(declaration sim.Declaration) call {
	return call{c.LState, fmt.Sprintf("%s(%q)", c.name, declaration.Name)}
}

// claim comes last in a declaration, so one that failed under pcall leaves no trace.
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
