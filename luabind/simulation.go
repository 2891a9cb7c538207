package luabind

import (
	"fmt"
	"io"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/arena"
	"github.com/ncsrun/ncs/ecs"
	"github.com/ncsrun/ncs/internal/lua51/vm"
	"github.com/ncsrun/ncs/internal/plain"
	"github.com/ncsrun/ncs/internal/sim"
	"github.com/ncsrun/ncs/internal/spell"
)

// Simulation is an [ecs.World] and all else that outlives a reload: arenas, events,
// resources, tasks, grid edits, each system's reading position, the tick and the seed.
type Simulation struct {
	world  *sim.Simulation
	script *Script
}

// NewSimulation starts at tick 0, with the entities and components that world has.
// Seed is that of math.random.
//
// It replaces the world's growth check and its handler for fields of kind Any,
// so a world can be in only one simulation.
func NewSimulation(world *ecs.World, seed uint64) *Simulation {
	return &Simulation{world: sim.NewSimulation(world, seed)}
}

// ReadSimulation reads what [Simulation.Save] wrote, into a new world. Nothing runs
// in it until a script is committed. It may read past the end of the data. A
// changed value cannot be detected: that takes a checksum around the stream.
func ReadSimulation(in io.Reader) (*Simulation, error) {
	if err := vm.Check(); err != nil {
		return nil, err
	}
	world, err := sim.ReadSimulation(in)
	if err != nil {
		return nil, err
	}
	return &Simulation{world: world}, nil
}

// Save writes all that the future depends on, with no checksum or
// compression. Call it between ticks.
func (s *Simulation) Save(out io.Writer) error {
	if s.script != nil {
		s.script.module.WarnOfCoroutines("the snapshot")
	}
	return s.world.Save(out, s.world.Script().Warn)
}

// World returns the entities and components. A script that declares a component
// which Go has registered under the same name shares it.
func (s *Simulation) World() *ecs.World { return s.world.Store }

// Tick is 0 until the first tick, and then the number of the latest.
func (s *Simulation) Tick() uint64 { return s.world.Tick }

// BeginTick advances the tick, and emits the delayed events that are due.
func (s *Simulation) BeginTick() {
	if s.world.BeginTick(); s.script != nil {
		s.script.module.BeginTick()
	}
}

// EndTick sweeps arenas, and frees what event logs and resources no longer need.
func (s *Simulation) EndTick() { s.world.EndTick() }

// Hash is the digest that ncs.hash gives. O(size of the world).
func (s *Simulation) Hash() string { return s.world.Hash() }

// Arena returns the arena that the script in force declares under a name, or nil.
func (s *Simulation) Arena(name string) *arena.Arena {
	for _, a := range s.world.Script().Arenas {
		if a.Name == name {
			return a.Members
		}
	}
	return nil
}

// Resource returns a copy of a resource, in the values that a [Function] gets.
func (s *Simulation) Resource(name string) (any, error) {
	var names []string
	for _, resource := range s.world.Script().Resources {
		if resource.Name == name {
			return plain.ToGo(resource.Table)
		}
		names = append(names, resource.Name)
	}
	return nil, fmt.Errorf("the script declares no resource %q%s", name, spell.Hint(name, names))
}

// Emit sends an event, as event:emit(fields, { delay = delay }) does.
func (s *Simulation) Emit(event string, fields map[string]any, delay int) error {
	if delay < 0 {
		return fmt.Errorf("event %q cannot have the delay %d", event, delay)
	}
	var names []string
	for _, declared := range s.world.Script().Events {
		if declared.Name == event {
			return s.emit(declared, fields, uint64(delay))
		}
		names = append(names, declared.Name)
	}
	return fmt.Errorf("the script declares no event %q%s", event, spell.Hint(event, names))
}

func (s *Simulation) emit(event *sim.Event, fields map[string]any, delay uint64) error {
	table, err := plain.FromGo(fields)
	if err != nil {
		return fmt.Errorf("event %q: %w", event.Name, err)
	}
	assignments, err := event.Assignments(s.world, table.(*lua.LTable), nil)
	if err == nil {
		event.Emit(s.world, assignments, delay)
	}
	return err
}
