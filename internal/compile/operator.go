package compile

import (
	"math"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/compile/heap"
	"github.com/ncsrun/ncs/internal/kernel"
	"github.com/ncsrun/ncs/internal/lua51"
	"github.com/ncsrun/ncs/internal/lua51/vm"
)

const notANumber = "arithmetic on a value that is no number"

func (c *compiler) operand(v value) value { return c.require(v, isNumber, notANumber) }

func (c *compiler) negate(v value) value {
	plain := func() value { return c.onNumbers("-", c.zero(), v) }
	if mayOverload(v, "neg") {
		return c.overloaded("neg", v, v, plain)
	}
	return plain()
}

func (c *compiler) arithmetic(operator string, a, b value) value {
	if mayOverload(a, operator) || mayOverload(b, operator) {
		return c.overloaded(operator, a, b, func() value { return c.onNumbers(operator, a, b) })
	}
	return c.onNumbers(operator, a, b)
}

func (c *compiler) onNumbers(operator string, a, b value) value {
	a, b = c.operand(a), c.operand(b)
	switch operator {
	case "+":
		return number(c.Op(kernel.Add, a.bits, b.bits), min(a.sign, b.sign))
	case "-":
		return number(c.Op(kernel.Sub, a.bits, b.bits), a.sign)
	case "*":
		if a.bits == b.bits {
			return number(c.Op(kernel.Mul, a.bits, b.bits), plainZero)
		}
		return number(c.Op(kernel.Mul, a.bits, b.bits), signedZero)
	case "/":
		return number(c.Op(kernel.Div, a.bits, c.unsigned(b, plainZero)), signedZero)
	case "%":
		return number(c.Call(modulo, c.now.mask, a.bits, b.bits), plainZero)
	}
	return c.power(a, b)
}

var modulo = &kernel.Function{Name: "%", Purity: kernel.Pure, Run: func(call *kernel.Call) {
	as, bs, out := call.Args[0], call.Args[1], call.Out
	for _, lane := range call.Lanes {
		a, b := float(as[lane]), float(bs[lane])
		// The remainder of positive numbers is exact, and so is this way to it,
		// unless the quotient was rounded up to a whole number.
		if q := math.Floor(a / b); a >= 0 && b > 0 && q < 1<<52 {
			if r := math.FMA(-q, b, a); r >= 0 {
				out[lane] = word(r + 0)
				continue
			}
		}
		out[lane] = word(float64(lua51.Number(lua51.Mod(a, b))))
	}
}}

func (c *compiler) relation(operator string, a, b value) kernel.Value {
	switch operator {
	case "==":
		return c.equal(a, b)
	case "~=":
		return c.Not(c.equal(a, b))
	case ">", ">=":
		a, b = b, a
	}
	if a.kinds&b.kinds&isString != 0 {
		a, b = number(c.tryCall(order, "values that have no order are compared", c.word(a), c.word(b)), plainZero), c.zero()
	}
	const problem = "a comparison with a value that is no number"
	a, b = c.require(a, isNumber, problem), c.require(b, isNumber, problem)
	if len(operator) == 1 {
		return c.Op(kernel.Less, a.bits, b.bits)
	}
	return c.Op(kernel.LessEqual, a.bits, b.bits)
}

// order gives a number that compares with 0 as two numbers or two strings do with each other.
var order = perLane("order", kernel.Stable, func(w *worker, a, b uint64) (uint64, bool) {
	below, same, above := float(a) < float(b), float(a) == float(b), float(a) > float(b)
	if a&heap.ClassBits == heap.String && b&heap.ClassBits == heap.String {
		x, y := w.words.Value(a).String(), w.words.Value(b).String()
		below, same, above = x < y, x == y, x > y
	} else if !heap.IsNumber(a) || !heap.IsNumber(b) {
		return 0, false
	}
	switch {
	case below:
		return word(-1), true
	case above:
		return word(1), true
	case same:
		return 0, true
	}
	return word(math.NaN()), true
})

func (c *compiler) isWord(v value, w uint64) kernel.Value {
	return c.Op(kernel.Same, v.bits, c.Bits(w))
}

func (c *compiler) equal(a, b value) kernel.Value {
	if b.enum != nil {
		a, b = b, a
	}
	name, named := c.constant(b).(lua.LString)
	for _, lost := range [][2]value{{a, b}, {b, a}} {
		c.exitIf(c.Op(kernel.And, c.Op(kernel.Or, c.is(lost[0], isView), c.is(lost[0], isLocal)),
			c.Op(kernel.Or, c.is(lost[1], isView), c.is(lost[1], isLocal))), "views or new tables are compared")
		c.exitIf(c.Op(kernel.And, c.is(lost[0], isView), c.is(lost[1], isObject)), "a view is compared with an object")
		c.exitIf(c.Op(kernel.And, c.mayEqualObject(lost[0]), c.is(lost[1], isObject)), hasEq)
	}
	shared := a.kinds & b.kinds &^ (isView | isLocal)
	switch {
	case shared == 0:
		return c.False
	case a.kinds == isBoolean && b.kinds == isBoolean:
		return c.Not(c.Op(kernel.Xor, a.bits, b.bits))
	case a.enum != nil && named:
		return c.Op(kernel.Equal, a.code, c.Number(float64(slices.Index(a.enum.Names, string(name)))))
	case a.enum != nil && a.enum == b.enum:
		return c.Op(kernel.Equal, a.code, b.code)
	case shared == isNumber:
		// Words that hold no number are NaNs, which equal nothing.
		return c.Op(kernel.Equal, a.bits, b.bits)
	case shared&isObject != 0:
		c.tryCall(plainEquality, hasEq, a.bits, b.bits)
	}
	same := c.Op(kernel.Same, c.word(a), c.word(b))
	if shared&isNumber != 0 {
		return c.Op(kernel.Select, c.is(a, isNumber), c.Op(kernel.Equal, a.bits, b.bits), same)
	}
	return c.Op(kernel.AndNot, c.Op(kernel.AndNot, same, c.is(a, isView)), c.is(b, isView))
}

const hasEq = "tables with an __eq metamethod are compared"

// mayEqualObject returns the lanes in which v was made here, and yet may equal something in the heap.
func (c *compiler) mayEqualObject(v value) kernel.Value {
	lanes := c.is(v, isLocal)
	for _, made := range v.locals {
		if made.closure != nil || made.isTable() && c.metamethod(made.metatable, "__eq").kinds == isNil {
			lanes = c.Op(kernel.AndNot, lanes, c.isWord(v, made.word))
		}
	}
	return lanes
}

var plainEquality = perLane("no_eq", kernel.Stable, func(w *worker, a, b uint64) (uint64, bool) {
	return 0, a == b || a&heap.ClassBits != heap.Object || b&heap.ClassBits != heap.Object ||
		heap.Metamethod(w.cache.Value(b), "__eq") == lua.LNil
})

func (c *compiler) length(v value) value {
	if len(v.locals) > 0 {
		return c.byContainer(v, c.outerLength, c.outerLength, c.localLength)
	}
	return c.outerLength(v)
}

func (c *compiler) outerLength(v value) value {
	v = c.require(v, isString|isObject, "the length of a value that has none")
	c.noteRead(v, value{kinds: isNumber})
	return number(c.tryCall(c.fresh(lengthOf), "the length of a value that has none", v.bits), plainZero)
}

var lengthOf = perLane("#", kernel.Stable, func(w *worker, a, _ uint64) (uint64, bool) {
	switch v := w.cache.Value(a).(type) {
	case lua.LString:
		return word(float64(len(v))), true
	case *lua.LTable:
		return word(float64(vm.Length(v))), true
	}
	return 0, false
})
