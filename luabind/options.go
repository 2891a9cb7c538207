package luabind

import (
	"context"
	"io"
	"io/fs"
	"time"

	"github.com/ncsrun/ncs/arena"
)

// Options says what to load, and what it runs with. Only Path is required.
type Options struct {
	// Path is the script: a path on disk, or within FS if that is set.
	Path string
	FS   fs.FS
	// Paths are more folders that the script may read.
	Paths []string
	// ReadFile, if set, stands in for every reading of a file, and may call read
	// to do it. The name is the one that the script used, or "" for the script itself.
	ReadFile func(name string, read func() ([]byte, error)) ([]byte, error)
	// AllowIO opens all of Lua's io and os libraries.
	AllowIO bool
	// Stdout receives print and io.write.
	Stdout io.Writer

	Host     Host
	Settings Settings
	// Functions are what the script sees in ncs.host.
	Functions map[string]Function

	// TickRate is the inverse of ncs.dt; 0 means 60.
	TickRate float64
	// Seed is for math.random at the top level. Functions use the world's.
	Seed uint64

	// The limits are 0 for none.
	Timeout     time.Duration
	MemoryLimit int64
	MaxEntities int

	// These change speed, never results.
	NoCompile, NoSIMD bool
	Threads           int

	// Context, when it ends, interrupts all Lua but that of [Script.Shutdown].
	Context context.Context
}

// Host is what scripts need from the program that runs them.
type Host interface {
	// Start is ncs.start in a test. It calls [Script.Start].
	Start() error
	// Step is ncs.step in a test. It runs ticks, and no startups.
	Step(ticks int) error
	// Stats is ncs.stats: anything that encoding/json marshals as an object. The
	// world's hash is added to it when the script can read that.
	Stats() any
	// Stop is ncs.stop.
	Stop(exitCode int)
	// Warn receives one line for the person running the script.
	Warn(message string)
}

// Settings is the configuration as a loading script sees it. [Load] returns its
// errors as they are.
type Settings interface {
	// Param returns a parameter's value, which has the type of the fallback: a
	// float64, a bool or a string.
	Param(name string, fallback any) (any, error)
	// Arena is called for each arena once the top level has ended.
	Arena(declared Tuning, profiles []Tuning) (arena.Config, error)
}
