package compile

import (
	"math"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/kernel"
	"github.com/ncsrun/ncs/internal/lua51"
)

// unaryMath and binaryMath wrap the interpreter's own functions, so the bits agree.
var unaryMath, binaryMath = wrapMath()

func wrapMath() (unary, binary map[string]*kernel.Function) {
	unary, binary = map[string]*kernel.Function{}, map[string]*kernel.Function{}
	for name, f := range lua51.Unary {
		unary[name] = unaryFunction(name, f)
	}
	for name, f := range lua51.Binary {
		binary[name] = &kernel.Function{Name: name, Purity: kernel.Pure, Run: func(call *kernel.Call) {
			for _, lane := range call.Lanes {
				call.Out[lane] = word(f(float(call.Args[0][lane]), float(call.Args[1][lane])))
			}
		}}
	}
	return unary, binary
}

//go:noinline
func unaryFunction(name string, f func(float64) float64) *kernel.Function {
	return &kernel.Function{Name: name, Purity: kernel.Pure, Run: func(call *kernel.Call) {
		for _, lane := range call.Lanes {
			call.Out[lane] = word(f(float(call.Args[0][lane])))
		}
	}}
}

func (c *compiler) numberArgument(args []value, i int) value {
	return c.require(c.at(args, i), isNumber, "an argument is no number")
}

func addMath(table map[string]builtin) {
	for name, function := range unaryMath {
		table["math."+name] = single(func(c *compiler, args []value) value {
			return number(c.Call(function, c.now.mask, c.numberArgument(args, 0).bits), plainZero)
		})
	}
	for name, function := range binaryMath {
		table["math."+name] = single(func(c *compiler, args []value) value {
			return number(c.Call(function, c.now.mask, c.numberArgument(args, 0).bits, c.numberArgument(args, 1).bits), plainZero)
		})
	}
	for name, op := range map[string]kernel.Op{"sqrt": kernel.Sqrt, "floor": kernel.Floor, "ceil": kernel.Ceil} {
		table["math."+name] = single(func(c *compiler, args []value) value {
			x := c.numberArgument(args, 0)
			if op == kernel.Ceil {
				x.sign = signedZero
			}
			return number(c.Op(op, x.bits), x.sign)
		})
	}
	for name, op := range map[string]kernel.Op{"min": kernel.Min, "max": kernel.Max} {
		table["math."+name] = single(func(c *compiler, args []value) value {
			best := c.numberArgument(args, 0)
			for i := 1; i < len(args); i++ {
				x := c.numberArgument(args, i)
				best = number(c.Op(op, x.bits, best.bits), max(x.sign, best.sign))
			}
			return best
		})
	}
	table["math.abs"] = single(func(c *compiler, args []value) value {
		return number(c.abs(c.numberArgument(args, 0).bits), plainZero)
	})
	table["math.pow"] = single(func(c *compiler, args []value) value {
		return c.power(c.numberArgument(args, 0), c.numberArgument(args, 1))
	})
	table["math.modf"], table["math.frexp"], table["math.random"] = (*compiler).modf, (*compiler).frexp, single((*compiler).random)
}

func (c *compiler) abs(x kernel.Value) kernel.Value { return c.Op(kernel.And, x, c.Bits(1<<63-1)) }

func (c *compiler) power(x, exponent value) value {
	general := func() value { return number(c.Call(binaryMath["pow"], c.now.mask, x.bits, exponent.bits), plainZero) }
	if c.constant(exponent) != lua.LNumber(2) {
		return general()
	}
	// Pow rounds twice where a square is subnormal, and otherwise is the product.
	size := c.abs(x.bits)
	tiny := c.Op(kernel.And, c.Op(kernel.Less, c.False, size), c.Op(kernel.Less, size, c.Number(0x1p-510)))
	return c.eitherValue(tiny, general, func() value { return c.arithmetic("*", x, x) })
}

func (c *compiler) modf(args []value) []value {
	x := c.numberArgument(args, 0).bits
	whole := c.Op(kernel.Trunc, x)
	fraction := c.Op(kernel.AndNot, c.Op(kernel.Sub, x, whole), c.Op(kernel.Equal, x, whole))
	return []value{number(whole, signedZero), number(fraction, plainZero)}
}

var (
	mantissa = unaryFunction("mantissa", func(x float64) float64 { m, _ := math.Frexp(x); return m })
	exponent = unaryFunction("exponent", func(x float64) float64 { _, e := math.Frexp(x); return float64(e) })
)

func (c *compiler) frexp(args []value) []value {
	x := c.numberArgument(args, 0)
	return []value{number(c.Call(mantissa, c.now.mask, x.bits), x.sign), number(c.Call(exponent, c.now.mask, x.bits), plainZero)}
}
