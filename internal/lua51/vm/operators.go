package vm

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/lua51/number"
)

// setResult stores the result of an instruction.
func (t *thread) setResult(instruction uint32, value lua.LValue) {
	// The compiler counts every such register into the size of the frame.
	target := t.currentFrame.LocalBase + FieldA.Get(instruction)
	t.reg.array[target], t.reg.top = value, max(t.reg.top, target+1)
}

// length is #. As in 5.1 it ignores __len on tables, and is never linear.
func length(l *lua.LState, instruction uint32, base *Frame) int {
	t := threadOf(l)
	switch operand := t.operand(FieldB.Get(instruction)).(type) {
	case *lua.LTable:
		t.setResult(instruction, Integer(Length(operand)))
		return 0
	case lua.LString:
	default:
		if l.GetMetaField(operand, "__len") == lua.LNil {
			l.RaiseError("attempt to get length of a %s value", operand.Type())
		}
	}
	return handlers[lua.OP_LEN](l, instruction, base)
}

// power is ^, with the same bits on every machine.
func power(l *lua.LState, instruction uint32, base *Frame) int {
	t := threadOf(l)
	a, leftIsNumber := t.operand(FieldB.Get(instruction)).(lua.LNumber)
	b, rightIsNumber := t.operand(FieldC.Get(instruction)).(lua.LNumber)
	if !leftIsNumber || !rightIsNumber {
		return handlers[lua.OP_POW](l, instruction, base)
	}
	t.setResult(instruction, lua.LNumber(number.Pow(float64(a), float64(b))))
	return 0
}
