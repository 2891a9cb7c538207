package resumable

import (
	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"

	"github.com/ncsrun/ncs/internal/lua51"
	"github.com/ncsrun/ncs/internal/lua51/argument"
	"github.com/ncsrun/ncs/internal/lua51/syntax"
	"github.com/ncsrun/ncs/internal/lua51/vm"
)

func (l *lowerer) loop(statement ast.Stmt) {
	line, top, outer := statement.Line(), l.newLabel(), l.exit
	l.exit = l.newLabel()
	switch s := statement.(type) {
	case *ast.WhileStmt:
		l.label(line, top)
		l.jumpUnless(l.lift(s.Condition), l.exit)
		l.body(line, s.Stmts)
	case *ast.RepeatStmt:
		l.label(line, top)
		l.block(line, func() {
			l.statements(s.Stmts)
			l.jumpUnless(not(l.lift(s.Condition)), l.exit)
		})
	case *ast.NumberForStmt:
		l.numericFor(s, top)
	case *ast.GenericForStmt:
		l.genericFor(s, top)
	}
	l.emit(jump(line, top))
	l.label(line, l.exit)
	l.exit = outer
}

// numericFor saves no limit or step that is a literal, so an edit to one applies at once.
func (l *lowerer) numericFor(s *ast.NumberForStmt, top string) {
	line, own := s.Line(), l.declared[s][0]
	if s.Step == nil {
		s.Step = number(line, 1)
	}
	l.liftAll([]*ast.Expr{&s.Init, &s.Limit, &s.Step}, nil)
	bound := func(value ast.Expr, role string) func() ast.Expr {
		if _, isText := value.(*ast.StringExpr); isText || !isLiteral(value) || !isNumeric(value) {
			v := l.temporary(role + " of the loop over " + s.Name)
			l.assign(line, []*variable{v}, helper(line, forNumber(role), value))
			return func() ast.Expr { return l.mention(line, v) }
		}
		return func() ast.Expr { return value }
	}
	initial, limit, step := bound(s.Init, "initial value"), bound(s.Limit, "limit"), bound(s.Step, "step")

	// The script's variable can be the counter, unless it must be a new one in each round.
	counter := own
	if own.assigned || own.captured {
		counter = l.temporary("counter of the loop over " + s.Name)
	} else {
		l.enter(l.hoist(own))
	}
	count := func() ast.Expr { return l.mention(line, counter) }
	advance := func(from ast.Expr, operator string) {
		l.assign(line, []*variable{counter}, syntax.At(line, &ast.ArithmeticOpExpr{Operator: operator, Lhs: from, Rhs: step()}))
	}
	advance(initial(), "-") // as Lua does, which shows in the rounding
	l.label(line, top)
	advance(count(), "+")
	rising := func() ast.Expr { return compare(step(), ">", number(line, 0)) }
	within := compare(count(), "<=", limit())
	if literal, ok := s.Step.(*ast.NumberExpr); !ok || literal.Value != "1" {
		within = logical(logical(rising(), "and", within), "or", logical(not(rising()), "and", compare(count(), ">=", limit())))
	}
	l.jumpUnless(within, l.exit)
	l.block(line, func() {
		if counter != own {
			l.assign(line, []*variable{l.enter(l.hoist(own))}, count())
		}
		l.statements(s.Stmts)
	})
}

func isNumeric(literal ast.Expr) bool {
	_, isNumber := literal.(*ast.NumberExpr)
	return isNumber || operands(literal) != nil
}

func forNumber(role string) lua.LGFunction {
	return func(l *lua.LState) int {
		x, ok := argument.AsNumber(l.Get(1))
		if !ok {
			argument.Fail(l, "'for' %s must be a number", role)
		}
		return argument.Return(l, lua.LNumber(x))
	}
}

// IteratorPrefix begins the Name of the variable that holds a generic for's function.
const IteratorPrefix = "(iterator of"

func (l *lowerer) genericFor(s *ast.GenericForStmt, top string) {
	line, over := s.Line(), " of the loop over "+s.Names[0]
	l.liftAll(slots(s.Exprs), nil)
	state := []*variable{l.temporary("iterator" + over), l.temporary("table" + over), l.temporary("place" + over)}
	l.assign(line, state, helper(line, l.beginLoop, s.Exprs...))
	l.label(line, top)
	l.block(line, func() {
		for _, v := range l.declared[s] {
			l.enter(l.hoist(v))
		}
		next := helper(line, continueLoop, l.mention(line, state[0]), l.mention(line, state[1]), l.mention(line, state[2]))
		l.assign(line, append(state[2:], l.declared[s]...), next)
		l.jumpUnless(compare(l.mention(line, l.declared[s][0]), "~=", syntax.At(line, &ast.NilExpr{})), l.exit)
		l.statements(s.Stmts)
	})
}

// beginLoop replaces the iterator of ipairs with true, and that of pairs with a
// list of the keys: their order may differ after a load, and next could not go on
// from one that has been removed.
func (c *Compiler) beginLoop(l *lua.LState) int {
	l.SetTop(3)
	table, isTable := l.Get(2).(*lua.LTable)
	switch iterator := l.Get(1); {
	case !isTable:
	case iterator == c.nextItem:
		l.Replace(1, lua.LTrue)
		return 3
	case l.Get(3) == lua.LNil && (iterator == c.next || isBuiltin(c.state, iterator, "next")):
		var keys []lua.LValue
		for key := range vm.Entries(table) {
			keys = append(keys, key)
		}
		return argument.Return(l, vm.NewList(keys), table, vm.Integer(0))
	}
	if iterator := l.Get(1); iterator.Type() != lua.LTFunction && l.GetMetaField(iterator, "__call") == lua.LNil {
		argument.Fail(l, "attempt to call a %s value", iterator.Type())
	}
	return 3
}

func isBuiltin(state *lua51.State, value lua.LValue, name string) bool {
	function, ok := value.(*lua.LFunction)
	return ok && state.Builtin(function) == name
}

// continueLoop returns the next place, and then the values of the loop's variables.
func continueLoop(l *lua.LState) int {
	keys, listed := l.Get(1).(*lua.LTable)
	if l.Get(1) != lua.LTrue && (!listed || keys.Metatable != lua.LNil) {
		l.Call(2, lua.MultRet)
		l.Insert(l.Get(1), 1)
		return l.GetTop()
	}
	table, place := argument.Table(l, 2), argument.Int(l, 3)+1
	if !listed {
		if value := vm.GetIndex(table, place); value != lua.LNil {
			return argument.Return(l, vm.Integer(place), vm.Integer(place), value)
		}
		return 0
	}
	for ; place <= len(vm.Array(keys)); place++ {
		if key := vm.GetIndex(keys, place); key != lua.LNil && vm.Get(table, key) != lua.LNil {
			return argument.Return(l, vm.Integer(place), key, vm.Get(table, key))
		}
	}
	return 0
}
