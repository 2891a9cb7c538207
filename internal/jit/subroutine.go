package jit

import (
	"unsafe"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/backend"
)

// A call that cannot be inlined, above all a recursive one, is a subroutine: more
// code of the same unit, which runs in the next frame down. It is a short cut for a
// step. Whenever the subroutine needs the interpreter, the step is made up for.

// linkage is the part of a frame that ties it to its neighbours.
type linkage struct {
	// These are distances in bytes, which hold when the stack moves. 0 is no frame.
	deeper, shallower int64
	// level counts the frames above.
	level int

	// The rest is about the subroutine that this frame is calling. Site is the number of the step's exit.
	site          int64
	returnAddress uintptr
	// isPushed is set once this frame's calls have been given to the interpreter.
	isPushed bool
	count    int64
	results  [maxResults]lua.LValue
}

func inLinkage(base backend.Register, offset uintptr) backend.Address {
	return field(base, int64(unsafe.Offsetof(frame{}.linkage)+offset))
}

// neighbour holds because both frames are on this goroutine's stack, that far apart.
//
//go:nocheckptr
func (f *frame) neighbour(distance int64) *frame {
	return (*frame)(unsafe.Add(unsafe.Pointer(f), distance))
}

// canDeepen is false in a coroutine, which could not yield, and near the limit on calls.
func (u *unit) canDeepen(f *frame) bool {
	return f.thread.Parent == nil && f.level < deepestEntry/maxInlining
}

// deepen adds a frame below f, and finishes the run with it at hand.
//
//go:noinline
func (u *unit) deepen(f *frame, x *exit) *exit {
	var memory frame
	next := onStack(&memory)
	next.Engine, next.thread, next.level = f.Engine, f.thread, f.level+1
	// Nothing between the two conversions can move the stack.
	f.deeper = int64(uintptr(unsafe.Pointer(next)) - uintptr(unsafe.Pointer(f)))
	next.shallower = -f.deeper
	ended := u.runFrom(f, x)
	next.neighbour(next.shallower).deeper = 0 // a driver uses its frame again
	return ended
}

// pushCallers gives the interpreter the calls of the frames above f, if it lacks them.
func (u *unit) pushCallers(f *frame) {
	if caller := f.neighbour(f.shallower); !caller.isPushed {
		site := u.exits[caller.site]
		f.base, caller.isPushed = u.pushFrames(caller, site.state, site.args), true
	}
}

// subroutineFor returns the code that a step would call, if that can be a subroutine.
func (c *compiler) subroutineFor(in *instruction, inputs []*value) *listing {
	if in.op != lua.OP_CALL || inputs[0].kind != function || len(inputs) > maxArguments || in.c-1 > maxResults {
		return nil
	}
	proto, _ := subjectOf(inputs[0]).(*lua.FunctionProto)
	if proto == nil || needsArgTable(c.profileOf(proto).analysed()) {
		return nil
	}
	return c.profileOf(proto).analysed()
}

// spillAll empties the machine registers.
func (c *compiler) spillAll(more []*value) {
	c.beginVisit()
	spill := func(v *value) bool {
		for i := range v.words {
			if w := &v.words[i]; w.register != 0 {
				c.spill(w)
				c.bankOf(w.class).owners[w.register], w.register = nil, 0
			}
		}
		return true
	}
	c.values()(spill)
	for _, v := range more {
		spill(v)
	}
	clear(c.integers.owners[:])
	clear(c.floats.owners[:])
}

// callSubroutine emits a call and what follows its return, up to where x resumes.
func (c *compiler) callSubroutine(x *exit, code *listing, inputs []*value) {
	const next, scratch = backend.Scratch0, backend.Scratch1
	var links linkage
	own := func(offset uintptr) backend.Address { return inLinkage(backend.Frame, offset) }
	now, site := c.current(), len(c.exits)
	x.step.retry = c.hot.Here()
	c.coldExit(x, c.asm.BranchConstant(backend.Equal, c.fetch(next, own(unsafe.Offsetof(links.deeper))), 0))
	c.asm.Op(backend.Add, next, next, backend.Frame)

	var layout allocator
	passed := make([]*value, len(inputs))
	for i := range inputs {
		v := new(*inputs[i])
		if passed[i], v.sample = v, nil; v.kind == view || v.kind == number {
			v.words[storeWord], v.words[rowWord], v.isMarked = word{}, word{}, false
		}
		for part, w := range inputs[i].words {
			if v.has(part) {
				v.words[part].slot = layout.newSlot(w.class)
				to := slotAddress(w.class, v.words[part].slot)
				c.asm.Store(backend.Bits64, field(next, to.Offset), c.fetch(scratch, slotAddress(w.class, w.slot)))
			}
		}
	}
	origin := int64(unsafe.Offsetof(frame{}.origin))
	c.asm.OpConstant(backend.Add, scratch, c.fetch(scratch, field(backend.Frame, origin)), int64(now.locals+now.instruction().a))
	c.asm.Store(backend.Bits64, field(next, origin), scratch)
	c.asm.Constant(scratch, uint64(site))
	c.asm.Store(backend.Bits64, own(unsafe.Offsetof(links.site)), scratch)
	// The way back starts out of line, since only there is its address known by now.
	c.asm.Constant(scratch, uint64(c.memory.Address())+uint64(c.cold.Here()))
	back := c.coldAsm.Jump()
	c.asm.Store(backend.Bits64, own(unsafe.Offsetof(links.returnAddress)), scratch)
	c.asm.Move(backend.Frame, next)
	start := &state{isDriven: true, isSubroutine: true}
	start.enter(passed[0], code, 0, passed[1:], now.instruction().c-1)
	start.joins = true
	c.stub(start, attempt{}, c.asm.Jump())

	c.coldAsm.Link(back, c.hot.Here())
	c.asm.Load(backend.Bits8, scratch, own(unsafe.Offsetof(links.isPushed)))
	c.rarely(c.asm.BranchConstant(backend.NotEqual, scratch, 0), func(f *frame, _ []*value) bool {
		f.popFrames()
		f.isPushed = false
		return true
	}).resume = c.hot.Here()
	for i, output := range x.step.outputs {
		result := unsafe.Offsetof(links.results) + uintptr(i)*uintptr(ifaceSize)
		c.asm.Store(backend.Bits64, slotAddress(integers, output.words[extraWord].slot), c.fetch(scratch, own(result)))
		c.asm.Store(backend.Bits64, slotAddress(pointers, output.words[mainWord].slot), c.fetch(scratch, own(result+uintptr(ifaceData))))
	}
	c.asm.Store(backend.Bits64, slotAddress(integers, x.step.outcome.words[extraWord].slot), c.fetch(scratch, own(unsafe.Offsetof(links.count))))
	c.work += worthEntering
}

func (c *compiler) returnFromSubroutine(results []*value) {
	const caller = backend.Scratch0
	var links linkage
	count := c.current().wanted
	if count == lua.MultRet {
		count = len(results)
	}
	if count > maxResults {
		panic(abandoned)
	}
	findCaller := func() {
		c.asm.Op(backend.Add, caller, c.fetch(caller, inLinkage(backend.Frame, unsafe.Offsetof(links.shallower))), backend.Frame)
	}
	for i := range count {
		c.unpin()
		v, result := c.toDynamic(nth(results, i)), unsafe.Offsetof(links.results)+uintptr(i)*uintptr(ifaceSize)
		tag, data := c.load(v, extraWord), c.load(v, mainWord)
		findCaller()
		c.asm.Store(backend.Bits64, inLinkage(caller, result), tag)
		c.asm.Store(backend.Bits64, inLinkage(caller, result+uintptr(ifaceData)), data)
	}
	findCaller()
	c.asm.Move(backend.Frame, caller)
	c.asm.Constant(caller, uint64(count))
	c.asm.Store(backend.Bits64, inLinkage(backend.Frame, unsafe.Offsetof(links.count)), caller)
	c.asm.JumpTo(c.fetch(caller, inLinkage(backend.Frame, unsafe.Offsetof(links.returnAddress))))
	c.done = true
}
