package exec

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/ncsrun/ncs/internal/compiler/ir"
	"github.com/ncsrun/ncs/internal/compiler/kernel"
	"github.com/ncsrun/ncs/internal/sim"
)

// Explain implements sim.Executor. It describes the kernel that ran last, or
// else the one that would run now.
func (e *Engine) Explain(p *sim.Pass) sim.Explanation {
	if p.Function.IsG {
		return sim.Explanation{Mode: sim.Interpreted}
	}
	f := e.functionFor(p)
	if len(f.variants) == 0 {
		e.variantFor(p, f)
	}
	k := f.variants[0]
	if k.Obstacle() >= 0 && !f.hasRun {
		// Startups and earlier systems may have yet to set what it uses.
		if future := e.compile(p, f, true); future.Program != nil {
			k = future
		}
	}
	x := e.explain(f, k)
	if note, found := suggestClustering(p, k); found {
		x.Notes = append(x.Notes, note)
	}
	return e.withPasses(x, p.System)
}

// ExplainPasses describes a system without a loop of its own, by the passes that
// it has started so far.
func (e *Engine) ExplainPasses(system *sim.System) sim.Explanation {
	all := sim.Explanation{Mode: cmp.Or(system.Stats().Mode, e.scalarMode)}
	if len(e.bySystem[system]) == 0 {
		all.Notes = []sim.Note{{
			Position: system.Position, Reason: "it has no query, so its function runs once each time, and becomes scalar code when it is hot",
			Advice: "for work on many entities, give it a query or call query:each, which can take them many at a time; a loop over iter cannot",
		}}
	}
	return e.withPasses(all, system)
}

// withPasses adds what is known of the passes that a system has started.
func (e *Engine) withPasses(all sim.Explanation, system *sim.System) sim.Explanation {
	for _, f := range e.bySystem[system] {
		k := &variant{Kernel: &kernel.Kernel{}}
		if len(f.variants) > 0 {
			k = f.variants[0]
		}
		x := e.explain(f, k)
		all.Reads, all.Writes = appendNew(all.Reads, x.Reads), appendNew(all.Writes, x.Writes)
		all.Notes, all.IR = append(all.Notes, x.Notes...), all.IR+x.IR
	}
	return all
}

func appendNew(list, more []string) []string {
	for _, item := range more {
		if !slices.Contains(list, item) {
			list = append(slices.Clip(list), item)
		}
	}
	return list
}

func prefixed(prefix string, note sim.Note) sim.Note {
	note.Reason = prefix + note.Reason
	return note
}

func (e *Engine) explain(f *function, k *variant) sim.Explanation {
	x := sim.Explanation{Mode: e.modeOf(f, k), Reads: k.Reads, Writes: k.Writes, Notes: slices.Clone(k.Unset)}
	if f.uncompilable != nil {
		x.Notes = append(x.Notes, prefixed("side exit: ", *f.uncompilable))
		return x
	}
	for _, note := range k.Dependences {
		x.Notes = append(x.Notes, prefixed("serial: ", note))
	}
	if obstacle := k.Obstacle(); obstacle >= 0 {
		x.Notes = append(x.Notes, prefixed("serial: ", k.Exits[obstacle].Note))
	}
	if k.Program != nil {
		x.IR, x.Notes = listing(k), append(x.Notes, exitNotes(f, k)...)
		if f.chooser.chosen == scalarTier {
			x.Notes = append(x.Notes, sim.Note{
				Position: k.Start, Reason: "serial: it has a vector form, but was timed to be quicker one entity at a time",
				Advice: "none is needed; that is usual when passes are short, many entities leave the kernel, or their loops differ in length",
			})
		}
	}
	slices.SortStableFunc(x.Notes, func(a, b sim.Note) int {
		return cmp.Or(cmp.Compare(a.Position.File, b.Position.File), cmp.Compare(a.Position.Line, b.Position.Line), cmp.Compare(a.Reason, b.Reason))
	})
	return x
}

// listing is the program as it runs, but with no helper inlined.
func listing(k *variant) string {
	var out strings.Builder
	out.WriteString(ir.Optimize(k.Program, ir.Options{BranchCost: 1}).String())
	for _, i := range slices.Compact(slices.Sorted(slices.Values(k.inlined.Exits()))) {
		fmt.Fprintf(&out, "exit#%d: %s: %s\n", i, k.Exits[i].Position, k.Exits[i].Reason)
	}
	return out.String()
}

// exitNotes has the exits that were taken, and those that code leads to and not just odd values.
func exitNotes(f *function, k *variant) (notes []sim.Note) {
	reachable := map[kernel.Exit]bool{}
	for _, i := range k.inlined.Exits() {
		reachable[k.Exits[i]] = k.Exits[i].Cause >= kernel.Scalar
	}
	for exit, taken := range f.taken {
		if reachable[exit] || *taken > 0 {
			exit.Exits = *taken
			if exit.Cause != kernel.Interpreted {
				exit.Reason += ", so the entity runs as scalar code"
			}
			notes = append(notes, prefixed("side exit: ", exit.Note))
		}
	}
	return notes
}

// suggestClustering is for a pass over an arena whose gathers outweigh its arithmetic.
func suggestClustering(p *sim.Pass, k *variant) (note sim.Note, found bool) {
	// Fewer members stay in the cache, and a miss costs about so many additions.
	const manyMembers, missCost = 1000, 60
	if p.Query == nil || p.Query.Arena == nil || p.Query.Random() || k.Program == nil {
		return note, false
	}
	a, columns := p.Query.Arena, 0
	for _, component := range k.Components {
		if !component.Sparse {
			columns += len(component.Columns)
		}
	}
	if a.Members == nil || a.Members.Count() < manyMembers || columns*missCost < k.inlined.cost || a.Members.Config().Clustered && !a.Members.Config().Sorted {
		return note, false
	}
	advice := "set clustered = true on the arena, so that its members' rows lie side by side; that changes the order of visits"
	if a.Members.Config().Sorted {
		advice = "set clustered = true on the arena in place of sorted = true, so that its members' rows lie side by side; that changes the order of visits"
	}
	return sim.Note{
		Position: k.Start, Advice: advice,
		Reason: fmt.Sprintf("bound by gathers: %d fields of each member of %s are fetched from scattered rows", columns, a.Name),
	}, true
}
