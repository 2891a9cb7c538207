package sim

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/ncsrun/ncs/ecs"
	"github.com/ncsrun/ncs/internal/plain"
)

// Position is a line of a script.
type Position struct {
	File string
	Line int
}

// String returns "file:line", or the file alone if the line is unknown.
func (p Position) String() string {
	if p.Line <= 0 {
		return p.File
	}
	return fmt.Sprintf("%s:%d", p.File, p.Line)
}

// Declaration is what all declared things have.
type Declaration struct {
	Name     string
	Position Position
}

// Simulation is everything that outlives a reload. It belongs to one goroutine at a time.
type Simulation struct {
	Store *ecs.World
	Tick  uint64
	Seed  uint64

	// The state behind declarations, by name. What the script does not declare is dormant.
	arenas       map[string]*arenaState
	events       map[string]*eventLog
	grids        map[string]*gridState
	cells        map[string]*cellState
	resources    map[string]*resourceState
	systems      map[string]*systemState
	started      map[string]bool
	tasks        map[string]*taskState
	startupStats map[string]*Stats
	// scriptSeed is the latest seed that a top level asked for.
	scriptSeed *uint64
	// format is that of the snapshot which the world was read from, or 0.
	format int

	script   *Declarations
	tables   *tableHandler
	bookmark *bookmark // nil but in a test
	// loadedRegistrations wait for a script.
	loadedRegistrations []registration
	epoch               uint64 // the store's, when this tick began
	// arenaChanges grows whenever an arena's members or their order may have changed.
	arenaChanges uint64
	// arenaVisits counts the times that Go code may have used an arena directly.
	arenaVisits uint64

	commands   *ecs.Commands
	arenaQueue arenaQueue
	taskQueue  taskQueue
	passes     []*Pass // by level, reused
	level      int     // passes and record loops under way
	depth      int     // passes under way
	call       invocation
	moves      moveTracker

	// ticksRun paces trim, and mostBytes is the most that it has seen the store hold since it last collected.
	ticksRun, mostBytes int

	values     []ecs.Value
	components []*ecs.Component
	spans      []ecs.Span
	sampler    sampler
	shuffler   shuffler
	numbers    []float64
	compactor  plain.Compactor
	// compactMask selects the ticks on which all resources are compacted.
	compactMask uint64
}

// NewSimulation returns a world at tick 0, around a store.
func NewSimulation(store *ecs.World, seed uint64) *Simulation {
	w := &Simulation{
		Seed:   seed,
		arenas: map[string]*arenaState{}, events: map[string]*eventLog{}, grids: map[string]*gridState{}, cells: map[string]*cellState{},
		resources: map[string]*resourceState{}, systems: map[string]*systemState{}, started: map[string]bool{},
		script: &Declarations{Warn: func(string) {}}, tables: &tableHandler{}, tasks: map[string]*taskState{},
	}
	w.arenaQueue.apply = w.applyArenaGroup
	w.adopt(store)
	return w
}

func (w *Simulation) adopt(store *ecs.World) {
	w.Store, w.commands = store, store.NewCommands()
	store.SetAnyHandler(w.tables)
	store.SetGrowthCheck(w.checkGrowth)
}

// Script returns the declarations in force.
func (w *Simulation) Script() *Declarations { return w.script }

// InPass reports whether structural changes are being queued.
func (w *Simulation) InPass() bool { return w.depth > 0 }

// BeginTick advances the tick and emits the delayed events that are due.
func (w *Simulation) BeginTick() {
	w.Tick++
	if epoch := w.Store.Epoch(); epoch != w.epoch {
		// The host may have registered a struct since the last tick.
		w.epoch = epoch
		for _, c := range w.script.Components {
			c.adoptFields()
		}
	}
	for _, log := range w.events {
		log.release(w.Tick)
	}
}

// EndTick sweeps arenas, and frees what logs and resources no longer need.
func (w *Simulation) EndTick() {
	for _, a := range w.script.Arenas {
		a.endTick()
	}
	w.ArenasMayHaveChanged()
	for _, event := range w.script.Events {
		event.log.trim()
	}
	w.compactResources()
	w.trim()
}

// Started reports whether the startup of that name has run in this world.
func (w *Simulation) Started(name string) bool { return w.started[name] }

// MarkStarted records that a startup has run.
func (w *Simulation) MarkStarted(name string) { w.started[name] = true }

func sortedKeys[K cmp.Ordered, V any](byKey map[K]V) []K { return slices.Sorted(maps.Keys(byKey)) }
