package runtime

import (
	"context"
	"fmt"
	"io"
	"os"
	"sync"
	"sync/atomic"
	"time"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/arena"
	"github.com/ncsrun/ncs/ecs"
	"github.com/ncsrun/ncs/luabind"
	"github.com/ncsrun/ncs/runtime/internal/output"
	"github.com/ncsrun/ncs/runtime/internal/timing"
)

// Runtime is one world and the script that runs it.
type Runtime struct {
	options Options
	ctx     context.Context
	cancel  context.CancelFunc
	output  *output.Writer
	logging sync.Mutex

	world      *luabind.Simulation
	live       *version
	reloader   *reloader                // nil unless watching
	liveInputs atomic.Pointer[inputLog] // the running version's, for the reloader
	pathsRead  []string                 // by the versions before the running one
	recorder   recorder
	slots      slots
	replayer   *replayer // nil unless replaying
	inspection inspection
	screen     screen
	hostInput  hostInput

	tickTimes   timing.Histogram
	profiling   bool
	systemTimes map[string]*timing.Histogram // by name, so that they outlast a reload
	busy        bool                         // inside a tick, startup or shutdown
	started     bool
	midStartup  bool // the latest run of the startups ended in an error
	stopped     bool
	exitCode    int
}

// Open loads a script and its config into a new, empty world, or into that of
// Options.Snapshot. It runs the script's top level but no startup.
// Cancelling ctx interrupts whatever Lua is running, now or later, and leaves
// only Shutdown, Save, Report and Close of use.
//
// The error is a *[ScriptError] or an *[InputError] when the fault is theirs.
func Open(ctx context.Context, options Options) (*Runtime, error) {
	if options.Stdout == nil {
		options.Stdout = os.Stdout
	}
	if options.Log == nil {
		options.Log = func(message Message) { fmt.Fprintln(os.Stderr, message) }
	}
	r := &Runtime{options: options, systemTimes: map[string]*timing.Histogram{}}
	r.output = output.New(io.MultiWriter(&r.inspection, options.Stdout))
	r.inspection.stage.KeepAllPoints = options.KeepPlots
	r.ctx, r.cancel = context.WithCancel(ctx)
	if err := r.open(); err != nil {
		r.Close()
		return nil, err
	}
	return r, nil
}

func (r *Runtime) open() error {
	if err := checkSystems(r.options.Systems); err != nil {
		return err
	}
	began := time.Now()
	files, err := r.begin()
	if err != nil {
		return err
	}
	if r.options.Watch && !r.replaying() {
		r.reloader = startReloader(r, files, began)
	}
	return r.flush(nil)
}

// Close frees the script and stops watching. It runs no shutdown: see [Runtime.Shutdown].
func (r *Runtime) Close() {
	_ = r.EndRecording() // A caller who wants its error has asked for it.
	r.closeRecording()
	r.inspection.close()
	r.cancel()
	if r.reloader != nil {
		<-r.reloader.done
	}
	if r.live != nil && !r.live.closed {
		r.live.closed = true
		r.live.script.Close()
	}
	_ = r.output.Flush() // Every call that can print has reported its own failure.
}

// World returns the store of entities and components, which outlasts reloads.
// Use it between ticks or from a [System].
func (r *Runtime) World() *ecs.World { return r.world.World() }

// Tick is 0 until the first tick, and then the number of the latest.
func (r *Runtime) Tick() uint64 { return r.world.Tick() }

// TickRate is the configured number of ticks a second. Its inverse is ncs.dt.
func (r *Runtime) TickRate() int { return r.live.config.TickRate }

// Hash is the digest that ncs.hash gives. It reads the whole world.
func (r *Runtime) Hash() string { return r.world.Hash() }

// Arena returns the arena that the script declares under a name, or nil.
func (r *Runtime) Arena(name string) *arena.Arena { return r.world.Arena(name) }

// State returns the running script's Lua state, as [luabind.Script.State] does.
// A reload or a load replaces it. What is done through it is not recorded.
func (r *Runtime) State() *lua.LState { return r.live.script.State() }

// Resource returns a copy of a resource, in the values that a [Function] takes.
// A list is a []any, but an empty one, which Lua cannot tell from an empty table, is a map[string]any.
func (r *Runtime) Resource(name string) (any, error) { return r.world.Resource(name) }

// Stop ends [Runtime.Run] after the present tick, as ncs.stop does.
func (r *Runtime) Stop(exitCode int) { r.stopped, r.exitCode = true, exitCode }

// Stopped reports whether ncs.stop or [Runtime.Stop] was called, and with what code.
func (r *Runtime) Stopped() (exitCode int, stopped bool) { return r.exitCode, r.stopped }
