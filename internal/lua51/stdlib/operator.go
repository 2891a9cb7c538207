package stdlib

import (
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/lua51/argument"
	"github.com/ncsrun/ncs/internal/lua51/number"
	"github.com/ncsrun/ncs/internal/lua51/rewrite"
	"github.com/ncsrun/ncs/internal/lua51/trace"
	"github.com/ncsrun/ncs/internal/lua51/vm"
)

var arithmeticEvents = []struct{ event, symbol string }{
	{"__add", "+"}, {"__sub", "-"}, {"__mul", "*"}, {"__div", "/"}, {"__mod", "%"}, {"__pow", "^"},
}

// Operators mends the operators. It gives numbers and strings metatables, which
// the machine consults only when an operand is not a number, so that strings
// convert as in 5.1. It returns the function that stands for ...
func (b *Library) Operators(l *lua.LState, stringModule *lua.LTable) (concatenate *lua.LFunction) {
	numbers, texts := l.CreateTable(0, len(arithmeticEvents)), l.CreateTable(0, len(arithmeticEvents)+1)
	texts.RawSetString("__index", stringModule)
	for _, operator := range arithmeticEvents {
		handler := trace.Hidden(arithmetic(operator.event, number.Operators[operator.symbol]))
		numbers.RawSetString(operator.event, handler)
		texts.RawSetString(operator.event, handler)
	}
	l.SetMetatable(lua.LNumber(0), numbers)
	l.SetMetatable(lua.LString(""), texts)
	return trace.Hidden(b.concatenate)
}

// scriptHandler returns the first metamethod of the operands that is not hidden.
func scriptHandler(l *lua.LState, event string, operands ...lua.LValue) lua.LValue {
	for _, operand := range operands {
		handler := l.GetMetaField(operand, event)
		if function, ok := handler.(*lua.LFunction); handler != lua.LNil && (!ok || function.Env != nil) {
			return handler
		}
	}
	return lua.LNil
}

func failOperand(l *lua.LState, action string, index int, operand lua.LValue) {
	argument.Fail(l, "%s", trace.Attempt(action, trace.SiteOf(vm.Current(l).Parent), index, operand.Type().String()))
}

func arithmetic(event string, operate func(a, b float64) float64) lua.LGFunction {
	return func(l *lua.LState) int {
		left, right := l.Get(1), l.Get(2)
		a, leftIsNumber := argument.AsNumber(left)
		b, rightIsNumber := argument.AsNumber(right)
		if leftIsNumber && rightIsNumber {
			return argument.Return(l, lua.LNumber(operate(a, b)))
		}
		event := event
		if event == "__sub" && rewrite.IsNegation(left) {
			event, left = "__unm", right
		}
		if handler := scriptHandler(l, event, left, right); handler != lua.LNil {
			return argument.Return(l, argument.Apply(l, handler, left, right))
		}
		if leftIsNumber {
			failOperand(l, "perform arithmetic on", 1, right)
		}
		failOperand(l, "perform arithmetic on", 0, left)
		return 0
	}
}

// concatenate works from the right, joining each run of strings and numbers at once.
func (b *Library) concatenate(l *lua.LState) int {
	if joined := vm.Concat(vm.Arguments(l)); joined != nil {
		return argument.Return(l, joined)
	}
	for last := l.GetTop(); last > 1; last = l.GetTop() {
		operands := vm.Arguments(l)
		first := last
		for first > 0 && lua.LVCanConvToString(operands[first-1]) {
			first--
		}
		var result lua.LValue
		if last-first >= 2 {
			result = b.join(operands[first:])
		} else {
			first = last - 2
			result = concatenatePair(l, first, operands[first], operands[first+1])
		}
		l.SetTop(first)
		l.Push(result)
	}
	return 1
}

func concatenatePair(l *lua.LState, index int, left, right lua.LValue) lua.LValue {
	handler := scriptHandler(l, "__concat", left, right)
	if handler == lua.LNil {
		if lua.LVCanConvToString(left) {
			index, left = index+1, right
		}
		failOperand(l, "concatenate", index, left)
	}
	return argument.Apply(l, handler, left, right)
}

func (b *Library) join(pieces []lua.LValue) lua.LValue {
	const usualNumber = 8
	size := 0
	for _, piece := range pieces {
		if text, ok := piece.(lua.LString); ok {
			size += len(text)
		} else {
			size += usualNumber
		}
	}
	b.Limits.Reserve(float64(size))
	var joined strings.Builder
	joined.Grow(size)
	for _, piece := range pieces {
		if text, ok := piece.(lua.LString); ok {
			joined.WriteString(string(text))
		} else {
			var digits [32]byte
			joined.Write(number.Append(digits[:0], float64(piece.(lua.LNumber))))
		}
	}
	return lua.LString(joined.String())
}
