package vector

import (
	"slices"

	"github.com/ncsrun/ncs/internal/backend/execmem"
	"github.com/ncsrun/ncs/internal/compiler/ir"
)

// The least work that is worth skipping. The portable back end tests once for a
// batch. Machine code tests in every round, and risks a mispredicted branch.
const (
	portableBranchCost = 4
	machineBranchCost  = 120
)

// LongBatch is how many lanes a plan of one fused loop takes at once.
const LongBatch = 32 * ir.Lanes

// A frame's memory is the locals, then the cells, then the
// slots. So cells have short offsets, all but those past nearCells.
const (
	headerWords = ir.MaxLocals
	cellWords   = 4
	nearCells   = 512
	// slotWords leaves a cache line between slots, so that the same lane of each
	// does not compete for one cache set.
	slotWords = ir.Lanes + 8
)

// Plan is a program made ready for one Target. Any number of frames may share it.
type Plan struct {
	*ir.Program
	target *Target
	// body is the first instruction that is not uniform.
	body    int
	partner []int
	// lastUse is the last instruction that needs each value.
	lastUse []int
	// slot and cell are the first word of each value's memory in a frame, or 0. Only a uniform's cell is listed.
	slot, cell []int
	// words is the size of a frame, and nextCell the first near cell that is free.
	words, nextCell int
	// loops has the fused loop that starts at each instruction, or nil.
	loops   []*fusedLoop
	code    []byte
	mapping *execmem.Memory
}

// A fusedLoop is the instructions from start up to end, as machine code.
type fusedLoop struct {
	start, end int
	// single takes one group a round. Unrolled takes several, if it has any entries.
	single, unrolled version
}

type version struct {
	// lanes is how many it takes in a round.
	lanes int
	// entries has the offset at which it starts, and then those at which it goes
	// on with an inner loop.
	entries []int
}

// Compile plans a program. Inlines chooses among the helpers that have an inline
// form. Where the system grants no executable memory, the plan is a portable one.
func Compile(program *ir.Program, target *Target, inlines func(*ir.Helper) bool) *Plan {
	if target != nil {
		p := Assemble(program, target, inlines)
		if len(p.code) > 0 {
			var err error
			if p.mapping, err = execmem.Load(p.code); err == nil {
				return p
			}
		}
	}
	return newPlan(ir.Optimize(program, ir.Options{BranchCost: portableBranchCost}), nil)
}

// Assemble is Compile for a plan that is only looked at, so the target may be another processor.
func Assemble(program *ir.Program, target *Target, inlines func(*ir.Helper) bool) *Plan {
	p := newPlan(ir.Optimize(program, ir.Options{Inlines: inlines, BranchCost: machineBranchCost}), target)
	assembler, labels := target.NewAssembler(), Label(0)
	for _, loop := range p.loops {
		if loop == nil {
			continue
		}
		emit := func(groups int) version {
			return (&allocator{Assembler: assembler, schedule: p.schedule(loop, groups), plan: p, loop: loop, groups: groups, labels: &labels}).emitLoop()
		}
		if length := loop.end - loop.start; length >= shortLoop && length <= hugeLoop {
			loop.unrolled = emit(MaxGroups)
		}
		loop.single = emit(1)
	}
	p.code = assembler.Code()
	return p
}

func newPlan(program *ir.Program, target *Target) *Plan {
	n := len(program.Code)
	p := &Plan{Program: program, target: target, body: 1, partner: program.Partners(), cell: make([]int, n), loops: make([]*fusedLoop, n)}
	for p.body < n && p.Code[p.body].Uniform {
		p.body++
	}
	if target != nil {
		p.findLoops()
	}
	p.lastUse = lastUses(p.Code, p.partner)
	p.assignSlots()
	return p
}

// MachineCode returns the code of the fused loops.
func (p *Plan) MachineCode() []byte { return p.code }

// MaxBatch is the most lanes that a frame can run at once. One fused loop keeps
// nothing in slots, so it can take more than they hold.
func (p *Plan) MaxBatch() int {
	if p.body < len(p.Code) && p.loops[p.body] != nil && p.loops[p.body].end == len(p.Code) {
		return LongBatch
	}
	return ir.Lanes
}

// findLoops fuses all but the calls, and the branches and loops that have a call inside.
func (p *Plan) findLoops() {
	var current *fusedLoop
	for v := p.body; v < len(p.Code); v++ {
		last := v
		if op := p.Code[v].Op; op == ir.If || op == ir.Loop {
			last = p.partner[v]
		}
		if op := p.Code[v].Op; op == ir.End || op == ir.Repeat || slices.ContainsFunc(p.Code[v:last+1], func(in ir.Instruction) bool { return in.Op == ir.Call }) {
			current = nil
			continue
		}
		if current == nil {
			current = &fusedLoop{start: v}
			p.loops[v] = current
		}
		v, current.end = last, last+1
	}
}

// inPlace reports whether v's users read its column itself.
func (p *Plan) inPlace(v ir.Value) bool {
	return p.Code[v].Op == ir.Load && p.Columns[p.Code[v].Immediate].Element == ir.Float64
}

// lastUses keeps a value made before a loop alive until that loop is over.
func lastUses(code []ir.Instruction, partner []int) []int {
	lastUse := make([]int, len(code))
	var loops []int
	for v, in := range code {
		lastUse[v] = v
		if in.Op == ir.Loop {
			loops = append(loops, v)
		}
		for _, arg := range in.Args {
			use := v
			if i := slices.IndexFunc(loops, func(start int) bool { return start > int(arg) }); i >= 0 {
				use = partner[loops[i]]
			}
			lastUse[arg] = max(lastUse[arg], use)
		}
		if in.Op == ir.Repeat {
			loops = loops[:len(loops)-1]
		}
	}
	return lastUse
}

// assignSlots lets values share a slot when they are not alive at once. What a
// fused loop is given stays alive to its end, since it may have to start again.
func (p *Plan) assignSlots() {
	p.slot, p.nextCell, p.words = make([]int, len(p.Code)), headerWords, p.firstSlot()
	within := make([]*fusedLoop, len(p.Code))
	for _, loop := range p.loops {
		for v := 0; loop != nil && loop.start+v < loop.end; v++ {
			within[loop.start+v] = loop
		}
	}
	expiring := make([][]int, len(p.Code))
	var free []int
	for v, in := range p.Code {
		switch last := p.lastUse[v]; {
		case !in.Op.HasResult() || p.inPlace(ir.Value(v)) || in.Uniform && last < p.body:
		case in.Uniform:
			p.slot[v] = p.reserve(slotWords)
		default:
			if len(free) == 0 {
				free = append(free, p.reserve(slotWords))
			}
			if loop := within[last]; loop != nil && v < loop.start {
				last = loop.end - 1
			}
			p.slot[v], free = free[len(free)-1], free[:len(free)-1]
			expiring[last] = append(expiring[last], p.slot[v])
		}
		free = append(free, expiring[v]...)
	}
}

func (p *Plan) reserve(words int) int {
	p.words += words
	return p.words - words
}

func (p *Plan) firstSlot() int { return headerWords + min(len(p.Code)+1, nearCells)&^1*cellWords }

func (p *Plan) reserveCell() int {
	if p.nextCell == p.firstSlot() {
		return p.reserve(cellWords)
	}
	p.nextCell += cellWords
	return p.nextCell - cellWords
}
