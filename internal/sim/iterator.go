package sim

import "github.com/ncsrun/ncs/ecs"

// Iterator goes through the entities that matched when it began and still do.
type Iterator struct {
	query *Query
	since ecs.Tick
	// run is what is left of the entities at hand. They are either of list, or of
	// a table that is held, with the later tables in held.
	run      []ecs.Entity
	list     *matchList
	held     [][]ecs.Entity
	releases []func()
}

// matchList is a copy of a query's matches. Loops share it until the world
// changes, so a search that breaks early does not pay for the rest each time.
type matchList struct {
	entities []ecs.Entity
	at       revision
	readers  int // a loop that broke off counts for good
}

// revision differs from an earlier one if structure or arenas may have changed.
type revision struct{ store, arenas uint64 }

func (w *Simulation) revision() revision { return revision{w.Store.Epoch(), w.arenaChanges} }

// ArenasMayHaveChanged follows any Go code that could have used an arena directly.
func (w *Simulation) ArenasMayHaveChanged() {
	w.arenaChanges++
	w.arenaVisits++
}

// Iterate starts an Iterator and moves the query's position. It is O(tables)
// with table components alone, O(1) if its last list of matches still holds, and
// otherwise O(matches).
func (q *Query) Iterate(w *Simulation) Iterator {
	it := Iterator{query: q, since: q.since}
	switch {
	case q.listed != nil && q.listed.at == w.revision() && !q.Watches() && !q.Random():
		it.list = q.listed
	case q.Arena != nil || q.Random():
		it.list = q.emptyList(w)
		it.list.entities = q.listNow(w, it.list.entities)
	default:
		it.takeSpans(w)
	}
	if it.list != nil {
		it.run = it.list.entities
		it.list.readers++
	}
	if q.Watches() {
		q.since = w.Store.Advance()
	}
	return it
}

// emptyList reuses the memory of the last list, unless a loop may still read it.
func (q *Query) emptyList(w *Simulation) *matchList {
	if q.listed == nil || q.listed.readers > 0 {
		q.listed = &matchList{}
	}
	q.listed.entities, q.listed.at = q.listed.entities[:0], w.revision()
	return q.listed
}

// takeSpans reads long runs of rows in place, and copies short ones.
func (it *Iterator) takeSpans(w *Simulation) {
	const longRun = 64
	q, total := it.query, 0
	w.spans = q.stored(w).Spans(it.since, w.spans[:0])
	for _, span := range w.spans {
		total += span.Len()
	}
	if total < longRun*len(w.spans) {
		it.list = q.emptyList(w)
		for _, span := range w.spans {
			it.list.entities = append(it.list.entities, span.Entities()...)
		}
		return
	}
	for _, span := range w.spans {
		entities, release := span.Hold()
		it.held, it.releases = append(it.held, entities), append(it.releases, release)
	}
}

// Next returns the next entity, or 0 at the end.
func (it *Iterator) Next() ecs.Entity {
	q := it.query
	for len(it.run) > 0 || len(it.held) > 0 {
		if len(it.run) == 0 {
			it.run, it.held = it.held[0], it.held[1:]
			continue
		}
		e := it.run[0]
		it.run = it.run[1:]
		if q.compiled.Matches(e, it.since) && (q.Arena == nil || q.Arena.Members.Contains(e)) {
			return e
		}
	}
	for _, release := range it.releases {
		release()
	}
	if it.list != nil {
		it.list.readers--
	}
	*it = Iterator{query: q}
	return 0
}
