package ecs

import "iter"

// Spans appends the matching rows to spans, as runs in visiting order. They
// hold until the next structural change.
//
// The smallest source leads: the matching archetype tables, or the set of a
// required sparse component. Either way Component.In gives a store for the
// components that are in place in a span's table, and nil for those that must
// be found with Locate. O(tables) if the query is Whole; otherwise O(rows of the
// source), less the blocks of 256 rows in which a change filter finds nothing.
func (q *Query) Spans(since Tick, spans []Span) []Span {
	first := len(spans)
	q.scan(since, func(span Span) bool {
		if last := len(spans) - 1; last >= first && spans[last].Table == span.Table && spans[last].End == span.Start {
			spans[last].End = span.End
		} else {
			spans = append(spans, span)
		}
		return true
	})
	return spans
}

// All yields the rows of Spans without collecting them, perhaps in shorter
// runs. The loop must queue its structural changes in Commands, and panics if
// it makes one.
func (q *Query) All(since Tick) iter.Seq[Span] {
	return func(yield func(Span) bool) {
		epoch := q.world.epoch
		q.scan(since, func(span Span) bool {
			more := yield(span)
			if more && q.world.epoch != epoch {
				panic("ecs: structural change inside a loop over Query.All; queue it in Commands, or loop over Query.Entities")
			}
			return more
		})
	}
}

// Entities appends the matches to entities, in the order of Spans. The list is
// a copy, so the world may be changed while going through it.
func (q *Query) Entities(since Tick, entities []Entity) []Entity {
	q.scan(since, func(span Span) bool {
		entities = append(entities, span.Entities()...)
		return true
	})
	return entities
}

// Count counts the matches, at the cost of Spans.
func (q *Query) Count(since Tick) (count int) {
	q.scan(since, func(span Span) bool {
		count += span.Len()
		return true
	})
	return count
}

// scan yields runs of matching rows, none of them empty, until told to stop.
func (q *Query) scan(since Tick, yield func(Span) bool) {
	if q.within != nil {
		q.scanCluster(since, yield)
		return
	}
	tables := q.Tables()
	mixed := q.namesSparse()
	if set := q.smallerSet(tables); set != nil {
		alone := len(q.required) == 1 && len(q.filter.Without)+len(q.filter.Any)+len(q.filter.ChangedAny) == 0
		q.scanRows(Span{set, 0, set.Len()}, since, !alone, yield)
		return
	}
	whole := !mixed && (since == 0 || q.changeTerms() == 0)
	for _, t := range tables {
		if rows := (Span{t, 0, t.Len()}); whole && !yield(rows) || !whole && !q.scanRows(rows, since, mixed, yield) {
			return
		}
	}
}

// smallerSet returns the smallest required sparse set, unless the tables hold
// fewer rows.
func (q *Query) smallerSet(tables []*Table) (set *Table) {
	for _, c := range q.required {
		if c.sparse && (set == nil || c.set.Len() < set.Len()) {
			set = c.set
		}
	}
	if set == nil {
		return nil
	}
	rows := 0
	for _, t := range tables {
		if rows += t.Len(); rows >= set.Len() {
			return set
		}
	}
	return nil
}

// scanRows narrows some rows to candidates by one change filter, and then checks
// each of them if probe is set or there are other change filters.
func (q *Query) scanRows(rows Span, since Tick, probe bool, yield func(Span) bool) bool {
	t := rows.Table
	var buffer [8]*rowTicks
	leads, added := buffer[:0], false
	if since != 0 {
		leads, added = q.leadTicks(t, leads)
		probe = probe || q.changeTerms() > min(1, len(leads))
	}
	var with, without [8]*Component
	rest := q.filter
	if probe {
		rest.With, rest.Without = t.undecided(rest.With, with[:0]), t.undecided(rest.Without, without[:0])
	}
	emit := func(start, end int) bool {
		if probe {
			return rest.probe(Span{t, start, end}, since, yield)
		}
		return start == end || yield(Span{t, start, end})
	}
	if len(leads) == 0 {
		return emit(rows.Start, rows.End)
	}
	scan := tickScan{leads, added, since}
	return scan.runs(rows.Start, rows.End, emit)
}

// undecided appends the terms that being a candidate in t does not settle.
func (t *Table) undecided(terms, open []*Component) []*Component {
	for _, c := range terms {
		if c.sparse || !t.archetype {
			open = append(open, c)
		}
	}
	return open
}

// leadTicks picks ticks of t, of which a matching row must pass at least one.
func (q *Query) leadTicks(t *Table, leads []*rowTicks) (_ []*rowTicks, added bool) {
	for i, list := range [...][]*Component{q.filter.Added, q.filter.Changed} {
		for _, c := range list {
			if store := c.In(t); store != nil {
				return append(leads, store.ticks), i == 0
			}
		}
	}
	for _, c := range q.filter.ChangedAny {
		if store := c.In(t); store != nil {
			leads = append(leads, store.ticks)
		} else if c.sparse || !t.archetype {
			return leads[:0], false
		}
	}
	return leads, false
}

// probe yields the runs of candidates that pass the filter. It yields at
// least once a block, so that First need not reach the end of a long run.
func (f *Filter) probe(candidates Span, since Tick, yield func(Span) bool) bool {
	t, start := candidates.Table, candidates.Start
	for row := start; row < candidates.End; row++ {
		end := row + 1
		if !f.matches(t.entities[row], since) {
			end = row
		} else if end-start < blockSize && end < candidates.End {
			continue
		}
		if start < end && !yield(Span{t, start, end}) {
			return false
		}
		start = row + 1
	}
	return true
}
