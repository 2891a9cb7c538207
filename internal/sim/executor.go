package sim

// Mode is how a pass was run.
type Mode string

// The modes, as the report names them.
const (
	Interpreted Mode = "interpreted"
	Serial      Mode = "serial"
	Vector      Mode = "vector"
)

// Outcome is what a pass did, also when it failed.
type Outcome struct {
	Mode Mode
	// Visits counts entities or items; SideExits, those of them that a compiled
	// pass left to the interpreter.
	Visits, SideExits uint64
}

// Explanation is what an executor makes of a pass.
type Explanation struct {
	Mode          Mode
	Reads, Writes []string // such as "Position.x"
	Notes         []Note
	IR            string
}

// Note is a line that makes a pass slower.
type Note struct {
	Position       Position
	Reason, Advice string
	// Exits counts the side exits at this line so far.
	Exits uint64
}

// Executor runs the passes of one script.
type Executor interface {
	// Run visits each match or item once, in order as far as a script can tell,
	// and stops at the first error. It may be re-entered by a visit.
	Run(*Pass) (Outcome, error)
	// Explain describes a pass that has no segments or items, and runs nothing.
	Explain(*Pass) Explanation
}

// Interpret is the Executor that uses no vector lanes. Without a Scalar it compiles nothing.
type Interpret struct{}

// Run implements Executor.
func (Interpret) Run(p *Pass) (total Outcome, err error) {
	scalar := p.World.script.Scalar
	switch {
	case p.Kind != Events && p.Kind != Removals:
	case scalar != nil:
		return scalar.VisitItems(p)
	default:
		return p.InterpretItems()
	}
	total.Mode = Interpret{}.Explain(p).Mode
	for i := 0; i < len(p.Segments) && err == nil; i++ {
		var outcome Outcome
		outcome, err = p.VisitRun(p.Segments[i].Entities, int(total.Visits)+1)
		total.add(outcome)
	}
	return total, err
}

// Explain implements Executor.
func (Interpret) Explain(p *Pass) Explanation {
	if p.World.script.Scalar == nil {
		return Explanation{Mode: Interpreted}
	}
	return Explanation{Mode: Serial}
}
