package vm

import lua "github.com/yuin/gopher-lua"

// Fields is a short cut past the __index and __newindex of some userdata, whose
// call frames cost several times the access itself. It must agree with them,
// raise nothing and run no Lua. What it declines goes to the metamethod.
type Fields interface {
	// Get declines by returning Go's nil.
	Get(data *lua.LUserData, key lua.LValue) lua.LValue
	// Set declines by returning false, having changed nothing.
	Set(data *lua.LUserData, key, value lua.LValue) bool
}

// Serve offers each indexing of a userdata to fields first.
func (loop *Loop) Serve(fields Fields) {
	get, set := loop.handlers[lua.OP_GETTABLE], loop.handlers[lua.OP_SETTABLE]
	loop.handlers[lua.OP_GETTABLE] = func(l *lua.LState, instruction uint32, base *Frame) int {
		t := threadOf(l)
		data, ok := t.operand(FieldB.Get(instruction)).(*lua.LUserData)
		if !ok {
			return get(l, instruction, base)
		}
		target := t.currentFrame.LocalBase + FieldA.Get(instruction)
		value := fields.Get(data, t.operand(FieldC.Get(instruction)))
		if value == nil || target >= len(t.reg.array) {
			return get(l, instruction, base)
		}
		t.reg.array[target], t.reg.top = value, max(t.reg.top, target+1)
		return 0
	}
	loop.handlers[lua.OP_SETTABLE] = func(l *lua.LState, instruction uint32, base *Frame) int {
		t := threadOf(l)
		data, ok := t.operand(FieldA.Get(instruction)).(*lua.LUserData)
		if ok && fields.Set(data, t.operand(FieldB.Get(instruction)), t.operand(FieldC.Get(instruction))) {
			return 0
		}
		return set(l, instruction, base)
	}
}
