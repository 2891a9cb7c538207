// Package helper has the operations of kernels that are more than one instruction.
// Each is written twice: in Go, which defines it, and for the usual arguments as
// instructions that a loop of machine code can take in. Tests compare the two.
package helper

import (
	"math"

	"github.com/ncsrun/ncs/internal/compiler/ir"
	"github.com/ncsrun/ncs/internal/lua51/number"
)

// Unary and Binary are the math library by short names. They wrap the
// interpreter's own functions, so the bits agree.
var Unary, Binary = wrapMath()

// Mod is a % b.
var Mod = binary("%", number.Mod, inlineMod)

// Mantissa and Exponent are the results of math.frexp.
var (
	Mantissa = unary("mantissa", func(x float64) float64 { m, _ := math.Frexp(x); return m }, nil)
	Exponent = unary("exponent", func(x float64) float64 { _, e := math.Frexp(x); return float64(e) }, nil)
)

// An inlineForm is an ir.Helper's Inline, except that it returns the lanes that it has done.
type inlineForm func(e emitter, args []ir.Value) (result, done ir.Value)

func (form inlineForm) inline() func(*ir.Builder, []ir.Value) (result, missed ir.Value) {
	if form == nil {
		return nil
	}
	return func(b *ir.Builder, args []ir.Value) (result, missed ir.Value) {
		result, done := form(emitter{b}, args)
		return result, b.Not(done)
	}
}

func wrapMath() (unaries, binaries map[string]*ir.Helper) {
	forms := map[string]inlineForm{
		"exp": inlineExp, "log": inlineLog, "pow": inlinePow, "sin": inlineSine(0), "cos": inlineSine(1), "atan2": inlineAtan2,
		"atan": func(e emitter, args []ir.Value) (_, _ ir.Value) {
			return inlineAtan2(e, []ir.Value{args[0], e.Number(1)})
		},
		"rad": func(e emitter, args []ir.Value) (_, _ ir.Value) {
			return e.plain(e.scale(args[0], math.Pi/180)), e.True
		},
		"deg": func(e emitter, args []ir.Value) (_, _ ir.Value) {
			return e.plain(e.Op(ir.Div, args[0], e.Number(math.Pi/180))), e.True
		},
	}
	unaries, binaries = map[string]*ir.Helper{}, map[string]*ir.Helper{}
	for name, f := range number.Unary {
		unaries[name] = unary(name, f, forms[name])
	}
	for name, f := range number.Binary {
		binaries[name] = binary(name, f, forms[name])
	}
	return unaries, binaries
}

// Go inlines nothing inside a closure that it has copied while inlining the
// function around it. So the makers of helpers are never inlined.
//
//go:noinline
func unary(name string, f func(float64) float64, form inlineForm) *ir.Helper {
	return &ir.Helper{Name: name, Purity: ir.Pure, Inline: form.inline(), Run: func(call *ir.Invocation) {
		for _, lane := range call.Lanes {
			call.Out[lane] = ir.Word(f(ir.Float(call.Args[0][lane])))
		}
	}}
}

//go:noinline
func binary(name string, f func(a, b float64) float64, form inlineForm) *ir.Helper {
	return &ir.Helper{Name: name, Purity: ir.Pure, Inline: form.inline(), Run: func(call *ir.Invocation) {
		for _, lane := range call.Lanes {
			call.Out[lane] = ir.Word(number.Canonical(f(ir.Float(call.Args[0][lane]), ir.Float(call.Args[1][lane]))))
		}
	}}
}

// inlineMod is for a positive divisor. With the true floor of the quotient,
// a - q*b rounded once is the remainder. The quotient is wrong only if it was
// rounded up to a whole number, which shows as a remainder below zero.
func inlineMod(e emitter, args []ir.Value) (result, done ir.Value) {
	a, b := args[0], args[1]
	q := e.Op(ir.Floor, e.Op(ir.Div, a, b))
	r := e.fma(q, e.negate(b), a)
	return e.plain(r), e.all(e.less(e.False, b), e.less(e.Abs(q), e.Number(1<<52)), e.Op(ir.LessEqual, e.False, r))
}
