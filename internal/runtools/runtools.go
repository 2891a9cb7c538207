// Package runtools is the private half of package runtime: what ncsrun and ncsplay
// need of a running game, and other programs do not.
package runtools

import (
	"time"

	"github.com/ncsrun/ncs/internal/report"
	"github.com/ncsrun/ncs/luabind"
)

// Of takes a *runtime.Runtime. Package runtime sets it.
var Of func(game any) Run

// Run is a running game.
type Run interface {
	// StartProfile begins to sample the lines that run, about every 0.1 ms, which slows them a little.
	StartProfile()
	// Profiles describes the startups and then the systems, in running order. They have
	// samples only after StartProfile. Within one fused loop, lines share the time by
	// an estimate of their cost.
	Profiles() []Profile
	// Started reports whether the startups have run, and no error or interrupt has
	// left one half done. A world that has not started is not worth saving.
	Started() bool
	// FilesRead lists the files on disk that any version of the script has required,
	// read or opened for reading. The script itself and its config are not among them.
	FilesRead() []string
}

// Profile is where the time of one system or startup went.
type Profile struct {
	Figures  report.System
	Startup  bool
	Position luabind.Position // zero for a Go system
	Samples  []Sample         // their times add up to the total
}

// Sample is the time under one call stack, which is innermost first. An empty
// one is work outside Lua, such as applying queued changes.
type Sample struct {
	Stack []Frame
	Time  time.Duration
}

// Frame is a line of a function, with its text.
type Frame struct {
	Function string
	Position luabind.Position
	Source   string
}
