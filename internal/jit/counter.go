package jit

import (
	"math"
	"unsafe"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/backend"
)

// A for loop with a constant step and small whole bounds counts in integers. Its
// counter and limit are the only numbers that stay integers where paths meet.

const (
	// A counter starts and ends within countingLimit, and its step is no larger.
	countingLimit = 1 << 29
	// shortLoop bounds the rounds of a loop that polls once, at its start. It is a power of two.
	shortLoop = 2048
	// A loop with fewer rounds than this is charged for all that it may have.
	tinyLoop = 32
)

var (
	countable = between(-countingLimit, countingLimit)
	// anyCounter allows for the step back that a loop begins with.
	anyCounter = between(-2*countingLimit, 2*countingLimit)
)

func isCountable(x lua.LNumber) bool { return isWhole(x) && math.Abs(float64(x)) <= countingLimit }

// countInIntegers guards whether a for loop can, and if so makes counters of its first two registers.
func (c *compiler) countInIntegers(in *instruction) bool {
	const attempts = 4
	counter, limit := c.get(in.a), c.get(in.a+1)
	by, isConstant := c.get(in.a + 2).constant.(lua.LNumber)
	switch {
	case !isConstant || !isCountable(by) || by == 0:
		return false
	case in.op == lua.OP_FORLOOP && counter.isCounter && limit.isCounter:
		return true
	case c.retries >= attempts || !isCountable(sampleOf[lua.LNumber](counter)) || !isCountable(sampleOf[lua.LNumber](limit)):
		return false
	}
	counter, limit = c.asCounter(c.integer(counter)), c.asCounter(limit)
	if in.op == lua.OP_FORPREP && by > 0 {
		limit.isPrepaid = c.prepay(counter, limit)
	} else if in.op == lua.OP_FORPREP {
		limit.isPrepaid = c.prepay(limit, counter)
	}
	c.set(in.a, counter)
	c.set(in.a+1, limit)
	c.unpin()
	return true
}

// asCounter guards that v is countable, as its sample is, and returns a copy.
func (c *compiler) asCounter(v *value) *value {
	counter := &value{kind: number, isCounter: true, bounds: rangeOf(v), constant: v.constant, sample: v.likely()}
	if v.constant != nil {
		return counter
	}
	from, _ := c.whole(v)
	if !countable.contains(counter.bounds) {
		c.asm.OpConstant(backend.Add, backend.Scratch0, from, countingLimit)
		c.expect(true, backend.Below, backend.Scratch0, 2*countingLimit+1)
		counter.narrow(countable)
	}
	c.asm.Move(c.define(counter, extraWord, integers), from)
	return counter
}

// prepay guards whether a loop from low to high is short, and if so polls for all its rounds.
func (c *compiler) prepay(low, high *value) bool {
	const length, left = backend.Scratch1, backend.Scratch0
	span := rangeOf(high).apply(lua.OP_SUB, rangeOf(low))
	isShort := span.high < shortLoop || span.low < shortLoop && sampleOf[lua.LNumber](high)-sampleOf[lua.LNumber](low) < shortLoop
	if !isShort {
		return false
	}
	// A loop that has no rounds must not earn any back.
	const least, mask = 2, 2*shortLoop - 1
	rounds := inFrame(unsafe.Offsetof(frame{}.rounds))
	if span.high < tinyLoop {
		c.asm.OpConstant(backend.Subtract, left, c.fetch(left, rounds), max(span.high, 0)+least)
	} else {
		from, to := c.load(c.integer(low), extraWord), c.load(c.integer(high), extraWord)
		if c.asm.Op(backend.Subtract, length, to, from); span.high >= shortLoop {
			c.expect(true, backend.Less, length, shortLoop)
		}
		c.asm.OpConstant(backend.Add, length, length, least)
		c.asm.OpConstant(backend.And, length, length, mask)
		c.asm.Op(backend.Subtract, left, c.fetch(left, rounds), length)
	}
	c.asm.Store(backend.Bits64, rounds, left)
	c.pollIf(c.asm.BranchConstant(backend.Less, left, 0))
	return true
}

// reuse gives a result the register of an operand that only one Lua register holds, and
// that the result replaces. A loop then has nothing to move at the end of a round.
func (c *compiler) reuse(result, operand *value, part int) backend.Register {
	uses, class := 0, operand.words[part].class
	for v := range c.values() {
		if v == operand {
			uses++
		}
	}
	if uses != 1 {
		return c.define(result, part, class)
	}
	result.words[part] = word{class: class, register: int8(c.load(operand, part))}
	c.occupy(&result.words[part])
	return c.load(result, part)
}

// stepCounter moves a counter by some steps.
func (c *compiler) stepCounter(in *instruction, steps int64) *value {
	counter, by := c.get(in.a), steps*rangeOf(c.get(in.a+2)).low
	next := &value{kind: number, isCounter: true, bounds: between(counter.bounds.low+by, counter.bounds.high+by)}
	if sample, ok := counter.sample.(lua.LNumber); ok {
		next.sample = sample + lua.LNumber(by)
	}
	from := c.load(counter, extraWord)
	c.asm.OpConstant(backend.Add, c.reuse(next, counter, extraWord), from, by)
	return next
}

// countRound is forLoop in integers.
func (c *compiler) countRound(in *instruction, rising bool) {
	counter, limit := c.stepCounter(in, 1), c.get(in.a+1)
	c.set(in.a, counter)
	c.set(in.a+3, counter)
	ends, within := backend.NotLessOrEqual, between(-countingLimit, rangeOf(limit).high)
	if !rising {
		ends, within = backend.Less, between(rangeOf(limit).low, countingLimit)
	}
	c.fork((*state).advance, c.compareWhole(counter, limit)(ends))
	counter.narrow(within)
}

// spanRounds comes at the head of a loop, and widens the counter's range to hold in every round.
func (c *compiler) spanRounds(in *instruction) {
	if in.op != lua.OP_FORLOOP {
		return
	}
	first := c.current().locals + in.a
	counter, limit, step := c.at(first), c.at(first+1), rangeOf(c.at(first+2))
	switch {
	case !counter.isCounter || !limit.isCounter:
	case step.low > 0:
		counter.bounds.high = max(counter.bounds.high, limit.bounds.high)
	default:
		counter.bounds.low = min(counter.bounds.low, limit.bounds.low)
	}
}
