package frontend

import (
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/compiler/helper"
	"github.com/ncsrun/ncs/internal/compiler/ir"
	"github.com/ncsrun/ncs/internal/compiler/kernel"
)

const notANumber = "arithmetic on a value that is no number"

func (c *Compiler) operand(v Value) Value { return c.Require(v, IsNumber, notANumber) }

func (c *Compiler) negate(v Value) Value {
	plain := func() Value { return c.onNumbers("-", c.Zero(), v) }
	if mayOverload(v, "neg") {
		return c.overloaded("neg", v, v, plain)
	}
	return plain()
}

func (c *Compiler) arithmetic(operator string, a, b Value) Value {
	if mayOverload(a, operator) || mayOverload(b, operator) {
		return c.overloaded(operator, a, b, func() Value { return c.onNumbers(operator, a, b) })
	}
	return c.onNumbers(operator, a, b)
}

func (c *Compiler) onNumbers(operator string, a, b Value) Value {
	a, b = c.operand(a), c.operand(b)
	switch operator {
	case "+":
		return Number(c.Op(ir.Add, a.Bits, b.Bits), min(a.Sign, b.Sign))
	case "-":
		return Number(c.Op(ir.Sub, a.Bits, b.Bits), a.Sign)
	case "*":
		if a.Bits == b.Bits {
			return Number(c.Op(ir.Mul, a.Bits, b.Bits), PlainZero)
		}
		return Number(c.Op(ir.Mul, a.Bits, b.Bits), SignedZero)
	case "/":
		return Number(c.Op(ir.Div, a.Bits, c.unsigned(b, PlainZero)), SignedZero)
	case "%":
		return Number(c.Invoke(helper.Mod, a.Bits, b.Bits), PlainZero)
	}
	return c.Power(a, b)
}

func (c *Compiler) relation(operator string, a, b Value) ir.Value {
	switch operator {
	case "==":
		return c.equal(a, b)
	case "~=":
		return c.Not(c.equal(a, b))
	case ">", ">=":
		a, b = b, a
	}
	const problem = "a comparison with a value that is no number"
	a, b = c.Require(a, IsNumber, problem), c.Require(b, IsNumber, problem)
	if len(operator) == 1 {
		return c.Op(ir.Less, a.Bits, b.Bits)
	}
	return c.Op(ir.LessEqual, a.Bits, b.Bits)
}

func (c *Compiler) isWord(v Value, w uint64) ir.Value {
	return c.Op(ir.Same, v.Bits, c.Bits(w))
}

// equal is ==, which asks __eq about two different tables.
func (c *Compiler) equal(a, b Value) ir.Value {
	if !c.mayHaveEq(a) || !c.mayHaveEq(b) {
		return c.rawEqual(a, b)
	}
	same := c.rawEqual(a, b)
	isTable := func(v Value) ir.Value { return c.Op(ir.Or, c.Is(v, IsObject), c.Is(v, IsLocal)) }
	withHandler := func(v Value, body func(*uniform) []Value) []Value {
		return c.byMetatable(v, func(lua.LValue) bool { return true }, func(metatable *uniform) []Value {
			if handler := c.metamethod(metatable, "__eq"); handler.Kinds != IsNil {
				return body(handler.uniform)
			}
			return []Value{c.never()}
		})
	}
	return c.EitherValue(c.Op(ir.AndNot, c.Op(ir.And, isTable(a), isTable(b)), same), func() Value {
		return withHandler(a, func(first *uniform) []Value {
			return withHandler(b, func(second *uniform) []Value {
				if !c.assuming(func() bool { return first.Value == second.Value }) {
					return []Value{c.never()}
				}
				return []Value{Boolean(c.truthy(c.At(c.callHandler(c.valueOf(first), "__eq", []Value{a, b}, false), 0)))}
			})
		})[0]
	}, func() Value { return Boolean(same) }).Bits
}

// mayHaveEq reports whether v may be something with an __eq metamethod.
func (c *Compiler) mayHaveEq(v Value) bool {
	origins := v.origins
	return slices.ContainsFunc(v.locals, func(made *local) bool { return c.metamethod(made.metatable, "__eq").Kinds != IsNil }) ||
		v.Kinds&IsObject != 0 && c.assuming(func() bool {
			return anyObject(origins, func(object lua.LValue) bool { return kernel.Metamethod(object, "__eq") != lua.LNil })
		})
}

// rawEqual compares as rawequal does.
func (c *Compiler) rawEqual(a, b Value) ir.Value {
	if b.enum != nil {
		a, b = b, a
	}
	name, named := c.Known(b).(lua.LString)
	for _, pair := range [][2]Value{{a, b}, {b, a}} {
		// Views and component values are userdata with rules of their own, and a lost value may be anything.
		odd := c.Op(ir.Or, c.Is(pair[0], IsView), c.Is(pair[0], IsLocal))
		for _, made := range pair[0].locals {
			if made.isTable() {
				odd = c.Op(ir.AndNot, odd, c.isWord(pair[0], made.word))
			}
		}
		for _, kind := range []kernel.Kinds{IsView, IsLocal, IsObject} {
			c.ExitIf(c.Op(ir.And, odd, c.Is(pair[1], kind)), "a view, or something new that is no plain table, is compared with an object")
		}
	}
	shared := a.Kinds & b.Kinds &^ IsView
	switch {
	case shared == 0:
		return c.False
	case a.Kinds == IsBoolean && b.Kinds == IsBoolean:
		return c.Not(c.Op(ir.Xor, a.Bits, b.Bits))
	case a.enum != nil && named:
		return c.Op(ir.Equal, a.code, c.Number(float64(slices.Index(a.enum.Names, string(name)))))
	case a.enum != nil && a.enum == b.enum:
		return c.Op(ir.Equal, a.code, b.code)
	case shared == IsNumber:
		// Words that hold no number are NaNs, which equal nothing.
		return c.Op(ir.Equal, a.Bits, b.Bits)
	}
	same := c.Op(ir.Same, c.word(a), c.word(b))
	if shared&IsNumber != 0 {
		return c.Op(ir.Select, c.Is(a, IsNumber), c.Op(ir.Equal, a.Bits, b.Bits), same)
	}
	return c.Op(ir.AndNot, c.Op(ir.AndNot, same, c.Is(a, IsView)), c.Is(b, IsView))
}

func (c *Compiler) length(v Value) Value {
	if v.Kinds == IsString && v.uniform != nil {
		return c.objectLength(v)
	}
	return c.byTable(v, c.objectLength, c.localLength)
}

// Power is x ^ exponent, for two numbers.
func (c *Compiler) Power(x, exponent Value) Value {
	if c.Known(exponent) == lua.LNumber(2) {
		return c.onNumbers("*", x, x)
	}
	return Number(c.Invoke(helper.Binary["pow"], x.Bits, exponent.Bits), PlainZero)
}
