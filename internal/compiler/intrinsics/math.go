package intrinsics

import (
	"github.com/ncsrun/ncs/internal/compiler/frontend"
	"github.com/ncsrun/ncs/internal/compiler/helper"
	"github.com/ncsrun/ncs/internal/compiler/ir"
	"github.com/ncsrun/ncs/internal/compiler/kernel"
)

var _ = define(mathLibrary())

func mathLibrary() map[string]frontend.Intrinsic {
	library := map[string]frontend.Intrinsic{}
	for arity, helpers := range []map[string]*ir.Helper{1: helper.Unary, 2: helper.Binary} {
		for name, h := range helpers {
			library["math."+name] = func(c *compiler, args []value) []value {
				return one(plainNumber(c.Invoke(h, numbers(c, args, arity)...)))
			}
		}
	}
	for name, op := range map[string]ir.Op{"sqrt": ir.Sqrt, "floor": ir.Floor, "ceil": ir.Ceil} {
		library["math."+name] = func(c *compiler, args []value) []value {
			x := c.NumberArgument(args, 0)
			if op == ir.Ceil {
				x.Sign = frontend.SignedZero
			}
			return one(frontend.Number(c.Op(op, x.Bits), x.Sign))
		}
	}
	for name, op := range map[string]ir.Op{"min": ir.Min, "max": ir.Max} {
		library["math."+name] = func(c *compiler, args []value) []value {
			best := c.NumberArgument(args, 0)
			for i := 1; i < len(args); i++ {
				x := c.NumberArgument(args, i)
				best = frontend.Number(c.Op(op, x.Bits, best.Bits), max(x.Sign, best.Sign))
			}
			return one(best)
		}
	}
	library["math.abs"] = func(c *compiler, args []value) []value {
		return one(plainNumber(c.Abs(c.NumberArgument(args, 0).Bits)))
	}
	library["math.pow"] = func(c *compiler, args []value) []value {
		return one(c.Power(c.NumberArgument(args, 0), c.NumberArgument(args, 1)))
	}
	library["math.modf"], library["math.frexp"], library["math.random"] = modf, frexp, frontend.Single(random)
	return library
}

func modf(c *compiler, args []value) []value {
	x := c.NumberArgument(args, 0).Bits
	whole := c.Op(ir.Trunc, x)
	fraction := c.Op(ir.AndNot, c.Op(ir.Sub, x, whole), c.Op(ir.Equal, x, whole))
	return []value{frontend.Number(whole, frontend.SignedZero), plainNumber(fraction)}
}

func frexp(c *compiler, args []value) []value {
	x := c.NumberArgument(args, 0)
	return []value{frontend.Number(c.Invoke(helper.Mantissa, x.Bits), x.Sign), plainNumber(c.Invoke(helper.Exponent, x.Bits))}
}

func random(c *compiler, args []value) value {
	if len(args) > 2 {
		c.Exit("math.random is given too many arguments", "")
	}
	bounds := []ir.Value{c.Number(1)}
	for _, bound := range numbers(c, args, len(args)) {
		bounds = append(bounds, c.Op(ir.Trunc, bound))
	}
	k := c.Kernel
	key := c.Input("random_key", "random key", func() uint64 { return uint64(k.Key) })
	r := c.Invoke(helper.Random, key, c.Load(kernel.EntityColumn), c.NextDraw())
	if len(args) == 0 {
		return plainNumber(r)
	}
	low, high := bounds[len(bounds)-2], bounds[len(bounds)-1]
	size := c.Op(ir.Add, c.Op(ir.Sub, high, low), c.Number(1))
	c.ExitIf(c.Not(c.Op(ir.LessEqual, low, high)), "math.random is given an empty interval")
	// This is keyed.Between.
	return plainNumber(c.Op(ir.Add, c.Op(ir.Floor, c.Op(ir.Mul, r, size)), low))
}
