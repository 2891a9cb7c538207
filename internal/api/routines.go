package api

import (
	"fmt"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/sim"
)

// Routine is a startup, shutdown or test.
type Routine struct {
	sim.Declaration
	Kind     string
	Function *lua.LFunction
}

func (m *Module) routineDeclarer(kind string, list *[]Routine) func(call) int {
	return func(c call) int {
		declaration := m.declaration(c, 2, "(name, fn)")
		function := c.about(declaration).function(c.Get(2), "the last argument")
		m.claim(c, kind, declaration)
		*list = append(*list, Routine{declaration, kind, function})
		return 0
	}
}

func (r Routine) String() string { return fmt.Sprintf("%s %q", r.Kind, r.Name) }

// Run calls a routine, with its own random stream.
func (m *Module) Run(routine Routine) error {
	scale := 30 // of the timeout
	if routine.Kind == "shutdown" {
		scale = 1
	}
	defer func(outer string) { m.routine = outer }(m.routine)
	m.routine = routine.Kind
	return m.world.Within(routine.Kind+" "+routine.Name, func() error {
		_, err := m.State.CallScaled(scale, routine.Function)
		return err
	})
}

func (m *Module) requireTest(c call) {
	if m.routine != "test" {
		c.fail("only the function of an ncs.test can call this")
	}
}
