// Package trace describes a running thread in Lua 5.1's words: stack levels,
// function names, tracebacks and the messages of failed operations.
package trace

import (
	"fmt"
	"iter"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/lua51/rewrite"
	"github.com/ncsrun/ncs/internal/lua51/vm"
)

// Hidden returns a Go function that stands for an operator, and so is no level
// of the stack. Its mark is that it has no environment.
func Hidden(function lua.LGFunction) *lua.LFunction {
	return &lua.LFunction{IsG: true, GFunction: function}
}

// Frames yields the visible frames of l, innermost first.
func Frames(l *lua.LState) iter.Seq[*vm.Frame] {
	return func(yield func(*vm.Frame) bool) {
		for frame := vm.Current(l); frame != nil; frame = frame.Parent {
			if frame.Fn.Env != nil && !yield(frame) {
				return
			}
		}
	}
}

// Level finds a stack level, where 0 is the running function. A level that a
// tail call erased exists but has no frame. O(level).
func Level(l *lua.LState, level int) (frame *vm.Frame, exists bool) {
	for frame := range Frames(l) {
		if level <= 0 {
			return frame, level == 0
		}
		if level -= 1 + frame.TailCall; level < 0 {
			return nil, true
		}
	}
	return nil, false
}

// Innermost returns the innermost frame of a Lua function, or nil.
func Innermost(l *lua.LState) *vm.Frame {
	for frame := range Frames(l) {
		if !frame.Fn.IsG {
			return frame
		}
	}
	return nil
}

// Position returns "file:line: " for a Lua function's frame, otherwise "".
func Position(frame *vm.Frame) string {
	if frame == nil || frame.Fn.IsG {
		return ""
	}
	return fmt.Sprintf("%s:%d: ", frame.Fn.Proto.SourceName, frame.Line())
}

// SiteOf returns the source of the instruction that a frame is executing.
func SiteOf(frame *vm.Frame) *rewrite.Site {
	if frame != nil && frame.Pc > 0 {
		if origin := rewrite.OriginOf(frame.Fn.Proto); origin != nil {
			return origin.Sites[frame.Pc-1]
		}
	}
	return &rewrite.Site{}
}

// Name returns the variable through which a frame's function was called.
func Name(frame *vm.Frame) rewrite.Variable {
	if frame.TailCall > 0 || frame.Parent == nil || !frame.Parent.Calling() {
		return rewrite.Variable{}
	}
	site := SiteOf(frame.Parent)
	return site.Operand(len(site.Operands) - 1)
}

// A long traceback keeps this many levels at its two ends.
const (
	innerLevels = 11
	outerLevels = 10
)

// Traceback lists the calls on l from a level outwards. O(depth).
func Traceback(l *lua.LState, level int) string {
	var levels []*vm.Frame // nil stands for a tail call
	for frame := range Frames(l) {
		levels = append(levels, frame)
		for range min(frame.TailCall, innerLevels+outerLevels) {
			levels = append(levels, nil)
		}
	}
	levels = levels[min(max(level, 0), len(levels)):]
	var text strings.Builder
	text.WriteString("stack traceback:")
	for i, frame := range levels {
		if i < innerLevels || i >= len(levels)-outerLevels {
			text.WriteString("\n\t" + describe(frame))
		} else if i == innerLevels {
			text.WriteString("\n\t...")
		}
	}
	return text.String()
}

func describe(frame *vm.Frame) string {
	if frame == nil {
		return "(tail call): ?"
	}
	position, name := Position(frame), Name(frame)
	switch {
	case frame.Fn.IsG && name.Kind == "":
		return "[C]: ?"
	case frame.Fn.IsG:
		return "[C]: in function '" + name.Name + "'"
	case name.Kind != "":
		return position + "in function '" + name.Name + "'"
	case frame.Fn.Proto.LineDefined == 0:
		return position + "in main chunk"
	}
	return fmt.Sprintf("%sin function <%s:%d>", position, frame.Fn.Proto.SourceName, frame.Fn.Proto.LineDefined)
}
