package number

import "math"

// Go's own sin, exp, pow and the like give different last bits on amd64 and
// arm64, and some miss exact results such as log10(1e15). The ones here use only
// operations that IEEE 754 defines exactly, and carry twice the precision where
// it counts, so they are within a unit of the last place and nearly always
// equal to the C library's.

// wide is the unevaluated sum of two floats, with about 106 bits of precision.
type wide struct{ high, low float64 }

func widen(x float64) wide { return wide{x, 0} }

func (a wide) rounded() float64 { return a.high + a.low }
func (a wide) negated() wide    { return wide{-a.high, -a.low} }

// exactSum loses nothing.
func exactSum(a, b float64) wide {
	sum := a + b
	fromB := sum - a
	return wide{sum, (a - (sum - fromB)) + (b - fromB)}
}

// orderedSum is exactSum for |a| >= |b|.
func orderedSum(a, b float64) wide {
	sum := a + b
	return wide{sum, b - (sum - a)}
}

// exactProduct loses nothing.
func exactProduct(a, b float64) wide {
	product := float64(a * b)
	return wide{product, math.FMA(a, b, -product)}
}

func (a wide) plus(b wide) wide {
	sum := exactSum(a.high, b.high)
	return orderedSum(sum.high, sum.low+(a.low+b.low))
}

func (a wide) times(b wide) wide {
	product := exactProduct(a.high, b.high)
	return orderedSum(product.high, math.FMA(a.high, b.low, math.FMA(a.low, b.high, product.low)))
}

func (a wide) over(b wide) wide {
	quotient := a.high / b.high
	rest := math.FMA(-quotient, b.low, math.FMA(-quotient, b.high, a.high)+a.low)
	return orderedSum(quotient, rest/b.high)
}

func (a wide) root() wide {
	root := math.Sqrt(a.high)
	if root == 0 {
		return wide{}
	}
	return orderedSum(root, (math.FMA(-root, root, a.high)+a.low)/(root+root))
}

// polynomial takes the coefficients from the highest power down.
func polynomial(x float64, coefficients ...float64) float64 {
	sum := coefficients[0]
	for _, coefficient := range coefficients[1:] {
		sum = math.FMA(sum, x, coefficient)
	}
	return sum
}

// series sums terms, each made from the one before, until they stop counting.
// It is slow, and only fills tables.
func series(first wide, next func(term wide, n float64) wide) wide {
	sum := first
	for term, n := first, 1.0; math.Abs(term.high) > 0x1p-110; n++ {
		term = next(term, n)
		sum = sum.plus(term)
	}
	return sum
}
