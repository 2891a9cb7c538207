package report

import (
	"time"

	"github.com/ncsrun/ncs/luabind"
)

// Profile is where the time of one system or startup went.
type Profile struct {
	Figures  System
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
