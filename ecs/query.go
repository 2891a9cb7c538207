package ecs

import (
	"slices"
	"sync"
)

// Filter selects entities by their components, of either storage.
type Filter struct {
	// An entity must have all of With, none of Without, and one of Any, if any
	// are listed.
	With, Without, Any []*Component
	// It must have all of Added and Changed, each added, or added or marked
	// changed, since the reader's tick; and likewise one of ChangedAny.
	Added, Changed, ChangedAny []*Component
}

// Query is a Filter with a cache of the tables that it matches. The world does
// not know its queries, so one that is no longer needed is simply dropped.
// Methods that take a tick compare it with the change filters, and ignore it if
// there are none.
type Query struct {
	world    *World
	filter   Filter
	required []*Component // With, Added and Changed
	within   *Cluster     // if set, only its members match

	mutex  sync.Mutex // readers on several goroutines may all find the cache stale
	tables []*Table
	flips  uint64 // how much of the world's flipLog the cache reflects
	cached bool
	// skips is what First has passed over, and holds while version() is skipsAt.
	skips   map[*Table]skip
	skipsAt uint64
}

// Query compiles a filter. The components of its change filters keep two ticks
// for each row from then on, so it must not run beside other goroutines.
func (w *World) Query(filter Filter) *Query {
	for _, list := range []*[]*Component{
		&filter.With, &filter.Without, &filter.Any, &filter.Added, &filter.Changed, &filter.ChangedAny,
	} {
		*list = slices.Clone(*list)
		for _, c := range *list {
			w.own(c)
		}
	}
	// A choice of one is a requirement, and a required sparse set can lead the scan.
	if len(filter.Any) == 1 {
		filter.With, filter.Any = append(filter.With, filter.Any...), nil
	}
	if len(filter.ChangedAny) == 1 {
		filter.Changed, filter.ChangedAny = append(filter.Changed, filter.ChangedAny...), nil
	}
	for _, c := range slices.Concat(filter.Added, filter.Changed, filter.ChangedAny) {
		c.watch()
	}
	return &Query{world: w, filter: filter, required: slices.Concat(filter.With, filter.Added, filter.Changed)}
}

// flipLog remembers the latest tables to become empty or occupied.
type flipLog struct {
	recent [256]TableID
	count  uint64
}

func (l *flipLog) record(table TableID) {
	l.recent[l.count%uint64(len(l.recent))] = table
	l.count++
}

// invalidate makes every query start afresh.
func (l *flipLog) invalidate() { l.count += uint64(len(l.recent)) + 1 }

// Tables returns the archetype tables that have rows and whose table components
// fit the filter, in order of id. Unless Whole is true, only some of their rows
// may match. The slice must not be changed, and holds until the next structural
// change. O(1) if no table has become empty or occupied since the last call;
// otherwise only those tables are looked at. Empty tables cost nothing.
func (q *Query) Tables() []*Table {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	w := q.world
	if !q.cached || w.flips.count-q.flips > uint64(len(w.flips.recent)) {
		q.tables, q.flips, q.cached = q.tables[:0], w.flips.count, true
		for id, ok := w.occupied.NextSet(0); ok; id, ok = w.occupied.NextSet(id + 1) {
			if q.admits(TableID(id)) {
				q.tables = append(q.tables, w.tables[id])
			}
		}
	}
	for ; q.flips < w.flips.count; q.flips++ {
		q.patch(w.tables[w.flips.recent[q.flips%uint64(len(w.flips.recent))]])
	}
	return q.tables
}

func (q *Query) patch(t *Table) {
	if !q.admits(t.id) {
		return
	}
	position, listed := slices.BinarySearchFunc(q.tables, t, compareTables)
	switch occupied := t.Len() > 0; {
	case occupied && !listed:
		q.tables = slices.Insert(q.tables, position, t)
	case listed && !occupied:
		q.tables = slices.Delete(q.tables, position, position+1)
	}
}

// admits tells whether rows of an archetype can match at all.
func (q *Query) admits(table TableID) bool {
	for _, c := range q.required {
		if !c.sparse && c.At(table) == nil {
			return false
		}
	}
	for _, c := range q.filter.Without {
		if c.At(table) != nil {
			return false
		}
	}
	return mayHaveOne(q.filter.Any, table) && mayHaveOne(q.filter.ChangedAny, table)
}

func mayHaveOne(components []*Component, table TableID) bool {
	for _, c := range components {
		if c.sparse || c.At(table) != nil {
			return true
		}
	}
	return len(components) == 0
}

// Whole tells whether every row of Tables matches: the filter names no sparse
// component, has no change filter, and is not narrowed to a cluster.
func (q *Query) Whole() bool { return q.changeTerms() == 0 && !q.namesSparse() && q.within == nil }

func (q *Query) changeTerms() int {
	return len(q.filter.Added) + len(q.filter.Changed) + min(1, len(q.filter.ChangedAny))
}

func (q *Query) namesSparse() bool {
	for _, list := range [...][]*Component{q.required, q.filter.Without, q.filter.Any, q.filter.ChangedAny} {
		if slices.ContainsFunc(list, (*Component).Sparse) {
			return true
		}
	}
	return false
}

// Matches tells whether e is alive and passes the filter. O(terms).
func (q *Query) Matches(e Entity, since Tick) bool {
	return (len(q.required) > 0 || q.world.Alive(e)) && q.filter.matches(e, since) && (q.within == nil || q.within.Contains(e))
}

func (f *Filter) matches(e Entity, since Tick) bool {
	for _, c := range f.With {
		if store, _ := c.Locate(e); store == nil {
			return false
		}
	}
	for _, c := range f.Without {
		if store, _ := c.Locate(e); store != nil {
			return false
		}
	}
	for _, c := range f.Added {
		if store, row := c.Locate(e); store == nil || !store.addedSince(row, since) {
			return false
		}
	}
	for _, c := range f.Changed {
		if store, row := c.Locate(e); store == nil || !store.changedSince(row, since) {
			return false
		}
	}
	return (len(f.Any) == 0 || oneChanged(f.Any, e, 0)) && (len(f.ChangedAny) == 0 || oneChanged(f.ChangedAny, e, since))
}

func oneChanged(components []*Component, e Entity, since Tick) bool {
	for _, c := range components {
		if store, row := c.Locate(e); store != nil && store.changedSince(row, since) {
			return true
		}
	}
	return false
}
