package compiler

import (
	"slices"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"

	"github.com/ncsrun/ncs/internal/compiler/frontend"
	"github.com/ncsrun/ncs/internal/sim"
)

// Uncompilable finds a call that every run of a function reaches, and that has no
// compiled form in either tier, such as print. It goes by the syntax and by what
// names stand for now, never by timing.
func Uncompilable(function *lua.LFunction, dialect Dialect) (note sim.Note, found bool) {
	s := search{dialect: dialect, entered: map[*lua.FunctionProto]bool{}}
	found = s.enter(function)
	return s.note, found
}

type search struct {
	dialect Dialect
	entered map[*lua.FunctionProto]bool
	note    sim.Note

	function *lua.LFunction
	file     string
	// locals has the names in scope, whose values are not known.
	locals []string
}

func (s *search) enter(function *lua.LFunction) bool {
	file, source := s.dialect.State.Source(function.Proto)
	if source == nil || s.entered[function.Proto] {
		return false
	}
	s.entered[function.Proto] = true
	outer := *s
	defer func() { s.function, s.file, s.locals = outer.function, outer.file, outer.locals }()
	s.function, s.file, s.locals = function, file, slices.Clone(source.ParList.Names)
	return s.block(source.Stmts)
}

// block reports whether every path through statements makes such a call.
func (s *search) block(statements []ast.Stmt) bool {
	defer func(locals []string) { s.locals = locals }(s.locals)
	for _, statement := range statements {
		if s.statement(statement) {
			return true
		} else if mayLeave(statement) {
			return false
		}
	}
	return false
}

func (s *search) statement(statement ast.Stmt) bool {
	switch st := statement.(type) {
	case *ast.LocalAssignStmt:
		defer func() { s.locals = append(s.locals, st.Names...) }()
		return s.any(st.Exprs...)
	case *ast.AssignStmt:
		return s.any(st.Lhs...) || s.any(st.Rhs...)
	case *ast.FuncCallStmt:
		return s.any(st.Expr)
	case *ast.ReturnStmt:
		return s.any(st.Exprs...)
	case *ast.DoBlockStmt:
		return s.block(st.Stmts)
	case *ast.RepeatStmt:
		return s.block(st.Stmts)
	case *ast.IfStmt:
		return s.any(st.Condition) || s.block(st.Else) && s.block(st.Then)
	case *ast.WhileStmt:
		return s.any(st.Condition)
	case *ast.NumberForStmt:
		return s.any(st.Init, st.Limit, st.Step)
	case *ast.GenericForStmt:
		return s.any(st.Exprs...)
	}
	return false
}

// mayLeave reports whether a statement may skip those after it.
func mayLeave(statement ast.Stmt) bool { return leaves(statement, true) }

func leaves(statement ast.Stmt, byBreak bool) bool {
	var inner []ast.Stmt
	switch st := statement.(type) {
	case *ast.ReturnStmt, *ast.GotoStmt:
		return true
	case *ast.BreakStmt:
		return byBreak
	case *ast.DoBlockStmt:
		inner = st.Stmts
	case *ast.IfStmt:
		inner = slices.Concat(st.Then, st.Else)
	case *ast.WhileStmt:
		inner, byBreak = st.Stmts, false
	case *ast.RepeatStmt:
		inner, byBreak = st.Stmts, false
	case *ast.NumberForStmt:
		inner, byBreak = st.Stmts, false
	case *ast.GenericForStmt:
		inner, byBreak = st.Stmts, false
	}
	return slices.ContainsFunc(inner, func(st ast.Stmt) bool { return leaves(st, byBreak) })
}

func (s *search) any(expressions ...ast.Expr) bool {
	return slices.ContainsFunc(expressions, s.expression)
}

func (s *search) expression(expression ast.Expr) bool {
	switch e := expression.(type) {
	case *ast.FuncCallExpr:
		return s.any(e.Func, e.Receiver) || s.any(e.Args...) || s.call(e)
	case *ast.AttrGetExpr:
		return s.any(e.Object, e.Key)
	case *ast.LogicalOpExpr:
		return s.any(e.Lhs)
	case *ast.RelationalOpExpr:
		return s.any(e.Lhs, e.Rhs)
	case *ast.ArithmeticOpExpr:
		return s.any(e.Lhs, e.Rhs)
	case *ast.StringConcatOpExpr:
		return s.any(e.Lhs, e.Rhs)
	case *ast.UnaryMinusOpExpr:
		return s.any(e.Expr)
	case *ast.UnaryNotOpExpr:
		return s.any(e.Expr)
	case *ast.UnaryLenOpExpr:
		return s.any(e.Expr)
	case *ast.TableExpr:
		return slices.ContainsFunc(e.Fields, func(f *ast.Field) bool { return s.any(f.Key, f.Value) })
	}
	return false
}

func (s *search) call(e *ast.FuncCallExpr) bool {
	callee := e.Func
	if callee == nil {
		callee = &ast.AttrGetExpr{Object: e.Receiver, Key: &ast.StringExpr{Value: e.Method}}
	}
	function, ok := s.resolve(callee).(*lua.LFunction)
	if !ok || !function.IsG {
		return ok && s.enter(function)
	}
	name := s.dialect.Name(function)
	if !frontend.Interpreted(name) {
		return false
	}
	s.note = sim.Note{Position: sim.Position{File: s.file, Line: e.Line()}, Reason: name + " is not compiled", Advice: frontend.InterpretedAdvice(name)}
	return true
}

// resolve returns what a name, or a field of one, stands for now, or nil.
func (s *search) resolve(expression ast.Expr) lua.LValue {
	switch e := expression.(type) {
	case *ast.IdentExpr:
		if slices.Contains(s.locals, e.Value) {
			return nil
		} else if slot := slices.Index(s.function.Proto.DbgUpvalues, e.Value); slot >= 0 {
			return s.function.Upvalues[slot].Value()
		}
		return s.function.Env.RawGetString(e.Value)
	case *ast.AttrGetExpr:
		table, isTable := s.resolve(e.Object).(*lua.LTable)
		if key, named := e.Key.(*ast.StringExpr); isTable && named {
			return table.RawGetString(key.Value)
		}
	}
	return nil
}
