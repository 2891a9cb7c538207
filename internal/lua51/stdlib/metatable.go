package stdlib

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/lua51/argument"
	"github.com/ncsrun/ncs/internal/lua51/trace"
)

func getMetatable(l *lua.LState) int {
	// The metatable of numbers is part of how operators are mended.
	if argument.Any(l, 1).Type() == lua.LTNumber {
		return argument.Return(l, lua.LNil)
	}
	return argument.Return(l, l.GetMetatable(l.Get(1)))
}

func setMetatable(l *lua.LState) int {
	table, metatable := argument.Table(l, 1), metatableArgument(l)
	if l.GetMetaField(table, "__metatable") != lua.LNil {
		argument.Fail(l, "cannot change a protected metatable")
	}
	table.Metatable = metatable
	return argument.Return(l, table)
}

func metatableArgument(l *lua.LState) lua.LValue {
	metatable := l.Get(2)
	if l.GetTop() < 2 || metatable != lua.LNil && metatable.Type() != lua.LTTable {
		argument.Bad(l, 2, "nil or table expected")
	}
	return metatable
}

// ownMetatable finds the metatable of a value that a script has made, and is nil for any other.
func ownMetatable(value lua.LValue) *lua.LValue {
	switch value := value.(type) {
	case *lua.LTable:
		return &value.Metatable
	case *lua.LUserData:
		if value.Value == (proxy{}) {
			return &value.Metatable
		}
	}
	return nil
}

// getRawMetatable passes over __metatable, unless it protects an object of the host's.
func getRawMetatable(l *lua.LState) int {
	if metatable := ownMetatable(l.Get(1)); metatable != nil {
		return argument.Return(l, *metatable)
	}
	return getMetatable(l)
}

// setRawMetatable refuses whole types and the host's objects, on whose behaviour compiled code relies.
func setRawMetatable(l *lua.LState) int {
	wanted := metatableArgument(l)
	if metatable := ownMetatable(l.Get(1)); metatable != nil {
		*metatable = wanted
	} else if getMetatable(l); l.Get(-1) != wanted {
		argument.Bad(l, 1, "only a table or a proxy can be given a metatable, not this "+l.Get(1).Type().String())
	}
	return argument.Return(l, lua.LTrue)
}

// proxy is the value of a script's own userdata, so that none can borrow the
// metatable of a host's.
type proxy struct{}

func newProxy(l *lua.LState) int {
	made := l.NewUserData()
	made.Value = proxy{}
	switch model, isUserData := l.Get(1).(*lua.LUserData); {
	case l.Get(1) == lua.LTrue:
		made.Metatable = l.CreateTable(0, 0)
	case isUserData && model.Value == proxy{} && model.Metatable != lua.LNil:
		made.Metatable = model.Metatable
	case lua.LVAsBool(l.Get(1)):
		argument.Bad(l, 1, "boolean or proxy expected")
	}
	return argument.Return(l, made)
}

// functionAt returns argument 1 if it is a function, else the one at that level.
func functionAt(l *lua.LState) *lua.LFunction {
	if function, ok := l.Get(1).(*lua.LFunction); ok {
		return function
	}
	level := argument.IntOr(l, 1, 1)
	frame, exists := trace.Level(l, level)
	switch {
	case level < 0:
		argument.Bad(l, 1, "level must be non-negative")
	case !exists:
		argument.Bad(l, 1, "invalid level")
	case frame == nil:
		argument.Fail(l, "no function environment for tail call at level %d", level)
	}
	return frame.Fn
}

func getEnvironment(l *lua.LState) int {
	if function := functionAt(l); !function.IsG {
		return argument.Return(l, function.Env)
	}
	return argument.Return(l, l.Env)
}

func setEnvironment(l *lua.LState) int {
	environment := argument.Table(l, 2)
	if l.Get(1).Type() != lua.LTFunction && argument.Number(l, 1) == 0 {
		l.Env = environment
		return 0
	}
	function := functionAt(l)
	if function.IsG {
		argument.Fail(l, "'setfenv' cannot change environment of given object")
	}
	function.Env = environment
	return argument.Return(l, function)
}

// getObjectEnvironment is debug.getfenv, for which a number is no level.
func getObjectEnvironment(l *lua.LState) int {
	if argument.Any(l, 1).Type() != lua.LTFunction {
		return argument.Return(l, lua.LNil)
	}
	return getEnvironment(l)
}

func setObjectEnvironment(l *lua.LState) int {
	if argument.Table(l, 2); l.Get(1).Type() != lua.LTFunction {
		argument.Fail(l, "'setfenv' cannot change environment of given object")
	}
	return setEnvironment(l)
}
