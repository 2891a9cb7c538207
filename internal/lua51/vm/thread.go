package vm

import (
	lua "github.com/yuin/gopher-lua"
)

// Current returns the innermost frame of l, or nil when nothing runs on it.
func Current(l *lua.LState) *Frame { return threadOf(l).currentFrame }

// Depth returns the number of frames on l.
func Depth(l *lua.LState) int {
	if frame := Current(l); frame != nil {
		return frame.Idx + 1
	}
	return 0
}

// Arguments returns the stack of the running Go function. The slice is valid
// until the next push or call.
func Arguments(l *lua.LState) []lua.LValue {
	t := threadOf(l)
	return t.reg.array[t.currentFrame.LocalBase:t.reg.top]
}

// Mark is a point that a thread can be unwound to.
type Mark struct {
	frame *Frame
	top   int
}

// Here marks the present frame of l, leaving out its top few values.
func Here(l *lua.LState, values int) Mark {
	t := threadOf(l)
	return Mark{t.currentFrame, t.reg.top - values}
}

// Unwind drops the frames and values above the mark and closes their upvalues,
// and only theirs. O(what it drops + open upvalues).
func Unwind(l *lua.LState, mark Mark) {
	t := threadOf(l)
	t.closeUpvalues(mark.top)
	t.currentFrame = mark.frame
	// A growing stack miscounts if it is set to the depth it already has.
	if depth := Depth(l); t.stack.Sp() > depth {
		t.stack.SetSp(depth)
	}
	if t.reg.top > mark.top {
		clear(t.reg.array[mark.top:t.reg.top])
	}
	t.reg.top = mark.top
}

// closeUpvalues closes those of the registers from first on.
func (t *thread) closeUpvalues(first int) {
	link := &t.uvcache
	for *link != nil && (*link).index < first {
		link = &(*link).next
	}
	for open := *link; open != nil; open = open.next {
		open.value, open.closed = t.reg.array[open.index], true
	}
	*link = nil
}

// Continue runs a suspended coroutine until it yields or returns.
func Continue(l *lua.LState) { threadOf(l).mainLoop(l, nil) }

// Yieldable reports whether only plain Lua calls lie beneath the running Go
// function. Anything else has a Go frame that a yield would lose. O(depth).
func Yieldable(l *lua.LState) bool {
	for frame := Current(l).Parent; frame != nil; frame = frame.Parent {
		if !frame.Calling() {
			return false
		}
	}
	return true
}

// Calling reports whether the frame is a Lua function at a call instruction.
func (f *Frame) Calling() bool {
	operation := f.Operation()
	return operation == lua.OP_CALL || operation == lua.OP_TAILCALL
}

// Operation returns the opcode that the frame is executing, or OP_NOP.
func (f *Frame) Operation() int {
	if f.Fn.IsG || f.Pc == 0 {
		return lua.OP_NOP
	}
	return Opcode(f.Fn.Proto.Code[f.Pc-1])
}

// Callee returns the value that a frame at a call instruction is calling.
func (f *Frame) Callee(l *lua.LState) lua.LValue {
	return threadOf(l).reg.array[f.LocalBase+FieldA.Get(f.Fn.Proto.Code[f.Pc-1])]
}

// Line returns the line that the frame is executing, or -1 for a Go function.
func (f *Frame) Line() int {
	if f.Fn.IsG {
		return -1
	}
	return f.Fn.Proto.DbgSourcePositions[max(f.Pc-1, 0)]
}
