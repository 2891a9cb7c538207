// Package argument checks the arguments of library functions and raises errors,
// with Lua 5.1's conversions and wording.
package argument

import (
	"fmt"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/lua51/number"
	"github.com/ncsrun/ncs/internal/lua51/trace"
	"github.com/ncsrun/ncs/internal/lua51/vm"
)

// Throw raises a value as it is. Its kind tells it from the machine's own
// errors, which are reworded when caught.
func Throw(value lua.LValue) { panic(&lua.ApiError{Type: lua.ApiErrorError, Object: value}) }

// Fail raises a message at the line that called the running Go function.
func Fail(l *lua.LState, format string, arguments ...any) {
	position := ""
	if frame := vm.Current(l); frame != nil {
		position = trace.Position(frame.Parent)
	}
	Throw(lua.LString(position + fmt.Sprintf(format, arguments...)))
}

// Bad raises an error about argument n.
func Bad(l *lua.LState, n int, problem string) {
	name := trace.Name(vm.Current(l))
	switch {
	case name.Kind == "":
		name.Name = "?"
	case name.Kind == "method" && n == 1:
		Fail(l, "calling '%s' on bad self (%s)", name.Name, problem)
	case name.Kind == "method":
		n--
	}
	Fail(l, "bad argument #%d to '%s' (%s)", n, name.Name, problem)
}

// Expected raises an error about the type of argument n.
func Expected(l *lua.LState, n int, typeName string) {
	got := "no value"
	if n <= l.GetTop() {
		got = l.Get(n).Type().String()
	}
	Bad(l, n, typeName+" expected, got "+got)
}

// Any returns argument n, which must be given, if only as nil.
func Any(l *lua.LState, n int) lua.LValue {
	if n > l.GetTop() {
		Bad(l, n, "value expected")
	}
	return l.Get(n)
}

// Table returns argument n, which must be a table.
func Table(l *lua.LState, n int) *lua.LTable {
	table, ok := l.Get(n).(*lua.LTable)
	if !ok {
		Expected(l, n, "table")
	}
	return table
}

// Function returns argument n, which must be a function.
func Function(l *lua.LState, n int) *lua.LFunction {
	function, ok := l.Get(n).(*lua.LFunction)
	if !ok {
		Expected(l, n, "function")
	}
	return function
}

// AsNumber converts a number or a numeral in a string.
func AsNumber(value lua.LValue) (float64, bool) {
	switch v := value.(type) {
	case lua.LNumber:
		return number.Canonical(float64(v)), true
	case lua.LString:
		return number.Parse(string(v))
	}
	return 0, false
}

// AsString converts a string or a number.
func AsString(value lua.LValue) (string, bool) {
	switch v := value.(type) {
	case lua.LString:
		return string(v), true
	case lua.LNumber:
		return number.Format(float64(v)), true
	}
	return "", false
}

// Number returns argument n as a number.
func Number(l *lua.LState, n int) float64 {
	x, ok := AsNumber(l.Get(n))
	if !ok {
		Expected(l, n, "number")
	}
	return x
}

// Int returns argument n as a whole number; see number.Int.
func Int(l *lua.LState, n int) int { return number.Int(Number(l, n)) }

// IntOr is Int with a default for nil.
func IntOr(l *lua.LState, n, otherwise int) int {
	if l.Get(n) == lua.LNil {
		return otherwise
	}
	return Int(l, n)
}

// String returns argument n as a string.
func String(l *lua.LState, n int) string {
	text, ok := AsString(l.Get(n))
	if !ok {
		Expected(l, n, "string")
	}
	return text
}

// StringOr is String with a default for nil.
func StringOr(l *lua.LState, n int, otherwise string) string {
	if l.Get(n) == lua.LNil {
		return otherwise
	}
	return String(l, n)
}

// Option returns the position of argument n among names. If otherwise is not "", it stands for nil.
func Option(l *lua.LState, n int, otherwise string, names ...string) int {
	name := otherwise
	if name == "" || l.Get(n) != lua.LNil {
		name = String(l, n)
	}
	if !slices.Contains(names, name) {
		Bad(l, n, "invalid option '"+name+"'")
	}
	return slices.Index(names, name)
}

// Return pushes a Go function's results and counts them.
func Return(l *lua.LState, results ...lua.LValue) int {
	for _, result := range results {
		l.Push(result)
	}
	return len(results)
}

// Apply calls a function, unprotected, for one result.
func Apply(l *lua.LState, function lua.LValue, arguments ...lua.LValue) lua.LValue {
	l.Push(function)
	l.Call(Return(l, arguments...), 1)
	result := l.Get(-1)
	l.Pop(1)
	return result
}
