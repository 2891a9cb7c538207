package runtime

import (
	"io"
	"io/fs"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/ecs"
	"github.com/ncsrun/ncs/luabind"
	"github.com/ncsrun/ncs/runtime/internal/config"
)

// Options says what to run and how. Only Script is required.
type Options struct {
	// Script is the path of the main Lua file.
	Script string
	// FS holds the script, its modules and its config. Nil means the machine's own files.
	FS fs.FS
	// Paths are more folders in which the script may require and read files.
	Paths []string
	// AllowIO gives the script all of Lua's io and os libraries.
	AllowIO bool

	// Config names the config file. If it is empty, config.yaml is looked for
	// beside the script and then in the working folder, or the root of FS.
	Config string
	// Environ holds NCS_ variables that override the file, as from os.Environ. Nil means none.
	Environ []string
	// Set and Params override both, as "arenas.paths.sorted=true" and "units=10M".
	Set, Params []string

	// NoCompile interprets every function, and NoSIMD keeps to the portable
	// kernels. Neither changes a result.
	NoCompile, NoSIMD bool
	// Watch reloads between ticks when the script, a file that it read or the
	// config is saved. A Lua system that fails is then suspended until the next
	// reload, and does not fail the tick, and Log is warned of misspelt
	// fields and undefined globals. The top level of each new version runs on
	// another goroutine, so Functions that it calls must be safe for that.
	Watch bool

	// SetMemoryLimit passes memory_limit on to Go's collector, with [runtime/debug.SetMemoryLimit].
	// That holds for the whole process, so it suits a program that is only the game.
	SetMemoryLimit bool
	// KeepPlots keeps every point of every ncs.plot series, for [Runtime.WritePlots].
	KeepPlots bool

	// Setup prepares the new world before the script meets it. A component that
	// it registers is shared with the script's component of the same name.
	Setup func(*ecs.World) error
	// Systems are written in Go. They count as declared after the script's.
	Systems []System
	// Functions are called from Lua as ncs.host.NAME.
	Functions map[string]Function
	// Modules are gopher-lua loaders, by the name that require takes. Each version
	// of the script loads them afresh.
	Modules map[string]lua.LGFunction

	// Stdout receives what the script prints, by the end of each tick. Nil means os.Stdout.
	Stdout io.Writer
	// Log receives warnings and news of reloads, one at a time. Nil prints them on os.Stderr.
	Log func(Message)

	// Snapshot, if set, is the world to start from, as [Runtime.Save] wrote it. Open
	// reads it to its end. Setup is then given that world, not an empty one.
	Snapshot io.Reader
	// Saves is the folder of ncs.save and ncs.load. If it is empty, that is "saves"
	// beside the script, or with FS in the working folder.
	Saves string
	// Progress is told, one call at a time, how far a snapshot's saving or loading has come.
	Progress func(Progress)
	// Record receives a recording of the run: its sources, settings, input and
	// hashes. It is written from another goroutine too, until [Runtime.EndRecording].
	Record io.Writer
	// HashEvery is the number of ticks between a recording's hashes. If it is 0,
	// a small world is hashed every tick and a larger one less often.
	HashEvery uint64
	// Replay is a recording for [Runtime.Replay]. It stands in for Script, FS, Paths,
	// Config, Environ and Watch. Set and Params are laid over the recorded ones.
	Replay io.Reader
}

// System is a system written in Go. Scripts may name it in before and after.
type System struct {
	Name          string
	Before, After []string
	// Every and Offset run it on the ticks where tick % Every == Offset. An Every of 0 means 1.
	Every, Offset uint64
	// Run does one tick's work. An error ends the tick and is returned by [Runtime.Step].
	Run func(*Runtime) error
}

// Function is a Go function that Lua can call. Values are nil, bool, float64,
// string, []any and map[string]any; a result may also be any integer or an
// ecs.Entity. An error is raised in the script.
type Function func(arguments ...any) (any, error)

func (o *Options) functions() map[string]luabind.Function {
	functions := make(map[string]luabind.Function, len(o.Functions))
	for name, function := range o.Functions {
		functions[name] = luabind.Function(function)
	}
	return functions
}

func (o *Options) sources() config.Sources {
	return config.Sources{Script: o.Script, File: o.Config, FS: o.FS, Environ: o.Environ, Set: o.Set, Params: o.Params}
}
