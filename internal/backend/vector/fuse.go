package vector

import (
	"slices"

	"github.com/ncsrun/ncs/internal/compiler/ir"
)

// The statuses with which machine code returns.
const (
	finished = iota
	// abandoned says that the group it has reached must be run in Go.
	abandoned
	// paused, plus an inner loop's number, says that this used up the budget.
	paused
)

// budgetWork is the work, in additions, after which an inner loop returns to Go.
// Go cannot preempt machine code, so the collector and the limits wait that long.
const budgetWork = 1 << 20

// A region is an If or Loop that is being emitted.
type region struct {
	label Label
	// end is its last instruction, and held the registers' content as an If began.
	end  int
	held []ir.Value
}

func (a *allocator) newLabel() Label {
	*a.labels++
	return *a.labels - 1
}

func (a *allocator) emitLoop() version {
	a.findUses()
	a.pinUniforms()
	top := a.newLabel()
	a.abandon = a.newLabel()
	entries := []int{a.emitEntry()}
	a.Bind(top)
	for a.at = a.start; a.at < a.end(); a.at++ {
		a.emit(ir.Value(a.at), &a.schedule.Code[a.at])
	}
	a.Next(top)
	a.Return(finished)
	a.Bind(a.abandon)
	a.Return(abandoned)
	for _, head := range a.resumes {
		entries = append(entries, a.emitEntry())
		a.Jump(head)
	}
	return version{a.groups * a.plan.target.Width, entries}
}

func (a *allocator) emitEntry() (offset int) {
	var columns []int
	for v, in := range a.schedule.Code {
		if column := int(in.Immediate); (in.Op == ir.Load || in.Op == ir.Store || a.inPlace(ir.Value(v))) && !slices.Contains(columns, column) {
			columns = append(columns, column)
		}
	}
	offset = a.Entry(columns, 16+budgetWork/(a.end()-a.start), a.groups)
	for r, v := range a.held {
		if r >= a.free && v != 0 {
			a.Move(Register(r), a.home(v))
		}
	}
	return offset
}

func (a *allocator) emit(v ir.Value, in *ir.Instruction) {
	switch in.Op {
	case ir.Store:
		a.Store(a.inRegister(in.Args[0]), a.column(v), a.plan.Columns[in.Immediate].Element)
	case ir.Trap:
		a.JumpIfAny(a.inRegister(in.Args[0]), a.abandon)
	case ir.Phi:
		a.Spill(a.inRegister(in.Args[0]), a.home(v))
	case ir.Set:
		a.Spill(a.inRegister(in.Args[1]), a.home(in.Args[0]))
		a.forget(func(_ int, held ir.Value) bool { return held == in.Args[0] })
	case ir.If, ir.Loop:
		a.open(in)
	case ir.End, ir.Repeat:
		a.close(in)
	default:
		if !a.inPlace(v) {
			a.define(v, a.compute(in))
		}
	}
}

// define notes a result. It goes to memory at once if it outlives its region.
func (a *allocator) define(v ir.Value, r Register) {
	a.held[r], a.dirty[r] = v, true
	end := a.end() - 1
	if len(a.regions) > 0 {
		end = a.regions[len(a.regions)-1].end
	}
	if a.lastUse[v] > end || a.shared(v) {
		a.save(r)
	}
}

// compute emits an instruction that has a result, and returns the register that holds it.
func (a *allocator) compute(in *ir.Instruction) Register {
	values, args := operands(in), make([]Place, 0, 3)
	inMemory := -1
	if in.Op.LaneWise() {
		inMemory = a.plan.target.MemoryOperand(in.Op)
	}
	for i, v := range values {
		if i == inMemory {
			args = append(args, a.operand(v))
		} else {
			args = append(args, Place{Index: int(a.inRegister(v))})
		}
	}
	to := a.destination()
	switch in.Op {
	case ir.Fallback:
		a.JumpIfAny(args[0].Register(), a.abandon)
		a.Move(to, args[1])
	case ir.Copy:
		a.Move(to, args[0])
	case ir.Load:
		a.Load(to, a.column(ir.Value(a.at)), a.plan.Columns[in.Immediate].Element)
	case ir.Local:
		a.Broadcast(to, int(in.Immediate)*8)
	case ir.Fetch:
		if element := ir.Element(in.Immediate); element == ir.Float64 && a.sources[a.at].invariant {
			a.FetchOnce(to, args[0].Register())
		} else {
			a.Fetch(to, args[0].Register(), element)
		}
	case ir.ShiftLeft, ir.ShiftRight:
		a.Shift(in.Op, to, args[0].Register(), int(a.schedule.Code[in.Args[1]].Immediate))
	default:
		a.Op(in.Op, to, args)
	}
	return to
}

// open starts a region. Where paths meet, they must agree on what the registers
// hold. So what an If's successors read goes to memory first, and a loop starts
// each round with nothing in registers, which also lets it pause there.
func (a *allocator) open(in *ir.Instruction) {
	r := region{label: a.newLabel(), end: a.partner[a.at]}
	if in.Op == ir.If {
		mask := a.inRegister(in.Args[0])
		a.saveAll(r.end)
		a.JumpIfNone(mask, r.label)
		r.held = slices.Clone(a.held)
	} else {
		a.saveAll(a.at)
		a.forget(func(int, ir.Value) bool { return true })
		a.Bind(r.label)
	}
	a.regions = append(a.regions, r)
}

func (a *allocator) close(in *ir.Instruction) {
	r := a.regions[len(a.regions)-1]
	a.regions = a.regions[:len(a.regions)-1]
	if in.Op == ir.End {
		a.forget(func(register int, v ir.Value) bool { return r.held[register] != v })
		a.Bind(r.label)
		return
	}
	after := a.newLabel()
	a.JumpIfNone(a.inRegister(in.Args[0]), after)
	a.JumpIfBudget(r.label)
	a.Return(paused + len(a.resumes))
	a.resumes = append(a.resumes, r.label)
	a.Bind(after)
}
