package helper

import (
	"math"

	"github.com/ncsrun/ncs/internal/compiler/ir"
	"github.com/ncsrun/ncs/internal/lua51/number"
)

// These follow trigonometry.go in package number, which explains the methods.

// inlineSine gives the sine of an angle that is so many quarter turns further on.
func inlineSine(further uint64) inlineForm {
	return func(e emitter, args []ir.Value) (result, done ir.Value) {
		x := args[0]
		turns := e.Op(ir.Round, e.scale(x, 2/math.Pi))
		second := e.exactProduct(turns, e.Number(number.QuarterTurn2))
		r := e.exactSum(e.fma(turns, e.Number(-number.QuarterTurn1), x), e.negate(second.high))
		r.low = e.add(r.low, e.fma(turns, e.Number(-number.QuarterTurn3), e.negate(second.low)))

		square := e.exactProduct(r.high, r.high)
		z := square.high
		sine := e.orderedSum(r.high, e.fma(e.mul(r.high, z), e.polynomial(z, number.SineSeries), e.mul(r.low, e.fma(z, e.Number(-0.5), e.Number(1)))))
		cosine := e.orderedSum(e.Number(1), e.scale(z, -0.5))
		cosine.low = e.add(cosine.low, e.fma(e.mul(z, z), e.polynomial(z, number.CosineSeries), e.fma(e.negate(r.high), r.low, e.scale(square.low, -0.5))))

		quarters := e.Op(ir.AddInt, e.ToInt(turns), e.Bits(further))
		result = e.Op(ir.Select, e.hasBit(quarters, 1), e.add(cosine.high, cosine.low), e.add(sine.high, sine.low))
		return e.plain(e.negateIf(e.hasBit(quarters, 2), result)), e.Op(ir.LessEqual, e.Abs(x), e.Number(number.HugeAngle))
	}
}

func inlineAtan2(e emitter, args []ir.Value) (result, done ir.Value) {
	y, x := e.Abs(args[0]), e.Abs(args[1])
	steep, longer := e.less(x, y), e.Op(ir.Max, x, y)
	slope := e.over(e.widen(e.Op(ir.Min, x, y)), e.widen(longer))
	// Max gives 0 for a NaN, which keeps any lane within the tables.
	step := e.Op(ir.Max, e.Op(ir.Floor, e.fma(slope.high, e.Number(number.SlopeSteps), e.Number(0.5))), e.False)
	step = e.Op(ir.Min, step, e.Number(number.SlopeSteps))
	nearest := e.widen(e.scale(step, 1./number.SlopeSteps))
	u := e.over(e.plus(slope, e.negated(nearest)), e.plus(e.times(slope, nearest), e.widen(e.Number(1))))
	z := e.mul(u.high, u.high)
	u.low = e.fma(e.mul(u.high, z), e.polynomial(z, number.AtanSeries), u.low)
	angle := e.plus(wide{e.entry(number.Tables.AngleHigh, e.ToInt(step)), e.entry(number.Tables.AngleLow, e.ToInt(step))}, u)

	quarter, behind := wide{e.Number(number.QuarterTurn1), e.Number(number.QuarterTurn2)}, e.less(args[1], e.False)
	angle = e.choose(steep, e.plus(quarter, e.negated(angle)), angle)
	result = e.Op(ir.Select, behind, e.plus(e.plus(quarter, quarter), e.negated(angle)).high, angle.high)
	result = e.plain(e.negateIf(e.less(args[0], e.False), result))

	level := e.Op(ir.Equal, y, e.False)
	return e.Op(ir.Select, level, e.Op(ir.And, behind, e.Number(math.Pi)), result),
		e.all(e.Op(ir.LessEqual, e.add(x, y), e.Number(math.MaxFloat64)), e.Op(ir.Or, level, e.Op(ir.LessEqual, e.Number(0x1p-500), longer)))
}
