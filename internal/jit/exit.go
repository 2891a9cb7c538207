package jit

import (
	"slices"
	"unsafe"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/backend"
)

// A helper is Go code that generated code calls, with copies of some values as
// they were then held. It returns false, having changed nothing, to leave the
// instruction to a step.
type helper func(f *frame, args []*value) bool

// An exit is a place where generated code returns to Go.
type exit struct {
	// state is nil if the code always goes on.
	state *state
	// resume is where it does.
	resume int

	helper helper
	args   []*value
	// otherwise is the stub for when the helper returns false.
	otherwise *exit
	step      *step
	// ends is set where a driver has made all its calls.
	ends bool
	// isPlainReturn spares the usual way out the general work of leaving.
	isPlainReturn bool

	// A stub is an exit whose sequel has yet to be compiled. Jumps lead to it.
	isStub       bool
	jumps        []backend.Jump
	fallsThrough bool
	attempt
}

// emitExit returns to Go, first showing the collector the pointers that are only in registers.
func (c *compiler) emitExit(asm backend.Scalar, x *exit) *exit {
	for r, w := range c.integers.owners {
		if w != nil && w.class == pointers && w.slot == 0 {
			asm.Store(backend.Bits64, slotAddress(pointers, int16(r)), backend.Register(r))
		}
	}
	asm.Return(int32(len(c.exits)))
	c.exits = append(c.exits, x)
	return x
}

// coldExit is emitExit out of line, for jumps that are seldom taken.
func (c *compiler) coldExit(x *exit, jumps ...backend.Jump) *exit {
	for _, jump := range jumps {
		c.asm.Link(jump, c.cold.Here())
	}
	return c.emitExit(c.coldAsm, x)
}

func (c *compiler) stub(s *state, a attempt, jumps ...backend.Jump) *exit {
	return c.coldExit(&exit{state: s, isStub: true, attempt: a, jumps: jumps}, jumps...)
}

// leave ends the path by handing the instruction, and all after it, to the interpreter.
func (c *compiler) leave() {
	s := c.clone(false)
	c.emitExit(c.asm, &exit{state: s, args: s.functions(), isPlainReturn: s.isPlainReturn()})
	c.done = true
}

func newHelperExit(h helper, args ...*value) *exit {
	return &exit{helper: h, args: cloneValues(args, false)}
}

// callGo calls a helper that always returns true.
func (c *compiler) callGo(h helper, args ...*value) *exit {
	x := c.emitExit(c.asm, newHelperExit(h, args...))
	x.resume = c.hot.Here()
	return x
}

// tryGo calls a helper that may return false.
func (c *compiler) tryGo(h helper, args ...*value) {
	c.callGo(h, args...).otherwise = &exit{state: c.clone(false), isStub: true, attempt: attempt{retries: maxRetries}}
}

// rarely calls a helper if a jump is taken. The caller says where to resume.
func (c *compiler) rarely(jump backend.Jump, h helper, args ...*value) *exit {
	return c.coldExit(newHelperExit(h, args...), jump)
}

// newResult returns a value for a helper to set.
func (c *compiler) newResult(k kind, sample any) *value {
	v := &value{kind: k, sample: sample}
	switch k {
	case number:
		v.words[mainWord] = c.slotWord(floats)
	case dynamic:
		v.words[mainWord], v.words[extraWord] = c.slotWord(pointers), c.slotWord(integers)
	default:
		v.words[mainWord] = c.slotWord(pointers)
	}
	return v
}

// newInteger returns a number for a helper to set with setInteger or setBoolean.
func (c *compiler) newInteger() *value {
	v := &value{kind: number}
	v.words[extraWord] = c.slotWord(integers)
	return v
}

func (c *compiler) slotWord(class class) word { return word{class: class, slot: c.newSlot(class)} }

// poll lets Go have a turn now and then, since generated code cannot be preempted.
func (c *compiler) poll() {
	rounds := inFrame(unsafe.Offsetof(frame{}.rounds))
	c.asm.Load(backend.Bits64, backend.Scratch0, rounds)
	c.asm.OpConstant(backend.Subtract, backend.Scratch0, backend.Scratch0, 1)
	c.asm.Store(backend.Bits64, rounds, backend.Scratch0)
	c.pollIf(c.asm.BranchConstant(backend.Less, backend.Scratch0, 0))
	c.polls, c.work = false, c.work+1
}

func (c *compiler) pollIf(jump backend.Jump) {
	u, s := c.unit, &state{calls: slices.Clone(c.calls), isDriven: c.isDriven}
	c.rarely(jump, func(f *frame, functions []*value) bool {
		f.rounds = roundsPerPoll - 2 // as a loop that has gone round leaves it: see enter
		if f.beginVisit(); f.loop.Alerted() {
			u.pushFrames(f, s, functions)
			f.lua.Poll()
			f.popFrames()
		}
		return true
	}, c.functions()...).resume = c.hot.Here()
}

// functions returns the function of each call.
func (s *state) functions() (functions []*value) {
	for _, call := range s.calls {
		functions = append(functions, s.at(call.base))
	}
	return functions
}

// The cast holds because only a value of that kind is called.
func (f *frame) function(v *value) *lua.LFunction { return (*lua.LFunction)(f.pointer(v)) }
