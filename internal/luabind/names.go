package luabind

import (
	"github.com/ncsrun/ncs/internal/luabind/module"
	"github.com/ncsrun/ncs/internal/luabind/sim"
)

// The types that callers name, so that they import this package alone.
type (
	Position    = sim.Position
	Explanation = sim.Explanation
	Note        = sim.Note
	Function    = module.Function
	Tuning      = module.Tuning
)
