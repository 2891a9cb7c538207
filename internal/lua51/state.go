// Package lua51 is Lua 5.1 on gopher-lua, with its faults mended from outside
// and with limits on time, memory and reach.
//
// Source goes through a parser that speaks 5.1 (syntax), a rewrite around the
// compiler's faults (rewrite) and gopher-lua's compiler and virtual machine.
// The standard library is replaced (stdlib), and a watchdog stops runaway
// scripts (guard).
//
// This module's own Go functions use gopher-lua's API on the *lua.LState that they
// are handed, with four exceptions: load code only through a State, catch errors
// only with State.Call (never PCall or CallByParam with Protect), pass computed
// numbers through Number, and use package vm for a table's number keys unless it
// is a list. [State.AdmitHostCode] frees other modules' from these rules.
package lua51

import (
	"io"
	"io/fs"
	"time"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/keyed"
	"github.com/ncsrun/ncs/internal/lua51/guard"
	"github.com/ncsrun/ncs/internal/lua51/reach"
	"github.com/ncsrun/ncs/internal/lua51/stdlib"
	"github.com/ncsrun/ncs/internal/lua51/vm"
)

const (
	maxCallDepth = 20000
	maxRegisters = 1 << 20
)

// FileRead reports one look for a file, whether or not it was there.
type FileRead = reach.Read

// Options configures a State. The zero value has no output, files or limits.
type Options struct {
	Stdout      io.Writer      // receives print and io.write, one Write for each call
	FS          fs.FS          // searched for files first
	Folders     []string       // searched next, in order
	OnRead      func(FileRead) // told of every place where a file is looked for
	AllowIO     bool           // opens all of io and os, and any path
	Timeout     time.Duration  // for one Call
	MemoryLimit int64          // bytes, for the whole Go heap
	Random      Random         // nil gives a fixed stream

	// ReadFile, if set, stands in for reading a file, and may call read to do it.
	ReadFile func(name string, read func() ([]byte, error)) ([]byte, error)
}

// Random is the source behind math.random and math.randomseed: Draw returns the
// next number in [0, 1), and Seed receives the script's seed. Both may raise
// Lua errors.
type Random = stdlib.Random

// State is one Lua universe. It belongs to one goroutine at a time, but for the
// methods that say otherwise.
type State struct {
	// L is the main thread.
	L *lua.LState

	options     Options
	reach       reach.Files
	guard       *guard.Guard
	loop        *vm.Loop
	border      *vm.Border
	exposed     bool // the host holds L
	builtins    map[*lua.LFunction]string
	files       []*File
	pathsRead   map[string]bool // on disk
	loaded      *lua.LTable     // package.loaded
	packages    *lua.LTable     // the package module
	concatenate *lua.LFunction
	coroutines  coroutines
	locals      *[]Local // during CollectLocals
	sampler     sampler
	library     *stdlib.Library
}

// New returns a state with the standard library. Close it when done.
func New(options Options) *State {
	if options.Stdout == nil {
		options.Stdout = io.Discard
	}
	if options.Random == nil {
		options.Random = &stream{}
	}
	s := &State{
		L: lua.NewState(lua.Options{
			CallStackSize:    maxCallDepth,
			RegistrySize:     1 << 11,
			RegistryGrowStep: 1 << 16,
			RegistryMaxSize:  maxRegisters,
			SkipOpenLibs:     true,
		}),
		options:  options,
		reach:    reach.Files{FS: options.FS, Folders: options.Folders, Anywhere: options.AllowIO, Through: options.ReadFile},
		guard:    guard.New(options.Timeout, uint64(max(options.MemoryLimit, 0))),
		builtins: make(map[*lua.LFunction]string, 128),
	}
	s.pathsRead, s.reach.OnRead = map[string]bool{}, s.noteRead
	s.L.G.MainThread, s.L.G.CurrentThread = s.L, s.L
	s.openLibraries()
	s.border = vm.NewBorder(s.L.G.Global, s)
	s.loop = vm.NewLoop(s.guard.Alert(), s)
	s.loop.Prepare(s.L)
	return s
}

// Close stops the watchdog and releases the state. Closing twice is harmless.
func (s *State) Close() {
	if !s.L.IsClosed() {
		if s.sampler.timer != nil {
			s.sampler.timer.Stop()
		}
		s.guard.Close()
		s.L.Close()
	}
}

// Builtin returns the standard name of a library function, such as "math.sqrt"
// or "ipairs", and "" for any other function. O(1).
func (s *State) Builtin(fn *lua.LFunction) string { return s.builtins[fn] }

// Preload makes require(name) return module.
func (s *State) Preload(name string, module lua.LValue) { s.loaded.RawSetString(name, module) }

// stream is the default Random.
type stream struct {
	key   keyed.Key
	draws uint64
}

func (r *stream) Draw(*lua.LState) float64 {
	r.draws++
	return r.key.Float(r.draws - 1)
}

func (r *stream) Seed(_ *lua.LState, seed float64) {
	*r = stream{key: keyed.ForCall(0, 0, FormatNumber(seed))}
}
