package rewrite

import (
	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"

	"github.com/ncsrun/ncs/internal/lua51/syntax"
)

func (r *rewriter) expressions(expressions []ast.Expr) []ast.Expr {
	rewritten := make([]ast.Expr, len(expressions))
	for i, expression := range expressions {
		rewritten[i] = r.expression(expression)
	}
	return rewritten
}

func (r *rewriter) expression(expression ast.Expr) ast.Expr {
	line := expression.Line()
	switch e := expression.(type) {
	case *ast.NumberExpr:
		value, _ := numberValue(e)
		return r.number(line, value)
	case *syntax.Constant:
		return r.constant(line, e.Value)
	case *ast.AttrGetExpr:
		return syntax.At(r.operation(line, e.Object), &ast.AttrGetExpr{Object: r.expression(e.Object), Key: r.expression(e.Key)})
	case *ast.FuncCallExpr:
		return r.call(e)
	case *ast.FunctionExpr:
		return r.function(e)
	case *ast.TableExpr:
		return r.constructor(e)
	case *ast.ArithmeticOpExpr:
		return r.arithmetic(e)
	case *ast.UnaryMinusOpExpr:
		return r.negation(e)
	case *ast.LogicalOpExpr:
		return r.logical(e)
	case *ast.UnaryNotOpExpr:
		return r.not(e)
	case *ast.UnaryLenOpExpr:
		return syntax.At(r.operation(line, e.Expr), &ast.UnaryLenOpExpr{Expr: r.expression(e.Expr)})
	case *ast.StringConcatOpExpr:
		return r.concatenation(e)
	case *ast.RelationalOpExpr:
		return syntax.At(r.plain(line), &ast.RelationalOpExpr{Operator: e.Operator, Lhs: r.expression(e.Lhs), Rhs: r.expression(e.Rhs)})
	}
	return syntax.At(r.plain(line), copyLeaf(expression))
}

func copyLeaf(leaf ast.Expr) ast.Expr {
	switch e := leaf.(type) {
	case *ast.IdentExpr:
		return &ast.IdentExpr{Value: e.Value}
	case *ast.StringExpr:
		return &ast.StringExpr{Value: e.Value}
	case *ast.Comma3Expr:
		return &ast.Comma3Expr{AdjustRet: e.AdjustRet}
	case *ast.TrueExpr:
		return &ast.TrueExpr{}
	case *ast.FalseExpr:
		return &ast.FalseExpr{}
	}
	return &ast.NilExpr{}
}

// setSingle puts a rewritten call or ... in brackets, or takes it out of them.
func setSingle(expression ast.Expr, single bool) ast.Expr {
	switch e := expression.(type) {
	case *ast.FuncCallExpr:
		e.AdjustRet = single
	case *ast.Comma3Expr:
		e.AdjustRet = single
	}
	return expression
}

func (r *rewriter) call(e *ast.FuncCallExpr) ast.Expr {
	call := &ast.FuncCallExpr{Method: e.Method, AdjustRet: e.AdjustRet}
	if e.Func != nil {
		call.SetLine(r.operation(e.Line(), e.Func))
		call.Func = r.expression(e.Func)
	} else {
		call.SetLine(r.operation(e.Line(), e.Receiver))
		site := r.sites[call.Line()]
		site.Operands = append(site.Operands, Variable{"method", e.Method})
		call.Receiver = r.expression(e.Receiver)
	}
	site := r.sites[call.Line()]
	site.Call, site.scope, site.registers = e, r.scope, r.scope.registers()
	call.Args = r.expressions(e.Args)
	return call
}

// helper calls a Go function with rewritten operands, for one result.
func (r *rewriter) helper(function lua.LValue, site int, operands ...ast.Expr) ast.Expr {
	for _, operand := range operands {
		setSingle(operand, true)
	}
	return syntax.At(site, &ast.FuncCallExpr{Func: r.constant(r.sites[site].Line, function), Args: operands, AdjustRet: true})
}

func (r *rewriter) concatenation(e *ast.StringConcatOpExpr) ast.Expr {
	var operands []ast.Expr
	var rest ast.Expr = e
	for link, ok := e, true; ok; link, ok = rest.(*ast.StringConcatOpExpr) {
		operands, rest = append(operands, link.Lhs), link.Rhs
	}
	operands = append(operands, rest)
	return r.helper(r.concatenate, r.operation(e.Line(), operands...), r.expressions(operands)...)
}

func (r *rewriter) function(e *ast.FunctionExpr) ast.Expr {
	site := &Site{Line: e.Line(), function: e}
	r.scope = &scope{parent: r.scope, function: site}
	defer r.close()
	r.scope.declare(e.ParList.Names...)
	if e.ParList.HasVargs {
		r.scope.declare("arg")
	}
	function := syntax.At(r.site(site), &ast.FunctionExpr{ParList: e.ParList, Stmts: r.statements(e.Stmts, true)})
	function.SetLastLine(r.plain(e.LastLine()))
	return function
}
