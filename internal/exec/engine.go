// Package exec runs the passes of a script, each in the tier that suits it.
//
// The vector tier compiles a pass's function to a kernel, which takes many entities
// at once. The scalar tier takes them one by one, and can run any function: it is
// what sim.Pass.Visit calls. Both give the same bits, so a pass may move between
// them at any entity. It does so when a lane exits its kernel, and when the other
// tier turns out to be quicker (tier.go).
//
// An [Engine] keeps a few kernels for each function (function.go). A run (run.go)
// goes through a pass in waves, between which it reads the Lua heap again. A wave
// is cut into batches, on several threads if that pays (threads.go). A worker
// (worker.go) gives a batch its columns, in place or gathered (columns.go), and
// collects its effects.
package exec

import (
	"cmp"
	"errors"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/backend/host"
	"github.com/ncsrun/ncs/internal/backend/vector"
	"github.com/ncsrun/ncs/internal/compiler"
	"github.com/ncsrun/ncs/internal/compiler/kernel"
	"github.com/ncsrun/ncs/internal/lua51"
	"github.com/ncsrun/ncs/internal/scene"
	"github.com/ncsrun/ncs/internal/sim"
)

// maxFunctions bounds the functions remembered, for scripts that load code without end.
const maxFunctions = 4096

// Options says how an Engine runs kernels.
type Options struct {
	Threads int
	NoSIMD  bool
	// ScalarMode is how the scalar tier runs here: sim.Serial as machine code, or sim.Interpreted.
	ScalarMode sim.Mode
}

// Module is what the compiler must know of the ncs module.
type Module interface {
	// Name names one of its functions, such as "ncs.spawn" or "arena.contains".
	Name(*lua.LFunction) string
	Stage() *scene.Stage
}

// Engine is the sim.Executor that compiles. It serves one Lua state.
type Engine struct {
	lua        *lua51.State
	dialect    compiler.Dialect
	stage      func() *scene.Stage
	target     *vector.Target
	scalarMode sim.Mode

	functions map[*lua.FunctionProto][]*function
	// bySystem has the functions that each system has given to each or spawn_many.
	bySystem map[*sim.System][]*function

	// Only one kernel is computing at any moment, since a nested pass starts from
	// scalar code. So all share these.
	threads []*kernel.Thread
	pool    threadPool
	// runs has one for each level of nesting.
	runs []*run
	// passes and compilations count those so far.
	passes, compilations int
}

// New returns an engine that has compiled nothing yet.
func New(state *lua51.State, module Module, options Options) *Engine {
	e := &Engine{
		lua: state, stage: module.Stage, scalarMode: options.ScalarMode, threads: make([]*kernel.Thread, max(1, options.Threads)),
		functions: map[*lua.FunctionProto][]*function{}, bySystem: map[*sim.System][]*function{},
		dialect: compiler.Dialect{State: state, Name: func(f *lua.LFunction) string { return cmp.Or(state.Builtin(f), module.Name(f)) }},
	}
	if !options.NoSIMD {
		e.target, _ = host.Vector()
	}
	return e
}

// Run implements sim.Executor.
func (e *Engine) Run(p *sim.Pass) (sim.Outcome, error) {
	if p.Function.IsG {
		return sim.Interpret{}.Run(p)
	}
	e.passes++
	f := e.functionFor(p)
	if p.System != nil && p.Function != p.System.Function && !slices.Contains(e.bySystem[p.System], f) {
		e.bySystem[p.System] = append(e.bySystem[p.System], f)
	}
	f.hasRun = true
	if p.MustCompile && f.uncompilable != nil {
		at := f.uncompilable.Position
		return sim.Outcome{Mode: sim.Interpreted},
			e.lua.ErrorAt(at.File, at.Line, "the system is declared with compiled = true, but cannot be compiled: "+f.uncompilable.Reason)
	}
	if p.Kind == sim.Events || p.Kind == sim.Removals || f.uncompilable != nil {
		outcome, err := sim.Interpret{}.Run(p)
		outcome.Mode = e.modeOf(f, nil)
		return outcome, err
	}
	for len(e.runs) <= p.Level {
		e.runs = append(e.runs, e.newRun())
	}
	return e.runs[p.Level].start(p, f)
}

// modeOf says how a function runs, given its current kernel or nil.
func (e *Engine) modeOf(f *function, k *variant) sim.Mode {
	const enoughToJudge = 100
	switch visits := f.total.Visits; {
	case f.uncompilable != nil, visits >= enoughToJudge && f.total.SideExits >= visits-visits/20:
		return sim.Interpreted
	case k == nil || k.Program == nil || f.chooser.chosen == scalarTier:
		return e.scalarMode
	}
	return sim.Vector
}

// placed gives a line to an error that Go code met on a script's behalf.
func (e *Engine) placed(err error, at sim.Position) error {
	if err == nil {
		return nil
	}
	known, isLua := errors.AsType[*lua51.Error](err)
	if isLua && known.Line != 0 {
		return err
	}
	placed := e.lua.ErrorAt(at.File, at.Line, err.Error())
	if isLua {
		placed.Message, placed.Limit, placed.Interrupt = known.Message, known.Limit, known.Interrupt
	} else {
		_, placed.Limit = errors.AsType[sim.LimitError](err)
	}
	return placed
}
