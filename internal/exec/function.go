package exec

import (
	"maps"
	"slices"

	"github.com/ncsrun/ncs/internal/backend/vector"
	"github.com/ncsrun/ncs/internal/compiler"
	"github.com/ncsrun/ncs/internal/compiler/ir"
	"github.com/ncsrun/ncs/internal/compiler/kernel"
	"github.com/ncsrun/ncs/internal/lua51/profile"
	"github.com/ncsrun/ncs/internal/sim"
)

const (
	// maxVariants bounds the kernels kept for one function.
	maxVariants = 16
	// compileCost is roughly how many attempts to bind one compilation is worth.
	// Past maxVariants, a function earns each new kernel by that many.
	compileCost = 2000
)

// A function is what is known of one Lua prototype with one list of parameters.
// All its closures share it.
type function struct {
	kind       sim.Kind
	parameters []sim.Parameter
	// uncompilable is a call that every entity reaches, and that neither tier compiles.
	uncompilable *sim.Note
	// variants has the most recently used first.
	variants []*variant
	missed   int
	// recompile says when to replace a kernel that the heap may have outgrown.
	recompile backoff
	chooser   chooser

	// taken counts each exit over all the variants, and total what they have done.
	taken  map[kernel.Exit]*uint64
	total  sim.Outcome
	hasRun bool
}

// A backoff allows something at once, and then after ever longer waits, in case it does not help.
type backoff struct{ left, wait int }

func (b *backoff) due() bool {
	if b.left--; b.left >= 0 {
		return false
	}
	b.wait = 4*b.wait + 4
	b.left = b.wait
	return true
}

// A variant is a function's kernel for one shape of the heap around it, ready to run.
type variant struct {
	*kernel.Kernel
	outdated bool
	// taken has the function's counter for each exit.
	taken []*uint64

	// current is inlined, or else one that calls the helpers whose inline forms kept missing.
	current, inlined *plan
	reinline         backoff

	canExit, usesIndex, hasLoops bool
	// lines is what a profile is told of where the time goes.
	lines []profile.Weighted
}

// A plan is machine code, and the workers that have run it.
type plan struct {
	*vector.Plan
	// called has the helpers that it does not inline.
	called  map[*ir.Helper]bool
	cost    int
	workers []*worker
	// visits counts the entities since misses were last judged.
	visits int
}

func (e *Engine) functionFor(p *sim.Pass) *function {
	proto := p.Function.Proto
	for _, candidate := range e.functions[proto] {
		if candidate.kind == p.Kind && slices.Equal(candidate.parameters, p.Parameters) {
			if candidate.uncompilable != nil { // the name may stand for something else by now
				e.findUncompilable(candidate, p)
			}
			return candidate
		}
	}
	if len(e.functions) == maxFunctions {
		clear(e.functions)
		clear(e.bySystem)
	}
	made := &function{kind: p.Kind, parameters: slices.Clone(p.Parameters), taken: map[kernel.Exit]*uint64{}, chooser: chooser{chosen: firstTier}}
	e.findUncompilable(made, p)
	e.functions[proto] = append(e.functions[proto], made)
	return made
}

func (e *Engine) findUncompilable(f *function, p *sim.Pass) {
	f.uncompilable = nil
	if note, found := compiler.Uncompilable(p.Function, e.dialect); found {
		f.uncompilable = &note
	}
}

// variantFor returns a kernel that fits the function as it is now, or nil if its
// surroundings change too often for another to be worth making.
func (e *Engine) variantFor(p *sim.Pass, f *function) *variant {
	f.variants = slices.DeleteFunc(f.variants, func(k *variant) bool { return k.outdated })
	i := slices.IndexFunc(f.variants, func(k *variant) bool { return k.Fits(p.Function) })
	if i < 0 && len(f.variants) == maxVariants {
		if f.missed++; f.missed < compileCost {
			return nil
		}
		f.variants, f.missed = f.variants[:maxVariants-1], 0
	}
	if i < 0 {
		i, f.variants = len(f.variants), append(f.variants, e.compile(p, f, false))
		if !f.variants[i].Fits(p.Function) {
			return nil
		}
	}
	k := f.variants[i]
	copy(f.variants[1:], f.variants[:i])
	f.variants[0] = k
	return k
}

func (e *Engine) compile(p *sim.Pass, f *function, foreseen bool) *variant {
	e.compilations++
	k := &variant{Kernel: compiler.Compile(compiler.Function{
		Closure: p.Function, Kind: p.Kind, Parameters: p.Parameters, World: p.World, Stage: e.stage,
		Foreseen: foreseen, ByName: f.recompile.wait > 0,
	}, e.dialect)}
	for _, exit := range k.Exits {
		if f.taken[exit] == nil {
			f.taken[exit] = new(uint64)
		}
		k.taken = append(k.taken, f.taken[exit])
	}
	if k.Program != nil {
		k.inlined = e.newPlan(k, nil)
		k.current, k.canExit, k.lines = k.inlined, len(k.inlined.Exits()) > 0, k.Lines()
		k.hasLoops = slices.ContainsFunc(k.Program.Code, func(in ir.Instruction) bool { return in.Op == ir.Loop })
		k.usesIndex, _ = k.Program.Uses(kernel.IndexColumn)
	}
	return k
}

func (e *Engine) newPlan(k *variant, called map[*ir.Helper]bool) *plan {
	made := &plan{Plan: vector.Compile(k.Program, e.target, func(h *ir.Helper) bool { return !called[h] }), called: called}
	made.cost = made.Cost()
	return made
}

// reviewInlining follows a wave. A lane that an inline form misses costs far more
// than a call, so a helper that misses often is called instead. Since misses often
// pass, as when a grid has yet to learn its goals, inlining is tried again later.
func (e *Engine) reviewInlining(k *variant, visits int) {
	const enoughToJudge, tolerated = 2048, 16
	current := k.current
	if current.visits += visits; current.visits < enoughToJudge {
		return
	}
	var called map[*ir.Helper]bool
	for _, w := range current.workers {
		for helper, misses := range w.frame.Misses {
			if misses > current.visits/tolerated {
				if called == nil {
					called = map[*ir.Helper]bool{}
					maps.Copy(called, current.called)
				}
				called[helper] = true
			}
		}
		clear(w.frame.Misses)
	}
	if current.visits = 0; called != nil {
		e.compilations++
		k.current = e.newPlan(k, called)
	} else if current != k.inlined && k.reinline.due() {
		k.current = k.inlined
	}
}
