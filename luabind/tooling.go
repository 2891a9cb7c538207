package luabind

import (
	"errors"
	"fmt"
	"strings"

	"github.com/ncsrun/ncs/arena"
	"github.com/ncsrun/ncs/internal/api"
	"github.com/ncsrun/ncs/internal/inspect"
	"github.com/ncsrun/ncs/internal/scene"
	"github.com/ncsrun/ncs/internal/sim"
	"github.com/ncsrun/ncs/internal/spell"
	"github.com/ncsrun/ncs/internal/tooling"
)

func init() {
	tooling.Of = func(script any) tooling.Script { return tools{script.(*Script)} }
	tooling.WorldOf = func(simulation any) *sim.Simulation { return simulation.(*Simulation).world }
	tooling.StatsOf = func(system any) sim.Stats { return system.(*System).stats() }
	tooling.OnlyIterates = func(system any) bool { return system.(*System).onlyIterates() }
}

// tools implements tooling.Script.
type tools struct{ *Script }

func (t tools) SetHost(host api.Host)   { t.module.Host = host }
func (t tools) Params() []api.Param     { return t.module.Params }
func (t tools) Arenas() []api.Tuning    { return t.module.Tunings }
func (t tools) Profiles() []api.Tuning  { return t.module.Profiles }
func (t tools) PathsRead() []string     { return t.module.State.PathsRead() }
func (t tools) Startups() []api.Routine { return t.module.Startups }
func (t tools) Tests() []api.Routine    { return t.module.Tests }

func (t tools) FollowFormat1() { t.module.Paths, t.module.Format1 = nil, true }

func (t tools) Reenter(simulation any) error { return t.reenter(simulation.(*Simulation)) }

func (t tools) TuneArenas(configOf func(api.Tuning, []api.Tuning) (arena.Config, error)) error {
	return t.tuneArenas(configOf)
}

func (t tools) RunTest(name string) error {
	var names []string
	for _, test := range t.module.Tests {
		if test.Name == name {
			t.simulation.world.AllowLeaving()
			return t.run(test)
		}
		names = append(names, test.Name)
	}
	return fmt.Errorf("there is no test %q%s", name, spell.Hint(name, names))
}

func (t tools) Mistakes() (mistakes []error) {
	for _, mistake := range t.mistakes() {
		mistakes = append(mistakes, mistake)
	}
	return mistakes
}

func (t tools) ErrorAt(file string, line int, message string) error {
	return t.errorAt(sim.Position{File: file, Line: line}, "%s", message)
}

func (t tools) Lens() scene.Lens {
	if t.lens == nil {
		t.lens = inspect.New(t.module)
	}
	return lens{t.lens, t.Script}
}

// lens gives the console's errors the form of all others.
type lens struct {
	*inspect.Lens
	script *Script
}

func (l lens) Evaluate(code string) ([]string, error) {
	results, err := l.Lens.Evaluate(code)
	err = l.script.blame(err, "", sim.Position{})
	// Whoever has just typed one line needs no way back to it.
	fault, failed := errors.AsType[*Error](err)
	if failed && strings.HasPrefix(fault.Position.File, inspect.ConsoleFile) && strings.TrimPrefix(fault.Source, "return ") == code {
		fault.Position, fault.Source, fault.Traceback = Position{}, "", ""
	}
	return results, err
}
