package helper

import (
	"math"

	"github.com/ncsrun/ncs/internal/compiler/ir"
	"github.com/ncsrun/ncs/internal/lua51/number"
)

// These follow exponential.go in package number, which explains the methods.

const (
	smallestNormal = 0x1p-1022
	// plainExponent is the range in which e^x needs no care about overflow or underflow.
	plainExponent = 690
)

func (e emitter) exponential(x wide) (result, done ir.Value) {
	steps := e.Op(ir.Round, e.scale(x.high, number.PowerSteps/math.Ln2))
	r := e.add(e.fma(steps, e.Number(-number.Ln2High/number.PowerSteps), x.high), e.fma(steps, e.Number(-number.Ln2Low/number.PowerSteps), x.low))
	growth := e.fma(e.mul(r, r), e.polynomial(r, number.ExpSeries), r)
	whole := e.ToInt(steps)
	step := e.Op(ir.And, whole, e.Bits(number.PowerSteps-1))
	high, low := e.entry(number.Tables.PowerHigh, step), e.entry(number.Tables.PowerLow, step)
	power := e.ShiftLeft(e.ShiftRight(e.Op(ir.AddInt, whole, e.Bits(1023*number.PowerSteps)), 6), 52)
	return e.mul(e.add(high, e.fma(high, growth, low)), power), e.less(e.Abs(x.high), e.Number(plainExponent))
}

// logarithm is right for a positive, normal x.
func (e emitter) logarithm(x ir.Value) (result wide, done ir.Value) {
	fraction := e.Op(ir.Or, e.Op(ir.And, x, e.Bits(1<<52-1)), e.Number(0.5))
	small := e.less(fraction, e.Number(0.75))
	fraction = e.add(fraction, e.Op(ir.And, small, fraction))
	// A mask is -1 as a whole number.
	exponent := e.ToFloat(e.Op(ir.AddInt, e.Op(ir.SubInt, e.ShiftRight(x, 52), e.Bits(1022)), small))
	// Whatever x is, the fraction is from 3/4 to 3/2, and so within the tables.
	step := e.ToInt(e.Op(ir.Floor, e.fma(fraction, e.Number(number.LogSteps), e.Number(0.5))))
	ratio := e.exactProduct(fraction, e.entry(number.Tables.Inverse, step))
	r := e.sub(ratio.high, e.Number(1))
	square := e.exactProduct(r, e.scale(r, -0.5))
	tail := e.mul(e.mul(r, square.high), e.polynomial(r, number.LogSeries))
	near := e.orderedSum(r, square.high)
	near.low = e.add(near.low, e.fma(ratio.low, e.polynomial(r, []float64{1, -1, 1}), e.add(square.low, tail)))
	doublings := e.exactProduct(exponent, e.Number(number.Ln2High))
	doublings.low = e.fma(exponent, e.Number(number.Ln2Low), doublings.low)
	nearest := wide{e.entry(number.Tables.LogHigh, step), e.entry(number.Tables.LogLow, step)}
	return e.plus(e.plus(doublings, nearest), near), e.between(smallestNormal, x, math.MaxFloat64)
}

func inlineExp(e emitter, args []ir.Value) (result, done ir.Value) {
	return e.exponential(e.widen(args[0]))
}

func inlineLog(e emitter, args []ir.Value) (result, done ir.Value) {
	log, done := e.logarithm(args[0])
	return log.high, done
}

// inlinePow tests the exponent for every special case. It is mostly a constant, and the tests then fold away.
func inlinePow(e emitter, args []ir.Value) (result, done ir.Value) {
	a, b := args[0], args[1]
	log, hasLog := e.logarithm(e.Abs(a))
	exponent := e.exactProduct(log.high, b)
	exponent.low = e.fma(log.low, b, exponent.low)
	result, done = e.exponential(exponent)

	negative, half := e.less(a, e.False), e.scale(b, 0.5)
	whole := e.Op(ir.Equal, b, e.Op(ir.Floor, b))
	result = e.negateIf(e.all(negative, e.Op(ir.AndNot, whole, e.Op(ir.Equal, half, e.Op(ir.Floor, half)))), result)
	done = e.all(done, hasLog, e.Not(e.Op(ir.AndNot, negative, whole)))

	zero := e.all(e.Op(ir.Equal, a, e.False), e.less(e.False, b))
	result, done = e.Op(ir.AndNot, result, zero), e.Op(ir.Or, done, zero)
	root, square := e.Op(ir.Equal, b, e.Number(0.5)), e.Op(ir.Equal, b, e.Number(2))
	result = e.Op(ir.Select, root, e.Op(ir.Sqrt, e.Abs(a)), e.Op(ir.Select, square, e.mul(a, a), result))
	return result, e.Op(ir.Select, root, e.Op(ir.LessEqual, e.False, a), e.Op(ir.Or, square, done))
}
