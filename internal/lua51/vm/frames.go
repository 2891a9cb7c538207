package vm

import (
	"iter"
	"unsafe"

	lua "github.com/yuin/gopher-lua"
)

// Generated code keeps frames and variables to itself. These functions give them
// to gopher-lua when it needs them, and take them back.

// frameStack mirrors the interface that holds a thread's frames, method for method.
type frameStack interface {
	At(int) *Frame
	FreeAll()
	IsEmpty() bool
	IsFull() bool
	Last() *Frame
	Pop() *Frame
	Push(Frame)
	SetSp(int)
	Sp() int
}

// PushFrame makes a copy of frame the current one, and returns it.
func PushFrame(l *lua.LState, frame Frame) *Frame {
	t := threadOf(l)
	frame.Parent = t.currentFrame
	t.stack.Push(frame)
	t.currentFrame = t.stack.Last()
	return t.currentFrame
}

// PopFrames drops the frames above one, which may be nil.
func PopFrames(l *lua.LState, above *Frame) {
	for t := threadOf(l); t.currentFrame != above; t.currentFrame = t.currentFrame.Parent {
		t.stack.Pop()
	}
}

// Top returns how many of the thread's registers are in use.
func Top(l *lua.LState) int { return threadOf(l).reg.top }

// Registers returns all of the thread's registers, until they next grow.
func Registers(l *lua.LState) []lua.LValue { return threadOf(l).reg.array }

// SetTop puts so many registers in use, leaving what they hold. It raises an
// error if the stack would overflow.
func SetTop(l *lua.LState, top int) {
	t := threadOf(l)
	if top > len(t.reg.array) {
		l.SetTop(top - t.reg.top + l.GetTop())
	}
	t.reg.top = top
}

// The cast holds because the layouts have been compared.
func upvalueOf(u *lua.Upvalue) *upvalue { return (*upvalue)(unsafe.Pointer(u)) }

// NewUpvalue returns a closed upvalue.
func NewUpvalue(value lua.LValue) *lua.Upvalue {
	made := &lua.Upvalue{}
	upvalueOf(made).value, upvalueOf(made).closed = value, true
	return made
}

// OpenUpvalues yields those of the registers from first up, by register.
func OpenUpvalues(l *lua.LState, first int) iter.Seq2[int, *lua.Upvalue] {
	return func(yield func(int, *lua.Upvalue) bool) {
		for open := threadOf(l).uvcache; open != nil; open = open.next {
			// The cast is that of upvalueOf.
			if open.index >= first && !yield(open.index, (*lua.Upvalue)(unsafe.Pointer(open))) {
				return
			}
		}
	}
}

// Open makes a closed upvalue stand for a register, whatever that holds.
func Open(l *lua.LState, closed *lua.Upvalue, register int) {
	t := threadOf(l)
	link := &t.uvcache
	for *link != nil && (*link).index < register {
		link = &(*link).next
	}
	*upvalueOf(closed) = upvalue{next: *link, reg: t.reg, index: register}
	*link = upvalueOf(closed)
}

// CloseUpvalues closes those of the registers from first up.
func CloseUpvalues(l *lua.LState, first int) { threadOf(l).closeUpvalues(first) }
