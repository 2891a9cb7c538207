package compile

import (
	"github.com/ncsrun/ncs/internal/kernel"
	"github.com/ncsrun/ncs/internal/keyed"
)

func (c *compiler) random(args []value) value {
	bounds := []kernel.Value{c.Number(1)}
	for i := range args {
		bounds = append(bounds, c.Op(kernel.Trunc, c.numberArgument(args, i).bits))
	}
	r := c.draw()
	if len(args) == 0 {
		return number(r, plainZero)
	}
	low, high := bounds[len(bounds)-2], bounds[len(bounds)-1]
	size := c.Op(kernel.Add, c.Op(kernel.Sub, high, low), c.Number(1))
	c.exitIf(c.Not(c.Op(kernel.LessEqual, low, high)), "math.random is given an empty interval")
	// This is keyed.Between.
	return number(c.Op(kernel.Add, c.Op(kernel.Floor, c.Op(kernel.Mul, r, size)), low), plainZero)
}

// draw takes the next number of the lane's own stream.
func (c *compiler) draw() kernel.Value {
	if c.entity == 0 {
		return c.Call(sharedDraw, c.now.mask)
	}
	count := c.now.get(c.draws).bits
	c.now.set(c.draws, number(c.Op(kernel.Add, count, c.Number(1)), plainZero))
	if c.keyUniform < 0 {
		c.keyUniform = c.NewUniform("random_key")
	}
	key := c.Uniform(c.keyUniform)
	if c.backend == kernel.AVX2 && kernel.Available() && len(c.serialBecause) == 0 {
		return c.drawInLanes(key, count)
	}
	return c.Call(draw, c.now.mask, key, c.entity, count)
}

var draw = &kernel.Function{Name: "random", Purity: kernel.Pure, Run: func(call *kernel.Call) {
	key, entities, counts, out := keyed.Key(call.Args[0][0]), call.Args[1], call.Args[2], call.Out
	for _, lane := range call.Lanes {
		out[lane] = word(key.With(entities[lane]).Float(uint64(int64(float(counts[lane])))))
	}
}}

// sharedDraw is for an event or removed system, whose stream runs on from item to item.
var sharedDraw = &kernel.Function{Name: "random", Run: func(call *kernel.Call) {
	call.Out[0] = word(workerOf(call).run.world.Stream().Draw())
}}

// drawInLanes is draw as plain instructions, which is quicker where they fuse.
func (c *compiler) drawInLanes(key, count kernel.Value) kernel.Value {
	stream := c.mix(c.Op(kernel.Xor, key, c.times(c.entity, keyed.Spread)))
	next := c.Op(kernel.Xor, c.Op(kernel.Add, count, c.Number(1<<52+1)), c.Number(1<<52))
	bits := c.mix(c.Op(kernel.AddBits, stream, c.times(next, keyed.Golden)))
	// The top 53 bits become a number in two exact parts.
	high := c.Op(kernel.Sub, c.Op(kernel.Or, c.Op(kernel.ShiftRight, bits, c.Bits(12)), c.Number(1)), c.Number(1))
	last := c.Op(kernel.Same, c.Op(kernel.And, bits, c.Bits(1<<11)), c.False)
	return c.Op(kernel.Add, high, c.Op(kernel.AndNot, c.Number(0x1p-53), last))
}

func (c *compiler) mix(x kernel.Value) kernel.Value {
	for _, round := range keyed.Rounds {
		if x = c.Op(kernel.Xor, x, c.Op(kernel.ShiftRight, x, c.Bits(round.Shift))); round.Factor != 1 {
			x = c.times(x, round.Factor)
		}
	}
	return x
}

// times multiplies whole 64-bit words, for which AVX2 has no one instruction.
func (c *compiler) times(x kernel.Value, factor uint64) kernel.Value {
	half := c.Bits(32)
	crossed := c.Op(kernel.AddBits,
		c.Op(kernel.MulHalves, x, c.Bits(factor>>32)), c.Op(kernel.MulHalves, c.Op(kernel.ShiftRight, x, half), c.Bits(factor)))
	return c.Op(kernel.AddBits, c.Op(kernel.MulHalves, x, c.Bits(factor)), c.Op(kernel.ShiftLeft, crossed, half))
}
