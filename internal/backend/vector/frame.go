package vector

import (
	"runtime"
	"unsafe"

	"github.com/ncsrun/ncs/internal/compiler/ir"
)

// Frame is the working memory for running a Plan on one goroutine.
type Frame struct {
	// Columns must point, before each Run, at the first lane's cell of every
	// column in use, with a cell for each lane behind it.
	Columns []unsafe.Pointer
	// Stopped is asked now and then whether loops must give up.
	Stopped func() bool
	// Misses counts, for each inlined helper, the lanes that were run again in Go on its account.
	Misses map[*ir.Helper]int

	plan   *Plan
	memory []uint64
	// scalars holds the uniforms, and filled how many lanes of each one's slot do.
	scalars []uint64
	filled  []int
	// calls has each call's arguments, and copies the short columns among them.
	calls  map[ir.Value]*ir.Invocation
	copies map[ir.Value]*ir.Vector

	// size is the batch's lanes, and limit those before the first trap, at exit.
	size, limit, exit int
	// Go code works on the lanes from first up to end. Lane origin is at the start of a slot.
	first, end, origin int
	lanes              [ir.Lanes]uint8
}

// NewFrame returns a frame that needs Bind before its first Run. Helpers get thread.
func (p *Plan) NewFrame(thread any) *Frame {
	f := &Frame{
		Columns: make([]unsafe.Pointer, len(p.Columns)+1), Misses: map[*ir.Helper]int{},
		plan: p, memory: alignedWords(p.words),
		// The padding lets any scalar be viewed as lane 0 of a Vector.
		scalars: make([]uint64, p.body+ir.Lanes), filled: make([]int, p.body),
		calls: map[ir.Value]*ir.Invocation{}, copies: map[ir.Value]*ir.Vector{},
	}
	for v, in := range p.Code {
		if in.Helper == nil {
			continue
		}
		call := &ir.Invocation{Args: make([]*ir.Vector, len(in.HelperArgs())), Thread: thread, Locals: (*[ir.MaxLocals]uint64)(f.memory)}
		if f.calls[ir.Value(v)] = call; !in.Uniform {
			call.Out = f.slot(ir.Value(v))
			continue
		}
		call.Lanes, call.Out = everyLane[:1], (*ir.Vector)(f.scalars[v:])
		for i, arg := range in.HelperArgs() {
			call.Args[i] = (*ir.Vector)(f.scalars[arg:])
		}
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

func (f *Frame) slot(v ir.Value) *ir.Vector { return (*ir.Vector)(f.memory[f.plan.slot[v]:]) }

// Bind reads the program's inputs, and computes everything that depends only on them.
func (f *Frame) Bind() {
	for v := 1; v < f.plan.body; v++ {
		previous := f.scalars[v]
		switch in := &f.plan.Code[v]; in.Op {
		case ir.Const:
			f.scalars[v] = in.Immediate
		case ir.Input:
			f.scalars[v] = f.plan.Sources[in.Immediate].Read()
		case ir.Call:
			in.Helper.Run(f.calls[ir.Value(v)])
		case ir.Fetch:
			f.scalars[v] = ir.Element(in.Immediate).Fetch(f.scalars[in.Args[0]])
		default:
			var words [3]uint64
			for k, arg := range in.Args {
				words[k] = f.scalars[arg]
			}
			f.scalars[v] = ir.Evaluate(in.Op, words[0], words[1], words[2])
		}
		if f.scalars[v] != previous {
			f.spread(v)
		}
	}
}

// BindLike is Bind with the inputs that another frame of the same plan has just read.
func (f *Frame) BindLike(bound *Frame) {
	for v, w := range bound.scalars[:f.plan.body] {
		if f.scalars[v] != w {
			f.scalars[v] = w
			f.spread(v)
		}
	}
}

// spread follows a change to a uniform. Its slot is filled only if Go code needs that.
func (f *Frame) spread(v int) {
	if f.filled[v] = 0; f.plan.cell[v] != 0 {
		*(*[cellWords]uint64)(f.memory[f.plan.cell[v]:]) = [cellWords]uint64{f.scalars[v], f.scalars[v], f.scalars[v], f.scalars[v]}
	}
}

// Run computes and stores a batch of n lanes, at most Plan.MaxBatch. It returns how
// many finished, and the exit at which the next one trapped, or ir.NoExit.
func (f *Frame) Run(n int) (done, exit int) {
	f.size, f.limit, f.exit = n, n, ir.NoExit
	f.first, f.end, f.origin = 0, n, 0
	clear(f.memory[:ir.MaxLocals])
	f.interpret(f.plan.body, len(f.plan.Code), true)
	return f.limit, f.exit
}

// runFused runs a fused loop, and in Go the lanes that it leaves.
func (f *Frame) runFused(loop *fusedLoop) {
	width := f.plan.target.Width
	for lane, stride := 0, width; lane < f.limit; {
		from, end := lane, f.limit
		if loop.unrolled.lanes > 0 {
			// Where it stops, the single version finds the group that is at fault.
			lane = f.enter(&loop.unrolled, lane, end)
			end = min(end, lane+loop.unrolled.lanes)
		}
		if lane = f.enter(&loop.single, lane, end); lane == end {
			continue
		}
		// If groups keep being abandoned, Go takes more lanes each time, which suits it.
		if lane-from > 8*width {
			stride = width
		}
		if f.first, f.end = lane, min(lane+stride, f.limit); f.size > ir.Lanes {
			f.origin = lane
		}
		f.interpret(loop.start, loop.end, false)
		lane, stride = lane+stride, min(2*stride, ir.Lanes)
	}
	f.first, f.end, f.origin = 0, f.limit, 0
}

// enter runs machine code for the whole rounds from lane to end, and returns the first lane that it has not done.
func (f *Frame) enter(code *version, lane, end int) int {
	p := f.plan
	for entry, end := 0, end-(end-lane)&(code.lanes-1); lane < end; {
		var status int
		lane, status = p.target.Enter(p.mapping.Address()+uintptr(code.entries[entry]), &f.memory[0], &f.Columns[0], lane, end)
		runtime.KeepAlive(p.mapping)
		if status < paused || f.poll() {
			break
		}
		entry = 1 + status - paused
	}
	return lane
}

// poll is also where the collector can stop a long loop. Go checks for that on entry to
// a function, but not to one that is inlined or calls nothing, as Stopped may be.
//
//go:noinline
func (f *Frame) poll() (stopped bool) { return f.Stopped() }
