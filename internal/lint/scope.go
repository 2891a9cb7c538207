package lint

import (
	"maps"
	"slices"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"

	"github.com/ncsrun/ncs/internal/lua51/number"
	"github.com/ncsrun/ncs/internal/lua51/trace"
	"github.com/ncsrun/ncs/internal/lua51/vm"
)

// A scope reads the variables that some code sees.
type scope interface {
	file() string
	names() []string
	read(name *ast.IdentExpr) (value lua.LValue, known bool)
}

// callScope is that of a Lua function that is in the middle of a call.
type callScope struct {
	thread *lua.LState
	frame  *vm.Frame
}

func (s callScope) file() string { return s.frame.Fn.Proto.SourceName }

func (s callScope) read(source *ast.IdentExpr) (value lua.LValue, known bool) {
	for register, name := range slices.Backward(trace.SiteOf(s.frame).Locals()) {
		if name == source.Value {
			return s.frame.Register(s.thread, register), true
		}
	}
	if i := slices.Index(s.frame.Fn.Proto.DbgUpvalues, source.Value); i >= 0 {
		return s.frame.Fn.Upvalues[i].Value(), true
	}
	return rawIndex(s.frame.Fn.Env, lua.LString(source.Value))
}

func (s callScope) names() []string {
	return slices.Concat(trace.SiteOf(s.frame).Locals(), s.frame.Fn.Proto.DbgUpvalues, stringKeys(s.frame.Fn.Env))
}

// fileScope is that of a top level that has ended. Of its locals it knows those that it left behind.
type fileScope struct {
	*program
	topLevel *function
	globals  *lua.LTable
	locals   map[string]lua.LValue
}

func (s fileScope) file() string { return s.topLevel.file }

func (s fileScope) names() []string {
	return append(slices.Sorted(maps.Keys(s.locals)), stringKeys(s.globals)...)
}

func (s fileScope) read(name *ast.IdentExpr) (value lua.LValue, known bool) {
	v := s.variables[name]
	if v.isGlobal() {
		return rawIndex(s.globals, lua.LString(v.name))
	}
	// The value could be a namesake's, or one that came later.
	if s.locals[v.name] == nil || v.assignments > 0 || slices.ContainsFunc(s.topLevel.locals, func(other *variable) bool { return other != v && other.name == v.name }) {
		return lua.LNil, false
	}
	return s.locals[v.name], true
}

// evaluate gives the value of a literal, a name or a path, if that runs no code.
func evaluate(s scope, source ast.Expr) (value lua.LValue, known bool) {
	switch source := source.(type) {
	case *ast.StringExpr:
		return lua.LString(source.Value), true
	case *ast.NumberExpr:
		x, ok := number.Parse(source.Value)
		return lua.LNumber(x), ok
	case *ast.IdentExpr:
		return s.read(source)
	case *ast.AttrGetExpr:
		object, _ := evaluate(s, source.Object)
		if key, known := evaluate(s, source.Key); known {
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
