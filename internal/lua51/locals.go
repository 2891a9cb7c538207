package lua51

import (
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"

	"github.com/ncsrun/ncs/internal/lua51/syntax"
	"github.com/ncsrun/ncs/internal/lua51/trace"
)

// Local is a file-level local, with the value that it had when its file ended.
type Local struct {
	File, Name string
	Value      lua.LValue
	// Declared is the expression that it was declared with, or nil.
	Declared ast.Expr
}

// CollectLocals runs work, and returns the file-level locals of the files that were
// loaded and run meanwhile, in the order in which those ended.
func (s *State) CollectLocals(work func()) (locals []Local) {
	s.locals = &locals
	defer func() { s.locals = nil }()
	work()
	return locals
}

// reportingLocals returns file with a call for each local before its end, since
// one that no function captures would be gone afterwards.
func (s *State) reportingLocals(file *File) *File {
	// The calls need registers, of which there are 200.
	const mostLocals = 195
	if s.locals == nil || !strings.HasPrefix(file.Origin, "@") {
		return file
	}
	var locals []Local
	end, line := len(file.Stmts), 1
	for i, statement := range file.Stmts {
		line = max(statement.Line(), statement.LastLine())
		switch statement := statement.(type) {
		case *ast.LocalAssignStmt:
			for n, name := range statement.Names {
				if locals = append(locals, Local{File: file.Name, Name: name}); n < len(statement.Exprs) {
					locals[len(locals)-1].Declared = statement.Exprs[n]
				}
			}
		case *ast.ReturnStmt:
			end = i
		case *ast.LabelStmt:
			return file // a goto may be jumping past locals, to the very end
		}
	}
	if len(locals) > mostLocals {
		return file
	}
	reporting := *file
	reporting.Stmts = slices.Clone(file.Stmts[:end])
	for i, local := range locals {
		if slices.ContainsFunc(locals[i+1:], func(later Local) bool { return later.Name == local.Name }) {
			continue
		}
		report := trace.Hidden(func(l *lua.LState) int {
			if local.Value = l.Get(1); s.locals != nil {
				*s.locals = append(*s.locals, local)
			}
			return 0
		})
		call := &ast.FuncCallExpr{Func: syntax.At(line, &syntax.Constant{Value: report}), Args: []ast.Expr{syntax.At(line, &ast.IdentExpr{Value: local.Name})}}
		reporting.Stmts = append(reporting.Stmts, syntax.At(line, &ast.FuncCallStmt{Expr: syntax.At(line, call)}))
	}
	reporting.Stmts = append(reporting.Stmts, file.Stmts[end:]...)
	return &reporting
}

// Loaded returns package.loaded, as require knows it.
func (s *State) Loaded() *lua.LTable { return s.loaded }
