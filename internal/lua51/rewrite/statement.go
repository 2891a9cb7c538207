package rewrite

import (
	"strconv"

	"github.com/yuin/gopher-lua/ast"

	"github.com/ncsrun/ncs/internal/lua51/syntax"
)

// block rewrites statements in a scope of their own that starts with locals.
func (r *rewriter) block(statements []ast.Stmt, locals ...string) []ast.Stmt {
	r.open(locals...)
	defer r.close()
	return r.statements(statements, true)
}

// statements rewrites in the present scope, which ends with them unless an
// `until` follows.
func (r *rewriter) statements(statements []ast.Stmt, endScope bool) []ast.Stmt {
	r.findLabels(statements)
	lastAction := len(statements) - 1
	for lastAction >= 0 && isLabel(statements[lastAction]) {
		lastAction--
	}
	rewritten := make([]ast.Stmt, len(statements))
	for i, statement := range statements {
		if label, ok := statement.(*ast.LabelStmt); ok {
			rewritten[i] = r.label(label, endScope && i > lastAction)
		} else {
			rewritten[i] = r.statement(statement)
		}
	}
	return rewritten
}

func isLabel(statement ast.Stmt) bool {
	_, ok := statement.(*ast.LabelStmt)
	return ok
}

// group returns `do statements end`.
func (r *rewriter) group(line int, statements ...ast.Stmt) ast.Stmt {
	return r.spanning(line, line, &ast.DoBlockStmt{Stmts: statements})
}

// spanning gives a rewritten statement its first and last lines.
func (r *rewriter) spanning(first, last int, statement ast.Stmt) ast.Stmt {
	statement.SetLastLine(r.plain(max(first, last)))
	return syntax.At(r.plain(first), statement)
}

func (r *rewriter) statement(statement ast.Stmt) ast.Stmt {
	line := statement.Line()
	var rewritten ast.Stmt
	switch s := statement.(type) {
	case *ast.AssignStmt:
		rewritten = r.assignment(s)
	case *ast.FuncDefStmt:
		rewritten = r.assignment(syntax.Assignment(s))
	case *ast.LocalAssignStmt:
		rewritten = r.declaration(s)
	case *ast.FuncCallStmt:
		rewritten = &ast.FuncCallStmt{Expr: r.expression(s.Expr)}
	case *ast.DoBlockStmt:
		rewritten = &ast.DoBlockStmt{Stmts: r.block(s.Stmts)}
	case *ast.IfStmt:
		rewritten = &ast.IfStmt{Condition: r.condition(s.Condition), Then: r.block(s.Then), Else: r.block(s.Else)}
	case *ast.ReturnStmt:
		rewritten = &ast.ReturnStmt{Exprs: r.expressions(s.Exprs)}
	case *ast.BreakStmt:
		return r.breakLoop(line)
	case *ast.GotoStmt:
		return r.gotoLabel(s)
	default:
		rewritten = r.loop(s)
	}
	return r.spanning(line, statement.LastLine(), rewritten)
}

// condition is never a bare constant: that compiles to a lone jump, and the
// compiler misreads a jump that another leads back to.
func (r *rewriter) condition(condition ast.Expr) ast.Expr {
	rewritten := r.expression(condition)
	holds, isConstant := truth(rewritten)
	if !isConstant {
		return rewritten
	}
	operator, line := "~=", condition.Line()
	if holds {
		operator = "=="
	}
	return syntax.At(r.plain(line), &ast.RelationalOpExpr{Operator: operator, Lhs: r.number(line, 0), Rhs: r.number(line, 0)})
}

func (r *rewriter) declaration(s *ast.LocalAssignStmt) ast.Stmt {
	if syntax.IsLocalFunction(s) {
		r.scope.declare(s.Names...)
		return &ast.LocalAssignStmt{Names: s.Names, Exprs: r.expressions(s.Exprs)}
	}
	values := r.expressions(s.Exprs)
	r.scope.declare(s.Names...)
	return r.locals(s.Line(), s.Names, values)
}

// locals declares names with rewritten values.
func (r *rewriter) locals(line int, names []string, values []ast.Expr) ast.Stmt {
	// The compiler takes `local f = function` for `local function f`.
	if len(values) == 1 {
		if _, ok := values[0].(*ast.FunctionExpr); ok {
			values = append(values, syntax.At(r.plain(line), &ast.NilExpr{}))
		}
	}
	return r.spanning(line, line, &ast.LocalAssignStmt{Names: names, Exprs: values})
}

// temporaries names registers that live within one rewritten statement.
type temporaries struct {
	site  int
	names []string
}

func (t *temporaries) add() ast.Expr {
	name := "(temporary " + strconv.Itoa(len(t.names)) + ")"
	t.names = append(t.names, name)
	return syntax.At(t.site, &ast.IdentExpr{Value: name})
}

// assignment evaluates everything into temporaries and then stores from right
// to left, as 5.1 does, unless it has a form that compiles correctly as it is.
func (r *rewriter) assignment(s *ast.AssignStmt) ast.Stmt {
	line := s.Line()
	targets, values := r.expressions(s.Lhs), r.expressions(s.Rhs)
	if len(targets) == 1 && len(values) == 1 && r.isDirect(targets[0], values[0]) {
		// Without its brackets the value is built in a fresh register.
		setSingle(values[0], false)
		return &ast.AssignStmt{Lhs: targets, Rhs: values}
	}
	held := temporaries{site: r.plain(line)}
	var evaluated []ast.Expr
	for _, target := range targets {
		if field, ok := target.(*ast.AttrGetExpr); ok {
			evaluated, field.Object = append(evaluated, field.Object), held.add()
			if _, isConstant := truth(field.Key); !isConstant {
				evaluated, field.Key = append(evaluated, field.Key), held.add()
			}
		}
	}
	steps := make([]ast.Stmt, len(targets)+1)
	for i, target := range targets {
		steps[len(targets)-i] = r.spanning(line, line, &ast.AssignStmt{Lhs: []ast.Expr{target}, Rhs: []ast.Expr{held.add()}})
	}
	steps[0] = r.locals(line, held.names, append(evaluated, values...))
	return &ast.DoBlockStmt{Stmts: steps}
}

func (r *rewriter) isDirect(target, value ast.Expr) bool {
	if field, ok := target.(*ast.AttrGetExpr); ok {
		_, isConstant := truth(field.Object)
		return !isConstant
	}
	_, isLogical := value.(*ast.LogicalOpExpr)
	return !isLogical || r.scope.kindOf(target.(*ast.IdentExpr).Value) != "local"
}
