package kernel

import (
	"runtime"
	"unsafe"
)

// runSteps runs steps first to last over a batch of n lanes.
func (f *Frame) runSteps(first, last, n int) {
	steps := f.plan.steps
	var lanes []uint8
	rounds := 0
	for i := first; i < last && f.limit() > 0; {
		s := &steps[i]
		i++
		switch s.op {
		case opIf:
			if f.firstOn(s) < 0 {
				i = s.jump
			}
		case opRepeat:
			lane := f.firstOn(s)
			if rounds++; lane >= 0 && rounds%pollRounds == 0 && f.Stopped() {
				f.cut(lane, int(f.plan.code[s.values[0]].immediate))
			} else if lane >= 0 {
				i = s.jump
			}
		case opCall:
			lanes = f.runCall(s, lanes)
		default:
			f.runStraight(s, n)
		}
	}
}

// words returns a value's first n lanes.
func (f *Frame) words(v Value, n int) []uint64 {
	if f.plan.register[v] < 0 {
		// The caller of Run vouches for a cell for each lane.
		return unsafe.Slice((*uint64)(f.Columns[f.plan.code[v].immediate]), n)
	}
	return f.register(v)[:n]
}

// firstOn returns the first lane in which a step's mask is on, or -1.
func (f *Frame) firstOn(s *step) int {
	mask := f.plan.code[s.values[0]].args[0]
	if f.plan.code[mask].uniform {
		return -int(^f.scalars[mask] & 1)
	}
	return firstOn(f.words(mask, f.limit()))
}

func firstOn(mask []uint64) int {
	i := 0
	for ; i+8 <= len(mask); i += 8 {
		if m := mask[i : i+8 : i+8]; m[0]|m[1]|m[2]|m[3]|m[4]|m[5]|m[6]|m[7] != 0 {
			break
		}
	}
	for ; i < len(mask); i++ {
		if mask[i] != 0 {
			return i
		}
	}
	return -1
}

func (f *Frame) runStraight(s *step, n int) {
	done, limit := 0, f.limit()
	if native := f.plan.native; native != nil {
		// Machine code works in fours. It may run past a trap, but not past the
		// batch, and it may not store there.
		done = min(limit+3, n) &^ 3
		if s.stores {
			done = limit &^ 3
		}
		if done > 0 {
			native.run(s.entry, &f.memory[0], &f.Columns[0], done)
			runtime.KeepAlive(native)
		}
	}
	if done < f.limit() {
		f.runPortable(s.values, done)
	}
}

var everyLane = func() (lanes [Lanes]uint8) {
	for i := range lanes {
		lanes[i] = uint8(i)
	}
	return lanes
}()

// runCall takes and returns the lanes of the latest call.
func (f *Frame) runCall(s *step, lanes []uint8) []uint8 {
	v, limit := s.values[0], f.limit()
	in, call := &f.plan.code[v], &f.calls[v]
	switch mask := in.args[0]; {
	case f.plan.code[mask].uniform:
		lanes = everyLane[:limit&int(f.scalars[mask])]
	case s.sameLanes:
		for len(lanes) > 0 && int(lanes[len(lanes)-1]) >= limit {
			lanes = lanes[:len(lanes)-1]
		}
	default:
		lanes = f.compact(f.words(mask, limit))
	}
	if len(lanes) == 0 {
		return lanes
	}
	for i, arg := range in.args[1:] {
		call.Args[i] = f.argument(arg, limit)
	}
	call.Lanes = lanes
	in.function.Run(call)
	return lanes
}

// argument returns a value as a whole Register. A column may end before one
// does, so a short batch gets a copy.
func (f *Frame) argument(v Value, n int) *Register {
	if f.plan.register[v] >= 0 {
		return f.register(v)
	}
	words := f.words(v, n)
	if n == Lanes {
		return (*Register)(words)
	}
	spare := &f.calls[v]
	if spare.Out == nil {
		spare.Out = new(Register)
	}
	copy(spare.Out[:], words)
	return spare.Out
}

// compact lists the lanes in which mask is on.
func (f *Frame) compact(mask []uint64) []uint8 {
	count := 0
	for lane, m := range mask {
		f.lanes[uint8(count)] = uint8(lane)
		count += int(m & 1)
	}
	return f.lanes[:count]
}
