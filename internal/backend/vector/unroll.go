package vector

import (
	"slices"

	"github.com/ncsrun/ncs/internal/compiler/ir"
)

// A long loop waits on its own chain of results, since a processor cannot look far
// enough ahead to start on the next group. So such a loop also gets a version that
// takes MaxGroups groups a round, and goes from one to the next every few
// instructions. Compilers call that unroll-and-jam.
const (
	// MaxGroups is the most groups that a loop takes in a round.
	MaxGroups = 4
	// Loops of between these many instructions are unrolled.
	shortLoop, hugeLoop = 48, 1500
	// stretchCost is the work, in additions, that one group does before the next has its turn.
	stretchCost = 24
)

// A schedule is a fused loop's instructions in the order of their machine code,
// with a copy of each for every group. Before start are the values that it is given.
type schedule struct {
	ir.Program
	start   int
	sources []source
	// lastUse and partner are as in a Plan.
	lastUse, partner []int
}

// A source is the plan's value that an instruction computes, and for which group.
// It is zero for one that only combines the groups' masks.
type source struct {
	value ir.Value
	group int
	// invariant is set if all lanes of a round get the same, so one copy serves every group.
	invariant bool
}

func (p *Plan) schedule(loop *fusedLoop, groups int) *schedule {
	s := &schedule{Program: ir.Program{Code: make([]ir.Instruction, 1)}, sources: make([]source, 1)}
	renamed, invariant := map[source]ir.Value{}, p.invariants(loop)
	find := func(v ir.Value, group int) source {
		if invariant[v] {
			group = 0
		}
		return source{v, group, invariant[v]}
	}
	add := func(in ir.Instruction, from source) ir.Value {
		s.Code, s.sources, renamed[from] = append(s.Code, in), append(s.sources, from), ir.Value(len(s.Code))
		return renamed[from]
	}
	for _, in := range p.Code[loop.start:loop.end] {
		for _, arg := range in.Args {
			for group := 0; group < groups && int(arg) < loop.start; group++ {
				if given := p.Code[arg]; renamed[find(arg, group)] == 0 {
					add(ir.Instruction{Op: ir.Copy, Immediate: given.Immediate, Uniform: given.Uniform}, find(arg, group))
				}
			}
		}
	}
	s.start = len(s.Code)
	for first := loop.start; first < loop.end; {
		if in := p.Code[first]; in.Op >= ir.If {
			// The groups share their branches and loops, which go on while any lane needs them.
			if len(in.Args) > 0 {
				mask := renamed[find(in.Args[0], 0)]
				for group := 1; group < groups && !invariant[in.Args[0]]; group++ {
					mask = add(ir.Instruction{Op: ir.Or, Args: []ir.Value{mask, renamed[find(in.Args[0], group)]}}, source{})
				}
				in.Args = []ir.Value{mask}
			}
			add(in, source{})
			first++
			continue
		}
		end := p.stretchEnd(first, loop.end)
		for group := range groups {
			for v := ir.Value(first); int(v) < end; v++ {
				in := p.Code[v]
				if group > 0 && (invariant[v] || in.Op == ir.Set && invariant[in.Args[0]]) {
					continue
				}
				in.Args = slices.Clone(in.Args)
				for i, arg := range in.Args {
					in.Args[i] = renamed[find(arg, group)]
				}
				add(in, find(v, group))
			}
		}
		first = end
	}
	s.partner = s.Partners()
	s.lastUse = lastUses(s.Code, s.partner)
	return s
}

// stretchEnd returns where a group's turn ends. No group may overwrite memory until
// all are past their traps, so the stores and sets are a stretch of their own.
func (p *Plan) stretchEnd(first, limit int) (end int) {
	overwrites := func(v int) bool { return p.Code[v].Op == ir.Store || p.Code[v].Op == ir.Set }
	for end, work := first, 0; ; end++ {
		if end == limit || p.Code[end].Op >= ir.If || overwrites(end) != overwrites(first) || work >= stretchCost {
			return end
		}
		work += p.Code[end].Op.Cost()
	}
}

// invariants finds the values that are the same in all lanes, though they may change
// from round to round of an inner loop: its counter, and what is looked up by that.
// It takes every phi to be one until that is disproved.
func (p *Plan) invariants(loop *fusedLoop) []bool {
	invariant := make([]bool, len(p.Code))
	for v, in := range p.Code {
		own := v >= loop.start && p.lastUse[v] < loop.end
		invariant[v] = in.Uniform || own && (in.Op.LaneWise() || in.Op == ir.Fetch || in.Op == ir.Local || in.Op == ir.Phi)
	}
	for changed := true; changed; {
		changed = false
		for v := ir.Value(loop.start); int(v) < loop.end; v++ {
			in, result := &p.Code[v], v
			if in.Op == ir.Set {
				result = in.Args[0]
			}
			if invariant[result] && slices.ContainsFunc(in.Args, func(arg ir.Value) bool { return !invariant[arg] }) {
				invariant[result], changed = false, true
			}
		}
	}
	return invariant
}
