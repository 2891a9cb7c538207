package tooling

import (
	"github.com/ncsrun/ncs/internal/lua51/profile"
	"github.com/ncsrun/ncs/internal/sim"
)

// The work of a system or startup, and the samples of its lines.
type (
	Stats   = sim.Stats
	Samples = profile.Tree
)
