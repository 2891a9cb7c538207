package lua51

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/lua51/trace"
	"github.com/ncsrun/ncs/internal/lua51/vm"
)

// AdmitHostCode lets Go functions from other modules use all of gopher-lua's API,
// PCall and DoString included. After is called each time that one ends.
func (s *State) AdmitHostCode(after func()) {
	s.L.G.Registry.RawSetString("_LOADED", s.loaded) // for RegisterModule
	s.loop.AdmitHostCode(s.L, func(function lua.LGFunction) lua.LGFunction {
		function = s.border.Foreign(function)
		return func(l *lua.LState) int {
			defer after()
			results := function(l)
			s.Poll() // in case its PCall has caught a timeout
			if results < 0 {
				return s.yield(l)
			}
			for i := -results; i < 0; i++ {
				if x, ok := l.Get(i).(lua.LNumber); ok {
					l.Replace(i, Number(float64(x)))
				}
			}
			return results
		}
	}, s.apiError)
}

// Expose returns L for a host that uses it between calls, after AdmitHostCode.
// From then on gopher-lua's methods are right there for the tables that the
// globals lead to, and for what the host's own calls return.
func (s *State) Expose() *lua.LState {
	if !s.exposed {
		s.exposed = true
		vm.AfterCalls(s.L, s.shareTables)
	}
	s.shareTables()
	return s.L
}

func (s *State) shareTables() {
	if s.exposed && s.guard.Idle() {
		s.border.Share(s.L)
	}
}

// apiError gives gopher-lua's PCall the value that pcall would give, and a traceback.
func (s *State) apiError(l *lua.LState, thrown any) *lua.ApiError {
	err := s.classify(l, thrown)
	return &lua.ApiError{Type: lua.ApiErrorRun, Object: valueOf(err), StackTrace: trace.Traceback(l, 0), Cause: s.report(l, err)}
}
