// Package play is where ncsplay's command line and its window meet. It keeps
// Ebitengine out of ncsrun, and the command line out of the web build.
package play

import (
	"context"

	"github.com/ncsrun/ncs/runtime"
)

// Session is a run for a window to show.
type Session struct {
	Game  *runtime.Runtime
	Title string
	// Run runs the startups and the ticks, on the goroutine that calls it. The window
	// gives it the functions of a runtime.Loop, and ends ctx when it is closed.
	Run func(ctx context.Context, afterTick, idle func()) error
	// Paced has the window hold each tick back until it is due, so that ticks keep step with frames.
	Paced bool
	// Linger keeps the window open on the error that ended the run, until Interrupted ends.
	Linger      bool
	Interrupted context.Context
	Warn        func(text string)
}
