package lua51

import "github.com/ncsrun/ncs/luabind/internal/lua51/vm"

// Serve gives userdata a short cut past their metamethods, on every thread.
func (s *State) Serve(fields vm.Fields) { s.loop.Serve(fields) }
