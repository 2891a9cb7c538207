package luabind

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/ncsrun/ncs/internal/api"
	"github.com/ncsrun/ncs/internal/sim"
	"github.com/ncsrun/ncs/internal/spell"
)

// Script is a loaded script and its Lua state.
type Script struct {
	module  *api.Module
	host    Host
	systems []*System
	files   []string
	listed  map[string]bool
	unwatch func()

	world  *World // nil until committed
	closed bool
}

// Files lists the files read or looked for so far. It grows when a function reads one.
func (s *Script) Files() []string { return slices.Clip(s.files) }

// Systems lists the systems in the order of their declarations.
func (s *Script) Systems() []*System { return slices.Clone(s.systems) }

// Arenas lists the arenas as the script declares them.
func (s *Script) Arenas() []Tuning { return s.module.Tunings }

// Profiles lists the profiles as the script declares them.
func (s *Script) Profiles() []Tuning { return s.module.Profiles }

// Params lists the parameters, each once.
func (s *Script) Params() []api.Param { return s.module.Params }

// Tests lists the ncs.test cases.
func (s *Script) Tests() []api.Routine { return s.module.Tests }

// Close frees the Lua state. Closing twice is harmless.
func (s *Script) Close() {
	s.unwatch()
	s.closed = true
	s.module.State.Close()
}

// Plan is a script that has been checked against a world and has not touched it.
type Plan struct {
	script *Script
	world  *World
	plan   *sim.Plan
}

// Prepare checks that the world's data can follow the script, and changes
// nothing. Call it between ticks, and leave the world alone until Commit.
func (s *Script) Prepare(w *World) (*Plan, error) {
	if s.closed || s.world != nil {
		return nil, errors.New("a script can be committed only once, and not after it is closed")
	}
	plan, err := w.world.Prepare(&s.module.Declarations)
	if err != nil {
		return nil, s.blame(err, "", Position{})
	}
	return &Plan{s, w, plan}, nil
}

// Commit puts the script in force, closes the one before it, and describes what
// changed in short phrases. It cannot fail.
func (p *Plan) Commit() (changes []string) {
	if old := p.world.script; old != nil {
		p.warnOfReset(old.module.ChangedVariables())
		changes = p.startupChanges(old.module.Startups)
		defer old.Close()
	}
	changes = append(p.plan.Commit(), changes...)
	p.script.world, p.world.script = p.world, p.script
	p.script.module.Bind(p.world.world)
	return changes
}

// startupChanges also names an edit that will do nothing, which is easy to wait for in vain.
func (p *Plan) startupChanges(before []api.Routine) (changes []string) {
	for _, startup := range p.script.module.Startups {
		edits := func(old api.Routine) bool {
			return old.Name == startup.Name && !sim.SameCode(old.Function, startup.Function)
		}
		if !p.world.world.Started(startup.Name) {
			changes = append(changes, fmt.Sprintf("startup %s will run", startup.Name))
		} else if slices.ContainsFunc(before, edits) {
			changes = append(changes, fmt.Sprintf("startup %s is edited, but has run already", startup.Name))
		}
	}
	return changes
}

func (p *Plan) warnOfReset(names []string) {
	const most = 10
	if len(names) > most {
		names = append(names[:most], fmt.Sprintf("and %d more", len(names)-most))
	}
	if len(names) > 0 {
		p.script.host.Warn("the reload reset file-level variables that had changed at run time: " +
			strings.Join(names, ", ") + "; keep lasting state in an ncs.resource")
	}
}

func (s *Script) inForce() error {
	if s.closed || s.world == nil {
		return errors.New("the script is not in force: it is closed, replaced or not yet committed")
	}
	return nil
}

func (s *Script) run(routine api.Routine) error {
	if err := s.inForce(); err != nil {
		return err
	}
	if err := s.module.Run(routine); err != nil {
		return s.blame(err, routine.String(), routine.Position)
	}
	return nil
}

// Start runs the startups that have not yet run in this world, in the order of
// their declarations. One that fails stops the rest, and counts as not run.
func (s *Script) Start() error {
	if err := s.inForce(); err != nil {
		return err
	}
	for _, startup := range s.module.Startups {
		if s.world.world.Started(startup.Name) {
			continue
		}
		if err := s.run(startup); err != nil {
			return err
		}
		s.world.world.MarkStarted(startup.Name)
	}
	return nil
}

// Shutdown runs every shutdown function, even after Options.Context has ended,
// and returns the first error.
func (s *Script) Shutdown() (first error) {
	s.unwatch()
	s.module.State.ClearInterrupt()
	for _, shutdown := range s.module.Shutdowns {
		if err := s.run(shutdown); first == nil {
			first = err
		}
	}
	return first
}

// RunTest runs one ncs.test. Give each its own script and world.
func (s *Script) RunTest(name string) error {
	var names []string
	for _, test := range s.module.Tests {
		if test.Name == name {
			return s.run(test)
		}
		names = append(names, test.Name)
	}
	return fmt.Errorf("there is no test %q%s", name, spell.Hint(name, names))
}
