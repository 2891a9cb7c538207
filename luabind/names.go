package luabind

import (
	"github.com/ncsrun/ncs/internal/api"
	"github.com/ncsrun/ncs/internal/sim"
)

// The types that callers name, so that they import this package alone.
type (
	Position    = sim.Position
	Explanation = sim.Explanation
	Note        = sim.Note
	Function    = api.Function
	Tuning      = api.Tuning
)
