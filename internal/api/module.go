// Package api is the ncs table of one Lua state: thin wrappers that check a
// script's arguments and call package sim. Package calls describes each one.
//
// A Module starts without a world. Its top level can only fill in Declarations;
// once those are committed, Bind gives its functions the world to act on.
package api

import (
	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"

	"github.com/ncsrun/ncs/internal/keyed"
	"github.com/ncsrun/ncs/internal/lint"
	"github.com/ncsrun/ncs/internal/lua51"
	"github.com/ncsrun/ncs/internal/lua51/escape"
	"github.com/ncsrun/ncs/internal/scene"
	"github.com/ncsrun/ncs/internal/sim"
	"github.com/ncsrun/ncs/internal/spell"
)

// Host is what the module needs from the program that runs it.
type Host interface {
	Start() error
	Step(ticks int) error
	Stats() any
	Stop(exitCode int)
	Request(SlotRequest) error
	// Slots lists the saved games, ascending.
	Slots() ([]string, error)
}

// Options configures a Module.
type Options struct {
	Lua lua51.Options // but for Random, which the module supplies
	// Param returns a parameter's value, of the type of its fallback.
	Param     func(name string, fallback any) (any, error)
	Functions map[string]Function
	Modules   map[string]lua.LGFunction
	Step      float64 // ncs.dt
	Seed      uint64  // for math.random at the top level
}

// Module is one Lua state with the ncs table in it.
type Module struct {
	State *lua51.State
	// Host runs tests, and hears of ncs.stop. The top level cannot reach it.
	Host Host
	sim.Declarations
	Startups, Shutdowns, Tests []Routine
	Params                     []Param
	Profiles, Tunings          []Tuning // Tunings is parallel to Arenas
	Handles                    []Handle
	Watching                   []*sim.Query // the top level's queries with change filters

	options Options
	world   *sim.Simulation // nil until Bind
	loading bool            // the top level is running
	stream  sim.Stream      // of the top level
	routine string          // the kind of the innermost routine under way

	ncs      *lua.LTable
	names    map[*lua.LFunction]string
	members  map[lua.LValue]*lua.LTable   // the methods of a kind of userdata, by its metatable
	declared map[[2]string][]sim.Position // the callers, by kind and name
	// settingsError is a failure of Options.Param, which pcall must not hide.
	settingsError error
	// warnings wait for Bind, since the top level may run on another goroutine.
	warnings []string
	nils     lint.NilWatch

	taskRunner      *sim.TaskRunner
	firstCoroutines []coroutine // as the top level left them

	metatables metatables
	frames     []*frame
	escapes    escape.Cache
	freshViews []viewBox
	values     []sim.Value
	components []*sim.Component
	fields     []assignment
	entities   []entity
	variables  []variable
	kept       map[*lua.LTable]bool
	skipsHash  map[*ast.FuncCallExpr]bool // calls of ncs.stats that never read its hash
	staging
}

// metatables are those of the kinds of userdata that are made at run time.
type metatables struct {
	component, value, prefab, view, record, optional, fieldType, query, arena, event, space, task *lua.LTable
	gridMethods, cellMethods                                                                      *lua.LTable
}

// New returns a state with the ncs module. Close its State when done.
func New(options Options) *Module {
	m := &Module{
		options: options, stream: sim.Stream{Key: keyed.ForCall(options.Seed, 0, "")},
		names: map[*lua.LFunction]string{}, members: map[lua.LValue]*lua.LTable{},
		declared: map[[2]string][]sim.Position{},
	}
	options.Lua.Random = random{m}
	m.State = lua51.New(options.Lua)
	m.Declarations.State, m.Interpreter, m.Executor = m.State, interpreter{m}, sim.Interpret{}
	members := functions{}
	for name, body := range wrappers {
		members[name] = func(c call) int { return body(m, c) }
	}
	m.ncs = m.library("ncs", members)
	m.ncs.RawSetString("dt", lua.LNumber(options.Step))
	m.ncs.RawSetString("host", m.hostFunctions())
	m.ncs.RawSetString("input", m.inputFunctions())
	m.ncs.Metatable = m.metatable("ncs", functions{"__index": m.unknownName, "__newindex": m.unknownName})
	m.State.GuardStores(m.ncs, refuseClockStore)
	m.State.L.SetGlobal("ncs", m.ncs)
	m.State.Preload("ncs", m.ncs)
	m.openModules()
	m.openComponents()
	m.openViews()
	m.openQueries()
	m.openArenas()
	m.openEvents()
	m.openGrids()
	m.openCells()
	m.openSpaces()
	m.openTasks()
	m.Attach(new(scene.Stage))
	return m
}

// Load runs a script's top level.
func (m *Module) Load(name string, source []byte) error {
	var err error
	m.loading, m.nils.State = true, m.State
	locals := m.State.CollectLocals(func() {
		var chunk *lua.LFunction
		if chunk, err = m.State.LoadSource(name, source); err == nil {
			_, err = m.State.Call(chunk)
		}
	})
	m.loading = false
	if m.settingsError != nil {
		return m.settingsError
	}
	if err == nil {
		err = m.compileTasks()
	}
	if err == nil {
		m.indexObjects(name, locals)
		m.recordVariables()
		m.firstCoroutines = m.coroutines()
		for _, finding := range m.nils.Findings(locals) {
			m.warnings = append(m.warnings, finding.String())
		}
	}
	return err
}

// Bind gives the module the world that its declarations were committed to.
func (m *Module) Bind(world *sim.Simulation) {
	m.world = world
	m.SetClock()
	if camera := &m.stage.Show.Camera; camera.Declared || !camera.Valid() {
		*camera = m.firstCamera
	}
	for _, warning := range m.warnings {
		m.Warn(warning)
	}
}

// World is nil until Bind.
func (m *Module) World() *sim.Simulation { return m.world }

// SetClock brings ncs.tick and ncs.time up to date. They and ncs.dt are plain
// fields, so reading them costs no call.
func (m *Module) SetClock() {
	tick := float64(m.world.Tick)
	m.ncs.RawSetString("tick", m.world.Number(tick))
	m.ncs.RawSetString("time", m.world.Number(tick*m.options.Step))
	m.ncs.RawSetString("dt", m.world.Number(m.options.Step))
}

// ncsNames includes the names that are absent at the top level.
func (m *Module) ncsNames() []string { return append(keysOf(m.ncs), "tick", "time") }

// refuseClockStore stands before __newindex, which a field that is there never reaches.
func refuseClockStore(key lua.LValue) {
	switch key {
	case lua.LString("dt"):
		raise("ncs.dt is read-only; set tick_rate in the config, or scale a copy of it")
	case lua.LString("tick"), lua.LString("time"):
		raise("ncs.%s is read-only; keep a clock of your own in an ncs.resource", key)
	}
}

func (m *Module) unknownName(c call) int {
	key := c.Get(2)
	if key == lua.LString("tick") || key == lua.LString("time") {
		m.live(call{c.LState, "ncs." + key.String()})
	}
	return raise("ncs has no %s%s", sim.Show(key), spell.Hint(key.String(), m.ncsNames()))
}
