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
	*schedule
	plan   *Plan
	loop   *fusedLoop
	groups int
	labels *Label
	// cells has the first word of the cell to which each value has been spilt.
	cells map[ir.Value]int
	// owners has the latest value in each of those cells.
	owners []ir.Value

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
	a.uses, a.cells = map[ir.Value][]int{}, map[ir.Value]int{}
	for v := a.start; v < a.end(); v++ {
		for _, arg := range operands(&a.schedule.Code[v]) {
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
	changes := make([]int, a.end()+1)
	var uniforms []ir.Value
	for _, v := range slices.Sorted(maps.Keys(a.uses)) {
		uses := a.uses[v]
		switch {
		case a.schedule.Code[v].Uniform:
			uniforms = append(uniforms, v)
			continue
		case int(v) < a.start || a.inPlace(v):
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

func (a *allocator) end() int { return len(a.schedule.Code) }

func (a *allocator) inPlace(v ir.Value) bool { return a.plan.inPlace(a.sources[v].value) }

// column returns the cells that a load or store is for.
func (a *allocator) column(v ir.Value) Place {
	return Place{InColumn, int(a.schedule.Code[v].Immediate), a.sources[v].group}
}

// shared reports whether Go code or another loop uses a value too.
func (a *allocator) shared(v ir.Value) bool {
	return int(v) < a.start || a.plan.lastUse[a.sources[v].value] >= a.loop.end
}

// home returns where a value is kept in memory. Only a shared one needs a word for every lane.
func (a *allocator) home(v ir.Value) Place {
	switch p, from := a.plan, a.sources[v]; {
	case a.inPlace(v):
		return a.column(v)
	case a.schedule.Code[v].Uniform:
		if p.cell[from.value] == 0 {
			p.cell[from.value] = p.reserveCell()
		}
		return Place{Where: InCell, Index: p.cell[from.value] * 8}
	case a.shared(v):
		return Place{Where: InSlot, Index: (p.slot[from.value] + from.group*p.target.Width) * 8}
	case a.cells[v] == 0:
		a.cells[v] = a.spillCell(v)
	}
	return Place{Where: InCell, Index: a.cells[v] * 8}
}

// spillCell prefers the cell of a value that is dead, so that spills stay in the cache.
func (a *allocator) spillCell(v ir.Value) int {
	for i, owner := range a.owners {
		if a.lastUse[owner] < int(v) {
			a.owners[i] = v
			return a.cells[owner]
		}
	}
	a.owners = append(a.owners, v)
	return a.plan.reserveCell()
}

// operand returns a value where it is, unless loading it now saves a load later.
func (a *allocator) operand(v ir.Value) Place {
	if slices.Contains(a.held, v) || !a.schedule.Code[v].Uniform && a.nextUse(v, a.at+1) < a.end() {
		return Place{Index: int(a.inRegister(v))}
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
	for _, v := range slices.Backward(operands(&a.schedule.Code[a.at])) {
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
