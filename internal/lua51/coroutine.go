package lua51

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/lua51/argument"
	"github.com/ncsrun/ncs/internal/lua51/stdlib"
	"github.com/ncsrun/ncs/internal/lua51/trace"
	"github.com/ncsrun/ncs/internal/lua51/vm"
)

const (
	maxCoroutineNesting   = 200
	maxCoroutineCallDepth = 8000
)

// coroutineOptions keep a waiting coroutine to a few kilobytes.
var coroutineOptions = lua.Options{
	CallStackSize:       maxCoroutineCallDepth,
	MinimizeStackMemory: true,
	RegistrySize:        128,
	RegistryGrowStep:    1 << 12,
	RegistryMaxSize:     maxRegisters / 4,
}

// A suspended coroutine has one number atop its stack: how many values its
// yield must return, or notStarted.
const notStarted = lua.MultRet - 1

// coroutines is the state of the resumes in progress.
type coroutines struct {
	nesting int
	frames  int // on the threads that wait for a coroutine
	made    bool
	wanted  int // by the yield that has just happened
}

func (s *State) coroutineFunctions() stdlib.Functions {
	return stdlib.Functions{
		"create":  func(l *lua.LState) int { return argument.Return(l, s.newCoroutine(l)) },
		"resume":  s.resume,
		"running": running,
		"status":  func(l *lua.LState) int { return argument.Return(l, lua.LString(status(l, coroutineArgument(l)))) },
		"wrap":    s.wrap,
		"yield":   s.yield,
	}
}

func (s *State) newCoroutine(l *lua.LState) *lua.LState {
	body, ok := l.Get(1).(*lua.LFunction)
	if !ok || body.IsG {
		argument.Bad(l, 1, "Lua function expected")
	}
	l.Options = coroutineOptions // a thread takes its sizes from its maker
	thread, _ := l.NewThread()
	s.loop.Prepare(thread)
	s.coroutines.made = true
	argument.Return(thread, body, vm.Integer(notStarted))
	return thread
}

func coroutineArgument(l *lua.LState) *lua.LState {
	thread, ok := l.Get(1).(*lua.LState)
	if !ok {
		argument.Bad(l, 1, "coroutine expected")
	}
	return thread
}

func running(l *lua.LState) int {
	if l == l.G.MainThread {
		return argument.Return(l, lua.LNil)
	}
	return argument.Return(l, l)
}

func status(l, thread *lua.LState) string {
	switch {
	case thread == l:
		return "running"
	case thread.Dead:
		return "dead"
	case thread.Parent != nil, thread == l.G.MainThread:
		return "normal"
	}
	return "suspended"
}

func (s *State) yield(l *lua.LState) int {
	if l.Parent == nil || !vm.Yieldable(l) {
		argument.Throw(lua.LString("attempt to yield across metamethod/C-call boundary"))
	}
	s.coroutines.wanted = vm.Current(l).NRet
	return -1
}

func (s *State) resume(l *lua.LState) int {
	if failure := s.switchTo(l, coroutineArgument(l), l.GetTop()-1); failure != nil {
		return argument.Return(l, lua.LFalse, failure)
	}
	return l.GetTop() - 1
}

func (s *State) wrap(l *lua.LState) int {
	thread := s.newCoroutine(l)
	// The upvalue is for Coroutine. Scripts cannot see those of a Go function.
	return argument.Return(l, l.NewClosure(func(l *lua.LState) int {
		if failure := s.switchTo(l, thread, l.GetTop()); failure != nil {
			if message, ok := argument.AsString(failure); ok {
				failure = lua.LString(trace.Position(vm.Current(l).Parent) + message)
			}
			argument.Throw(failure)
		}
		return l.GetTop() - 1
	}, thread))
}

// HasCoroutines reports whether the script has ever made one.
func (s *State) HasCoroutines() bool { return s.coroutines.made }

// Coroutine returns the thread that value is, or that it resumes as a function
// from coroutine.wrap. Otherwise it returns nil.
func Coroutine(value lua.LValue) *lua.LState {
	if function, ok := value.(*lua.LFunction); ok && function.IsG && len(function.Upvalues) == 1 {
		value = function.Upvalues[0].Value()
	}
	thread, _ := value.(*lua.LState)
	return thread
}

// Suspension returns where a coroutine will go on, and whether it has begun. The
// file is "" unless it is suspended.
func Suspension(thread *lua.LState) (file string, line int, begun bool) {
	if status(thread.G.MainThread, thread) != "suspended" {
		return "", 0, false
	}
	if body, ok := thread.Get(1).(*lua.LFunction); ok && !body.IsG && vm.Current(thread) == nil {
		return body.Proto.SourceName, body.Proto.LineDefined, false
	}
	file, line = Where(thread)
	return file, line, true
}

// switchTo runs a coroutine with the top values of l, and replaces them with
// true and what it yields or returns. Or it returns the error.
func (s *State) switchTo(l, thread *lua.LState, arguments int) (failure lua.LValue) {
	if state := status(l, thread); state != "suspended" {
		return lua.LString("cannot resume " + state + " coroutine")
	}
	outer := s.coroutines
	if outer.nesting == maxCoroutineNesting {
		RaiseLimit("stack overflow: coroutines are nested more than %d deep (the limit; look for endless recursion)", maxCoroutineNesting)
	}
	if outer.frames > maxCallDepth {
		RaiseLimit(callDepthMessage, maxCallDepth)
	}
	s.coroutines.nesting, s.coroutines.frames = outer.nesting+1, outer.frames+vm.Depth(l)
	thread.Parent, l.G.CurrentThread = l, thread
	thrown := attempt(func() { proceed(l, thread, arguments) })
	thread.Parent, l.G.CurrentThread = nil, l
	s.coroutines.nesting, s.coroutines.frames = outer.nesting, outer.frames
	if thrown != nil {
		// The frames stay, for debug.traceback.
		thread.Dead = true
		return s.catch(thread, thrown)
	}
	if !thread.Dead {
		thread.Push(vm.Integer(s.coroutines.wanted))
	}
	return nil
}

func proceed(l, thread *lua.LState, arguments int) {
	wanted := int(thread.Get(-1).(lua.LNumber))
	thread.Pop(1)
	if wanted != notStarted && vm.Current(thread) == nil {
		// The body ended in `return coroutine.yield()`.
		thread.Dead = true
		l.Insert(lua.LTrue, l.GetTop()-arguments+1)
		return
	}
	top := thread.GetTop()
	l.XMoveTo(thread, arguments)
	if wanted == notStarted {
		thread.Call(arguments, lua.MultRet)
		return
	}
	if wanted != lua.MultRet {
		thread.SetTop(top + wanted)
	}
	vm.Continue(thread)
}
