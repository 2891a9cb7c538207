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
	// and stops at the first error. It may be re-entered through Pass.Visit.
	Run(*Pass) (Outcome, error)
	// Explain describes a pass that has no segments or items, and runs nothing.
	Explain(*Pass) Explanation
}

// Interpret is the Executor that compiles nothing.
type Interpret struct{}

// Run implements Executor.
func (Interpret) Run(p *Pass) (Outcome, error) {
	if p.Kind == Events || p.Kind == Removals {
		return interpretItems(p)
	}
	outcome := Outcome{Mode: Interpreted}
	for _, segment := range p.Segments {
		for _, e := range segment.Entities {
			if p.Filter != nil && !p.Filter.Matches(e, 0) {
				continue
			}
			outcome.Visits++
			if err := p.Visit(e, int(outcome.Visits)); err != nil {
				return outcome, err
			}
		}
	}
	return outcome, nil
}

func interpretItems(p *Pass) (outcome Outcome, err error) {
	outcome.Mode = Interpreted
	p.Items(func(item *Item) bool {
		outcome.Visits++
		err = p.VisitItem(item)
		return err == nil
	})
	return outcome, err
}

// Explain implements Executor.
func (Interpret) Explain(*Pass) Explanation { return Explanation{Mode: Interpreted} }
