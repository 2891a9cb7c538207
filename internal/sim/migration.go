package sim

import (
	"fmt"
	"slices"

	"github.com/ncsrun/ncs/ecs"
	"github.com/ncsrun/ncs/internal/format1"
	"github.com/ncsrun/ncs/internal/lua51"
	"github.com/ncsrun/ncs/internal/paths"
)

// Declarations is a loaded script: what it declares, and what it runs with.
type Declarations struct {
	Components []*Component
	Events     []*Event
	Arenas     []*Arena
	Resources  []*Resource
	Grids      []*Grid
	Cells      []*Cells
	Spaces     []*Space
	Systems    []*System
	Tasks      []*Task // each has a system too
	// Paths has the objects that stored data may refer to. With nil it may hold none.
	Paths *paths.Index
	// Format1 has the data migrate by the rules under which a recording of that format
	// was made: undoing a rename hides the data, and an arena's new requirement drops members.
	Format1 bool
	// Seed is set if the top level called math.randomseed.
	Seed *uint64

	State       *lua51.State
	Interpreter Interpreter
	Executor    Executor
	// Scalar is nil where there is no scalar machine code.
	Scalar Scalar
	Warn   func(message string)
	// MaxEntities and MemoryLimit are 0 for none.
	MaxEntities int
	MemoryLimit int64
	// Threads is how many goroutines may move rows at once.
	Threads int
}

// DeclarationError is a declaration that the live data does not fit.
type DeclarationError struct {
	Position Position
	Err      error
}

func (e *DeclarationError) Error() string { return e.Err.Error() }
func (e *DeclarationError) Unwrap() error { return e.Err }

// Migration is a script that has been checked against a world and has not touched it.
type Migration struct {
	world   *Simulation
	script  *Declarations
	store   *ecs.Plan
	steps   []func()
	changes []string
}

func (p *Migration) note(format string, arguments ...any) {
	p.changes = append(p.changes, fmt.Sprintf(format, arguments...))
}

// Prepare checks that the world's data can follow script, and changes nothing.
// The world must stay as it is until Commit.
func (w *Simulation) Prepare(script *Declarations) (*Migration, error) {
	p := &Migration{world: w, script: script}
	if err := p.prepareComponents(); err != nil {
		return nil, err
	}
	for _, event := range script.Events {
		if err := p.prepareEvent(event); err != nil {
			return nil, &DeclarationError{event.Position, err}
		}
	}
	for _, a := range script.Arenas {
		if err := p.prepareArena(a); err != nil {
			return nil, &DeclarationError{a.Position, fmt.Errorf("arena %q: %w", a.Name, err)}
		}
	}
	for _, g := range script.Grids {
		if err := p.prepareGrid(g); err != nil {
			return nil, &DeclarationError{g.Position, fmt.Errorf("grid %q: %w", g.Name, err)}
		}
	}
	for _, c := range script.Cells {
		if err := p.prepareCells(c); err != nil {
			return nil, &DeclarationError{c.Position, fmt.Errorf("cells %q: %w", c.Name, err)}
		}
	}
	return p, nil
}

func (p *Migration) prepareComponents() (err error) {
	definitions := make([]ecs.Definition, len(p.script.Components))
	for i, c := range p.script.Components {
		definitions[i] = c.definition()
	}
	if p.store, err = p.plan(definitions); err == nil {
		p.changes = p.store.Changes()
		return nil
	}
	for i, c := range p.script.Components {
		if _, alone := p.plan(definitions[i : i+1]); alone != nil {
			return &DeclarationError{c.Position, alone}
		}
	}
	return err
}

func (p *Migration) plan(definitions []ecs.Definition) (*ecs.Plan, error) {
	if !p.script.Format1 {
		return p.world.Store.Plan(definitions)
	}
	plan, err := format1.Plan(p.world.Store, definitions)
	return plan.(*ecs.Plan), err
}

func (p *Migration) prepareEvent(event *Event) (err error) {
	// The log keeps the fields, and must not keep the script's other objects alive.
	schema := &Schema{Declaration: event.Declaration}
	for _, field := range event.Fields {
		schema.Add(field.Field)
	}
	log, next := p.world.events[event.Name], &eventLog{schema: schema, delayed: map[uint64]*eventBatch{}}
	switch {
	case log == nil:
		log = next
		p.note("event %s is new", event.Name)
	case slices.EqualFunc(log.schema.Fields, schema.Fields, sameLayout):
		next = log
	default:
		next, err = log.converted(p.world, schema)
		p.note("event %s has other fields", event.Name)
	}
	p.steps = append(p.steps, func() {
		log.schema, log.waiting, log.first, log.delayed = schema, next.waiting, next.first, next.delayed
		event.log, p.world.events[event.Name] = log, log
	})
	return err
}

func sameLayout(a, b *Field) bool {
	return a.Name == b.Name && a.Kind == b.Kind && slices.Equal(a.Names, b.Names)
}

// Commit puts the script in force and describes what changed. It cannot fail.
// Only migrated data, resources and table fields cost anything.
func (p *Migration) Commit() []string {
	w, script := p.world, p.script
	before := w.declaredNames()
	p.commitData()
	for _, space := range w.script.Spaces {
		space.unbind()
	}
	for _, state := range w.arenas {
		state.declared = false
	}
	for _, state := range w.grids {
		state.declared = false
	}
	for _, state := range w.cells {
		state.declared = false
	}
	p.store.Commit()
	for _, c := range script.Components {
		c.bind(w.Store)
	}
	for _, step := range p.steps {
		step()
	}
	for rank, a := range script.Arenas {
		a.state.rank = rank
	}
	for _, name := range sortedKeys(w.arenas) {
		w.arenas[name].enforce(w.Store)
		w.arenas[name].releaseTables()
	}
	for _, space := range script.Spaces {
		space.bind(w)
	}
	p.commitSystems()
	after := w.declaredNames()
	for _, name := range before {
		if !slices.Contains(after, name) {
			p.note("%s is dormant", name)
		}
	}
	// The top level runs at every load, but only an edit to it replaces the seed.
	if script.Seed != nil && (w.scriptSeed == nil || *w.scriptSeed != *script.Seed) {
		w.Seed = *script.Seed
	}
	w.script, w.scriptSeed, w.passes, w.moves = script, script.Seed, nil, moveTracker{}
	return p.changes
}

func (w *Simulation) declaredNames() (names []string) {
	for name, state := range w.arenas {
		if state.declared {
			names = append(names, "arena "+name)
		}
	}
	for name, state := range w.resources {
		if state.declared {
			names = append(names, "resource "+name)
		}
	}
	for name, state := range w.grids {
		if state.declared {
			names = append(names, "grid "+name)
		}
	}
	for name, state := range w.cells {
		if state.declared {
			names = append(names, "cell layer "+name)
		}
	}
	slices.Sort(names)
	return names
}

func (p *Migration) commitSystems() {
	w, old := p.world, p.world.systems
	w.systems = make(map[string]*systemState, len(old))
	for _, s := range p.script.Systems {
		if s.state = old[s.Name]; s.state == nil {
			s.state = &systemState{}
			p.note("%s %s is new", s.Kind(), s.Name)
		} else if slices.ContainsFunc(w.script.Systems, s.edits) {
			p.note("%s %s is edited", s.Kind(), s.Name)
		}
		if reads := s.reads(); s.state.reads != reads {
			s.state.close()
			s.state.open(w, reads)
		}
		s.state.stats.Mode, s.state.stats.Recent, s.state.stats.HasVisited = "", Times{}, false
		w.systems[s.Name] = s.state
		delete(old, s.Name)
	}
	for _, name := range sortedKeys(old) {
		old[name].close()
		if w.tasks[name] == nil {
			p.note("system %s is gone", name)
		}
	}
}

// edits reports whether s takes the place of old with other code in its own function.
func (s *System) edits(old *System) bool {
	return s.Name == old.Name && !SameCode(s.Function, old.Function)
}
