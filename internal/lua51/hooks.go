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
