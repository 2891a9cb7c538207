package resumable

import (
	"slices"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"

	"github.com/ncsrun/ncs/internal/lua51/argument"
	"github.com/ncsrun/ncs/internal/lua51/syntax"
	"github.com/ncsrun/ncs/internal/lua51/vm"
)

// site is a point whose statements wait for liveness to say what they save.
type site struct {
	*Point
	visible []*variable
	node    *flowNode // just after it
	stop    *ast.ReturnStmt
	restore *ast.DoBlockStmt
}

// point emits a wait or an await, whose operands hold no other. It returns its results.
func (l *lowerer) point(call *ast.FuncCallExpr) ast.Expr {
	line := call.Line()
	s := &site{Point: &Point{Number: len(l.sites) + 1, File: l.file, Line: line, Await: call.Func == nil}, visible: slices.Clone(l.visible)}
	s.stop = syntax.At(line, &ast.ReturnStmt{Exprs: []ast.Expr{number(line, s.Number), syntax.At(line, &ast.NilExpr{})}})
	s.restore = syntax.At(line, &ast.DoBlockStmt{})
	results, after := helper(line, func(*lua.LState) int { return 0 }), l.newLabel()
	if s.Await {
		results = helper(line, l.hooks.Results)
		l.emit(when(helper(line, l.hooks.Await, append([]ast.Expr{call.Receiver}, call.Args...)...), s.stop))
		l.emit(jump(line, after))
	} else {
		l.readWait(s, call.Args)
		l.emit(syntax.At(line, &ast.DoBlockStmt{Stmts: []ast.Stmt{s.stop}}))
	}
	l.sites = append(l.sites, s)
	l.addEntry(line)
	l.emit(s.restore)
	l.label(line, after)
	s.node, results.AdjustRet = l.flow[len(l.flow)-1], call.AdjustRet
	return results
}

func (l *lowerer) readWait(s *site, arguments []ast.Expr) {
	if len(arguments) > 2 {
		syntax.Fail(s.Line, "ncs.wait: too many arguments; it is ncs.wait(seconds, label)")
	}
	if len(arguments) > 0 {
		s.stop.Exprs[1] = arguments[0]
		if call, ok := arguments[0].(*ast.FuncCallExpr); ok {
			call.AdjustRet = true
		}
	}
	if len(arguments) < 2 {
		return
	}
	label, literal := arguments[1].(*ast.StringExpr)
	if !literal || label.Value == "" {
		syntax.Fail(s.Line, `ncs.wait: the label must be a literal string, as in ncs.wait(2, "rest"), since a reload looks for it in the source`)
	}
	if i := slices.IndexFunc(l.sites, func(other *site) bool { return other.Label == label.Value }); i >= 0 {
		syntax.Fail(s.Line, "ncs.wait: the label %q is also on line %d, so a reload could not tell the two apart", label.Value, l.sites[i].Line)
	}
	s.Label = label.Value
}

// finishSites has each point save and restore its variables.
func (l *lowerer) finishSites() (points []*Point) {
	findLiveVariables(l.flow)
	counts := map[bool]int{}
	for _, s := range l.sites {
		for _, v := range s.visible {
			if live := s.node.live[v]; live || !v.hidden {
				l.keep(s, v, live)
			}
		}
		if !l.flat {
			s.restore.Stmts = append(s.restore.Stmts, assignment(syntax.At(s.Line, &ast.IdentExpr{Value: resumeAt}), syntax.At(s.Line, &ast.FalseExpr{})))
		}
		counts[s.Await]++
		s.Position, points = counts[s.Await], append(points, s.Point)
	}
	for _, p := range points {
		p.Among = counts[p.Await]
	}
	return points
}

func (l *lowerer) keep(s *site, v *variable, live bool) {
	value, saved := l.mention(s.Line, v), ast.Expr(syntax.At(s.Line, &ast.IdentExpr{Value: savedName(len(s.Variables))}))
	if v.shared() {
		capture := func() ast.Expr {
			body := syntax.At(s.Line, &ast.ReturnStmt{Exprs: []ast.Expr{l.mention(s.Line, v)}})
			return syntax.At(s.Line, &ast.FunctionExpr{ParList: &ast.ParList{}, Stmts: []ast.Stmt{body}})
		}
		value, saved = helper(s.Line, makeCell, capture()), helper(s.Line, reopenCell, saved, capture())
	}
	s.stop.Exprs = append(s.stop.Exprs, value)
	s.restore.Stmts = append(s.restore.Stmts, assignment(l.mention(s.Line, v), saved))
	s.Variables = append(s.Variables, Variable{v.saved, live})
}

// A cell stands for a variable that closures share with the function. One of them
// may be called while it waits, as a callback is, and both sides must see one variable.
type cell struct{ *lua.Upvalue }

// Contents returns the present value of a variable that a step function returned.
// That may be a cell, which it takes back in place of the value.
func Contents(variable lua.LValue) (value lua.LValue, isCell bool) {
	if data, ok := variable.(*lua.LUserData); ok {
		if c, ok := data.Value.(cell); ok {
			return c.Value(), true
		}
	}
	return variable, false
}

func makeCell(l *lua.LState) int {
	return argument.Return(l, &lua.LUserData{Value: cell{l.Get(1).(*lua.LFunction).Upvalues[0]}, Metatable: lua.LNil})
}

func reopenCell(l *lua.LState) int {
	value, isCell := Contents(l.Get(1))
	if isCell {
		vm.Reopen(l, l.Get(1).(*lua.LUserData).Value.(cell).Upvalue, l.Get(2).(*lua.LFunction).Upvalues[0])
	}
	return argument.Return(l, value)
}
