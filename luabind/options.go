package luabind

import (
	"context"
	"io"
	"io/fs"
	"time"

	lua "github.com/yuin/gopher-lua"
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
	// OnFile is told once of each file that is read or looked for, during Load or
	// later. These are the files to watch for a reload.
	OnFile func(path string)
	// AllowIO opens all of Lua's io and os libraries.
	AllowIO bool

	// Stdout receives print and io.write. Nil discards them.
	Stdout io.Writer
	// Warn receives one line at a time for the person running the script.
	Warn func(message string)
	// Stop is called by ncs.stop.
	Stop func(exitCode int)
	// Param gives ncs.param its value, which must have the type of the fallback: a
	// float64, a bool or a string. [Load] returns its error as it is.
	Param func(name string, fallback any) (any, error)
	// Modules are gopher-lua loaders, by the name that require takes.
	Modules map[string]lua.LGFunction
	// Functions are what the script sees in ncs.host.
	Functions map[string]Function

	// TickRate is the inverse of ncs.dt; 0 means 60.
	TickRate float64
	// Seed is for math.random at the top level. Functions use the simulation's.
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

// Function is a Go function that scripts can call. It gets nil, bool, float64,
// string, []any for a list and map[string]any for any other table. It may return
// those, other numbers such as entities, and slices and string-keyed maps of them.
// An error is raised in the script.
type Function func(arguments ...any) (any, error)
