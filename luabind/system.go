package luabind

import (
	"fmt"

	"github.com/ncsrun/ncs/luabind/internal/sim"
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

// SystemStats is a system's work so far. It is kept by name across reloads.
type SystemStats struct {
	// Mode is "vector", "serial" or "interpreted". A system without a query has
	// the mode and the visits of the passes that it starts.
	Mode                    string
	Runs, Visits, SideExits uint64
}

// Explanation says how a system runs, and why.
type Explanation struct {
	Mode string
	// Reads and Writes name fields, such as "Position.x".
	Reads, Writes []string
	Notes         []Note
	// IR is the compiled form, as text.
	IR string
}

// Note is a line that makes a system slower.
type Note struct {
	Position       Position
	Reason, Advice string
	// Exits counts the entities that this line has sent to the interpreter.
	Exits uint64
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

// Stats returns the system's work so far.
func (s *System) Stats() SystemStats {
	stats := s.declared.Stats()
	mode := string(stats.Mode)
	if mode == "" {
		mode = s.Explain().Mode
	}
	return SystemStats{mode, stats.Runs, stats.Visits, stats.SideExits}
}

// Explain describes the system without running it.
func (s *System) Explain() Explanation {
	found := explain(s.script.module.Executor, s.declared, s.script.world.world)
	explanation := Explanation{Mode: string(found.Mode), Reads: found.Reads, Writes: found.Writes, IR: found.IR}
	for _, note := range found.Notes {
		explanation.Notes = append(explanation.Notes, Note{Position(note.Position), note.Reason, note.Advice, note.Exits})
	}
	return explanation
}
