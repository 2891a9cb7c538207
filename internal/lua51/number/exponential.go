package number

import "math"

// The constants of the exponential and the logarithm.
const (
	Ln2High    = 0x1.62e42fefa39efp-1
	Ln2Low     = math.Ln2 - Ln2High
	log10EHigh = 0x1.bcb7b1526e50ep-2
	// PowerSteps and LogSteps are the table entries for each doubling.
	PowerSteps = 64
	LogSteps   = 128
	// Beyond these, e^x is out of range even when halved.
	largestExponent  = 712
	smallestExponent = -746
)

// powersOfTwo holds 2^(i/PowerSteps).
var powersOfTwo = func() (table [PowerSteps]wide) {
	for i := range table {
		x := wide{Ln2High, Ln2Low}.times(widen(float64(i) / PowerSteps))
		table[i] = series(widen(1), func(term wide, n float64) wide { return term.times(x).over(widen(n)) })
	}
	return table
}()

// logarithms holds, for i/LogSteps from 3/4 to 3/2, a float near its inverse and
// the logarithm of what that float is exactly the inverse of.
var logarithms = func() (table [LogSteps*3/2 + 1]struct {
	inverse float64
	log     wide
}) {
	for i := LogSteps * 3 / 4; i < len(table); i++ {
		inverse := LogSteps / float64(i)
		// log(1/c) = 2 atanh((1-c) / (1+c))
		u := exactSum(1, -inverse).over(exactSum(1, inverse))
		table[i].inverse, table[i].log = inverse, series(u.plus(u), func(term wide, n float64) wide {
			return term.times(u).times(u).times(widen(n + n - 1)).over(widen(n + n + 1))
		})
	}
	return table
}()

// exponential returns e^x as fraction * 2^exponent, for x in range.
func exponential(x wide) (fraction wide, exponent int) {
	steps := math.RoundToEven(float64(x.high * (PowerSteps / math.Ln2)))
	r := math.FMA(-steps, Ln2High/PowerSteps, x.high) + math.FMA(-steps, Ln2Low/PowerSteps, x.low)
	growth := math.FMA(float64(r*r), polynomial(r, ExpSeries...), r)
	base := powersOfTwo[int(steps)&(PowerSteps-1)]
	return orderedSum(base.high, math.FMA(base.high, growth, base.low)), int(steps) >> 6
}

// scaledExp returns e^x * 2^shift.
func scaledExp(x wide, shift int) float64 {
	switch {
	case math.IsNaN(x.high):
		return x.high
	case x.high > largestExponent:
		return math.Inf(1)
	case x.high < smallestExponent:
		return 0
	}
	fraction, exponent := exponential(x)
	if exponent += shift; exponent < -1000 || exponent > 1000 {
		return math.Ldexp(fraction.high, exponent)
	}
	return float64(fraction.high * twoTo(exponent))
}

func twoTo(exponent int) float64 { return math.Float64frombits(uint64(exponent+1023) << 52) }

func exp(x float64) float64 { return scaledExp(widen(x), 0) }

// logarithm needs a positive, finite x.
func logarithm(x float64) wide {
	fraction, exponent := math.Frexp(x)
	if fraction < 0.75 {
		fraction, exponent = fraction+fraction, exponent-1
	}
	nearest := &logarithms[int(math.FMA(fraction, LogSteps, 0.5))]
	ratio := exactProduct(fraction, nearest.inverse)
	r := ratio.high - 1
	square := exactProduct(r, float64(-0.5*r))
	tail := float64(float64(r*square.high) * polynomial(r, LogSeries...))
	near := orderedSum(r, square.high)
	near.low += math.FMA(ratio.low, polynomial(r, 1, -1, 1), square.low+tail)
	doublings := exactProduct(float64(exponent), Ln2High)
	doublings.low = math.FMA(float64(exponent), Ln2Low, doublings.low)
	return doublings.plus(nearest.log).plus(near)
}

func hasLogarithm(x float64) bool { return x > 0 && x <= math.MaxFloat64 }

func log(x float64) float64 {
	if !hasLogarithm(x) {
		return math.Log(x)
	}
	return logarithm(x).high
}

func log10(x float64) float64 {
	if !hasLogarithm(x) {
		return math.Log(x)
	}
	return logarithm(x).times(wide{log10EHigh, math.Log10E - log10EHigh}).high
}

// Pow is Lua's a ^ b.
func Pow(a, b float64) float64 {
	switch {
	case b == 2:
		return float64(a * a)
	case !hasLogarithm(math.Abs(a)) || !hasLogarithm(math.Abs(b)) || a == 1:
		return Canonical(math.Pow(Canonical(a), b)) // one of C's special cases
	case b == 0.5:
		return math.Sqrt(a)
	case a > 0:
		return positivePower(a, b)
	case b != math.Trunc(b):
		return math.NaN()
	case remainder(b, 2) != 0:
		return Canonical(-positivePower(-a, b))
	}
	return positivePower(-a, b)
}

func positivePower(a, b float64) float64 {
	logA := logarithm(a)
	exponent := exactProduct(logA.high, b)
	exponent.low = math.FMA(logA.low, b, exponent.low)
	return scaledExp(exponent, 0)
}

// plainlyExponential is where e^-x stops mattering beside e^x.
const plainlyExponential = 22

// hyperbolic returns sinh and cosh of x from 0 to plainlyExponential.
func hyperbolic(x float64) (sine, cosine wide) {
	fraction, exponent := exponential(widen(x))
	half := fraction.times(widen(twoTo(exponent - 1)))
	inverseHalf := widen(0.25).over(half)
	if x > 0.25 {
		return half.plus(inverseHalf.negated()), half.plus(inverseHalf)
	}
	square := float64(x * x)
	tail := polynomial(square, 1./6227020800, 1./39916800, 1./362880, 1./5040, 1./120, 1./6)
	return orderedSum(x, float64(float64(x*square)*tail)), half.plus(inverseHalf)
}

func sinh(x float64) float64 {
	if math.Abs(x) < plainlyExponential {
		sine, _ := hyperbolic(math.Abs(x))
		return withSignOf(sine.high, x)
	}
	return withSignOf(scaledExp(widen(math.Abs(x)), -1), x)
}

func cosh(x float64) float64 {
	if math.Abs(x) < plainlyExponential {
		_, cosine := hyperbolic(math.Abs(x))
		return cosine.high
	}
	return scaledExp(widen(math.Abs(x)), -1)
}

func tanh(x float64) float64 {
	if math.IsNaN(x) {
		return x
	}
	sine, cosine := hyperbolic(min(math.Abs(x), plainlyExponential))
	return withSignOf(sine.over(cosine).high, x)
}

func withSignOf(size, x float64) float64 {
	if x < 0 {
		return Canonical(-size)
	}
	return size
}

// The coefficients of the series, from the highest power down.
var (
	ExpSeries = []float64{1. / 720, 1. / 120, 1. / 24, 1. / 6, 1. / 2}
	LogSeries = []float64{2. / 10, -2. / 9, 2. / 8, -2. / 7, 2. / 6, -2. / 5, 2. / 4, -2. / 3}
)
