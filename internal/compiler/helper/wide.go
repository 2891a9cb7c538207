package helper

import "github.com/ncsrun/ncs/internal/compiler/ir"

// An emitter adds shorthand to a builder. Its arithmetic on wide numbers repeats
// that of package number step for step, since every rounding must be the same.
type emitter struct{ *ir.Builder }

func (e emitter) add(a, b ir.Value) ir.Value           { return e.Op(ir.Add, a, b) }
func (e emitter) sub(a, b ir.Value) ir.Value           { return e.Op(ir.Sub, a, b) }
func (e emitter) mul(a, b ir.Value) ir.Value           { return e.Op(ir.Mul, a, b) }
func (e emitter) scale(a ir.Value, b float64) ir.Value { return e.mul(a, e.Number(b)) }
func (e emitter) fma(a, b, c ir.Value) ir.Value        { return e.Op(ir.MulAdd, a, b, c) }
func (e emitter) less(a, b ir.Value) ir.Value          { return e.Op(ir.Less, a, b) }
func (e emitter) negate(a ir.Value) ir.Value           { return e.negateIf(e.True, a) }

func (e emitter) negateIf(mask, a ir.Value) ir.Value {
	return e.Op(ir.Xor, a, e.Op(ir.And, mask, e.Bits(1<<63)))
}

// plain turns -0 into 0.
func (e emitter) plain(a ir.Value) ir.Value { return e.add(a, e.False) }

func (e emitter) all(masks ...ir.Value) ir.Value {
	result := e.True
	for _, mask := range masks {
		result = e.Op(ir.And, result, mask)
	}
	return result
}

// between reports where low <= x <= high.
func (e emitter) between(low float64, x ir.Value, high float64) ir.Value {
	return e.all(e.Op(ir.LessEqual, e.Number(low), x), e.Op(ir.LessEqual, x, e.Number(high)))
}

// hasBit reports where a whole number has a bit set.
func (e emitter) hasBit(n ir.Value, bit uint64) ir.Value {
	return e.Op(ir.Same, e.Op(ir.And, n, e.Bits(bit)), e.Bits(bit))
}

// polynomial takes the coefficients from the highest power down.
func (e emitter) polynomial(x ir.Value, coefficients []float64) ir.Value {
	sum := e.Number(coefficients[0])
	for _, coefficient := range coefficients[1:] {
		sum = e.fma(sum, x, e.Number(coefficient))
	}
	return sum
}

// entry reads a table that lives for good, at an index that is sure to be in it.
func (e emitter) entry(table []float64, index ir.Value) ir.Value {
	return e.Fetch(ir.Float64, e.Bits(ir.Address(table)), index)
}

// wide is the unevaluated sum of two floats.
type wide struct{ high, low ir.Value }

func (e emitter) widen(x ir.Value) wide { return wide{x, e.False} }
func (e emitter) negated(a wide) wide   { return wide{e.negate(a.high), e.negate(a.low)} }

func (e emitter) choose(mask ir.Value, a, b wide) wide {
	return wide{e.Op(ir.Select, mask, a.high, b.high), e.Op(ir.Select, mask, a.low, b.low)}
}

func (e emitter) exactSum(a, b ir.Value) wide {
	sum := e.add(a, b)
	fromB := e.sub(sum, a)
	return wide{sum, e.add(e.sub(a, e.sub(sum, fromB)), e.sub(b, fromB))}
}

func (e emitter) orderedSum(a, b ir.Value) wide {
	sum := e.add(a, b)
	return wide{sum, e.sub(b, e.sub(sum, a))}
}

func (e emitter) exactProduct(a, b ir.Value) wide {
	product := e.mul(a, b)
	return wide{product, e.fma(a, b, e.negate(product))}
}

func (e emitter) plus(a, b wide) wide {
	sum := e.exactSum(a.high, b.high)
	return e.orderedSum(sum.high, e.add(sum.low, e.add(a.low, b.low)))
}

func (e emitter) times(a, b wide) wide {
	product := e.exactProduct(a.high, b.high)
	return e.orderedSum(product.high, e.fma(a.high, b.low, e.fma(a.low, b.high, product.low)))
}

func (e emitter) over(a, b wide) wide {
	quotient := e.Op(ir.Div, a.high, b.high)
	rest := e.fma(e.negate(quotient), b.low, e.add(e.fma(e.negate(quotient), b.high, a.high), a.low))
	return e.orderedSum(quotient, e.Op(ir.Div, rest, b.high))
}
