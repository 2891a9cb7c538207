package frontend

import (
	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"

	"github.com/ncsrun/ncs/internal/lua51"
)

// expressions evaluates a list, in which the last item may give many values.
func (c *Compiler) expressions(list []ast.Expr) []Value {
	var values []Value
	for i, item := range list {
		if i == len(list)-1 {
			if e, ok := item.(*ast.FuncCallExpr); ok && !e.AdjustRet {
				return append(values, c.call(e, false)...)
			}
			if e, ok := item.(*ast.Comma3Expr); ok && !e.AdjustRet {
				return append(values, c.active.varargs...)
			}
		}
		values = append(values, c.expression(item))
	}
	return values
}

func (c *Compiler) expression(expression ast.Expr) Value { return unpadded(c.evaluate(expression)) }

// unpadded takes a result as exactly one value, which is nil where it was left out.
func unpadded(v Value) Value {
	v.padded = false
	return v
}

func (c *Compiler) evaluate(expression ast.Expr) Value {
	switch e := expression.(type) {
	case *ast.NilExpr:
		return c.Nil()
	case *ast.TrueExpr:
		return c.Literal(lua.LTrue)
	case *ast.FalseExpr:
		return c.Literal(lua.LFalse)
	case *ast.NumberExpr:
		return c.Literal(lua.LNumber(lua51.Literal(e)))
	case *ast.StringExpr:
		return c.Literal(lua.LString(e.Value))
	case *ast.Comma3Expr:
		return c.At(c.active.varargs, 0)
	case *ast.IdentExpr, *ast.AttrGetExpr:
		return c.read(c.place(e))
	case *ast.FuncCallExpr:
		return c.At(c.call(e, false), 0)
	case *ast.LogicalOpExpr:
		return c.logical(e)
	case *ast.RelationalOpExpr:
		return Boolean(c.relation(e.Operator, c.expression(e.Lhs), c.expression(e.Rhs)))
	case *ast.ArithmeticOpExpr:
		return c.arithmetic(e.Operator, c.expression(e.Lhs), c.expression(e.Rhs))
	case *ast.UnaryMinusOpExpr:
		return c.negate(c.expression(e.Expr))
	case *ast.UnaryNotOpExpr:
		return Boolean(c.Not(c.truthy(c.expression(e.Expr))))
	case *ast.UnaryLenOpExpr:
		return c.length(c.expression(e.Expr))
	case *ast.StringConcatOpExpr:
		c.Exit(makesStrings, "")
	case *ast.TableExpr:
		return c.constructor(e)
	}
	c.active.madeClosure = true
	return c.newLocal(&local{closure: &closure{maker: c.active, expression: expression.(*ast.FunctionExpr), scope: c.scope}})
}

func (c *Compiler) logical(e *ast.LogicalOpExpr) Value {
	// In "a and b or c", a b that cannot be false leaves no boolean in the result.
	if inner, ok := e.Lhs.(*ast.LogicalOpExpr); ok && e.Operator == "or" && inner.Operator == "and" {
		return c.andOr(inner, e.Rhs)
	}
	left := c.expression(e.Lhs)
	right := func() Value {
		c.assume(e.Lhs, e.Operator == "and")
		return c.expression(e.Rhs)
	}
	if e.Operator == "or" {
		return c.EitherValue(c.truthy(left), func() Value { return c.whenTruthy(left) }, right)
	}
	return c.EitherValue(c.truthy(left), right, func() Value { return c.whenFalsy(left) })
}

func (c *Compiler) andOr(and *ast.LogicalOpExpr, otherwise ast.Expr) Value {
	var chosen Value
	condition := c.truthy(c.expression(and.Lhs))
	holds := c.EitherValue(condition, func() Value {
		c.assume(and.Lhs, true)
		chosen = c.expression(and.Rhs)
		return Boolean(c.truthy(chosen))
	}, func() Value { return Boolean(c.False) })
	if chosen.Kinds == 0 {
		return c.expression(otherwise)
	}
	return c.EitherValue(holds.Bits, func() Value { return c.whenTruthy(chosen) }, func() Value { return c.expression(otherwise) })
}

func (c *Compiler) whenTruthy(v Value) Value {
	if v.Kinds == IsBoolean {
		return Boolean(c.True)
	}
	return c.Only(v, ^IsNil)
}

func (c *Compiler) whenFalsy(v Value) Value {
	switch v.Kinds & (IsNil | IsBoolean) {
	case IsBoolean:
		return Boolean(c.False)
	case IsNil:
		return c.Nil()
	}
	return c.Only(v, IsNil|IsBoolean)
}

const makesStrings = "strings are made or taken apart"
