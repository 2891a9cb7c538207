package vector

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/ncsrun/ncs/internal/compiler/ir"
)

// An allocator assigns the registers of one fused loop while that is emitted. When
// it runs out, it evicts the value whose next use is furthest away (Belady's rule).
type allocator struct {
	Assembler
	plan   *Plan
	loop   *fusedLoop
	labels *Label

	// at is the current instruction, and uses has those that read each value.
	at   int
	uses map[ir.Value][]int
	// held is the value in each register. Those from free on hold a uniform for
	// the whole loop, and dirty marks those whose value is not in memory.
	held  []ir.Value
	dirty []bool
	free  int

	regions []region
	abandon Label
	// resumes has the heads of the inner loops.
	resumes []Label
}

// operands returns what machine code reads of an instruction's arguments.
func operands(in *ir.Instruction) []ir.Value {
	switch in.Op {
	case ir.ShiftLeft, ir.ShiftRight:
		return in.Args[:1]
	case ir.Set:
		return in.Args[1:]
	}
	return in.Args[:in.Op.Arity()]
}

func (a *allocator) findUses() {
	a.uses = map[ir.Value][]int{}
	for v := a.loop.start; v < a.loop.end; v++ {
		for _, arg := range operands(&a.plan.Code[v]) {
			a.uses[arg] = append(a.uses[arg], v)
		}
	}
}

// nextUse returns the first instruction, from the given one on, that reads v.
func (a *allocator) nextUse(v ir.Value, from int) int {
	uses := a.uses[v]
	if i, _ := slices.BinarySearch(uses, from); i < len(uses) {
		return uses[i]
	}
	return math.MaxInt
}

// pinUniforms gives the registers that nothing else needs to the uniforms that are used most.
func (a *allocator) pinUniforms() {
	changes := make([]int, a.loop.end+1)
	var uniforms []ir.Value
	for _, v := range slices.Sorted(maps.Keys(a.uses)) {
		uses := a.uses[v]
		switch {
		case a.plan.Code[v].Uniform:
			uniforms = append(uniforms, v)
			continue
		case int(v) < a.loop.start || a.plan.inPlace(v):
			changes[uses[0]]++
		default:
			changes[v]++
		}
		changes[uses[len(uses)-1]]--
	}
	live, peak := 0, 0
	for _, change := range changes {
		live += change
		peak = max(peak, live)
	}
	const operandRegisters = 3
	slices.SortStableFunc(uniforms, func(v, w ir.Value) int { return cmp.Compare(len(a.uses[w]), len(a.uses[v])) })
	a.held, a.dirty = make([]ir.Value, a.plan.target.Registers), make([]bool, a.plan.target.Registers)
	a.free = min(len(a.held), max(peak+operandRegisters, len(a.held)-len(uniforms)))
	copy(a.held[a.free:], uniforms)
}

// home returns where a value is kept in memory. Only one that Go code or another
// loop uses needs a word for every lane.
func (a *allocator) home(v ir.Value) Place {
	p := a.plan
	switch in := &p.Code[v]; {
	case p.inPlace(v):
		return Place{InColumn, int(in.Immediate)}
	case !in.Uniform && (int(v) < a.loop.start || p.lastUse[v] >= a.loop.end):
		return Place{InSlot, p.slot[v] * 8}
	case p.cell[v] == 0:
		p.cell[v] = p.reserveCell()
	}
	return Place{InCell, p.cell[v] * 8}
}

// operand returns a value where it is, unless loading it now saves a load later.
func (a *allocator) operand(v ir.Value) Place {
	if slices.Contains(a.held, v) || !a.plan.Code[v].Uniform && a.nextUse(v, a.at+1) < a.loop.end {
		return Place{InRegister, int(a.inRegister(v))}
	}
	return a.home(v)
}

// inRegister returns a register that holds v, and loads it if need be.
func (a *allocator) inRegister(v ir.Value) Register {
	if r := slices.Index(a.held, v); r >= 0 {
		return Register(r)
	}
	r := a.evict(a.at)
	a.Move(r, a.home(v))
	a.held[r] = v
	return r
}

// destination returns the register for the current instruction's result. It
// prefers that of an operand which dies here, since some instructions overwrite one.
func (a *allocator) destination() Register {
	for _, v := range slices.Backward(operands(&a.plan.Code[a.at])) {
		if r := slices.Index(a.held[:a.free], v); r >= 0 && a.nextUse(v, a.at+1) == math.MaxInt {
			a.held[r], a.dirty[r] = 0, false
			return Register(r)
		}
	}
	return a.evict(a.at)
}

// evict empties the register whose value is needed last, counting from an instruction.
func (a *allocator) evict(from int) Register {
	best, bestUse := 0, -1
	for r, v := range a.held[:a.free] {
		if use := a.nextUse(v, from); use > bestUse {
			best, bestUse = r, use
		}
	}
	if bestUse < math.MaxInt {
		a.save(Register(best))
	}
	a.held[best], a.dirty[best] = 0, false
	return Register(best)
}

func (a *allocator) save(r Register) {
	if a.dirty[r] {
		a.Spill(r, a.home(a.held[r]))
		a.dirty[r] = false
	}
}

// saveAll writes to memory every value that is read from an instruction on.
func (a *allocator) saveAll(from int) {
	for r, v := range a.held[:a.free] {
		if a.nextUse(v, from) < math.MaxInt {
			a.save(Register(r))
		}
	}
}

// forget empties the registers whose content satisfies stale.
func (a *allocator) forget(stale func(r int, v ir.Value) bool) {
	for r, v := range a.held[:a.free] {
		if stale(r, v) {
			a.held[r], a.dirty[r] = 0, false
		}
	}
}
