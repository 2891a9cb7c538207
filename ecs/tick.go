package ecs

import "sync/atomic"

// Tick is a reading of a world's change clock. It has 64 bits and never wraps.
// Every reader keeps the tick of its own last look and asks what happened
// strictly after it. The zero Tick is before everything: a first look sees all.
type Tick uint64

func (w *World) now() Tick { return Tick(w.clock.Load()) }

// Advance returns a tick that every change so far is at or before, and every
// later change after. A system keeps it for its next run: taken after its own
// field writes and before its Commands are applied, it hides the first from the
// system and shows it the second. O(1).
func (w *World) Advance() Tick { return Tick(w.clock.Add(1) - 1) }

// watch makes the component keep an added and a changed tick for each row from
// now on, at 16 bytes a row. A Query with a change filter calls it. It moves no
// column, but must not run beside other goroutines. O(rows) the first time.
func (c *Component) watch() {
	if c.watched {
		return
	}
	c.watched = true
	for _, s := range c.allStores() {
		if s.table.id != 0 {
			s.ticks = &rowTicks{}
			s.ticks.resize(0, cap(s.table.entities))
			s.table.account()
		}
	}
}

// Watched tells whether rows have ticks, as they do once a Query has named the
// component in a change filter. If not, one MarkChanged or MarkRun on a store
// reports any number of writes to it.
func (c *Component) Watched() bool { return c.watched }

// Version returns a number that differs from its last result if an entity has
// gained or lost the component since, or a write to it has been marked. It
// needs no ticks on rows. O(1).
func (c *Component) Version() uint64 {
	version := c.changedAt.Load()
	c.world.clock.CompareAndSwap(version, version+1)
	return version
}

func (c *Component) touch(now Tick) {
	if c.changedAt.Load() != uint64(now) {
		c.changedAt.Store(uint64(now))
	}
}

// MarkChanged reports a write to one row. Several goroutines may mark
// different rows at once. O(1).
func (s *Store) MarkChanged(row int) {
	now := s.table.world.now()
	s.touch(now)
	if s.ticks != nil {
		s.ticks.changed[row] = now
		raise(&s.ticks.blockChanged[row>>blockBits], now)
	}
}

// MarkRun is MarkChanged for the rows from start up to end. Whole blocks of 256
// aligned rows cost O(1) each.
func (s *Store) MarkRun(start, end int) {
	if start >= end {
		return
	}
	now := s.table.world.now()
	s.touch(now)
	if s.ticks != nil {
		s.ticks.markRun(start, end, now)
	}
}

func (s *Store) touch(now Tick) {
	if s.updatedAt.Load() != uint64(now) {
		s.updatedAt.Store(uint64(now))
		s.component.touch(now)
	}
}

// addedSince tells whether the row gained its component strictly after since.
// Only what happened after watch is known. O(1).
func (s *Store) addedSince(row int, since Tick) bool {
	return since == 0 || s.ticks != nil && s.ticks.added[row] > since
}

// changedSince is addedSince for rows that were added or marked changed.
func (s *Store) changedSince(row int, since Tick) bool {
	return since == 0 || s.ticks != nil && s.ticks.changedAt(row) > since
}

// Activity is what has happened to a table since a reader's last look.
type Activity struct {
	// Added and Removed are set if an entity came or went, by spawn, despawn or move.
	Added, Removed bool
	// Updated is set if a write to one of its rows was marked.
	Updated bool
}

// Dirty tells whether anything happened at all.
func (a Activity) Dirty() bool { return a.Added || a.Removed || a.Updated }

// ActivitySince reports on the time strictly after since, a result of
// World.Advance. It needs no ticks on rows and clears nothing. O(components).
func (t *Table) ActivitySince(since Tick) Activity {
	activity := Activity{Added: t.addedAt > since, Removed: t.removedAt > since}
	for _, s := range t.stores {
		activity.Updated = activity.Updated || Tick(s.updatedAt.Load()) > since
	}
	return activity
}

// raise sets a tick that goroutines marking different rows share. They all
// write the same value, and reading first spares the costly atomic store.
func raise(tick *Tick, now Tick) {
	if atomic.LoadUint64((*uint64)(tick)) != uint64(now) {
		atomic.StoreUint64((*uint64)(tick), uint64(now))
	}
}
