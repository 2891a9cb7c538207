package resumable

import (
	"slices"

	"github.com/yuin/gopher-lua/ast"
)

// lift emits the points of an expression as statements, with all that is
// evaluated before them, and returns what is left of it.
func (l *lowerer) lift(expression ast.Expr) ast.Expr {
	if !l.waits[expression] {
		return expression
	}
	line := expression.Line()
	if e, ok := expression.(*ast.LogicalOpExpr); ok && l.waits[e.Rhs] {
		result, end := l.spill(l.lift(e.Lhs)), l.newLabel()
		goOn := l.mention(line, result)
		if e.Operator == "or" {
			goOn = not(goOn)
		}
		l.jumpUnless(goOn, end)
		l.assign(line, []*variable{result}, l.lift(e.Rhs))
		l.label(line, end)
		return l.mention(line, result)
	}
	// A callee such as table.insert is looked up after the wait, and so in the new code after an edit.
	var late []ast.Expr
	call, _ := expression.(*ast.FuncCallExpr)
	if call != nil && (isPath(call.Func) || isPath(call.Receiver) && operands(call.Receiver) == nil) {
		late = []ast.Expr{call.Func, call.Receiver}
	}
	l.liftAll(operands(expression), late)
	if l.points[expression] {
		return l.point(call)
	}
	return expression
}

// liftAll lifts a list of operands. Each that comes before a point is kept in a
// temporary, unless it is among late or would be the same afterwards.
func (l *lowerer) liftAll(parts []*ast.Expr, late []ast.Expr) {
	for i, part := range parts {
		*part = l.lift(*part)
		if slices.ContainsFunc(parts[i+1:], func(later *ast.Expr) bool { return l.waits[*later] }) && !l.isStable(*part) && !slices.Contains(late, *part) {
			*part = l.mention((*part).Line(), l.spill(*part))
		}
	}
}

func (l *lowerer) isStable(expression ast.Expr) bool {
	switch e := expression.(type) {
	case *ast.IdentExpr:
		return l.variables[e] != nil && !l.variables[e].shared()
	case *ast.FunctionExpr:
		return true
	}
	return isLiteral(expression)
}

func (l *lowerer) spill(value ast.Expr) *variable {
	v := l.temporary("value of an unfinished expression")
	l.assign(value.Line(), []*variable{v}, value)
	return v
}
