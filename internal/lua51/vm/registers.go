package vm

import lua "github.com/yuin/gopher-lua"

// Register returns what a Lua function's frame on l holds in one of its registers.
func (f *Frame) Register(l *lua.LState, register int) lua.LValue {
	if value := threadOf(l).reg.array[f.LocalBase+register]; value != nil {
		return value
	}
	return lua.LNil
}
