package compile

import (
	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"

	"github.com/ncsrun/ncs/internal/lua51"
)

// expressions evaluates a list, in which the last item may give many values.
func (c *compiler) expressions(list []ast.Expr) []value {
	var values []value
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

func (c *compiler) expression(expression ast.Expr) value { return unpadded(c.evaluate(expression)) }

// unpadded takes a result as exactly one value, which is nil where it was left out.
func unpadded(v value) value {
	v.padded = false
	return v
}

func (c *compiler) evaluate(expression ast.Expr) value {
	switch e := expression.(type) {
	case *ast.NilExpr:
		return c.none()
	case *ast.TrueExpr:
		return c.literal(lua.LTrue)
	case *ast.FalseExpr:
		return c.literal(lua.LFalse)
	case *ast.NumberExpr:
		return c.literal(lua.LNumber(lua51.Literal(e)))
	case *ast.StringExpr:
		return c.literal(lua.LString(e.Value))
	case *ast.Comma3Expr:
		return c.at(c.active.varargs, 0)
	case *ast.IdentExpr, *ast.AttrGetExpr:
		return c.read(c.place(e))
	case *ast.FuncCallExpr:
		return c.at(c.call(e, false), 0)
	case *ast.LogicalOpExpr:
		return c.logical(e)
	case *ast.RelationalOpExpr:
		return boolean(c.relation(e.Operator, c.expression(e.Lhs), c.expression(e.Rhs)))
	case *ast.ArithmeticOpExpr:
		return c.arithmetic(e.Operator, c.expression(e.Lhs), c.expression(e.Rhs))
	case *ast.UnaryMinusOpExpr:
		return c.negate(c.expression(e.Expr))
	case *ast.UnaryNotOpExpr:
		return boolean(c.Not(c.truthy(c.expression(e.Expr))))
	case *ast.UnaryLenOpExpr:
		return c.length(c.expression(e.Expr))
	case *ast.StringConcatOpExpr:
		return c.concatenate(c.expression(e.Lhs), c.expression(e.Rhs))
	case *ast.TableExpr:
		return c.constructor(e)
	}
	c.active.madeClosure = true
	return c.newLocal(&local{closure: &closure{maker: c.active, expression: expression.(*ast.FunctionExpr), scope: c.scope}})
}

func (c *compiler) logical(e *ast.LogicalOpExpr) value {
	// In "a and b or c", a b that cannot be false leaves no boolean in the result.
	if inner, ok := e.Lhs.(*ast.LogicalOpExpr); ok && e.Operator == "or" && inner.Operator == "and" {
		return c.andOr(inner, e.Rhs)
	}
	left := c.expression(e.Lhs)
	right := func() value {
		c.assume(e.Lhs, e.Operator == "and")
		return c.expression(e.Rhs)
	}
	if e.Operator == "or" {
		return c.eitherValue(c.truthy(left), func() value { return c.whenTruthy(left) }, right)
	}
	return c.eitherValue(c.truthy(left), right, func() value { return c.whenFalsy(left) })
}

func (c *compiler) andOr(and *ast.LogicalOpExpr, otherwise ast.Expr) value {
	var chosen value
	condition := c.truthy(c.expression(and.Lhs))
	holds := c.eitherValue(condition, func() value {
		c.assume(and.Lhs, true)
		chosen = c.expression(and.Rhs)
		return boolean(c.truthy(chosen))
	}, func() value { return boolean(c.False) })
	if chosen.kinds == 0 {
		return c.expression(otherwise)
	}
	return c.eitherValue(holds.bits, func() value { return c.whenTruthy(chosen) }, func() value { return c.expression(otherwise) })
}

func (c *compiler) whenTruthy(v value) value {
	if v.kinds == isBoolean {
		return boolean(c.True)
	}
	return c.only(v, ^isNil)
}

func (c *compiler) whenFalsy(v value) value {
	switch v.kinds & (isNil | isBoolean) {
	case isBoolean:
		return boolean(c.False)
	case isNil:
		return c.none()
	}
	return c.only(v, isNil|isBoolean)
}
