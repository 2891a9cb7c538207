package jit

import (
	"math"
	"unsafe"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/backend"
	"github.com/ncsrun/ncs/internal/keyed"
	numeric "github.com/ncsrun/ncs/internal/lua51/number"
	"github.com/ncsrun/ncs/internal/sim"
)

// instructions has the functions that are one instruction. Go computes the others, to the same bits.
var instructions = map[string]backend.FloatOp{
	"abs": backend.Abs, "ceil": backend.Ceil, "floor": backend.Floor, "sqrt": backend.Sqrt, "max": backend.Max, "min": backend.Min,
}

func init() {
	for name, f := range numeric.Unary {
		intrinsics["math."+name] = single(func(c *compiler, args []*value) *value {
			return c.mathFunction(name, func(x, _ float64) float64 { return f(x) }, nth(args, 0), nth(args, 0))
		})
	}
	for name, f := range numeric.Binary {
		intrinsics["math."+name] = single(func(c *compiler, args []*value) *value {
			result := c.mathFunction(name, f, nth(args, 0), nth(args, 1))
			if _, folds := instructions[name]; folds {
				for _, further := range args[2:] {
					c.unpin()
					result = c.mathFunction(name, f, result, further)
				}
			}
			return result
		})
	}
	intrinsics["math.pow"] = single(func(c *compiler, args []*value) *value {
		c.numbers(nth(args, 0), nth(args, 1))
		return c.calculate(lua.OP_POW, args[0], args[1])
	})
	intrinsics["math.random"] = single((*compiler).random)
}

func (c *compiler) mathFunction(name string, f func(a, b float64) float64, a, b *value) *value {
	c.numbers(a, b)
	sample, isConstant := predict(f, a, b)
	if op, isInstruction := instructions[name]; isInstruction && !isConstant {
		return c.floatOp(op, b, a, sample) // min and max keep the earlier one, unless the later beats it
	}
	return c.callNumeric(f, a, b)
}

func (c *compiler) truncate(v *value) *value {
	sample, isConstant := predict(func(x, _ float64) float64 { return numeric.Canonical(math.Trunc(x)) }, v, v)
	if isConstant {
		return constant(sample.(lua.LValue))
	}
	return c.floatOp(backend.Trunc, v, v, sample)
}

func (c *compiler) random(args []*value) *value {
	arguments(args, 0, 2)
	if c.numbers(args...); c.world == nil {
		panic(declined)
	}
	if len(args) == 0 {
		return c.draw()
	}
	low, high := numberConstant(1), c.truncate(args[len(args)-1])
	if len(args) == 2 {
		low = c.truncate(args[0])
	}
	ordered := sampleOf[lua.LNumber](low) <= sampleOf[lua.LNumber](high)
	if low.constant == nil || high.constant == nil {
		c.guard(c.asm.BranchFloat(backend.LessOrEqual.Unless(ordered), c.float(low), c.float(high)))
	}
	if c.unpin(); !ordered {
		panic(declined)
	}
	// As keyed.Between does.
	scaled := c.calculate(lua.OP_MUL, c.draw(), c.calculate(lua.OP_ADD, c.calculate(lua.OP_SUB, high, low), numberConstant(1)))
	c.unpin()
	return c.calculate(lua.OP_ADD, c.mathFunction("floor", func(x, _ float64) float64 { return math.Floor(x) }, scaled, scaled), low)
}

// draw is sim.Stream.Draw.
func (c *compiler) draw() *value {
	const bits, stream, other = backend.Scratch0, backend.Scratch1, backend.Scratch2
	c.beginDraws()
	c.asm.Constant(stream, uint64(c.addressOf(unsafe.Pointer(c.world.Stream()))))
	draws := field(stream, int64(unsafe.Offsetof(sim.Stream{}.Draws)))
	c.asm.OpConstant(backend.Add, bits, c.fetch(bits, draws), 1)
	c.asm.Store(backend.Bits64, draws, bits)
	golden := uint64(keyed.Golden)
	c.asm.OpConstant(backend.Multiply, bits, bits, int64(golden))
	c.asm.Op(backend.Add, bits, bits, c.fetch(other, field(stream, int64(unsafe.Offsetof(sim.Stream{}.Key)))))
	for _, round := range keyed.Rounds {
		c.asm.OpConstant(backend.ShiftRight, other, bits, int64(round.Shift))
		if c.asm.Op(backend.Xor, bits, bits, other); round.Factor != 1 {
			c.asm.OpConstant(backend.Multiply, bits, bits, int64(round.Factor))
		}
	}
	c.asm.OpConstant(backend.ShiftRight, bits, bits, 11)
	whole, register := c.newNumber(lua.LNumber(1 << 52)) // half way, which takes the likelier side of a test
	c.asm.Convert(register, bits)
	return c.calculate(lua.OP_MUL, whole, numberConstant(0x1p-53))
}
