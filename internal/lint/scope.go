package lint

import (
	"slices"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"

	"github.com/ncsrun/ncs/internal/lua51/number"
	"github.com/ncsrun/ncs/internal/lua51/trace"
	"github.com/ncsrun/ncs/internal/lua51/vm"
)

// A scope reads the variables of a Lua function that is in the middle of a call.
type scope struct {
	thread *lua.LState
	frame  *vm.Frame
}

func (s scope) names() []string {
	return slices.Concat(trace.SiteOf(s.frame).Locals(), s.frame.Fn.Proto.DbgUpvalues, stringKeys(s.frame.Fn.Env))
}

// evaluate gives the value of a literal, a name or a path, if that runs no code.
func (s scope) evaluate(source ast.Expr) (value lua.LValue, known bool) {
	switch source := source.(type) {
	case *ast.StringExpr:
		return lua.LString(source.Value), true
	case *ast.NumberExpr:
		x, ok := number.Parse(source.Value)
		return lua.LNumber(x), ok
	case *ast.IdentExpr:
		for register, name := range slices.Backward(trace.SiteOf(s.frame).Locals()) {
			if name == source.Value {
				return s.frame.Register(s.thread, register), true
			}
		}
		if i := slices.Index(s.frame.Fn.Proto.DbgUpvalues, source.Value); i >= 0 {
			return s.frame.Fn.Upvalues[i].Value(), true
		}
		return rawIndex(s.frame.Fn.Env, lua.LString(source.Value))
	case *ast.AttrGetExpr:
		object, _ := s.evaluate(source.Object)
		if key, known := s.evaluate(source.Key); known {
			return rawIndex(object, key)
		}
	}
	return lua.LNil, false
}

func rawIndex(object, key lua.LValue) (value lua.LValue, known bool) {
	table, ok := object.(*lua.LTable)
	if !ok {
		return lua.LNil, false
	}
	value = vm.Get(table, key)
	return value, value != lua.LNil || table.Metatable == lua.LNil
}

func stringKeys(table *lua.LTable) (keys []string) {
	for key := range vm.Entries(table) {
		if text, ok := key.(lua.LString); ok {
			keys = append(keys, string(text))
		}
	}
	return keys
}
