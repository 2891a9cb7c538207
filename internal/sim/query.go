package sim

import (
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/ecs"
	"github.com/ncsrun/ncs/internal/keyed"
)

// Query is the query keys of a system or of ncs.query.
type Query struct {
	// Views are passed after the entity. Each has ViewRole or OptionalRole.
	Views                      []Parameter
	With, Without, Any         []*Component
	Added, Changed, ChangedAny []*Component
	Arena                      *Arena
	// Sample counts only if Sampled is set.
	Sample  int
	Sampled bool
	// Shuffled makes each run visit in a new random order.
	Shuffled bool

	compiled  *ecs.Query
	clustered *ecs.Query // compiled, narrowed to the arena
	since     ecs.Tick
	upcoming  upcoming
	listed    *matchList // the latest that an Iterator made
}

// Describe names it in messages.
func (*Query) Describe() string { return "a query" }

// Watches reports whether the query has a change filter.
func (q *Query) Watches() bool { return len(q.Added)+len(q.Changed)+len(q.ChangedAny) > 0 }

// Random reports whether the matches or their order differ from run to run.
func (q *Query) Random() bool { return q.Sampled || q.Shuffled }

// stored compiles the query at its first use. A first look sees everything, so
// nothing is missed by not watching sooner.
func (q *Query) stored(w *Simulation) *ecs.Query {
	if q.compiled == nil {
		filter := ecs.Filter{
			With: stored(q.With, nil), Without: stored(q.Without, nil), Any: stored(q.Any, nil),
			Added: stored(q.Added, nil), Changed: stored(q.Changed, nil), ChangedAny: stored(q.ChangedAny, nil),
		}
		for _, view := range q.Views {
			if view.Role == ViewRole {
				filter.With = append(filter.With, view.Component.Stored)
			}
		}
		q.compiled = w.Store.Query(filter)
		if w.bookmark != nil {
			w.bookmark.queries = append(w.bookmark.queries, q)
		}
	}
	return q.compiled
}

// Peek returns the query as the store knows it, and its position, which stays.
func (q *Query) Peek(w *Simulation) (*ecs.Query, ecs.Tick) { return q.stored(w), q.since }

// Forget moves the query's position to now, so that its change filters pass
// only what happens from here on. O(1) once the query has been used.
func (q *Query) Forget(w *Simulation) {
	if q.Watches() {
		q.stored(w)
		q.since = w.Store.Advance()
	}
}

// Each runs function as a pass over the matches.
func (q *Query) Each(w *Simulation, function *lua.LFunction) error {
	_, err := q.each(w, function, &q.since)
	return err
}

func (q *Query) describe(p *Pass) {
	p.Query = q
	p.Parameters = append(append(p.Parameters, Parameter{Role: EntityRole}), q.Views...)
}

func (q *Query) each(w *Simulation, function *lua.LFunction, since *ecs.Tick) (Outcome, error) {
	p := w.openPass(Matches, function)
	q.describe(p)
	if q.Arena != nil {
		q.Arena.arrange(w)
	}
	switch rows := q.byRows(w); {
	case rows != nil && !q.Random():
		p.spans.Items = rows.Spans(*since, p.spans.Reset())
		p.addSpans()
	case q.Random() || q.Watches():
		// The pass's own writes could change what these match, so it is settled now.
		p.entities.Items = q.collect(w, *since, p.Key, p.entities.Reset())
		p.addEntities(p.entities.Items)
	default:
		p.entities.Items = q.Arena.Members.AppendTo(p.entities.Reset())
		p.addMembers(q.stored(w))
	}
	if !q.Watches() {
		since = nil
	}
	return w.runPass(p, since)
}

// byRows returns a query that gives the matches in visiting order, or nil if
// that order is an arena's own and has nothing to do with rows.
func (q *Query) byRows(w *Simulation) *ecs.Query {
	switch {
	case q.Arena == nil:
		return q.stored(w)
	case !q.Arena.inPlace():
		return nil
	case q.clustered == nil:
		q.clustered = q.Arena.Members.Within(q.stored(w))
	}
	return q.clustered
}

// collect returns the matches in visiting order, in the memory of the empty list.
func (q *Query) collect(w *Simulation, since ecs.Tick, key keyed.Key, list []ecs.Entity) []ecs.Entity {
	if list = q.matches(w, since, key, list); q.Shuffled {
		w.shuffler.shuffle(list, key)
	}
	return list
}

// matches is collect without the shuffle.
func (q *Query) matches(w *Simulation, since ecs.Tick, key keyed.Key, list []ecs.Entity) []ecs.Entity {
	switch rows := q.byRows(w); {
	case rows != nil && q.Sampled:
		return w.sampler.fromQuery(rows, since, q.Sample, key, list)
	case rows != nil:
		return rows.Entities(since, list)
	}
	query := q.stored(w)
	list = slices.DeleteFunc(q.Arena.Members.AppendTo(list), func(e ecs.Entity) bool { return !query.Matches(e, since) })
	if q.Sampled {
		list = w.sampler.fromList(list, q.Sample, key)
	}
	return list
}

// listNow is collect outside a pass of the query's own.
func (q *Query) listNow(w *Simulation, list []ecs.Entity) []ecs.Entity {
	var key keyed.Key
	if q.Random() {
		key = w.call.stream.nextSample()
	}
	return q.collect(w, q.since, key, list)
}

// Count counts the matches, without moving the query's position.
func (q *Query) Count(w *Simulation) (count int) {
	if rows := q.byRows(w); rows != nil {
		count = rows.Count(q.since)
	} else {
		query := q.stored(w)
		for e := range q.Arena.Members.All() {
			if query.Matches(e, q.since) {
				count++
			}
		}
	}
	if q.Sampled {
		return min(count, q.Sample)
	}
	return count
}
