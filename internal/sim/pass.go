package sim

import (
	"errors"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/ecs"
	"github.com/ncsrun/ncs/internal/keyed"
	"github.com/ncsrun/ncs/internal/slack"
)

// Kind says what a Pass goes through.
type Kind uint8

const (
	// Matches is a system with a query, or query:each.
	Matches Kind = iota
	// Initializer is the function of spawn_many.
	Initializer
	// Events and Removals go through Pass.Items instead of Pass.Segments. To a
	// script they are not passes: changes happen at once, and math.random draws
	// from Simulation.Stream.
	Events
	Removals
)

// Role says what an argument of a pass's function is.
type Role uint8

// The roles. An index counts from 1 across the segments.
const (
	EntityRole Role = iota
	IndexRole
	ViewRole
	OptionalRole // a view, or nil
	RecordRole   // the event, or the old copy
	DespawnedRole
)

// Parameter describes one argument.
type Parameter struct {
	Role      Role
	Component *Component // of a view
	Schema    *Schema    // of a record
}

// Segment is some entities to visit, in order. If Table is set they are its rows
// from Start to End, and Component.Stored.In(Table) is the store of each
// component that is in place there. It is nil for one that is absent, sparse, or
// kept in the archetypes while Table is a sparse set; Locate finds those.
type Segment struct {
	ecs.Span
	Entities []ecs.Entity
}

// Item is one event or removal.
type Item struct {
	Record    Record
	Entity    ecs.Entity // of a removal
	Despawned bool
}

// Pass describes one loop over entities, events or removals. It is reused, and
// holds only until the Executor returns.
type Pass struct {
	World      *Simulation
	Kind       Kind
	Function   *lua.LFunction
	Parameters []Parameter
	// System is the system under way, or nil in a startup, shutdown or test.
	System *System
	// MustCompile says that it is an error to interpret the whole function.
	MustCompile bool
	// Query is what a pass of kind Matches goes through.
	Query *Query

	// Segments is the matches in visiting order.
	Segments []Segment
	// Filter is set when the segments are an arena's members, of which only
	// those with Filter.Matches(e, 0) are to be visited. It has no change terms,
	// so in a world of table components the answer is the same for a whole table.
	Filter *ecs.Query
	// Key is the pass's random key. An entity draws from Key.With(uint64(e)).
	Key keyed.Key
	// Level counts the loops that this one is nested in.
	Level int

	spans    slack.Buffer[ecs.Span]
	entities slack.Buffer[ecs.Entity]
	item     Item
	kept     []ecs.Entity // the entities that Filter has let through
}

// Interpreter calls Lua functions for a world.
type Interpreter interface {
	// Call calls function without arguments, and returns its first result.
	Call(function *lua.LFunction) (lua.LValue, error)
	// NewView returns a view as scripts hold it.
	NewView(component *Component, e ecs.Entity) lua.LValue
	// Visit calls the pass's function once. Item is nil unless it has a record.
	Visit(p *Pass, e ecs.Entity, index int, item *Item) error
}

// EntityError says which entity was being visited.
type EntityError struct {
	Entity ecs.Entity
	Err    error
}

func (e *EntityError) Error() string { return e.Err.Error() }
func (e *EntityError) Unwrap() error { return e.Err }

// Blame attaches e to err, unless a nested pass has named an entity.
func Blame(e ecs.Entity, err error) error {
	if err == nil || e == 0 {
		return err
	}
	if _, named := errors.AsType[*EntityError](err); named {
		return err
	}
	return &EntityError{e, err}
}

// Items yields the events or removals that were waiting when it was called.
// Each counts as read once yielded, and holds until the next.
func (p *Pass) Items(yield func(*Item) bool) {
	if p.Kind == Events {
		p.System.readEvents(&p.item, yield)
	} else {
		p.System.readRemovals(&p.item, yield)
	}
}

// openPass returns the pass of the next level, emptied. No Lua may run between
// it and the start of that pass.
func (w *Simulation) openPass(kind Kind, function *lua.LFunction) *Pass {
	if w.level == len(w.passes) {
		w.passes = append(w.passes, &Pass{World: w, Level: w.level})
	}
	p := w.passes[w.level]
	p.Kind, p.Function, p.System, p.Query, p.Filter = kind, function, w.call.system, nil, nil
	p.Parameters, p.Segments = p.Parameters[:0], p.Segments[:0]
	// A system without a loop of its own passes the demand on to its passes.
	p.MustCompile = p.System != nil && p.System.MustCompile && w.level == 0
	if kind == Matches || kind == Initializer {
		p.Key = w.call.stream.nextPass()
	}
	return p
}

// runPass runs a pass over entities, and at the outermost applies the queue. If
// it succeeds, since moves past its field writes but not past its queued changes.
func (w *Simulation) runPass(p *Pass, since *ecs.Tick) (outcome Outcome, err error) {
	stream, clock := w.call.stream, w.script.State.Clock()
	defer clock.Switch(clock.Switch(w.interpretsAll()))
	// Only a system without a loop of its own needs the time of its passes.
	if w.depth == 0 && (p.System == nil || !p.System.state.stats.hasLoop) {
		defer func(start stopwatch) {
			if outcome.Mode == Vector {
				times := w.timesSince(start)
				w.call.vector += times.Total - times.Interpreted
			}
		}(w.startStopwatch())
	}
	w.depth++
	defer func() {
		w.call.stream = stream
		if err == nil && since != nil {
			*since = w.Store.Advance()
		}
		w.notePassMoves(p)
		if w.depth--; w.depth > 0 {
			return
		}
		w.call.count(outcome)
		w.thawSpaces()
		w.BeginKnownChange()
		defer w.EndKnownChange()
		if failure := w.applyQueue(); err == nil {
			err = failure
		}
	}()
	return w.execute(p)
}

func (w *Simulation) execute(p *Pass) (Outcome, error) {
	w.level++
	defer func() { w.level-- }()
	return w.script.Executor.Run(p)
}

func (c *invocation) count(outcome Outcome) {
	c.tally.Visits += outcome.Visits
	c.tally.SideExits += outcome.SideExits
	if outcome.Visits >= c.busiest {
		c.tally.Mode, c.busiest = outcome.Mode, outcome.Visits
	}
}
