package resumable

import (
	"reflect"
	"slices"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"

	"github.com/ncsrun/ncs/internal/lua51/argument"
	"github.com/ncsrun/ncs/internal/lua51/syntax"
	"github.com/ncsrun/ncs/internal/lua51/vm"
)

// variable is a local of the function, or of one nested in it.
type variable struct {
	name     string // as written
	spelling string // in the rewritten code
	saved    string // Variable.Name
	mentions []*ast.IdentExpr
	level    int        // how many nested functions deep it is declared
	value    lua.LValue // what it is declared with, if that is known
	hidden   bool       // made by the rewrite
	assigned bool       // after its declaration
	captured bool       // by a nested function
}

// shared reports whether a nested function may change it, or see it change.
func (v *variable) shared() bool { return v.assigned && v.captured }

// resolved is a copy of a function's tree with each name bound. Its own return
// statements give false first, and its ... reads a table.
type resolved struct {
	*Compiler
	closure *lua.LFunction
	tree    *ast.FunctionExpr

	parameters []*variable // with the table of ... last
	variables  map[*ast.IdentExpr]*variable
	declared   map[ast.Stmt][]*variable
	free       map[string]bool // the globals and upvalues that it names
	points     map[ast.Expr]bool
	waits      map[any]bool // the statements and expressions that hold a point

	// needsBlocks is set if a closure captures one of its locals, or it has labels of its own.
	needsBlocks bool
	locals      int // with what its loops and expressions may need

	scope []*variable
	level int
}

func resolve(c *Compiler, closure *lua.LFunction, tree *ast.FunctionExpr) *resolved {
	r := &resolved{
		Compiler: c, closure: closure, tree: clone(reflect.ValueOf(tree)).Interface().(*ast.FunctionExpr),
		variables: map[*ast.IdentExpr]*variable{}, declared: map[ast.Stmt][]*variable{}, free: map[string]bool{},
		points: map[ast.Expr]bool{}, waits: map[any]bool{},
	}
	r.parameters = r.declareParameters(r.tree)
	r.statements(r.tree.Stmts)
	return r
}

func (r *resolved) declareParameters(function *ast.FunctionExpr) []*variable {
	if function.ParList.HasVargs {
		return r.declare(append(slices.Clip(function.ParList.Names), "arg")...)
	}
	return r.declare(function.ParList.Names...)
}

func (r *resolved) declare(names ...string) (declared []*variable) {
	for _, name := range names {
		declared = append(declared, &variable{name: name, spelling: name, level: r.level, value: lua.LNil})
	}
	r.scope, r.locals = append(r.scope, declared...), r.locals+len(names)
	return declared
}

func (r *resolved) closeScope(outer int) { r.scope = r.scope[:outer] }

// mention returns a use of v.
func (r *resolved) mention(line int, v *variable) ast.Expr {
	name := syntax.At(line, &ast.IdentExpr{Value: v.spelling})
	r.variables[name], v.mentions = v, append(v.mentions, name)
	return name
}

// bind returns nil for a global or an upvalue.
func (r *resolved) bind(name *ast.IdentExpr) *variable {
	for _, v := range slices.Backward(r.scope) {
		if v.name == name.Value {
			r.variables[name], v.mentions, v.captured = v, append(v.mentions, name), v.captured || v.level < r.level
			r.needsBlocks = r.needsBlocks || v.captured && v.level == 0
			return v
		}
	}
	r.free[name.Value] = true
	return nil
}

func (r *resolved) statements(statements []ast.Stmt) {
	for i, statement := range statements {
		if definition, ok := statement.(*ast.FuncDefStmt); ok {
			statements[i] = syntax.Assignment(definition)
		}
		before := len(r.points)
		r.statement(statements[i])
		r.waits[statements[i]] = len(r.points) > before
	}
}

func (r *resolved) statement(statement ast.Stmt) {
	parts, blocks := partsOf(statement)
	if s, ok := statement.(*ast.LocalAssignStmt); ok {
		r.declaration(s)
		return
	}
	defer r.closeScope(len(r.scope))
	if s, ok := statement.(*ast.RepeatStmt); ok {
		r.statements(s.Stmts)
		r.expressions(parts)
		return
	}
	r.expressions(parts)
	switch s := statement.(type) {
	case *ast.AssignStmt:
		for _, target := range s.Lhs {
			if name, ok := target.(*ast.IdentExpr); ok && r.bind(name) != nil {
				r.variables[name].assigned = true
			}
		}
	case *ast.ReturnStmt:
		if r.level == 0 {
			s.Exprs = slices.Insert(s.Exprs, 0, ast.Expr(syntax.At(s.Line(), &ast.FalseExpr{})))
		}
	case *ast.LabelStmt:
		r.needsBlocks = true
	case *ast.NumberForStmt:
		r.declared[s], r.locals = r.declare(s.Name), r.locals+4
	case *ast.GenericForStmt:
		r.declared[s], r.locals = r.declare(s.Names...), r.locals+4+len(s.Names)
	}
	for _, block := range blocks {
		outer := len(r.scope)
		r.statements(block)
		r.closeScope(outer)
	}
}

func (r *resolved) declaration(s *ast.LocalAssignStmt) {
	if syntax.IsLocalFunction(s) {
		r.declared[s] = r.declare(s.Names...)
		r.expressions(slots(s.Exprs))
		return
	}
	r.expressions(slots(s.Exprs))
	r.declared[s] = r.declare(s.Names...)
	for i, value := range s.Exprs[:min(len(s.Exprs), len(s.Names))] {
		r.declared[s][i].value = r.valueOf(value)
	}
}

func (r *resolved) expressions(parts []*ast.Expr) {
	for _, part := range parts {
		before := len(r.points)
		r.expressions(operands(*part))
		switch e := (*part).(type) {
		case *ast.IdentExpr:
			r.bind(e)
		case *ast.FunctionExpr:
			r.function(e)
		case *ast.Comma3Expr:
			if r.level == 0 {
				rest := helper(e.Line(), unpackRest, r.mention(e.Line(), r.parameters[len(r.parameters)-1]))
				rest.AdjustRet, *part = e.AdjustRet, rest
			}
		case *ast.FuncCallExpr:
			if r.level == 0 && (e.Method == "await" || e.Func != nil && r.valueOf(e.Func) == r.hooks.Wait) {
				r.points[e] = true
			}
		}
		if r.waits[*part] = len(r.points) > before; r.waits[*part] && !r.points[*part] {
			r.locals += len(operands(*part))
		}
	}
}

func (r *resolved) function(literal *ast.FunctionExpr) {
	defer r.closeScope(len(r.scope))
	r.level++
	r.declareParameters(literal)
	r.statements(literal.Stmts)
	r.level--
}

// valueOf returns what a name or a.b.c stands for, or nil. It runs no metamethod.
func (r *resolved) valueOf(expression ast.Expr) lua.LValue {
	switch e := expression.(type) {
	case *ast.IdentExpr:
		if v := r.variables[e]; v != nil {
			return v.value
		}
		if i := slices.Index(r.closure.Proto.DbgUpvalues, e.Value); i >= 0 {
			return r.closure.Upvalues[i].Value()
		}
		if value := r.closure.Env.RawGetString(e.Value); value != lua.LNil {
			return value
		}
		return r.state.L.G.Global.RawGetString(e.Value) // as under package.seeall
	case *ast.AttrGetExpr:
		table, isTable := r.valueOf(e.Object).(*lua.LTable)
		if key, named := e.Key.(*ast.StringExpr); isTable && named {
			return table.RawGetString(key.Value)
		}
	}
	return lua.LNil
}

func unpackRest(l *lua.LState) int {
	rest := argument.Table(l, 1)
	count, _ := rest.RawGetString("n").(lua.LNumber)
	for i := 1; i <= int(count); i++ {
		l.Push(vm.GetIndex(rest, i))
	}
	return l.GetTop() - 1
}
