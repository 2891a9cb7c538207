package jit

import (
	"math"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/backend"
	numeric "github.com/ncsrun/ncs/internal/lua51/number"
)

var operators = map[int]struct {
	symbol, event string
	op            backend.FloatOp
}{
	lua.OP_ADD: {"+", "__add", backend.FloatAdd}, lua.OP_SUB: {"-", "__sub", backend.FloatSubtract},
	lua.OP_MUL: {"*", "__mul", backend.FloatMultiply}, lua.OP_DIV: {"/", "__div", backend.FloatDivide},
	lua.OP_MOD: {symbol: "%", event: "__mod"}, lua.OP_POW: {symbol: "^", event: "__pow"},
}

func (c *compiler) arithmetic(op int, a, b *value) {
	if c.kindOf(a) == number && c.kindOf(b) == number {
		c.yield(c.calculate(op, a, b))
		return
	}
	if c.kindOf(b); a.isString() || b.isString() {
		panic(declined)
	}
	event := operators[op].event
	if a.isPinned && math.Signbit(float64(a.constant.(lua.LNumber))) && op == lua.OP_SUB {
		event, a = "__unm", b
	}
	for _, operand := range []*value{a, b} {
		if operand.kind == number {
			continue
		}
		if handler := c.metamethod(operand, event); !c.isNil(handler) {
			c.callMetamethod(handler, a, b)
			return
		}
	}
	panic(declined)
}

// predict applies f to constants, or else to the samples. The result is nil if one is missing.
func predict(f func(a, b float64) float64, a, b *value) (sample any, isConstant bool) {
	x, first := a.likely().(lua.LNumber)
	y, second := b.likely().(lua.LNumber)
	if !first || !second {
		return nil, false
	}
	return lua.LNumber(f(float64(x), float64(y))), a.constant != nil && b.constant != nil
}

func (c *compiler) calculate(op int, a, b *value) *value {
	operate := numeric.Operators[operators[op].symbol]
	sample, isConstant := predict(operate, a, b)
	switch {
	case isConstant:
		return constant(sample.(lua.LValue))
	case op == lua.OP_MOD:
		return c.modulo(a, b, sample)
	case op == lua.OP_POW && b.constant == lua.LNumber(2):
		return c.floatOp(backend.FloatMultiply, a, a, sample)
	case op == lua.OP_POW:
		return c.callNumeric(operate, a, b)
	case op == lua.OP_ADD && b.constant == lua.LNumber(0):
		return a
	}
	if whole := c.calculateWhole(op, a, b, sample); whole != nil {
		return whole
	}
	return c.floatOp(operators[op].op, a, b, sample)
}

func (c *compiler) floatOp(op backend.FloatOp, a, b *value, sample any) *value {
	x, y := c.float(a), c.float(b)
	result, register := c.newNumber(sample)
	if op == backend.FloatDivide && b.constant == nil {
		y = c.withoutNegativeZero(y)
	}
	c.asm.FloatOp(op, register, x, y)
	return result
}

// callNumeric leaves a function of two numbers to Go.
func (c *compiler) callNumeric(operate func(a, b float64) float64, a, b *value) *value {
	sample, isConstant := predict(operate, a, b)
	if isConstant {
		return constant(sample.(lua.LValue))
	}
	result := c.newResult(number, sample)
	c.callGo(numericHelper(operate), result, a, b)
	return result
}

func numericHelper(operate func(a, b float64) float64) helper {
	return func(f *frame, args []*value) bool {
		f.setNumber(args[0], operate(f.number(args[1]), f.number(args[2])))
		return true
	}
}

// modulo is a - floor(a/b)*b where that gives the bits of an exact remainder: if b
// is whole, both are below largestWhole, and a/b does not underflow. Go does the rest.
func (c *compiler) modulo(a, b *value, sample any) *value {
	divisor, isConstant := b.constant.(lua.LNumber)
	if isConstant && !isWhole(divisor) {
		return c.callNumeric(numeric.Mod, a, b)
	}
	const quotient, scratch = backend.FloatScratch0, backend.FloatScratch1
	x, y := c.float(a), c.float(b)
	result, register := c.newNumber(sample)
	var inexact []backend.Jump
	if !rangeOf(b).isKnown {
		c.asm.FloatOp(backend.Floor, scratch, y, y)
		inexact = append(inexact, c.asm.BranchFloat(backend.NotEqual, scratch, y), c.ifHuge(y))
	}
	// Dividing by a power of two never rounds.
	if fraction, _ := math.Frexp(float64(divisor)); !rangeOf(a).isKnown && fraction != 0.5 {
		inexact = append(inexact, c.ifHuge(x))
	}
	c.asm.FloatOp(backend.FloatDivide, quotient, x, y)
	c.asm.FloatOp(backend.Floor, quotient, quotient, quotient)
	c.asm.FloatOp(backend.FloatMultiply, quotient, quotient, y)
	c.asm.FloatOp(backend.FloatSubtract, register, x, quotient)
	if !rangeOf(a).isKnown { // an underflow leaves the wrong sign
		sign := register
		if divisor <= 0 {
			sign = quotient
			c.asm.FloatOp(backend.FloatMultiply, sign, register, y)
		}
		c.asm.FloatConstant(scratch, 0)
		inexact = append(inexact, c.asm.BranchFloat(backend.Less, sign, scratch))
	}
	if len(inexact) > 0 {
		c.coldExit(newHelperExit(numericHelper(numeric.Mod), result, a, b), inexact...).resume = c.hot.Here()
	}
	return result
}

// ifHuge jumps unless x is below largestWhole.
func (c *compiler) ifHuge(x backend.Float) backend.Jump {
	c.asm.FloatOp(backend.Abs, backend.FloatScratch0, x, x)
	c.asm.FloatConstant(backend.FloatScratch1, largestWhole)
	return c.asm.BranchFloat(backend.NotLess, backend.FloatScratch0, backend.FloatScratch1)
}
