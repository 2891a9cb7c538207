package luabind

import (
	"errors"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/api"
	"github.com/ncsrun/ncs/internal/inspect"
	"github.com/ncsrun/ncs/internal/schedule"
)

// Script is a loaded script and its Lua state.
type Script struct {
	module  *api.Module
	systems []*System
	unwatch func()
	lens    *inspect.Lens // made when first needed

	simulation *Simulation // nil until committed
	tuned      bool        // the arenas have their configs
	closed     bool
}

// Systems lists the systems and tasks in the order of their declarations.
func (s *Script) Systems() []*System { return slices.Clone(s.systems) }

// Schedule lists the systems and tasks in running order: that of their
// declarations, as far as before and after allow. It fails on a cycle, and on a
// name that the script does not declare.
func (s *Script) Schedule() ([]*System, error) {
	entries := make([]schedule.Entry, len(s.systems))
	for i, system := range s.systems {
		entries[i] = schedule.Entry{Name: system.Name, Before: system.Before, After: system.After}
	}
	order, err := schedule.Order(entries)
	if fault, ok := errors.AsType[*schedule.Error](err); ok {
		return nil, s.errorAt(s.systems[fault.Index].declared.Position, "%s", fault.Message)
	}
	ordered := make([]*System, len(order))
	for i, index := range order {
		ordered[i] = s.systems[index]
	}
	return ordered, err
}

// State returns the script's Lua state, for gopher-lua's own API. Use it between
// systems. What runs through it has no timeout, and its SetContext must not be called.
func (s *Script) State() *lua.LState {
	s.module.AdmitHostCode()
	return s.module.State.Expose()
}

// Close frees the Lua state. Closing twice is harmless.
func (s *Script) Close() {
	s.unwatch()
	s.closed = true
	s.module.State.Close()
}

func (s *Script) inForce() error {
	if s.closed || s.simulation == nil {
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

// Start runs the startups that have not yet run in this simulation, in the order of
// their declarations. One that fails stops the rest, and counts as not run.
func (s *Script) Start() error {
	if err := s.inForce(); err != nil {
		return err
	}
	for _, startup := range s.module.Startups {
		if s.simulation.world.Started(startup.Name) {
			continue
		}
		if err := s.run(startup); err != nil {
			return err
		}
		s.simulation.world.MarkStarted(startup.Name)
	}
	return nil
}

// Shutdown runs every shutdown function, even after Options.Context has ended,
// and returns the first error.
func (s *Script) Shutdown() (first error) {
	s.unwatch()
	s.module.State.ClearInterrupt()
	if s.inForce() == nil {
		for _, system := range s.module.Systems {
			system.WarnIfInterpreted(s.simulation.world)
		}
	}
	for _, shutdown := range s.module.Shutdowns {
		if err := s.run(shutdown); first == nil {
			first = err
		}
	}
	return first
}
