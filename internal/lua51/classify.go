package lua51

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/lua51/argument"
	"github.com/ncsrun/ncs/internal/lua51/guard"
	"github.com/ncsrun/ncs/internal/lua51/trace"
	"github.com/ncsrun/ncs/internal/lua51/vm"
)

const callDepthMessage = "stack overflow: calls are nested more than %d deep (the call depth limit; look for endless recursion)"

// Where returns the file and line of the innermost Lua function on l, which for
// a Go function is its caller. It returns "" and 0 if there is none.
func Where(l *lua.LState) (file string, line int) {
	if frame := trace.Innermost(l); frame != nil {
		return frame.Fn.Proto.SourceName, frame.Line()
	}
	return "", 0
}

// ErrorAt makes an error at a line of a loaded file, as for a compiled pass.
func (s *State) ErrorAt(file string, line int, message string) *Error {
	return &Error{Message: message, File: file, Line: line, SourceLine: s.SourceLine(file, line)}
}

func (s *State) errorHere(l *lua.LState, message string) *Error {
	failure := &Error{Message: message}
	failure.File, failure.Line = Where(l)
	return failure
}

func (s *State) stopError(l *lua.LState, stop *guard.Stop) *Error {
	failure := s.errorHere(l, stop.Message)
	failure.Limit, failure.Interrupt = !stop.Interrupt, stop.Interrupt
	return failure
}

// classify turns anything thrown on l into an error that is or wraps an *Error.
// The thread must be as the throw left it.
func (s *State) classify(l *lua.LState, thrown any) error {
	passed, isRaised := thrown.(raised)
	if isRaised && isFatal(passed.err) {
		return passed.err
	}
	if stop := s.guard.Reason(); stop != nil {
		return s.stopError(l, stop)
	}
	switch thrown := thrown.(type) {
	case raised:
		if _, ok := errors.AsType[*Error](thrown.err); ok {
			return thrown.err
		}
		failure := s.errorHere(l, thrown.err.Error())
		failure.cause = thrown.err
		return failure
	case *guard.Stop:
		return s.stopError(l, thrown)
	case *lua.ApiError:
		return s.classifyValue(l, thrown)
	case string:
		if thrown == "lua callstack overflow" {
			return s.stopError(l, &guard.Stop{Message: fmt.Sprintf(callDepthMessage, maxCoroutineCallDepth)})
		}
	}
	failure := s.errorHere(l, "internal error: a Go function failed here; this is a fault in the host, not in the script")
	failure.internal, failure.cause = true, fmt.Errorf("%v", thrown)
	return failure
}

var machineFailure = regexp.MustCompile(`^(attempt to compare|table index is) `)

func (s *State) classifyValue(l *lua.LState, thrown *lua.ApiError) *Error {
	text, isText := thrown.Object.(lua.LString)
	if !isText || thrown.Type != lua.ApiErrorRun {
		return &Error{value: thrown.Object}
	}
	// gopher-lua has put the position, or a lone space, before the message.
	position := trace.Position(trace.Innermost(l))
	message := strings.TrimPrefix(strings.TrimPrefix(string(text), position), " ")
	switch message {
	case "stack overflow":
		return s.stopError(l, &guard.Stop{Message: fmt.Sprintf(callDepthMessage, maxCallDepth)})
	case "registry overflow":
		return s.stopError(l, &guard.Stop{Message: "stack overflow: calls in progress hold too many values (the stack limit; look for endless recursion)"})
	}
	reworded := trace.Reword(l, message)
	if reworded == message && !strings.HasPrefix(string(text), position) {
		return &Error{value: text}
	}
	// 5.1 gives no position when the machine fails inside a library function.
	if frame := vm.Current(l); frame != nil && frame.Fn.IsG && machineFailure.MatchString(message) {
		position = ""
	}
	return &Error{value: lua.LString(position + reworded)}
}

// report completes an error on its way out of Lua, while the stack is still
// there to see. pcall is spared this work.
func (s *State) report(l *lua.LState, err error) error {
	failure, _ := errors.AsType[*Error](err)
	if failure.value != nil && failure.Message == "" {
		failure.File, failure.Line = Where(l)
		failure.Message = describeValue(l, failure.value)
		s.takePosition(l, failure)
		failure.SourceLine = s.SourceLine(failure.File, failure.Line)
		failure.Message += s.hint(l, failure)
	}
	if failure.SourceLine == "" {
		failure.SourceLine = s.SourceLine(failure.File, failure.Line)
	}
	if failure.Traceback == "" && vm.Current(l) != nil {
		failure.Traceback = trace.Traceback(l, 0)
	}
	return err
}

// describeValue words an error value, which need not be a string.
func describeValue(l *lua.LState, value lua.LValue) string {
	shown := value
	if handler := l.GetMetaField(value, "__tostring"); handler != lua.LNil {
		mark := vm.Here(l, 0)
		if attempt(func() { shown = argument.Apply(l, handler, value) }) != nil {
			vm.Unwind(l, mark)
		}
	} else if table, ok := value.(*lua.LTable); ok {
		shown = table.RawGetString("message")
	}
	if text, ok := argument.AsString(shown); ok {
		return text
	}
	return "(error object is a " + value.Type().String() + " value)"
}

var leadingPosition = regexp.MustCompile(`^(\[string ".*?"\]|.+?):(\d+): `)

// takePosition moves a leading "file:line: " out of the message. A message that
// was caught and thrown again has several; the last is where it began.
func (s *State) takePosition(l *lua.LState, failure *Error) {
	for {
		match := leadingPosition.FindStringSubmatch(failure.Message)
		if match == nil || !s.isSourceName(l, match[1]) {
			return
		}
		failure.File, failure.Message = match[1], failure.Message[len(match[0]):]
		failure.Line, _ = strconv.Atoi(match[2])
	}
}

func (s *State) isSourceName(l *lua.LState, name string) bool {
	for frame := range trace.Frames(l) {
		if !frame.Fn.IsG && frame.Fn.Proto.SourceName == name {
			return true
		}
	}
	return s.file(name) != nil
}
