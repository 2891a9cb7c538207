package number

import (
	"math"
	"math/big"
	"sync"
)

// π/2 in three parts.
const (
	QuarterTurn1 = 0x1.921fb54442d18p0
	QuarterTurn2 = 0x1.1a62633145c07p-54
	QuarterTurn3 = math.Pi/2 - QuarterTurn1 - QuarterTurn2
)

var quarterTurn = wide{QuarterTurn1, QuarterTurn2}

// HugeAngle is where three parts of π/2 stop being enough.
const HugeAngle = 1e12

// reduce splits a finite x into quarter turns and a rest within about ±π/4.
func reduce(x float64) (quarters int, rest wide) {
	if math.Abs(x) > HugeAngle {
		return reduceHuge(x)
	}
	turns := math.RoundToEven(float64(x * (2 / math.Pi)))
	second := exactProduct(turns, QuarterTurn2)
	rest = exactSum(math.FMA(-turns, QuarterTurn1, x), -second.high)
	rest.low += math.FMA(-turns, QuarterTurn3, -second.low)
	return int(int64(turns) & 3), rest
}

// hugePrecision covers the largest float's 1024 bits and the fraction after them.
const hugePrecision = 1280

// exactQuarterTurn finds π/2 by the arithmetic-geometric mean of Gauss and Legendre.
var exactQuarterTurn = sync.OnceValue(func() *big.Float {
	number := func(x float64) *big.Float { return big.NewFloat(x).SetPrec(hugePrecision) }
	a, b, t := number(1), number(0).Sqrt(number(0.5)), number(0.25)
	for i := range 11 {
		mean := number(0).Add(a, b)
		mean.Quo(mean, number(2))
		b.Sqrt(b.Mul(a, b))
		a.Sub(a, mean)
		t.Sub(t, a.SetMantExp(a.Mul(a, a), i))
		a = mean
	}
	return a.Quo(a.Mul(a, a), t.Add(t, t))
})

func reduceHuge(x float64) (quarters int, rest wide) {
	turns := big.NewFloat(x).SetPrec(hugePrecision)
	turns.Quo(turns, exactQuarterTurn())
	whole, _ := new(big.Float).Add(turns, big.NewFloat(math.Copysign(0.5, x))).Int(nil)
	turns.Sub(turns, new(big.Float).SetInt(whole))
	rest.high, _ = turns.Float64()
	rest.low, _ = turns.Sub(turns, big.NewFloat(rest.high)).Float64()
	return int(whole.And(whole, big.NewInt(3)).Int64()), rest.times(quarterTurn)
}

// sineAfter returns sin(quarters * π/2 + r) by Taylor's series.
func sineAfter(quarters int, r wide) wide {
	square := exactProduct(r.high, r.high)
	z := square.high
	var result wide
	if quarters&1 == 0 {
		tail := polynomial(z, SineSeries...)
		result = orderedSum(r.high, math.FMA(float64(r.high*z), tail, float64(r.low*math.FMA(z, -0.5, 1))))
	} else {
		tail := polynomial(z, CosineSeries...)
		result = orderedSum(1, float64(-0.5*z))
		result.low += math.FMA(float64(z*z), tail, math.FMA(-r.high, r.low, float64(-0.5*square.low)))
	}
	if quarters&2 != 0 {
		return result.negated()
	}
	return result
}

func isFinite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }

func sin(x float64) float64 {
	if !isFinite(x) {
		return math.NaN()
	}
	return Canonical(sineAfter(reduce(x)).rounded())
}

func cos(x float64) float64 {
	if !isFinite(x) {
		return math.NaN()
	}
	quarters, rest := reduce(x)
	return sineAfter(quarters+1, rest).rounded()
}

func tan(x float64) float64 {
	if !isFinite(x) {
		return math.NaN()
	}
	quarters, rest := reduce(x)
	// Adding zero folds the low parts in, as division needs.
	return Canonical(sineAfter(quarters, rest).plus(wide{}).over(sineAfter(quarters+1, rest).plus(wide{})).high)
}

// SlopeSteps is the table entries for slopes up to 1.
const SlopeSteps = 32

// angles holds atan(i/SlopeSteps), by Euler's series.
var angles = func() (table [SlopeSteps + 1]wide) {
	for i := range table {
		slope := widen(float64(i) / SlopeSteps)
		spread := slope.times(slope).plus(widen(1))
		ratio := slope.times(slope).over(spread)
		table[i] = series(slope.over(spread), func(term wide, n float64) wide {
			return term.times(ratio).times(widen(n + n)).over(widen(n + n + 1))
		})
	}
	return table
}()

// angle returns the angle of a finite point other than the origin, with y >= 0.
func angle(y, x wide) wide {
	switch {
	case x.high < 0:
		return quarterTurn.plus(quarterTurn).plus(angle(y, x.negated()).negated())
	case y.high > x.high:
		return quarterTurn.plus(angle(x, y).negated())
	}
	slope := y.over(x)
	step := int(math.FMA(slope.high, SlopeSteps, 0.5))
	nearest := widen(float64(float64(step) / SlopeSteps))
	u := slope.plus(nearest.negated()).over(slope.times(nearest).plus(widen(1)))
	z := float64(u.high * u.high)
	u.low = math.FMA(float64(u.high*z), polynomial(z, AtanSeries...), u.low)
	return angles[step].plus(u)
}

func atan2(y, x float64) float64 {
	if y == 0 || !isFinite(y) || !isFinite(x) {
		return Canonical(math.Atan2(Canonical(y), Canonical(x))) // one of C's special cases
	}
	if max(math.Abs(x), math.Abs(y)) < 0x1p-500 {
		x, y = float64(x*0x1p500), float64(y*0x1p500) // or the division's remainder underflows
	}
	return withSignOf(angle(widen(math.Abs(y)), widen(x)).high, y)
}

// otherLeg returns √(1 - x²).
func otherLeg(x float64) wide { return exactSum(1, -x).times(exactSum(1, x)).root() }

func asin(x float64) float64 {
	if math.Abs(x) <= 1 {
		return withSignOf(angle(widen(math.Abs(x)), otherLeg(x)).high, x)
	}
	return math.NaN()
}

func acos(x float64) float64 {
	if math.Abs(x) <= 1 {
		return Canonical(angle(otherLeg(x), widen(x)).high)
	}
	return math.NaN()
}

// The coefficients of the series, from the highest power down.
var (
	SineSeries   = []float64{1. / 355687428096000, -1. / 1307674368000, 1. / 6227020800, -1. / 39916800, 1. / 362880, -1. / 5040, 1. / 120, -1. / 6}
	CosineSeries = []float64{1. / 20922789888000, -1. / 87178291200, 1. / 479001600, -1. / 3628800, 1. / 40320, -1. / 720, 1. / 24}
	AtanSeries   = []float64{-1. / 11, 1. / 9, -1. / 7, 1. / 5, -1. / 3}
)
