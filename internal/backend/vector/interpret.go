package vector

import (
	"unsafe"

	"github.com/ncsrun/ncs/internal/backend/portable"
	"github.com/ncsrun/ncs/internal/compiler/ir"
)

// pollRounds is how many rounds of a loop pass between looks at Frame.Stopped.
const pollRounds = 256

// interpret runs the instructions from start up to end, each over all the current
// lanes. If fused is set, it leaves to machine code what has been made into that.
func (f *Frame) interpret(start, end int, fused bool) {
	p, rounds := f.plan, 0
	for at := start; at < end && f.first < f.end; at++ {
		if loop := p.loops[at]; fused && loop != nil {
			f.runFused(loop)
			at = loop.end - 1
			continue
		}
		switch v, in := ir.Value(at), &p.Code[at]; in.Op {
		case ir.End, ir.Loop:
		case ir.If:
			if f.firstOn(in.Args[0]) < 0 {
				at = p.partner[at]
			}
		case ir.Repeat:
			lane := f.firstOn(in.Args[0])
			if rounds++; lane >= 0 && rounds%pollRounds == 0 && f.Stopped() {
				f.trap(lane, in.Exit)
			} else if lane >= 0 {
				at = p.partner[at]
			}
		case ir.Trap:
			if lane := f.firstOn(in.Args[0]); lane >= 0 {
				f.trap(lane, in.Exit)
			}
		case ir.Call:
			f.call(v, in)
		case ir.Fallback:
			if copy(f.words(v), f.words(in.Args[1])); f.call(v, in) {
				f.Misses[in.Helper] += f.end - f.first
			}
		default:
			f.compute(v, in)
		}
	}
}

func (f *Frame) compute(v ir.Value, in *ir.Instruction) {
	var args [3][]uint64
	for i, arg := range in.Args {
		args[i] = f.words(arg)
	}
	switch in.Op {
	case ir.Load:
		if !f.plan.inPlace(v) {
			portable.Load(f.words(v), f.cells(in.Immediate, f.first), f.plan.Columns[in.Immediate].Element)
		}
	case ir.Store:
		portable.Store(args[0], f.cells(in.Immediate, f.first), f.plan.Columns[in.Immediate].Element)
	case ir.Fetch:
		portable.Fetch(f.words(v), args[0], ir.Element(in.Immediate))
	case ir.Local:
		fill(f.words(v), f.memory[in.Immediate])
	case ir.Set:
		copy(args[0], args[1])
	case ir.Phi, ir.Copy:
		copy(f.words(v), args[0])
	default:
		portable.Apply(in.Op, f.words(v), args[0], args[1], args[2])
	}
}

func fill(words []uint64, w uint64) {
	for i := range words {
		words[i] = w
	}
}

func (f *Frame) trap(lane, exit int) { f.limit, f.end, f.exit = lane, lane, exit }

// cells returns a lane's cell of a column. The caller of Run vouches for a cell for each lane.
func (f *Frame) cells(column uint64, lane int) unsafe.Pointer {
	return unsafe.Add(f.Columns[column], lane<<f.plan.Columns[column].Element.Shift())
}

// words returns the current lanes of a value.
func (f *Frame) words(v ir.Value) []uint64 {
	switch n := f.end - f.first; {
	case f.plan.slot[v] == 0:
		return unsafe.Slice((*uint64)(f.cells(f.plan.Code[v].Immediate, f.first)), n)
	case int(v) < f.plan.body:
		return f.uniform(v, n)[:n]
	}
	return f.slot(v)[f.first-f.origin : f.end-f.origin]
}

// uniform returns a uniform's slot, with at least n lanes filled.
func (f *Frame) uniform(v ir.Value, n int) *ir.Vector {
	if f.filled[v] < n {
		fill(f.slot(v)[f.filled[v]:n], f.scalars[v])
		f.filled[v] = n
	}
	return f.slot(v)
}

// firstOn returns the first current lane in which a mask is on, or -1.
func (f *Frame) firstOn(mask ir.Value) int {
	if lane := portable.FirstOn(f.words(mask)); lane >= 0 {
		return f.first + lane
	}
	return -1
}

var everyLane = func() (lanes [ir.Lanes]uint8) {
	for i := range lanes {
		lanes[i] = uint8(i)
	}
	return lanes
}()

// call runs a helper on the lanes of its mask, and reports whether there were any.
func (f *Frame) call(v ir.Value, in *ir.Instruction) bool {
	lanes := f.lanesOf(in.Args[0])
	if len(lanes) == 0 {
		return false
	}
	call := f.calls[v]
	for i, arg := range in.HelperArgs() {
		call.Args[i] = f.argument(arg)
	}
	call.Lanes, call.Trapped = lanes, ir.Lanes
	if in.Helper.Run(call); call.Trapped < ir.Lanes {
		f.trap(f.origin+call.Trapped, in.Exit)
	}
	return true
}

// lanesOf lists the current lanes in which a mask is on, counting from the origin.
func (f *Frame) lanesOf(mask ir.Value) []uint8 {
	first, count := f.first-f.origin, 0
	if int(mask) < f.plan.body {
		return everyLane[first:][:(f.end-f.first)&int(f.scalars[mask])]
	}
	for i, m := range f.words(mask) {
		f.lanes[uint8(count)] = uint8(first + i)
		count += int(m & 1)
	}
	return f.lanes[:count]
}

// argument returns a value as a whole Vector. A column may end before one does,
// and is then copied.
func (f *Frame) argument(v ir.Value) *ir.Vector {
	switch {
	case int(v) < f.plan.body:
		return f.uniform(v, f.end-f.origin)
	case f.plan.slot[v] != 0:
		return f.slot(v)
	case f.origin+ir.Lanes <= f.size:
		return (*ir.Vector)(f.cells(f.plan.Code[v].Immediate, f.origin))
	case f.copies[v] == nil:
		f.copies[v] = new(ir.Vector)
	}
	copy(f.copies[v][f.first-f.origin:], f.words(v))
	return f.copies[v]
}
