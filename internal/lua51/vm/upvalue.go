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
