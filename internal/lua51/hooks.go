package lua51

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/lua51/stdlib"
	"github.com/ncsrun/ncs/internal/lua51/vm"
)

// Serve gives userdata a short cut past their metamethods, on every thread.
func (s *State) Serve(fields vm.Fields) { s.loop.Serve(fields) }

// GuardStores calls check, which may raise an error, before each assignment to one table.
func (s *State) GuardStores(table *lua.LTable, check func(key lua.LValue)) {
	s.loop.GuardStores(table, check)
}

// Accelerate has hot code run by accelerator, on every thread.
func (s *State) Accelerate(accelerator vm.Accelerator) {
	s.loop.Accelerate(accelerator)
	s.library.Accelerator = accelerator
}

// Loop returns the dispatch loop, for an accelerator.
func (s *State) Loop() *vm.Loop { return s.loop }

// Library returns the standard library, for an accelerator.
func (s *State) Library() *stdlib.Library { return s.library }

// Clock returns what counts the time spent interpreting.
func (s *State) Clock() *vm.Clock { return &s.loop.Clock }

// Concatenation returns the Go function that compiled code calls for a chain of .. operators.
func (s *State) Concatenation() *lua.LFunction { return s.concatenate }
