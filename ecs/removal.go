package ecs

import "slices"

// removalLog holds the last values of the rows that a component has lost, until
// every reader has passed them.
type removalLog struct {
	rows      *Table
	despawned []bool // parallel to rows
	first     uint64 // the position of row 0
	readers   []*RemovalReader
	draining  int
}

func (c *Component) removalLog() *removalLog {
	if c.removals == nil {
		c.removals = &removalLog{rows: &Table{world: c.world, components: []*Component{c}}}
		c.removals.rows.realize()
		for _, s := range c.allStores() {
			s.table.account()
		}
	}
	return c.removals
}

func (c *Component) logsRemovals() bool { return c.removals != nil && len(c.removals.readers) > 0 }

func (l *removalLog) end() uint64 { return l.first + uint64(l.rows.Len()) }

func (l *removalLog) record(e Entity, from *Store, fromRow int, despawned bool) {
	if len(l.readers) == 0 {
		return
	}
	l.rows.grow(1)
	row := l.rows.extend(1, 0)
	l.rows.entities[row] = e
	l.rows.stores[0].copyRow(row, from, fromRow)
	l.despawned = append(l.despawned, despawned)
}

// trim drops what all readers have passed. It waits until that is half of the
// log, so that moving the rest is amortized O(1).
func (l *removalLog) trim() {
	oldest := l.end()
	for _, reader := range l.readers {
		oldest = min(oldest, reader.position)
	}
	passed, length := int(oldest-l.first), l.rows.Len()
	if l.draining > 0 || 2*passed < length {
		return
	}
	l.rows.use.Use(length)
	store, kept := l.rows.stores[0], length-passed
	for row := range kept {
		store.copyRow(row, store, passed+row)
	}
	for row := kept; row < length && l.rows.boxed; row++ {
		store.clearRow(row)
	}
	l.rows.entities = slices.Delete(l.rows.entities, 0, passed)
	l.despawned = slices.Delete(l.despawned, 0, passed)
	l.first = oldest
	if len(l.readers) == 0 {
		l.rows.shrink()
		l.despawned = nil
	}
}

// Removal is the loss of a component by one entity.
type Removal struct {
	Entity Entity
	// Despawned is set if the entity was despawned with the component.
	Despawned bool
	// Old and Row hold its last values, to be read only during the visit.
	Old *Store
	Row int
}

// RemovalReader sees each removal of a component exactly once, in order.
type RemovalReader struct {
	log      *removalLog
	position uint64
}

// ReadRemovals returns a reader of the removals from now on. They are logged
// only while a reader is open, and kept until every reader has passed them.
func (c *Component) ReadRemovals() *RemovalReader {
	log := c.removalLog()
	reader := &RemovalReader{log: log, position: log.end()}
	log.readers = append(log.readers, reader)
	return reader
}

// Len counts the removals that wait for this reader.
func (r *RemovalReader) Len() int {
	if !slices.Contains(r.log.readers, r) {
		return 0
	}
	return int(r.log.end() - r.position)
}

// Drain visits the removals that were waiting when it was called, until visit
// returns false; range over it as an iterator. The visit may change the world,
// and the removals it causes wait for the next Drain.
func (r *RemovalReader) Drain(visit func(Removal) bool) {
	l := r.log
	l.draining++
	defer func() {
		l.draining--
		l.trim()
	}()
	for end := r.position + uint64(r.Len()); r.position < end; {
		row := int(r.position - l.first)
		r.position++
		if !visit(Removal{l.rows.entities[row], l.despawned[row], l.rows.stores[0], row}) {
			return
		}
	}
}

// Skip passes over the removals that are waiting.
func (r *RemovalReader) Skip() {
	r.position = r.log.end()
	r.log.trim()
}

// Position is the reader's place in the log, which Save and Load preserve.
func (r *RemovalReader) Position() uint64 { return r.position }

// MoveTo resumes from an earlier reader's Position, or from the nearest place
// that the log still has. Call it on every new reader before any reader drains,
// skips or closes, since those trim the log.
func (r *RemovalReader) MoveTo(position uint64) {
	r.position = min(max(position, r.log.first), r.log.end())
}

// Close ends the reader, which sees nothing from then on.
func (r *RemovalReader) Close() {
	r.log.readers = slices.DeleteFunc(r.log.readers, func(other *RemovalReader) bool { return other == r })
	r.Skip()
}
