package lua51

import (
	"errors"
	"fmt"

	lua "github.com/yuin/gopher-lua"
)

// Error is a script's failure to load or run.
type Error struct {
	Message    string // without the position
	File       string // "" if unknown
	Line       int    // 0 if unknown
	SourceLine string // the text of that line
	Traceback  string // starts with "stack traceback:"; "" if no Lua was running
	Limit      bool   // a limit was passed; pcall does not catch it
	Interrupt  bool   // Interrupt was called; pcall does not catch it
	Exit       bool   // the interrupt came from os.exit, which needs AllowIO
	ExitCode   int    // its argument

	value    lua.LValue // what the script threw, if it threw
	cause    error
	internal bool // a Go function panicked
}

// isFatal reports whether err must pass through pcall.
func isFatal(err error) bool {
	failure, ok := errors.AsType[*Error](err)
	return ok && (failure.Limit || failure.Interrupt || failure.internal)
}

// valueOf returns what pcall gives for an error that is or wraps an *Error.
func valueOf(err error) lua.LValue {
	failure, _ := errors.AsType[*Error](err)
	if failure.value != nil {
		return failure.value
	}
	return lua.LString(failure.Error())
}

// Error returns "file:line: message".
func (e *Error) Error() string {
	switch {
	case e.File == "":
		return e.Message
	case e.Line <= 0:
		return e.File + ": " + e.Message
	}
	return fmt.Sprintf("%s:%d: %s", e.File, e.Line, e.Message)
}

// Unwrap returns the Go error behind the failure, if there is one.
func (e *Error) Unwrap() error { return e.cause }
