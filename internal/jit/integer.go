package jit

import (
	"math"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/backend"
)

// Lua has only floats, but an index must be an integer, and converting one at each
// use costs more than the access. So the compiler keeps the range of the numbers that
// it knows to be whole, and works on those as integers for as long as the range
// shows that floats would be exact too. A range also spares bounds checks.

// An interval is the whole numbers from low to high. Its zero value means unknown.
type interval struct {
	low, high int64
	isKnown   bool
}

func between(low, high int64) interval { return interval{low, high, true} }

func (i interval) contains(j interval) bool {
	return i.isKnown && j.isKnown && i.low <= j.low && j.high <= i.high
}

// rangeOf is known only if v is a whole constant or has an integer.
func rangeOf(v *value) interval {
	if x, ok := v.constant.(lua.LNumber); ok && isWhole(x) {
		return between(int64(x), int64(x))
	}
	return v.bounds
}

func areBounded(a, b *value) bool { return rangeOf(a).isKnown && rangeOf(b).isKnown }

// narrow records what a guard has shown of v's integer.
func (v *value) narrow(to interval) {
	if v.bounds.isKnown {
		to = between(max(to.low, v.bounds.low), min(to.high, v.bounds.high))
	}
	v.bounds = to
}

var integerOps = map[int]backend.Op{lua.OP_ADD: backend.Add, lua.OP_SUB: backend.Subtract, lua.OP_MUL: backend.Multiply}

// apply returns the range of a result, which is unknown if floats might round it.
func (i interval) apply(op int, j interval) interval {
	low, high := float64(i.low+j.low), float64(i.high+j.high)
	switch op {
	case lua.OP_SUB:
		low, high = float64(i.low-j.high), float64(i.high-j.low)
	case lua.OP_MUL:
		a, b, x, y := float64(i.low), float64(i.high), float64(j.low), float64(j.high)
		low, high = min(a*x, a*y, b*x, b*y), max(a*x, a*y, b*x, b*y)
	}
	if !i.isKnown || !j.isKnown || max(math.Abs(low), math.Abs(high)) >= largestWhole {
		return interval{}
	}
	return between(int64(low), int64(high))
}

// A sum says that a value is another plus a constant.
type sum struct {
	base   *value
	offset int64
}

// calculateWhole returns nil unless integers are sure to give what floats would.
func (c *compiler) calculateWhole(op int, a, b *value, sample any) *value {
	integerOp, exists := integerOps[op]
	result := &value{kind: number, bounds: rangeOf(a).apply(op, rangeOf(b)), sample: sample}
	if !exists || !result.bounds.isKnown {
		return nil
	}
	if a.constant != nil && op != lua.OP_SUB {
		a, b = b, a
	}
	x, _ := c.whole(a)
	known, isConstant := b.constant.(lua.LNumber)
	if !isConstant {
		y := c.load(b, extraWord)
		c.asm.Op(integerOp, c.define(result, extraWord, integers), x, y)
		return result
	}
	if op == lua.OP_SUB {
		integerOp, known = backend.Add, -known
	}
	if c.asm.OpConstant(integerOp, c.define(result, extraWord, integers), x, int64(known)); integerOp == backend.Add {
		c.sums[result] = sum{a, int64(known)}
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

// integer returns v, or a copy in a register if v is a whole constant.
func (c *compiler) integer(v *value) *value {
	if v.constant == nil {
		return v
	}
	loaded := &value{kind: number, bounds: rangeOf(v), sample: v.constant}
	c.asm.Constant(c.define(loaded, extraWord, integers), uint64(loaded.bounds.low))
	return loaded
}
