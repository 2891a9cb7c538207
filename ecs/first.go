package ecs

// A loop that takes a query's first match and then makes it stop matching would
// pass over all its earlier results each time. So First remembers how many rows
// of a table it has skipped, and goes on from there while none of them can match.

// skip is a number of rows at the start of a table that did not match.
type skip struct {
	rows         int
	disturbances uint64 // the table's count at the time
}

// disturbances remembers the latest rows of a table that got another entity, or
// whose entity joined the table's cluster.
type disturbances struct {
	recent [16]uint32
	count  uint64
}

func (t *Table) disturb(row int) {
	d := &t.disturbances
	d.recent[d.count%uint64(len(d.recent))] = uint32(row)
	d.count++
}

func (d *disturbances) latest() uint32 { return d.recent[(d.count-1)%uint64(len(d.recent))] }

// resume returns how many of the skipped rows are as they were.
func (s skip) resume(d *disturbances) int {
	if d.count-s.disturbances > uint64(len(d.recent)) {
		return 0
	}
	for i := s.disturbances; i < d.count; i++ {
		s.rows = min(s.rows, int(d.recent[i%uint64(len(d.recent))]))
	}
	return s.rows
}

// version is [ecslayout.QueryVersion].
func (q *Query) version() uint64 {
	version := uint64(q.world.plans)
	for _, c := range q.filter.Without {
		version += c.losses
	}
	for _, list := range [...][]*Component{q.required, q.filter.Any, q.filter.ChangedAny} {
		for _, c := range list {
			version += c.gains
		}
	}
	return version
}

// First returns the first match in the order of Spans, or 0. Without a change
// filter, taking the matches one at a time costs no more than listing them.
func (q *Query) First(since Tick) (first Entity) {
	take := func(span Span) bool {
		first = span.Table.entities[span.Start]
		return false
	}
	if !q.namesSparse() || since != 0 && q.changeTerms() > 0 {
		q.scan(since, take)
		return first
	}
	tables := q.Tables()
	if q.within != nil {
		tables = q.within.tables
	} else if set := q.smallerSet(tables); set != nil {
		tables = []*Table{set}
	}
	if first = q.firstIn(tables); first == 0 && q.within != nil {
		q.scanScattered(0, take)
	}
	return first
}

func (q *Query) firstIn(tables []*Table) Entity {
	// Fewer rows are quicker to look at again than to remember.
	const worthKeeping = 16
	q.mutex.Lock()
	defer q.mutex.Unlock()
	if version := q.version(); version != q.skipsAt {
		q.skipsAt = version
		clear(q.skips)
	}
	for _, t := range tables {
		if q.within != nil && !q.admits(t.id) {
			continue
		}
		skipped, known := q.skips[t]
		row := q.nextMatch(t, skipped.resume(&t.disturbances))
		if known || row >= worthKeeping {
			if q.skips == nil {
				q.skips = map[*Table]skip{}
			}
			q.skips[t] = skip{row, t.disturbances.count}
		}
		if row < t.Len() {
			return t.entities[row]
		}
	}
	return 0
}

// nextMatch returns the first matching row from row on, or the table's length.
func (q *Query) nextMatch(t *Table, row int) int {
	if q.within == nil {
		for row < t.Len() && !q.filter.matches(t.entities[row], 0) {
			row++
		}
		return row
	}
	members := &t.clustering.rows
	for walk := members.From(uint32(row)); walk.More(members); {
		if row := int(walk.Take()); q.filter.matches(t.entities[row], 0) {
			return row
		}
	}
	return t.Len()
}
