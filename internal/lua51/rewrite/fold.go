package rewrite

import (
	"math"
	"strconv"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"

	"github.com/ncsrun/ncs/internal/lua51/number"
	"github.com/ncsrun/ncs/internal/lua51/syntax"
)

// negationMark is -0, which no script can hold. `-x` is compiled as
// `negationMark - x`: subtraction never yields -0, and the negation instruction does.
var negationMark = lua.LNumber(math.Copysign(0, -1))

// IsNegation reports whether a subtraction with this left operand stands for
// a unary minus.
func IsNegation(left lua.LValue) bool {
	n, ok := left.(lua.LNumber)
	return ok && n == 0 && math.Signbit(float64(n))
}

// number spells x so that the compiler reads it back exactly, and not as octal.
func (r *rewriter) number(line int, x float64) ast.Expr {
	return syntax.At(r.plain(line), &ast.NumberExpr{Value: strconv.FormatFloat(number.Canonical(x), 'g', -1, 64)})
}

func numberValue(expression ast.Expr) (float64, bool) {
	if literal, ok := expression.(*ast.NumberExpr); ok {
		return number.Parse(literal.Value)
	}
	return 0, false
}

// truth returns how a constant counts in a condition.
func truth(expression ast.Expr) (holds, isConstant bool) {
	switch expression.(type) {
	case *ast.NilExpr, *ast.FalseExpr:
		return false, true
	case *ast.TrueExpr, *ast.NumberExpr, *ast.StringExpr:
		return true, true
	}
	return false, false
}

// arithmetic folds constants itself, or the compiler would, with other results.
func (r *rewriter) arithmetic(e *ast.ArithmeticOpExpr) ast.Expr {
	left, right := r.expression(e.Lhs), r.expression(e.Rhs)
	if a, ok := numberValue(left); ok {
		if b, ok := numberValue(right); ok {
			return r.number(e.Line(), number.Operators[e.Operator](a, b))
		}
	}
	return syntax.At(r.operation(e.Line(), e.Lhs, e.Rhs), &ast.ArithmeticOpExpr{Operator: e.Operator, Lhs: left, Rhs: right})
}

func (r *rewriter) negation(e *ast.UnaryMinusOpExpr) ast.Expr {
	operand := r.expression(e.Expr)
	if x, ok := numberValue(operand); ok {
		return r.number(e.Line(), -x)
	}
	return syntax.At(r.operation(e.Line(), nil, e.Expr), &ast.ArithmeticOpExpr{Operator: "-", Lhs: r.constant(e.Line(), negationMark), Rhs: operand})
}

// logical drops a constant left operand, so that no code starts with a jump.
func (r *rewriter) logical(e *ast.LogicalOpExpr) ast.Expr {
	left, right := r.expression(e.Lhs), r.expression(e.Rhs)
	switch holds, isConstant := truth(left); {
	case !isConstant:
		return syntax.At(r.plain(e.Line()), &ast.LogicalOpExpr{Operator: e.Operator, Lhs: left, Rhs: right})
	case holds == (e.Operator == "or"):
		return left
	}
	return setSingle(right, true)
}

func (r *rewriter) not(e *ast.UnaryNotOpExpr) ast.Expr {
	operand, site := r.expression(e.Expr), r.plain(e.Line())
	switch holds, isConstant := truth(operand); {
	case !isConstant:
		return syntax.At(site, &ast.UnaryNotOpExpr{Expr: operand})
	case holds:
		return syntax.At(site, &ast.FalseExpr{})
	}
	return syntax.At(site, &ast.TrueExpr{})
}
