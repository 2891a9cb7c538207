package sim

import "github.com/ncsrun/ncs/ecs"

// Iterator goes through the entities that matched when it began and still do.
type Iterator struct {
	query *Query
	since ecs.Tick
	// run is what is left of the entities at hand. They are either of list, which
	// is a copy, or of a table that is held, with the later tables in held.
	run, list []ecs.Entity
	held      [][]ecs.Entity
	releases  []func()
}

// Iterate starts an Iterator and moves the query's position. Long runs of rows
// are read in place, so with table components alone it is O(tables), and
// otherwise O(matches).
func (q *Query) Iterate(w *World) Iterator {
	it := Iterator{query: q, since: q.since}
	if q.Arena != nil || q.Sampled {
		it.list, q.spare = q.listNow(w, q.spare), nil
	} else {
		it.takeSpans(w)
	}
	it.run = it.list
	if q.Watches() {
		q.since = w.Store.Advance()
	}
	return it
}

func (it *Iterator) takeSpans(w *World) {
	const longRun = 64
	q, total := it.query, 0
	w.spans = q.stored(w).Spans(it.since, w.spans[:0])
	for _, span := range w.spans {
		total += span.Len()
	}
	if total < longRun*len(w.spans) {
		it.list, q.spare = q.spare, nil
		for _, span := range w.spans {
			it.list = append(it.list, span.Entities()...)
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
		q.spare = it.list[:0]
	}
	*it = Iterator{query: q}
	return 0
}
