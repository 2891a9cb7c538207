package jit

import (
	"math"
	"math/bits"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/backend"
)

// Lua has only floats, but an index must be an integer, and converting one at each
// use costs more than the access. So the compiler keeps a bound on the numbers that
// it knows to be whole, and works on those as integers for as long as the bound
// shows that floats would be exact too. Loop counters are their main source, and
// the only ones that stay integers where paths meet.

const (
	// exactBits is the most that a bound may have.
	exactBits = 52
	// A counter starts and ends within countingLimit, and its step is no larger.
	countingLimit = 1 << 30
	counterBits   = 32
)

// bitsOf returns n such that v is a whole number below 2^n in size, or 0 if that is not known.
func bitsOf(v *value) int {
	if x, ok := v.constant.(lua.LNumber); ok && isWhole(x) {
		return 1 + bits.Len64(uint64(math.Abs(float64(x))))
	}
	return int(v.bits)
}

var integerOps = map[int]backend.Op{lua.OP_ADD: backend.Add, lua.OP_SUB: backend.Subtract, lua.OP_MUL: backend.Multiply}

// calculateWhole returns nil unless integers are sure to give what floats would.
func (c *compiler) calculateWhole(op int, a, b *value, sample any) *value {
	integerOp, exists := integerOps[op]
	size := max(bitsOf(a), bitsOf(b)) + 1
	if op == lua.OP_MUL {
		size = bitsOf(a) + bitsOf(b)
	}
	if !exists || bitsOf(a) == 0 || bitsOf(b) == 0 || size > exactBits {
		return nil
	}
	if a.constant != nil && op != lua.OP_SUB {
		a, b = b, a
	}
	result := &value{kind: number, bits: uint8(size), sample: sample}
	x, _ := c.whole(a)
	if known, ok := b.constant.(lua.LNumber); ok {
		c.asm.OpConstant(integerOp, c.define(result, extraWord, integers), x, int64(known))
	} else {
		y := c.load(b, extraWord)
		c.asm.Op(integerOp, c.define(result, extraWord, integers), x, y)
	}
	return result
}

// compareWhole returns what emits a comparison of two bounded whole numbers.
func (c *compiler) compareWhole(a, b *value) func(backend.Condition) backend.Jump {
	x, _ := c.whole(a)
	if known, ok := b.constant.(lua.LNumber); ok {
		return func(when backend.Condition) backend.Jump { return c.asm.BranchConstant(when, x, int64(known)) }
	}
	y := c.load(b, extraWord)
	return func(when backend.Condition) backend.Jump { return c.asm.Branch(when, x, y) }
}

// countInIntegers guards whether a for loop's counter, limit and step are whole
// and small, and if so makes the first two integers.
func (c *compiler) countInIntegers(in *instruction) {
	counter, limit, step := c.get(in.a), c.get(in.a+1), c.get(in.a+2)
	by, isConstant := step.constant.(lua.LNumber)
	if !isConstant || !isWhole(by) || math.Abs(float64(by)) > countingLimit || in.op == lua.OP_FORLOOP && counter.isCounter && limit.isCounter {
		return
	}
	// A loop that has once failed this keeps its floats, rather than be asked in each round.
	if c.retries > 0 || !isCountable(sampleOf[lua.LNumber](counter)) || !isCountable(sampleOf[lua.LNumber](limit)) {
		return
	}
	counter, limit = c.asCounter(counter), c.asCounter(limit)
	c.set(in.a, counter)
	c.set(in.a+1, limit)
	c.unpin()
}

func isCountable(x lua.LNumber) bool { return isWhole(x) && math.Abs(float64(x)) <= countingLimit }

// asCounter guards that v is countable, as its sample is, and returns a copy in an integer.
func (c *compiler) asCounter(v *value) *value {
	from, _ := c.whole(v)
	if size := bitsOf(v); v.constant == nil && (size == 0 || 1<<size > countingLimit) {
		c.asm.OpConstant(backend.Add, backend.Scratch0, from, countingLimit)
		c.expect(true, backend.Below, backend.Scratch0, 2*countingLimit+1)
	}
	counter := &value{kind: number, isCounter: true, bits: counterBits, sample: v.likely()}
	c.asm.Move(c.define(counter, extraWord, integers), from)
	return counter
}
