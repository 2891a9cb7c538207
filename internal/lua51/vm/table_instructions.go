package vm

import lua "github.com/yuin/gopher-lua"

// useTables replaces the instructions that would miss far items or waste memory.
func (loop *Loop) useTables() {
	loop.handlers[lua.OP_GETTABLE], loop.handlers[lua.OP_SETTABLE] = loop.getTable, loop.setTable
	loop.handlers[lua.OP_NEWTABLE], loop.handlers[lua.OP_SETLIST] = newTable, setList
	loop.handlers[lua.OP_SETGLOBAL] = setGlobal
}

// Index is object[key], with metamethods and errors.
func Index(l *lua.LState, object, key lua.LValue) lua.LValue {
	for range lua.MaxTableGetLoop {
		t, isTable := object.(*lua.LTable)
		if isTable {
			if value := Get(t, key); !isNil(value) || isNil(t.Metatable) {
				return value
			}
		}
		handler := l.GetMetaField(object, "__index")
		if isNil(handler) && isTable {
			return lua.LNil
		}
		if _, isFunction := handler.(*lua.LFunction); isFunction || isNil(handler) {
			return l.GetTable(object, key)
		}
		object = handler
	}
	l.RaiseError("too many recursions in gettable")
	return nil
}

// Assign is object[key] = value, with metamethods and errors.
func Assign(l *lua.LState, object, key, value lua.LValue) {
	for range lua.MaxTableGetLoop {
		t, isTable := object.(*lua.LTable)
		handler := lua.LNil
		if !isTable || !isNil(t.Metatable) {
			handler = l.GetMetaField(object, "__newindex")
		}
		if isTable && (isNil(handler) || !isNil(Get(t, key))) {
			RawSet(l, t, key, value)
			return
		}
		if _, isFunction := handler.(*lua.LFunction); isFunction || isNil(handler) {
			l.SetTable(object, key, value)
			return
		}
		object = handler
	}
	l.RaiseError("too many recursions in settable")
}

// RawSet is Store that raises an error for a key that is nil or NaN.
func RawSet(l *lua.LState, t *lua.LTable, key, value lua.LValue) {
	if n, isNumber := key.(lua.LNumber); isNumber && n != n || isNil(key) { //nolint:staticcheck // the test for NaN
		l.RawSet(t, key, value)
	}
	Store(t, key, value)
}

func (loop *Loop) getTable(l *lua.LState, instruction uint32, base *Frame) int {
	t := threadOf(l)
	object, key := t.operand(FieldB.Get(instruction)), t.operand(FieldC.Get(instruction))
	var value lua.LValue
	if data, ok := object.(*lua.LUserData); ok && loop.fields != nil {
		value = loop.fields.Get(data, key)
	}
	if value == nil {
		value = Index(l, object, key)
	}
	t.reserveResult(l, instruction, base)
	t.setResult(instruction, value)
	return 0
}

func (loop *Loop) setTable(l *lua.LState, instruction uint32, _ *Frame) int {
	t := threadOf(l)
	object, key, value := t.operand(FieldA.Get(instruction)), t.operand(FieldB.Get(instruction)), t.operand(FieldC.Get(instruction))
	switch object := object.(type) {
	case *lua.LUserData:
		if loop.fields != nil && loop.fields.Set(object, key, value) {
			return 0
		}
	case *lua.LTable:
		if object == loop.guarded {
			loop.check(key)
		} else if index, isItem := itemIndex(key); isItem && isNil(object.Metatable) {
			tableOf(object).setItem(index, value)
			return 0
		}
	}
	Assign(l, object, key, value)
	return 0
}

func setGlobal(l *lua.LState, instruction uint32, _ *Frame) int {
	t := threadOf(l)
	function := t.currentFrame.Fn
	Assign(l, function.Env, function.Proto.Constants[fieldBx.Get(instruction)], t.operand(FieldA.Get(instruction)))
	return 0
}

func newTable(l *lua.LState, instruction uint32, base *Frame) int {
	t := threadOf(l)
	t.reserveResult(l, instruction, base)
	t.setResult(instruction, NewTable(SizeHint(FieldB.Get(instruction)), SizeHint(FieldC.Get(instruction))))
	return 0
}

// SizeHint decodes an operand of NEWTABLE, a float with three bits of mantissa.
func SizeHint(operand int) int {
	if operand < 8 {
		return operand
	}
	return (operand&7 | 8) << (operand>>3 - 1)
}

func setList(l *lua.LState, instruction uint32, _ *Frame) int {
	t := threadOf(l)
	frame := t.currentFrame
	register, count, batch := frame.LocalBase+FieldA.Get(instruction), FieldB.Get(instruction), FieldC.Get(instruction)
	if batch == 0 {
		batch = int(frame.Fn.Proto.Code[frame.Pc])
		frame.Pc++
	}
	if count == 0 {
		count = t.reg.top - register - 1
	}
	list, before := t.reg.array[register].(*lua.LTable), (batch-1)*lua.FieldsPerFlush
	for i := 1; i <= count; i++ {
		StoreIndex(list, before+i, t.reg.array[register+i])
	}
	return 0
}

// reserveResult has gopher-lua grow the stack if the instruction's result lies beyond it.
func (t *thread) reserveResult(l *lua.LState, instruction uint32, base *Frame) {
	if t.currentFrame.LocalBase+FieldA.Get(instruction) >= len(t.reg.array) {
		handlers[lua.OP_LOADBOOL](l, FieldC.With(instruction, 0), base)
	}
}
