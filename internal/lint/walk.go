package lint

import (
	"slices"

	"github.com/yuin/gopher-lua/ast"

	"github.com/ncsrun/ncs/internal/lua51/syntax"
)

// walker fills a program from one file.
type walker struct {
	*program
	function    *function
	scope       []*variable
	conditional bool // the code may be skipped when its function runs
	// These two tell the same more sharply: the code is in a branch or loop, or follows a return.
	inBranch, afterReturn bool
}

func (w *walker) declare(line int, names ...string) []*variable {
	declared := make([]*variable, len(names))
	for i, name := range names {
		declared[i] = &variable{name: name, line: line, owner: w.function}
	}
	w.scope, w.function.locals = append(w.scope, declared...), append(w.function.locals, declared...)
	return declared
}

func (w *walker) resolve(name *ast.IdentExpr) *variable {
	for _, v := range slices.Backward(w.scope) {
		if v.name == name.Value {
			w.variables[name] = v
			return v
		}
	}
	if w.globals[name.Value] == nil {
		w.globals[name.Value] = &variable{name: name.Value}
	}
	w.variables[name] = w.globals[name.Value]
	return w.variables[name]
}

// scoped forgets the locals that walk declares.
func (w *walker) scoped(walk func()) {
	outer := len(w.scope)
	walk()
	w.scope = w.scope[:outer]
}

// branch walks code that need not run.
func (w *walker) branch(walk func()) {
	outer := w.inBranch
	w.inBranch = true
	w.scoped(walk)
	w.inBranch = outer
}

func (w *walker) block(statements []ast.Stmt) { w.scoped(func() { w.statements(statements) }) }

func (w *walker) statements(statements []ast.Stmt) {
	for _, statement := range statements {
		w.statement(statement)
	}
}

func (w *walker) statement(statement ast.Stmt) {
	switch s := statement.(type) {
	case *ast.AssignStmt:
		w.assignment(s)
	case *ast.FuncDefStmt:
		w.assignment(syntax.Assignment(s))
	case *ast.LocalAssignStmt:
		w.declaration(s)
	case *ast.FuncCallStmt:
		w.expression(s.Expr)
	case *ast.DoBlockStmt:
		w.block(s.Stmts)
	case *ast.ReturnStmt:
		w.expression(s.Exprs...)
		w.afterReturn = true
	case *ast.IfStmt:
		// What follows is conditional too, since a branch may return.
		w.test(s.Condition)
		w.conditional = true
		w.branch(func() { w.statements(s.Then) })
		w.branch(func() { w.statements(s.Else) })
	default:
		w.branch(func() { w.loop(s) })
	}
}

func (w *walker) loop(statement ast.Stmt) {
	switch s := statement.(type) {
	case *ast.WhileStmt:
		w.test(s.Condition)
		w.statements(s.Stmts)
	case *ast.RepeatStmt:
		w.statements(s.Stmts)
		w.test(s.Condition)
	case *ast.NumberForStmt:
		w.expression(s.Init, s.Limit, s.Step)
		w.declare(s.Line(), s.Name)
		w.statements(s.Stmts)
	case *ast.GenericForStmt:
		w.expression(s.Exprs...)
		noteResults(w.declare(s.Line(), s.Names...), s.Exprs)
		w.statements(s.Stmts)
	}
}

func (w *walker) declaration(s *ast.LocalAssignStmt) {
	var declared []*variable
	if syntax.IsLocalFunction(s) {
		declared = w.declare(s.Line(), s.Names...)
		w.expression(s.Exprs...)
	} else {
		w.expression(s.Exprs...)
		declared = w.declare(s.Line(), s.Names...)
	}
	for i, value := range s.Exprs[:min(len(s.Exprs), len(declared))] {
		declared[i].values = []ast.Expr{value}
	}
	noteResults(declared, s.Exprs)
}

func noteResults(declared []*variable, values []ast.Expr) {
	for i, v := range declared {
		if source := min(i, len(values)-1); source >= 0 {
			v.call, _ = values[source].(*ast.FuncCallExpr)
			v.result = i - source
		}
	}
}

func (w *walker) assignment(s *ast.AssignStmt) {
	w.expression(s.Rhs...)
	for i, target := range s.Lhs {
		var value ast.Expr
		if i < len(s.Rhs) {
			value = s.Rhs[i]
		}
		w.function.stores = append(w.function.stores, store{target, value})
		if name, ok := target.(*ast.IdentExpr); ok {
			v := w.resolve(name)
			v.values, v.assignments, v.changed = append(v.values, value), v.assignments+1, v.changed || !w.function.isTopLevel()
			continue
		}
		w.expression(target)
		if root, _ := w.rootOf(target); root != nil {
			root.stores = append(root.stores, store{target, value})
		}
		if _, name, ok := namedField(target); ok {
			w.byField[name] = append(w.byField[name], value)
		}
	}
}

// test walks an expression whose being nil is asked about.
func (w *walker) test(expression ast.Expr) {
	w.tested[expression] = true
	w.expression(expression)
}

func (w *walker) expression(expressions ...ast.Expr) {
	for _, expression := range expressions {
		switch e := expression.(type) {
		case *ast.IdentExpr:
			v := w.resolve(e)
			v.reads, w.function.reads = append(v.reads, e), append(w.function.reads, e)
		case *ast.AttrGetExpr:
			w.expression(e.Object, e.Key)
			if object, name, ok := namedField(e); ok {
				w.indexed[object] = name
				w.function.fields = append(w.function.fields, fieldUse{e, object, name, w.conditional})
			}
		case *ast.FuncCallExpr:
			w.call(e)
		case *ast.FunctionExpr:
			w.literal(e)
		case *ast.TableExpr:
			w.constructor(e)
		default:
			w.operation(e)
		}
	}
}

func (w *walker) operation(expression ast.Expr) {
	switch e := expression.(type) {
	case *ast.LogicalOpExpr:
		w.test(e.Lhs)
		outer := w.conditional
		w.conditional, w.tested[e.Rhs] = true, w.tested[e]
		w.branch(func() { w.expression(e.Rhs) })
		w.conditional = outer
	case *ast.RelationalOpExpr:
		_, w.tested[e.Lhs] = e.Rhs.(*ast.NilExpr)
		_, w.tested[e.Rhs] = e.Lhs.(*ast.NilExpr)
		w.expression(e.Lhs, e.Rhs)
	case *ast.UnaryNotOpExpr:
		w.test(e.Expr)
	case *ast.ArithmeticOpExpr:
		w.expression(e.Lhs, e.Rhs)
	case *ast.StringConcatOpExpr:
		w.expression(e.Lhs, e.Rhs)
	case *ast.UnaryMinusOpExpr:
		w.expression(e.Expr)
	case *ast.UnaryLenOpExpr:
		w.expression(e.Expr)
	}
}

func (w *walker) call(call *ast.FuncCallExpr) {
	w.function.calls = append(w.function.calls, call)
	if w.function.isTopLevel() && !w.inBranch && !w.afterReturn {
		w.certain[call] = true
	}
	w.expression(call.Func, call.Receiver)
	if call.Func == nil {
		w.function.fields = append(w.function.fields, fieldUse{call, call.Receiver, call.Method, w.conditional})
	}
	if w.globalName(call.Func) == "type" && len(call.Args) > 0 {
		w.tested[call.Args[0]] = true
	}
	w.expression(call.Args...)
}

func (w *walker) constructor(table *ast.TableExpr) {
	w.function.constructors = append(w.function.constructors, table)
	for _, field := range table.Fields {
		w.expression(field.Key, field.Value)
		if key, ok := field.Key.(*ast.StringExpr); ok {
			w.byField[key.Value] = append(w.byField[key.Value], field.Value)
		}
	}
}

func (w *walker) literal(literal *ast.FunctionExpr) {
	if len(literal.Stmts) == 0 {
		return
	}
	f := &function{file: w.function.file, parent: w.function}
	w.functions, w.function.nested, w.byBody[literal.Stmts[0]] = append(w.functions, f), append(w.function.nested, f), f
	inner := walker{program: w.program, function: f, scope: slices.Clip(w.scope)}
	f.parameters = inner.declare(literal.Line(), literal.ParList.Names...)
	if literal.ParList.HasVargs {
		inner.declare(literal.Line(), "arg")
	}
	inner.statements(literal.Stmts)
}
