package kernel

import "unsafe"

// A frame's memory is a header and then the registers. Machine code shares this layout.
const (
	limitWord  = 0 // the lanes before the first trap
	reasonWord = 1
	headerSize = 8
	// registerStride leaves a cache line between registers, so that the same
	// lane of each does not compete for one cache set.
	registerStride = Lanes + 8
)

// pollRounds is how many loop rounds pass between looks at Frame.Stopped.
const pollRounds = 256

// NoTrap is the reason given when no lane trapped.
const NoTrap = -1

// Frame is the working memory for running a Plan on one goroutine.
type Frame struct {
	// Columns must point, before each Run, at the first lane's cell of every
	// column in use, with a cell for each lane behind it.
	Columns []unsafe.Pointer
	// Local is for the program's functions.
	Local any
	// Stopped is asked now and then whether loops must give up.
	Stopped func() bool

	plan    *Plan
	memory  []uint64
	scalars []uint64
	calls   []Call
	bound   bool
	lanes   [Lanes]uint8
	serial  serialState
}

// NewFrame returns a frame that needs Bind before its first Run.
func (p *Plan) NewFrame() *Frame {
	f := &Frame{
		Columns: make([]unsafe.Pointer, len(p.columns)+1),
		plan:    p,
		memory:  alignedWords(headerSize + p.registers*registerStride),
		// The padding lets any scalar be viewed as lane 0 of a Register.
		scalars: make([]uint64, len(p.code)+Lanes),
		calls:   make([]Call, len(p.code)),
	}
	for v, in := range p.code {
		if in.op == opCall {
			f.prepareCall(Value(v))
		}
	}
	if p.backend == Serial {
		f.serial.code = p.serialCode()
	}
	return f
}

// alignedWords returns n words that start on a cache line.
func alignedWords(n int) []uint64 {
	words := make([]uint64, n+7)
	// The address is only looked at, and the collector never moves a heap object.
	skip := int(-uintptr(unsafe.Pointer(&words[0])) % 64 / 8)
	return words[skip : skip+n]
}

var firstLane = []uint8{0}

func (f *Frame) prepareCall(v Value) {
	in, call := &f.plan.code[v], &f.calls[v]
	if in.function.Purity != Pure {
		call.Frame, call.reason = f, int(in.immediate)
	}
	call.Args = make([]*Register, len(in.args)-1)
	if in.uniform || f.plan.backend == Serial {
		call.Lanes, call.Out = firstLane, (*Register)(f.scalars[v:])
		for i, arg := range in.args[1:] {
			call.Args[i] = (*Register)(f.scalars[arg:])
		}
	} else {
		call.Out = f.register(v)
	}
}

func (f *Frame) register(v Value) *Register {
	return (*Register)(f.memory[headerSize+f.plan.register[v]*registerStride:])
}

// Bind sets the uniforms and computes everything that depends only on them.
func (f *Frame) Bind(uniforms []uint64) {
	for i := range f.plan.code {
		in := &f.plan.code[i]
		if !in.uniform {
			continue
		}
		previous := f.scalars[i]
		switch in.op {
		case opConst:
			f.scalars[i] = in.immediate
		case opUniform:
			f.scalars[i] = uniforms[in.immediate]
		case opCall:
			in.function.Run(&f.calls[i])
		default:
			var words [3]uint64
			for k, arg := range in.args {
				words[k] = f.scalars[arg]
			}
			f.scalars[i] = evaluate(in.op, words[0], words[1], words[2])
		}
		if w := f.scalars[i]; f.plan.backend != Serial && (w != previous || !f.bound) {
			register := f.register(Value(i))
			for lane := range register {
				register[lane] = w
			}
		}
	}
	f.bound = true
}

// Run computes a batch of n lanes: at most Lanes, unless the plan streams. It returns how many finished,
// and the reason why the next one trapped.
func (f *Frame) Run(n int) (finished, reason int) {
	f.cut(n, NoTrap)
	if f.plan.backend == Serial {
		f.runSerial()
	} else {
		f.runSteps(0, f.plan.commit, n)
	}
	return f.limit(), int(int64(f.memory[reasonWord]))
}

// Commit makes the held stores of the first n lanes of the last Run.
func (f *Frame) Commit(n int) {
	if f.plan.commit < len(f.plan.steps) {
		f.cut(n, NoTrap)
		f.runSteps(f.plan.commit, len(f.plan.steps), n)
	}
}

func (f *Frame) limit() int { return int(f.memory[limitWord]) }

func (f *Frame) cut(lanes, reason int) {
	f.memory[limitWord], f.memory[reasonWord] = uint64(lanes), uint64(int64(reason))
}
