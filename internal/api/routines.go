package api

import (
	"fmt"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/sim"
)

var _ = provide(map[string]wrapper{
	"startup":  func(m *Module, c call) int { return m.declareRoutine(c, "startup", &m.Startups) },
	"shutdown": func(m *Module, c call) int { return m.declareRoutine(c, "shutdown", &m.Shutdowns) },
	"test":     func(m *Module, c call) int { return m.declareRoutine(c, "test", &m.Tests) },
})

// Routine is a startup, shutdown or test.
type Routine struct {
	sim.Declaration
	Kind     string
	Function *lua.LFunction
}

func (m *Module) declareRoutine(c call, kind string, list *[]Routine) int {
	declaration := c.declaration()
	function := c.about(declaration).function(c.Get(2), "the last argument")
	m.claim(c, kind, declaration)
	*list = append(*list, Routine{declaration, kind, function})
	return 0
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
	work := func() error {
		_, err := m.State.CallScaled(scale, routine.Function)
		return err
	}
	if routine.Kind == "startup" {
		return m.world.RunStartup(routine.Name, work)
	}
	return m.world.Within(routine.Kind+" "+routine.Name, work)
}

func (m *Module) requireTest(c call) {
	if m.routine != "test" {
		c.fail("only the function of an ncs.test can call this")
	}
}
