package kernel

import "slices"

// Backend is a way to run a Program.
type Backend uint8

const (
	// Portable runs one Go loop over the batch for each instruction.
	Portable Backend = iota
	// AVX2 fuses runs of instructions into loops of machine code. Where that is
	// not [Available], it is Portable.
	AVX2
	// Serial finishes each lane, stores and calls included, before the next.
	Serial
)

// worthSkipping is the least cost for which a backend tests an If.
var worthSkipping = [...]int{Portable: 4, AVX2: 40, Serial: 3}

// Plan is a Program made ready for one Backend. Any number of frames may share it.
type Plan struct {
	Program
	backend Backend
	// register is each value's place in a frame, or -1. A Float64 load has none:
	// its users read the column itself.
	register  []int
	registers int
	lastUse   []int
	steps     []step
	// commit is the first step that waits for Frame.Commit.
	commit int
	native *nativeCode
	// spills is set if the machine code keeps any lanes in a frame's registers.
	spills bool
}

// A step is a run of straight instructions, or one that is not straight.
type step struct {
	op     Op
	values []Value
	// jump is the step after an If's End, or the first of a Repeat's loop.
	jump int
	// entry is the offset of the run's machine code.
	entry int
	// stores is set if the run writes columns, so may not touch a spare lane.
	stores bool
	// sameLanes is set on a call with the mask of the call just before it.
	sameLanes bool
}

// Compile plans a program. If it can trap, no store happens before
// [Frame.Commit], except that Serial makes each lane's as the lane finishes.
func Compile(program *Program, backend Backend) *Plan {
	if backend == AVX2 && !Available() {
		backend = Portable
	}
	p := &Plan{Program: *program, backend: backend}
	p.code = slices.Clone(p.code)
	flatten(p.code, worthSkipping[backend])
	if backend == Serial {
		return p
	}
	p.findLastUses()
	p.assignRegisters()
	p.splitSteps(len(p.Traps()) > 0)
	if backend == AVX2 {
		p.native = assemble(p)
	}
	return p
}

// Streams reports whether the plan is one loop of machine code that needs no
// memory but its columns. A batch may then be any multiple of Lanes long.
func (p *Plan) Streams() bool {
	return p.native != nil && !p.spills && len(p.steps) == 1 && len(p.Traps()) == 0
}

func (p *Plan) inPlace(v Value) bool {
	return p.code[v].op == opLoad && p.columns[p.code[v].immediate].Element == Float64
}

// findLastUses keeps a value made before a loop alive until that loop is over.
func (p *Plan) findLastUses() {
	p.lastUse = make([]int, len(p.code))
	ends := regionEnds(p.code)
	var loops []int
	for v, in := range p.code {
		p.lastUse[v] = v
		if in.op == opLoop {
			loops = append(loops, v)
		}
		for _, arg := range in.args {
			use := v
			if i := slices.IndexFunc(loops, func(start int) bool { return start > int(arg) }); i >= 0 {
				use = ends[loops[i]]
			}
			p.lastUse[arg] = max(p.lastUse[arg], use)
		}
		if in.op == opRepeat {
			loops = loops[:len(loops)-1]
		}
	}
}

func (p *Plan) assignRegisters() {
	p.register = make([]int, len(p.code))
	expiring := make([][]int, len(p.code))
	var free []int
	for v, in := range p.code {
		switch {
		case !in.hasResult() || p.inPlace(Value(v)):
			p.register[v] = -1
		case in.uniform || len(free) == 0:
			p.register[v] = p.registers
			p.registers++
		default:
			p.register[v], free = free[len(free)-1], free[:len(free)-1]
		}
		if p.register[v] >= 0 && !in.uniform {
			expiring[p.lastUse[v]] = append(expiring[p.lastUse[v]], p.register[v])
		}
		free = append(free, expiring[v]...)
	}
}

func (p *Plan) splitSteps(hold bool) {
	var open []int
	var lanesOf Value
	extend := false
	p.commit = -1
	for i, in := range p.code {
		v := Value(i)
		if in.op == nop || in.uniform || p.inPlace(v) {
			continue
		}
		if in.op == opStore && hold && p.commit < 0 {
			p.commit, extend = len(p.steps), false
		}
		switch {
		case in.op.straight():
			if !extend {
				p.steps = append(p.steps, step{})
			}
			run := &p.steps[len(p.steps)-1]
			run.values = append(run.values, v)
			run.stores = run.stores || in.op == opStore
		case in.op == opCall:
			p.steps = append(p.steps, step{op: opCall, values: []Value{v}, sameLanes: lanesOf == in.args[0]})
			lanesOf = in.args[0]
		case in.op == opIf:
			open = append(open, len(p.steps))
			p.steps = append(p.steps, step{op: opIf, values: []Value{v}})
		case in.op == opLoop:
			open, lanesOf = append(open, len(p.steps)), 0
		case in.op == opEnd:
			p.steps[open[len(open)-1]].jump = len(p.steps)
			open, lanesOf = open[:len(open)-1], 0
		default:
			p.steps = append(p.steps, step{op: opRepeat, values: []Value{v}, jump: open[len(open)-1]})
			open, lanesOf = open[:len(open)-1], 0
		}
		extend = in.op.straight()
	}
	if p.commit < 0 {
		p.commit = len(p.steps)
	}
}
