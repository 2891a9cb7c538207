package luabind

import (
	"fmt"
	"io"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/arena"
	"github.com/ncsrun/ncs/ecs"
	"github.com/ncsrun/ncs/internal/plain"
	"github.com/ncsrun/ncs/internal/sim"
	"github.com/ncsrun/ncs/internal/spell"
)

// World is everything that outlives a reload: entities, arenas, events,
// resources, grid edits, each system's reading position, the tick and the seed.
type World struct {
	world  *sim.World
	script *Script
}

// NewWorld returns an empty world at tick 0.
func NewWorld(seed uint64) *World { return &World{world: sim.NewWorld(seed)} }

// ReadWorld reads what [World.Save] wrote. Nothing runs in it until a script is
// committed. It may read past the end of the world. A changed value cannot be
// detected: that takes a checksum around the stream.
func ReadWorld(in io.Reader) (*World, error) {
	world, err := sim.ReadWorld(in)
	if err != nil {
		return nil, err
	}
	return &World{world: world}, nil
}

// Save writes all that the world's future depends on, with no checksum or
// compression. Call it between ticks.
func (w *World) Save(out io.Writer) error { return w.world.Save(out, w.world.Script().Warn) }

// SaveQuietly is Save without its warnings of what is not plain data.
func (w *World) SaveQuietly(out io.Writer) error { return w.world.Save(out, func(string) {}) }

// WriteJSON describes the world as JSON, one entity to a line.
func (w *World) WriteJSON(out io.Writer) error { return w.world.WriteJSON(out) }

// Store returns the entities and components. A script that declares a component
// which Go has registered under the same name shares it.
func (w *World) Store() *ecs.World { return w.world.Store }

// Tick is 0 until the first tick, and then the number of the latest.
func (w *World) Tick() uint64 { return w.world.Tick }

// SetSeed replaces the seed of math.random.
func (w *World) SetSeed(seed uint64) { w.world.Seed = seed }

// BeginTick advances the tick, and emits the delayed events that are due.
func (w *World) BeginTick() {
	if w.world.BeginTick(); w.script != nil {
		w.script.module.BeginTick()
	}
}

// EndTick sweeps arenas, and frees what event logs and resources no longer need.
func (w *World) EndTick() { w.world.EndTick() }

// Hash is the digest that ncs.hash gives. O(size of the world).
func (w *World) Hash() string { return w.world.Hash() }

// NamedArena is a declared arena.
type NamedArena struct {
	Name  string
	Arena *arena.Arena
}

// Arenas lists the arenas of the script in force, in the order of their declarations.
func (w *World) Arenas() (arenas []NamedArena) {
	for _, a := range w.world.Script().Arenas {
		arenas = append(arenas, NamedArena{a.Name, a.Members})
	}
	return arenas
}

// Resource returns a copy of a resource, in the values that a [Function] gets.
func (w *World) Resource(name string) (any, error) {
	var names []string
	for _, resource := range w.world.Script().Resources {
		if resource.Name == name {
			return plain.ToGo(resource.Table)
		}
		names = append(names, resource.Name)
	}
	return nil, fmt.Errorf("the script declares no resource %q%s", name, spell.Hint(name, names))
}

// Emit sends an event, as event:emit(fields, { delay = delay }) does.
func (w *World) Emit(event string, fields map[string]any, delay int) error {
	if delay < 0 {
		return fmt.Errorf("event %q cannot have the delay %d", event, delay)
	}
	var names []string
	for _, declared := range w.world.Script().Events {
		if declared.Name == event {
			return w.emit(declared, fields, uint64(delay))
		}
		names = append(names, declared.Name)
	}
	return fmt.Errorf("the script declares no event %q%s", event, spell.Hint(event, names))
}

func (w *World) emit(event *sim.Event, fields map[string]any, delay uint64) error {
	table, err := plain.FromGo(fields)
	if err != nil {
		return fmt.Errorf("event %q: %w", event.Name, err)
	}
	assignments, err := event.Assignments(w.world, table.(*lua.LTable), nil)
	if err == nil {
		event.Emit(w.world, assignments, delay)
	}
	return err
}
