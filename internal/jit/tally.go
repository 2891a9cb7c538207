package jit

import (
	"math"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/backend"
)

// A count such as `if kind == mine then same = same + 1 end` often hangs on data that
// no branch predictor can learn. It is compiled without a branch, as adding 1 or 0.

// skipJumps returns the first instruction from pc on that does something, or a jump back.
func (l *listing) skipJumps(pc int) int {
	for in := &l.code[pc]; (in.op == lua.OP_JMP || in.op == lua.OP_NOP) && in.next > pc; in = &l.code[pc] {
		pc = in.next
	}
	return pc
}

// tally reports whether the comparison at hand only decides a count, and if so compiles both.
func (c *compiler) tally(when backend.Condition, a, b *value) bool {
	now := c.current()
	for _, holds := range []bool{true, false} {
		count, after := &now.code[now.skipJumps(now.instruction().after(holds))], now.skipJumps(now.instruction().after(!holds))
		if count.op != lua.OP_ADD && count.op != lua.OP_SUB || count.a != count.b || count.c <= lastRegister || now.skipJumps(count.next) != after {
			continue
		}
		total := c.at(now.locals + count.a)
		amount, isNumber := c.get(count.c).constant.(lua.LNumber)
		if !isNumber || total.kind != number || total.isPinned {
			continue
		}
		change, sum := c.float(c.amountIf(when.Unless(!holds), a, b, float64(amount))), &value{kind: number, sample: total.likely()}
		total = c.concrete(total)
		before := c.float(total)
		c.asm.FloatOp(operators[count.op].op, backend.Float(c.reuse(sum, total, mainWord)), before, change)
		c.set(count.a, sum)
		c.goTo(after)
		return true
	}
	return false
}

// amountIf returns a number that is the amount if a comparison holds, and otherwise 0.
func (c *compiler) amountIf(when backend.Condition, a, b *value, amount float64) *value {
	const difference = backend.Scratch0
	if natural := between(0, math.MaxInt64); when == backend.Equal && amount == 1 && natural.contains(rangeOf(a)) && natural.contains(rangeOf(b)) {
		x, y := c.load(c.integer(a), extraWord), c.load(c.integer(b), extraWord)
		result, register := c.newNumber(nil)
		c.asm.Op(backend.Xor, difference, x, y)
		c.asm.OpConstant(backend.Subtract, difference, difference, 1) // which is negative only from 0
		c.asm.OpConstant(backend.ShiftRight, difference, difference, 63)
		c.asm.Convert(register, difference)
		return result
	}
	x, y := c.float(a), c.float(b)
	result, register := c.newNumber(nil)
	c.asm.FloatConstant(register, amount)
	c.asm.ClearUnless(when, register, x, y)
	return result
}
