package frontend

import (
	"slices"

	"github.com/yuin/gopher-lua/ast"

	"github.com/ncsrun/ncs/internal/lua51/syntax"
)

// A scope is one name, in front of those declared before it.
type scope struct {
	outer    *scope
	name     string
	variable *variable
	// label is set instead of variable for the target of a goto.
	label *ast.LabelStmt
}

func (s *scope) find(name string, label bool) *scope {
	for s != nil && (s.name != name || (s.label != nil) != label) {
		s = s.outer
	}
	return s
}

func (c *Compiler) declare(name string, v Value) {
	c.scope = &scope{outer: c.scope, name: name, variable: c.newLocalVariable(name)}
	c.now.set(c.scope.variable, v)
}

// At returns the i-th value of a list, which is nil past its end.
func (c *Compiler) At(values []Value, i int) Value {
	if i < len(values) {
		return values[i]
	}
	return c.Nil()
}

func (c *Compiler) block(statements []ast.Stmt) {
	outer := c.scope
	c.labelled(statements)
	c.scope = outer
}

// labelled compiles statements in which a goto may jump forward to a label.
func (c *Compiler) labelled(statements []ast.Stmt) {
	for i, statement := range slices.Backward(statements) {
		label, ok := statement.(*ast.LabelStmt)
		if !ok {
			continue
		}
		mask, first := c.now.mask, len(c.escapes)
		target := &scope{outer: c.scope, name: label.Name, label: label}
		c.scope = target
		end := c.scope
		c.try(func() { c.labelled(statements[:i]); end = c.scope })
		c.arrive(target, first)
		if c.now != nil && len(c.escapes) == first {
			c.now.mask = mask
		}
		// A goto after this would jump back, so the label is hidden.
		c.scope, target.name = end, ""
		statements = statements[i+1:]
		break
	}
	c.sequence(statements)
}

func (c *Compiler) sequence(statements []ast.Stmt) {
	for i, statement := range statements {
		if c.now == nil {
			return
		}
		first := len(c.escapes)
		c.statement(statement)
		if c.now != nil && len(c.escapes) > first && i+1 < len(statements) {
			// Some lanes have left, so the rest may have nobody to run for.
			end := c.scope
			c.now = c.region(c.now, func() { c.sequence(statements[i+1:]); end = c.scope })
			c.scope = end
			return
		}
	}
}

func (c *Compiler) statement(statement ast.Stmt) {
	defer func(outer ast.Stmt) { c.current = outer }(c.current)
	c.current, c.line = statement, statement.Line()
	c.spend()
	switch s := statement.(type) {
	case *ast.LocalAssignStmt:
		c.localAssignment(s)
	case *ast.AssignStmt:
		c.assignment(s)
	case *ast.FuncCallStmt:
		c.call(s.Expr.(*ast.FuncCallExpr), true)
	case *ast.DoBlockStmt:
		c.block(s.Stmts)
	case *ast.IfStmt:
		c.test(s.Condition, func() { c.block(s.Then) }, func() { c.block(s.Else) })
	case *ast.WhileStmt:
		c.repeatedly(func() { c.test(s.Condition, func() { c.block(s.Stmts) }, c.breakLoop) })
	case *ast.RepeatStmt:
		c.repeatedly(func() {
			// The condition sees the body's locals.
			if c.labelled(s.Stmts); c.now != nil {
				c.test(s.Condition, c.breakLoop, func() {})
			}
		})
	case *ast.NumberForStmt:
		c.numericFor(s)
	case *ast.GenericForStmt:
		c.genericFor(s)
	case *ast.ReturnStmt:
		c.returnStatement(s)
	case *ast.BreakStmt:
		c.breakLoop()
	case *ast.GotoStmt:
		target := c.scope.find(s.Label, true)
		if target == nil {
			c.Exit("a goto that jumps backward", "use a while loop")
		}
		c.leave(target)
	default:
		c.Exit("a function is stored outside the call", "define it at the top level of the script")
	}
}

func (c *Compiler) returnStatement(s *ast.ReturnStmt) {
	var values []Value
	if call, isCall := last(s.Exprs).(*ast.FuncCallExpr); isCall && len(s.Exprs) == 1 && c.active.isStatement {
		c.call(call, true)
	} else {
		values = c.expressions(s.Exprs)
	}
	c.active.results.set(values)
	c.leave(c.active)
}

func last(expressions []ast.Expr) ast.Expr {
	if len(expressions) == 0 {
		return nil
	}
	return expressions[len(expressions)-1]
}

func (c *Compiler) breakLoop() { c.leave(c.active.loop) }

// test branches on a condition, telling each side what it learns about locals.
func (c *Compiler) test(condition ast.Expr, yes, no func()) {
	c.branch(c.truthy(c.expression(condition)),
		func() { c.assume(condition, true); yes() },
		func() { c.assume(condition, false); no() })
}

// assume narrows the locals that a condition proves not to be nil.
func (c *Compiler) assume(condition ast.Expr, holds bool) {
	switch e := condition.(type) {
	case *ast.IdentExpr:
		if s := c.scope.find(e.Value, false); s != nil && holds && !s.variable.reassigned {
			c.now.set(s.variable, c.Only(c.now.get(s.variable), ^IsNil))
		}
	case *ast.UnaryNotOpExpr:
		c.assume(e.Expr, !holds)
	case *ast.LogicalOpExpr:
		if (e.Operator == "and") == holds {
			c.assume(e.Lhs, holds)
			c.assume(e.Rhs, holds)
		}
	case *ast.RelationalOpExpr:
		_, name := e.Lhs.(*ast.IdentExpr)
		if _, none := e.Rhs.(*ast.NilExpr); name && none && (e.Operator == "~=") == holds {
			c.assume(e.Lhs, true)
		}
	}
}

func (c *Compiler) localAssignment(s *ast.LocalAssignStmt) {
	values := c.expressions(s.Exprs)
	for i, name := range s.Names {
		c.declare(name, c.At(values, i))
	}
	if syntax.IsLocalFunction(s) {
		values[0].locals[0].closure.scope = c.scope // it can see itself
	}
}
