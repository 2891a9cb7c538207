package vm

import (
	"unsafe"

	lua "github.com/yuin/gopher-lua"
)

// Reopen makes a closed upvalue take the place of an open one, so that the closures
// which hold it share that register again. No closure may go on using open.
func Reopen(l *lua.LState, closed, open *lua.Upvalue) {
	// The casts hold because upvalue mirrors lua.Upvalue.
	successor, replaced := (*upvalue)(unsafe.Pointer(closed)), (*upvalue)(unsafe.Pointer(open))
	link := &threadOf(l).uvcache
	for *link != replaced {
		link = &(*link).next
	}
	*closed, *link = *open, successor
}

// Above returns the values on the stack of l above its first few. The slice is valid
// until the next push or call.
func Above(l *lua.LState, few int) []lua.LValue {
	registers := threadOf(l).reg
	return registers.array[registers.top-l.GetTop()+few : registers.top]
}
