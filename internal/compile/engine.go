package compile

import (
	"errors"
	"fmt"
	"slices"
	"sync"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/compile/heap"
	"github.com/ncsrun/ncs/internal/kernel"
	"github.com/ncsrun/ncs/internal/lua51"
	"github.com/ncsrun/ncs/internal/scene"
	"github.com/ncsrun/ncs/internal/sim"
)

const (
	// maxKernels bounds the kernels kept for one function.
	maxKernels = 16
	// compileCost is roughly how many interpreted visits one compilation is worth.
	// Past maxKernels, a function earns each new kernel by that many.
	compileCost = 2000
	// maxEntries bounds the functions remembered, for scripts that load code without end.
	maxEntries = 4096
)

// Options says how an Engine runs kernels.
type Options struct {
	Threads int
	NoSIMD  bool
}

// Module is what the compiler must know of the ncs module.
type Module interface {
	// Name names one of its functions, such as "ncs.spawn" or "arena.contains".
	Name(*lua.LFunction) string
	Input() *scene.Input
}

// Engine is the sim.Executor that compiles. It serves one Lua state.
type Engine struct {
	lua     *lua51.State
	module  Module
	world   *sim.World
	backend kernel.Backend
	entries map[*lua.FunctionProto][]*entry
	// bySystem has the functions that each system has given to each or spawn_many.
	bySystem map[*sim.System][]*entry

	// Only one kernel is computing at any moment, since a nested pass starts from
	// a side exit. So all share these.
	words   *heap.Words
	ledger  *heap.Cache
	workers []*worker
	crew    crew
	values  valueBuffer
	runs    []*run
	// copying is held to read a table field, whose first use copies it.
	copying sync.Mutex
	// passes counts those started, so that a kernel can tell a new one.
	passes int
}

// An entry holds the kernels of one function with one list of parameters.
type entry struct {
	kind       sim.Kind
	parameters []sim.Parameter
	// kernels has the most recently used first.
	kernels []*compiled
	tallies []*tally
	missed  int
	// staleExits counts down to the next kernel that is made again for new
	// surroundings. Each wait is longer, in case that does not help.
	staleExits, staleWait int
	// total is what its compiled passes have done.
	total  sim.Outcome
	hasRun bool
}

func (en *entry) outdate(k *compiled) {
	if en.staleExits--; en.staleExits < 0 && !k.outdated {
		k.outdated, en.staleWait = true, 4*en.staleWait+4
		en.staleExits = en.staleWait
	}
}

// modeOf is a kernel's mode, unless nearly every entity has turned out to exit.
func (en *entry) modeOf(k *compiled) sim.Mode {
	const enoughToJudge = 100
	if visits := en.total.Visits; visits >= enoughToJudge && en.total.SideExits >= visits-visits/20 {
		return interpreted
	}
	return k.mode
}

// New returns an engine that has compiled nothing yet.
func New(state *lua51.State, module Module, options Options) *Engine {
	e := &Engine{
		lua: state, module: module, backend: kernel.AVX2, words: heap.NewWords(), workers: make([]*worker, max(1, options.Threads)),
		entries: map[*lua.FunctionProto][]*entry{}, bySystem: map[*sim.System][]*entry{},
	}
	if options.NoSIMD {
		e.backend = kernel.Portable
	}
	return e
}

// SIMD names the vector instructions that kernels can use here, or "none".
func SIMD() string {
	if kernel.Available() {
		return "avx2"
	}
	return "none"
}

func (e *Engine) nameOf(function *lua.LFunction) string {
	if name := e.lua.Builtin(function); name != "" {
		return name
	}
	return e.module.Name(function)
}

func (e *Engine) entryFor(p *sim.Pass) *entry {
	proto := p.Function.Proto
	for _, candidate := range e.entries[proto] {
		if candidate.kind == p.Kind && slices.Equal(candidate.parameters, p.Parameters) {
			return candidate
		}
	}
	if len(e.entries) == maxEntries {
		clear(e.entries)
		clear(e.bySystem)
	}
	made := &entry{kind: p.Kind, parameters: slices.Clone(p.Parameters)}
	e.entries[proto] = append(e.entries[proto], made)
	return made
}

// kernelFor returns a kernel that fits the function as it is now, or nil if
// its surroundings change too often for another to be worth making.
func (e *Engine) kernelFor(p *sim.Pass, en *entry) *compiled {
	en.kernels = slices.DeleteFunc(en.kernels, func(k *compiled) bool { return k.outdated })
	i := slices.IndexFunc(en.kernels, func(k *compiled) bool { return k.fits(p.Function) })
	if i < 0 && len(en.kernels) == maxKernels {
		if en.missed++; en.missed < compileCost {
			return nil
		}
		en.kernels, en.missed = en.kernels[:maxKernels-1], 0
	}
	if i < 0 {
		i, en.kernels = len(en.kernels), append(en.kernels, e.compile(p, en, false))
	}
	k := en.kernels[i]
	copy(en.kernels[1:], en.kernels[:i])
	en.kernels[0] = k
	return k
}

// Run implements sim.Executor.
func (e *Engine) Run(p *sim.Pass) (sim.Outcome, error) {
	if p.Function.IsG {
		return sim.Interpret{}.Run(p)
	}
	e.world, e.passes = p.World, e.passes+1
	en := e.entryFor(p)
	if p.System != nil && p.Function != p.System.Function && !slices.Contains(e.bySystem[p.System], en) {
		e.bySystem[p.System] = append(e.bySystem[p.System], en)
	}
	en.hasRun = true
	k := e.kernelFor(p, en)
	if k == nil {
		k = en.kernels[0]
	}
	if k.mode == interpreted {
		if p.MustCompile && e.foresee(p, k).mode == interpreted {
			return sim.Outcome{Mode: interpreted}, e.notCompiled(k.future)
		}
		return sim.Interpret{}.Run(p)
	}
	for len(e.runs) <= p.Level {
		e.runs = append(e.runs, e.newRun())
	}
	r := e.runs[p.Level]
	r.pass, r.store, r.entry, r.kernel = p, p.World.Store, en, k
	r.outcome, r.failure, r.stop, r.rest, r.resting = sim.Outcome{Mode: k.mode}, nil, kernel.NoTrap, 0, 0
	var err error
	if p.Kind == sim.Events || p.Kind == sim.Removals {
		err = e.lua.Timed(1, r.items)
	} else {
		err = r.runSegments()
	}
	en.total.Visits += r.outcome.Visits
	en.total.SideExits += r.outcome.SideExits
	r.outcome.Mode = en.modeOf(r.kernel)
	return r.outcome, e.placed(err, k.start)
}

func (e *Engine) notCompiled(k *compiled) error {
	last := k.obstacle()
	return e.lua.ErrorAt(last.at.File, last.at.Line, fmt.Sprintf("the system is declared with compiled = true, but cannot be compiled: %s", last.reason))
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

// bind readies a kernel for the Lua heap as it is now, and reports whether there is one.
func (r *run) bind() bool {
	k := r.kernelFor(r.pass, r.entry)
	if k == nil || k.mode == interpreted {
		return false
	}
	if r.ledger == nil {
		r.ledger = heap.NewCache(r.words)
	}
	r.kernel, r.stop = k, kernel.NoTrap
	r.words.Reset()
	for _, u := range k.uniforms {
		if u.index >= 0 {
			k.bound[u.index] = u.word(r.words)
		}
	}
	if k.keyUniform >= 0 {
		k.bound[k.keyUniform] = uint64(r.pass.Key)
	}
	k.markIndependentSums()
	k.listApart(r.words)
	for _, prepare := range k.preparations {
		prepare(r)
	}
	r.settleSpaces()
	r.station(0)
	return true
}

// station returns a thread's station for the current kernel, ready for a wave.
func (r *run) station(thread int) *station {
	k := r.kernel
	if r.workers[thread] == nil {
		r.workers[thread] = &worker{words: r.words, cache: heap.NewCache(r.words)}
	}
	if thread == len(k.stations) {
		k.stations = append(k.stations, k.newStation(r.workers[thread]))
	}
	s := k.stations[thread]
	s.run, s.follows = r, batch{}
	s.frame.Bind(k.bound)
	if s.speculative != nil {
		s.speculative.Bind(k.bound)
	}
	for i := range s.placements {
		s.placements[i].marked = nil
	}
	return s
}
