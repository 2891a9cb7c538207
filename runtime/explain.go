package runtime

import "github.com/ncsrun/ncs/luabind"

// Explanation is how one system runs and what slows it.
type Explanation struct {
	System   string
	Position Position // zero for a Go system
	// Mode is as in [SystemReport].
	Mode string
	// Reads and Writes name fields, such as "Position.x".
	Reads, Writes []string
	Notes         []Note
	// IR is the compiled form as text for a person. Its syntax may change.
	IR string
}

// Note is a line that makes a system slower. Its fields are Position, Reason,
// Advice, and Exits: the entities that the line has sent out of a vector kernel.
type Note = luabind.Note

// Explain describes each system, in running order.
func (r *Runtime) Explain() []Explanation {
	explanations := make([]Explanation, len(r.live.schedule))
	for i, system := range r.live.schedule {
		explanations[i] = system.explain()
	}
	return explanations
}

func (s *scheduledSystem) explain() Explanation {
	if s.script == nil {
		return Explanation{System: s.name, Mode: nativeMode}
	}
	found := s.script.Explain()
	return Explanation{s.name, s.script.Position, found.Mode, found.Reads, found.Writes, found.Notes, found.IR}
}
