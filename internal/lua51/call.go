package lua51

import (
	"fmt"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/lua51/guard"
	"github.com/ncsrun/ncs/internal/lua51/vm"
)

// Call calls fn under the timeout and returns its first result. It may be used
// from a Go function that Lua called; the outer call's clock keeps running, and
// such a function passes a failure on with Raise. The error is an *Error, or
// wraps one. It does not allocate.
func (s *State) Call(fn lua.LValue, arguments ...lua.LValue) (lua.LValue, error) {
	return s.CallScaled(1, fn, arguments...)
}

// CallScaled is Call with scale times the timeout.
func (s *State) CallScaled(scale int, fn lua.LValue, arguments ...lua.LValue) (lua.LValue, error) {
	l := s.L.G.CurrentThread
	if err := s.timedCall(l, scale, 1, fn, arguments); err != nil {
		return lua.LNil, err
	}
	result := l.Get(-1)
	l.Pop(1)
	return result, nil
}

// CallAll is Call that returns every result.
func (s *State) CallAll(fn lua.LValue, arguments ...lua.LValue) ([]lua.LValue, error) {
	l := s.L.G.CurrentThread
	top := l.GetTop()
	if err := s.timedCall(l, 1, lua.MultRet, fn, arguments); err != nil {
		return nil, err
	}
	results := make([]lua.LValue, l.GetTop()-top)
	for i := range results {
		results[i] = l.Get(top + 1 + i)
	}
	l.SetTop(top)
	return results, nil
}

func (s *State) timedCall(l *lua.LState, scale, results int, fn lua.LValue, arguments []lua.LValue) error {
	return s.Protect(scale, func(*lua.LState) {
		l.Push(fn)
		for _, argument := range arguments {
			l.Push(argument)
		}
		l.Call(len(arguments), results)
	})
}

// Protect is CallScaled for Go code that uses the running thread, such as a loop
// of plain l.Call with a Renew before each.
func (s *State) Protect(scale int, work func(l *lua.LState)) (err error) {
	if s.guard.Full() {
		return s.nestedTooDeeply()
	}
	l := s.L.G.CurrentThread
	mark := vm.Here(l, 0)
	s.guard.Enter(scale)
	defer func() {
		if thrown := recover(); thrown != nil {
			err = s.report(l, s.classify(l, thrown))
		}
		if stop := s.guard.Leave(); stop != nil && err == nil {
			err = s.reportStop(stop)
		}
		if err != nil {
			vm.Unwind(l, mark)
		}
		s.shareTables()
	}()
	work(l)
	return nil
}

// Timed runs Go code that works for a script, such as a compiled pass, under
// the limits of a call. The work polls Stopped and may Renew its clock. If a
// limit was passed and work returns nil, Timed returns that limit's error.
func (s *State) Timed(scale int, work func() error) (err error) {
	if s.guard.Full() {
		return s.nestedTooDeeply()
	}
	s.guard.Enter(scale)
	defer func() {
		if stop := s.guard.Leave(); stop != nil && err == nil {
			err = s.reportStop(stop)
		}
		s.loop.Epoch++ // a kernel assigns to variables and tables
		s.shareTables()
	}()
	return work()
}

func (s *State) reportStop(stop *guard.Stop) error {
	l := s.L.G.CurrentThread
	return s.report(l, s.stopError(l, stop))
}

func (s *State) nestedTooDeeply() error {
	message := fmt.Sprintf("stack overflow: passes and callbacks are nested more than %d deep (the limit; look for endless recursion)", guard.MaxSpans)
	return s.reportStop(&guard.Stop{Message: message})
}

// Renew restarts the clock of the Timed or Protect work in progress, as when it moves on
// to other entities. That work's goroutines may all call it.
func (s *State) Renew() { s.guard.Renew() }

// Stopped reports whether an interrupt or a limit is ending the script. It is
// one atomic load, and safe from any goroutine.
func (s *State) Stopped() bool { return s.guard.Stopped() }

// Check returns the interrupt or limit that is ending the script, or nil.
func (s *State) Check() error {
	if stop := s.guard.Reason(); stop != nil {
		return s.reportStop(stop)
	}
	return nil
}

// Poll raises the interrupt or limit that is ending the script, if any. Go
// functions called by Lua use it in long loops.
func (s *State) Poll() {
	if stop := s.guard.Reason(); stop != nil {
		panic(stop)
	}
	s.Charge(nil)
}

// Reserve raises a limit error if a value of this many bytes would not fit.
func (s *State) Reserve(bytes float64) {
	if stop := s.guard.Reserve(bytes); stop != nil {
		panic(stop)
	}
}

// Interrupt ends the running call, and every later one until ClearInterrupt.
// It is safe from any goroutine.
func (s *State) Interrupt() { s.guard.Interrupt() }

// ClearInterrupt lets calls run again, as for shutdown functions after Ctrl-C.
func (s *State) ClearInterrupt() { s.guard.ClearInterrupt() }

// Trial spares other states the blame for a full heap until end is called.
func (s *State) Trial() (end func()) { return s.guard.Trial() }

// RaiseLimit ends the script from a Go function that Lua called, with an error
// that pcall cannot catch.
func RaiseLimit(format string, arguments ...any) {
	panic(&guard.Stop{Message: fmt.Sprintf(format, arguments...)})
}

// Raise throws err from a Go function that Lua called. An error that is or
// wraps an *Error keeps its place, traceback and kind, and the enclosing Call
// returns it unchanged. Any other becomes an *Error at the caller's line.
func Raise(err error) { panic(raised{err}) }

type raised struct{ err error }
