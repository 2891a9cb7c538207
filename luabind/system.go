package luabind

import (
	"fmt"

	"github.com/ncsrun/ncs/internal/sim"
)

// System is one of a script's systems. Its methods need the script to be in force.
type System struct {
	Name     string
	Position Position
	// Before and After name other systems. Ordering them is the caller's job.
	Before, After []string

	script   *Script
	declared *sim.System
}

// Run runs the system if every, offset and when allow. Call it once in each tick.
func (s *System) Run() (ran bool, err error) {
	if err := s.script.inForce(); err != nil {
		return false, err
	}
	if ran, err = s.declared.Run(s.script.world.world); err != nil {
		err = s.script.blame(err, fmt.Sprintf("system %q", s.Name), s.declared.Position)
	}
	return ran, err
}

// Skip stands for Run while the system is suspended. If it is due, it passes
// over its backlog of events or removals.
func (s *System) Skip() { s.declared.Skip(s.script.world.world) }

// Stats returns the system's work so far, which is kept by name across reloads.
// A system without a query has the mode and the visits of the passes that it starts.
func (s *System) Stats() sim.Stats {
	stats := s.declared.Stats()
	if stats.Mode == "" {
		stats.Mode = s.Explain().Mode
	}
	return stats
}

// Explain describes the system without running it.
func (s *System) Explain() Explanation {
	return explain(s.script.module.Executor, s.declared, s.script.world.world)
}
