package luabind

import (
	"fmt"

	"github.com/ncsrun/ncs/internal/lint"
	"github.com/ncsrun/ncs/internal/sim"
)

// System is one of a script's systems, or the turn of one of its tasks. Its methods need the script to be in force.
type System struct {
	Name     string
	Position Position
	// Before and After name other systems. [Script.Schedule] obeys them.
	Before, After []string

	script   *Script
	declared *sim.System
}

// Run runs the system if every, offset and when allow. Call it once in each tick.
func (s *System) Run() (ran bool, err error) {
	if err := s.script.inForce(); err != nil {
		return false, err
	}
	if ran, err = s.declared.Run(s.script.simulation.world); err != nil {
		err = s.script.blame(err, fmt.Sprintf("%s %q", s.declared.Kind(), s.Name), s.declared.Position)
	}
	return ran, err
}

// Skip stands for Run while the system is suspended. If it is due, it passes
// over its backlog of events or removals.
func (s *System) Skip() {
	if s.script.inForce() == nil {
		s.declared.Skip(s.script.simulation.world)
	}
}

func (s *System) stats() sim.Stats {
	stats := s.declared.Stats()
	if stats.Mode == "" {
		stats.Mode = s.explain().Mode
	}
	return stats
}

func (s *System) onlyIterates() bool {
	state, function := s.script.module.State, s.declared.Function
	return s.declared.Pass(nil) == nil && lint.MayUse(state, function, "iter") && !lint.MayUse(state, function, "each", "spawn_many")
}

func (s *System) explain() sim.Explanation {
	return explain(s.script.module.Executor, s.declared, s.script.simulation.world)
}

// Explanation is how a system runs, and what slows it.
type Explanation struct {
	// Mode is "vector", "serial" or "interpreted". Once the system has run, it goes by where the time went.
	Mode string
	// Reads and Writes name fields, such as "Position.x".
	Reads, Writes []string
	Notes         []Note
	// IR is the compiled form as text for a person. Its syntax may change.
	IR string
}

// Note is a line that makes a system slower.
type Note struct {
	Position       Position
	Reason, Advice string
	// Exits counts the entities that the line has sent out of a vector kernel.
	Exits uint64
}

// Explain describes the system without running it.
func (s *System) Explain() Explanation {
	if s.script.inForce() != nil {
		return Explanation{}
	}
	found := s.explain()
	explanation := Explanation{Mode: string(found.Mode), Reads: found.Reads, Writes: found.Writes, IR: found.IR}
	if stats := s.declared.Stats(); stats.Recent.Total > 0 {
		explanation.Mode = string(stats.TimedMode())
	}
	for _, note := range found.Notes {
		explanation.Notes = append(explanation.Notes, Note{Position(note.Position), note.Reason, note.Advice, note.Exits})
	}
	return explanation
}
