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

// shortCut is Fields with the handlers that it stands before.
type shortCut struct {
	fields           Fields
	slowGet, slowSet handler
}

// Serve offers each indexing of a userdata to fields first.
func (loop *Loop) Serve(fields Fields) {
	cut := &shortCut{fields, loop.handlers[lua.OP_GETTABLE], loop.handlers[lua.OP_SETTABLE]}
	loop.handlers[lua.OP_GETTABLE], loop.handlers[lua.OP_SETTABLE] = cut.get, cut.set
}

// get also serves a name that a table has, which repays tables for the extra call.
func (s *shortCut) get(l *lua.LState, instruction uint32, base *Frame) int {
	t := threadOf(l)
	var value lua.LValue
	switch key := t.operand(FieldC.Get(instruction)); object := t.operand(FieldB.Get(instruction)).(type) {
	case *lua.LUserData:
		value = s.fields.Get(object, key)
	case *lua.LTable:
		if name, ok := key.(lua.LString); ok {
			value = tableOf(object).strdict[string(name)]
		}
	}
	target := t.currentFrame.LocalBase + FieldA.Get(instruction)
	if value == nil || target >= len(t.reg.array) {
		return s.slowGet(l, instruction, base)
	}
	t.reg.array[target], t.reg.top = value, max(t.reg.top, target+1)
	return 0
}

func (s *shortCut) set(l *lua.LState, instruction uint32, base *Frame) int {
	t := threadOf(l)
	data, ok := t.operand(FieldA.Get(instruction)).(*lua.LUserData)
	if ok && s.fields.Set(data, t.operand(FieldB.Get(instruction)), t.operand(FieldC.Get(instruction))) {
		return 0
	}
	return s.slowSet(l, instruction, base)
}
