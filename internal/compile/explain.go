package compile

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/ncsrun/ncs/internal/sim"
)

// Explain implements sim.Executor. It describes the kernel that ran last, or
// else the one that would run now.
func (e *Engine) Explain(p *sim.Pass) sim.Explanation {
	if p.Function.IsG {
		return sim.Explanation{Mode: interpreted}
	}
	e.world = p.World
	en := e.entryFor(p)
	if len(en.kernels) == 0 {
		e.kernelFor(p, en)
	}
	k := en.kernels[0]
	if k.mode == interpreted && !en.hasRun && e.foresee(p, k).mode != interpreted {
		k = k.future
	}
	return e.withPasses(k.explain(), p.System)
}

// foresee compiles a function as it may be once startups and earlier systems
// have set what it uses, since a nil in their place makes it look interpreted.
func (e *Engine) foresee(p *sim.Pass, k *compiled) *compiled {
	if k.future == nil {
		k.future = e.compile(p, k.entry, true)
	}
	return k.future
}

func (c *compiler) noteUnset(name string) {
	note := sim.Note{Position: c.here(), Reason: name + " is nil so far, and is taken to be set before the system runs", Advice: "to be sure, explain it after some ticks"}
	if !slices.Contains(c.unset, note) {
		c.unset = append(c.unset, note)
	}
}

// ExplainPasses describes a system without a loop of its own, by the passes that
// it has started so far.
func (e *Engine) ExplainPasses(system *sim.System) sim.Explanation {
	all := sim.Explanation{Mode: cmp.Or(system.Stats().Mode, interpreted)}
	if len(e.bySystem[system]) == 0 {
		all.Notes = []sim.Note{{
			Position: system.Position, Reason: "it has no query, so its function is interpreted, once each run",
			Advice: "for work on many entities, give it a query or call query:each, which is compiled when it first runs; a loop over iter is not",
		}}
	}
	return e.withPasses(all, system)
}

// withPasses adds what is known of the passes that a system has started.
func (e *Engine) withPasses(all sim.Explanation, system *sim.System) sim.Explanation {
	for _, en := range e.bySystem[system] {
		x := en.kernels[0].explain()
		all.Reads, all.Writes = union(all.Reads, x.Reads, math.MaxInt), union(all.Writes, x.Writes, math.MaxInt)
		all.Notes, all.IR = append(all.Notes, x.Notes...), all.IR+x.IR
	}
	return all
}

func (k *compiled) explain() sim.Explanation {
	x := sim.Explanation{Mode: k.entry.modeOf(k), Notes: slices.Concat(k.serialBecause, k.unset)}
	for _, use := range k.fields {
		if use.read {
			x.Reads = append(x.Reads, use.field.String())
		}
		if use.writtenAt.Line != 0 {
			x.Writes = append(x.Writes, use.field.String())
		}
	}
	var listing strings.Builder
	listing.WriteString(k.program.String())
	reachable := map[*tally]bool{}
	for _, i := range k.program.Traps() {
		exit := k.exits[i]
		reachable[exit.tally] = reachable[exit.tally] || !exit.check || k.mode == interpreted && exit.tally == k.obstacle().tally
		fmt.Fprintf(&listing, "exit#%d: %s: %s\n", i, exit.at, exit.reason)
	}
	for _, t := range k.entry.tallies {
		if reachable[t] || t.taken > 0 {
			note := t.note
			note.Reason, note.Exits = "side exit: "+note.Reason, t.taken
			x.Notes = append(x.Notes, note)
		}
	}
	slices.SortStableFunc(x.Notes, func(a, b sim.Note) int {
		return cmp.Or(cmp.Compare(a.Position.File, b.Position.File), cmp.Compare(a.Position.Line, b.Position.Line))
	})
	x.IR = listing.String()
	return x
}
