package jit

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/backend"
	"github.com/ncsrun/ncs/internal/backend/execmem"
)

// maxRetries bounds the cases of one instruction. The last is a step, which takes any.
const maxRetries = 32

// A compiler extends a unit from one of its stubs, along one path.
type compiler struct {
	*unit
	*state
	allocator
	attempt
	// fresh is set while the samples are exactly what the script holds.
	fresh bool
	// visit and operands are a driver's samples.
	visit    visits
	operands [2]lua.LValue
	done     bool
	// sums relates values that this path has made.
	sums map[*value]sum
	// arrivals are the jumps that lead to the start of this path.
	arrivals []backend.Jump
	start    int
}

// An attempt says how the compiler came to be at an instruction again.
type attempt struct {
	// retries counts the guards that have failed there. Of them, misses counts
	// the bets on one object or layout, which are given up after a few.
	retries, misses int
}

// An interruption ends the compiling of an instruction, as a panic. None may come
// after code that a script could tell has run.
type interruption int

const (
	// unsampled means that the code must run up to here before the compiler can go on.
	unsampled interruption = iota
	// declined leaves the instruction to a step.
	declined
	// abandoned leaves generated code before the instruction.
	abandoned
)

// extend compiles what lies beyond a stub that has been reached, and links it in.
func (u *unit) extend(x *exit, f *frame) error {
	c := &compiler{unit: u, state: x.state, attempt: x.attempt, fresh: true, sums: map[*value]sum{}}
	for v := range c.values() {
		v.sample = f.sample(v)
	}
	c.visit, c.operands = f.visits, f.operands
	if x.fallsThrough && x.jumps[0].End == u.hot.Here() {
		u.hot.Bytes, x.jumps = u.hot.Bytes[:x.jumps[0].Start], nil
	}
	start, cold := u.hot.Here(), len(u.cold.Bytes)
	changed := start
	for _, jump := range x.jumps {
		u.asm.Link(jump, start)
		changed = min(changed, jump.Start)
	}
	c.arrivals, c.start = x.jumps, start
	*x = exit{resume: start}
	for !c.done {
		c.next()
	}
	return u.memory.Write(
		execmem.Piece{Offset: changed, Code: u.hot.Bytes[changed:]},
		execmem.Piece{Offset: u.cold.Origin + cold, Code: u.cold.Bytes[cold:]})
}

// next compiles one instruction, or what has to come before it.
func (c *compiler) next() {
	if len(c.calls) > 0 {
		c.forget(c.current().instruction().live)
	}
	saved, hot, cold, exits := c.clone(true), len(c.hot.Bytes), len(c.cold.Bytes), len(c.exits)
	rollBack := func() {
		c.state, c.hot.Bytes, c.cold.Bytes, c.exits = saved, c.hot.Bytes[:hot], c.cold.Bytes[:cold], c.exits[:exits]
		c.rebuild(c.state)
	}
	stopped, why := c.try(c.choose())
	if stopped && why == declined {
		stopped, why = c.try(c.step)
	}
	switch {
	case !stopped:
	case why != unsampled:
		rollBack()
		c.leave()
	case c.fresh: // the value was made by this very instruction
		c.retries++
		c.pause()
	default:
		rollBack()
		c.pause()
	}
}

func (c *compiler) choose() func() {
	switch {
	case c.isFull():
		return c.leave
	case len(c.calls) == 0:
		return func() { c.driver.begin(c) }
	case c.joins:
		return c.join
	case c.polls:
		return c.poll
	case c.retries >= maxRetries:
		return c.step
	}
	return c.translate
}

func (c *compiler) try(compile func()) (stopped bool, why interruption) {
	defer func() {
		thrown := recover()
		if why, stopped = thrown.(interruption); thrown != nil && !stopped {
			panic(thrown)
		}
	}()
	c.rebuild(c.state)
	depth, pc, work := len(c.calls), c.position(), c.work
	compile()
	if c.work != work || depth != len(c.calls) || pc != c.position() {
		// Further cases of this instruction can share the code after it.
		c.joins = c.joins || c.retries > 0 && len(c.calls) > 0
		c.attempt, c.fresh = attempt{}, false
	}
	return false, 0
}

func (c *compiler) position() int {
	if len(c.calls) == 0 {
		return -1
	}
	return c.current().pc
}

// pause ends the path with a stub that the code will run into.
func (c *compiler) pause() {
	c.stub(c.clone(false), c.attempt, c.asm.Jump()).fallsThrough = true
	c.done = true
}

// jumpTo ends the path at code that exists.
func (c *compiler) jumpTo(address int) {
	if c.hot.Here() == c.start {
		for _, jump := range c.arrivals {
			c.asm.Link(jump, address)
		}
	}
	c.asm.Link(c.asm.Jump(), address)
	c.done = true
}

// bind makes jumps lead to the next instruction.
func (c *compiler) bind(jumps ...backend.Jump) {
	for _, jump := range jumps {
		c.asm.Link(jump, c.hot.Here())
	}
}
