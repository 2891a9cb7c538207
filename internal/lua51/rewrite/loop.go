package rewrite

import (
	"github.com/yuin/gopher-lua/ast"

	"github.com/ncsrun/ncs/internal/lua51/syntax"
)

// controlRegisters are the three that a for loop keeps beneath its variables.
var controlRegisters = []string{"(for 1)", "(for 2)", "(for 3)"}

// loop returns `do <setup> <loop> ::exit:: end`.
func (r *rewriter) loop(statement ast.Stmt) ast.Stmt {
	line := statement.Line()
	r.open()
	defer r.close()
	r.scope.exit, r.scope.function.loops = r.newLabel(line), true

	var steps []ast.Stmt
	var loop ast.Stmt
	switch s := statement.(type) {
	case *ast.WhileStmt:
		loop = &ast.WhileStmt{Condition: r.condition(s.Condition), Stmts: r.block(s.Stmts)}
	case *ast.RepeatStmt:
		r.open()
		loop = &ast.RepeatStmt{Stmts: r.statements(s.Stmts, false), Condition: r.condition(s.Condition)}
		r.close()
	case *ast.NumberForStmt:
		counted := &ast.NumberForStmt{Name: s.Name, Init: r.bound(s.Init, "initial value"), Limit: r.bound(s.Limit, "limit")}
		if s.Step != nil {
			counted.Step = r.bound(s.Step, "step")
		}
		r.scope.declare(controlRegisters...)
		counted.Stmts, loop = r.block(s.Stmts, s.Name), counted
	case *ast.GenericForStmt:
		iterated := &ast.GenericForStmt{Names: s.Names}
		steps, iterated.Exprs = r.iterator(line, r.expressions(s.Exprs))
		r.scope.declare(controlRegisters...)
		iterated.Stmts, loop = r.block(s.Stmts, s.Names...), iterated
	}
	steps = append(steps, r.spanning(line, statement.LastLine(), loop))
	if exit := r.scope.exit; exit.firstJump != 0 {
		steps = append(steps, syntax.At(r.plain(line), &ast.LabelStmt{Name: exit.name}))
	}
	return &ast.DoBlockStmt{Stmts: steps}
}

// bound adds 0 to what may not be a number, since 5.1 counts to "10" as well.
func (r *rewriter) bound(bound ast.Expr, role string) ast.Expr {
	rewritten := r.expression(bound)
	if _, ok := rewritten.(*ast.NumberExpr); ok {
		return rewritten
	}
	site := r.site(&Site{Line: bound.Line(), Failure: "'for' " + role + " must be a number"})
	return syntax.At(site, &ast.ArithmeticOpExpr{Operator: "+", Lhs: rewritten, Rhs: r.number(bound.Line(), 0)})
}

// iterator passes a generic for's values through three temporaries. The
// compiler gets only the usual `in name(...)` right by itself.
func (r *rewriter) iterator(line int, values []ast.Expr) (setup []ast.Stmt, iterator []ast.Expr) {
	if call, ok := values[0].(*ast.FuncCallExpr); ok && len(values) == 1 && !call.AdjustRet && (isPath(call.Func) || isPath(call.Receiver)) {
		return nil, values
	}
	held := temporaries{site: r.plain(line)}
	iterator = []ast.Expr{held.add(), held.add(), held.add()}
	r.scope.declare(held.names...)
	return []ast.Stmt{r.locals(line, held.names, values)}, iterator
}

// isPath reports whether an expression is a name, or a.b.c.
func isPath(expression ast.Expr) bool {
	switch e := expression.(type) {
	case *ast.IdentExpr:
		return true
	case *ast.AttrGetExpr:
		_, isNamed := e.Key.(*ast.StringExpr)
		return isNamed && isPath(e.Object)
	}
	return false
}
