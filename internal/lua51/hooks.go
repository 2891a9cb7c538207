package lua51

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/lua51/vm"
)

// Serve gives userdata a short cut past their metamethods, on every thread.
func (s *State) Serve(fields vm.Fields) { s.loop.Serve(fields) }

// GuardStores calls check, which may raise an error, before each assignment to one table.
func (s *State) GuardStores(table *lua.LTable, check func(key lua.LValue)) {
	s.loop.GuardStores(table, check)
}

// Foreign wraps a host's function, which may use any of gopher-lua's methods on
// tables. Call it before the script runs.
func (s *State) Foreign(function lua.LGFunction) lua.LGFunction {
	if s.border == nil {
		s.border = vm.NewBorder(s.L.G.Global, s)
	}
	return s.border.Foreign(function)
}
