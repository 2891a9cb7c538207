package ecs

import (
	"slices"
	"sync/atomic"

	"github.com/ncsrun/ncs/internal/parallel"
	"github.com/ncsrun/ncs/internal/prefetch"
)

// swapShare is how many pairs of rows a goroutine swaps at a time.
const swapShare = 512

// Arrange moves the members' rows to the front of each table that follows the
// cluster, on up to threads goroutines. First, each table that has members and
// follows no cluster starts to follow this one.
//
// A member's row outside the front changes places with another's row inside it,
// so one swap serves an arrival and a departure. If any row moves, this is a
// structural change, though no archetype move and no change to a filter.
// O(rows moved × fields + members / 64), and O(tables) if nothing has changed.
func (c *Cluster) Arrange(threads int) {
	if slices.ContainsFunc(c.hosts, (*Table).unclaimed) {
		c.claimHosts()
	}
	w := c.world
	for _, t := range c.tables {
		g := t.clustering
		if g.arranged {
			continue
		}
		if w.strays.Items = g.rows.AppendFrom(w.strays.Reset(), uint32(g.rows.Len())); len(w.strays.Items) > 0 {
			w.gaps.Items = g.rows.AppendAbsent(w.gaps.Reset(), len(w.strays.Items))
			c.willChange()
			t.swapIn(w.gaps.Items, w.strays.Items, threads)
		}
		g.arranged = true
	}
}

func (t *Table) unclaimed() bool { return t.clustering.owner == nil }

// claimHosts takes over the tables that other clusters have given up. O(scattered members).
func (c *Cluster) claimHosts() {
	c.willChange()
	for _, t := range c.hosts {
		if t.unclaimed() {
			t.clustering.dropGuest(c)
			c.claim(t)
		}
	}
	c.hosts = slices.DeleteFunc(c.hosts, func(t *Table) bool { return t.follows(c) })
	for walk := c.scattered.From(0); walk.More(&c.scattered); {
		e := c.world.EntityAt(walk.Take())
		if t, row := c.world.locate(e); t.follows(c) {
			c.scattered.Remove(e.Index())
			c.enter(e, t, row, true)
		}
	}
}

// swapIn exchanges each member's row in strays with a row in gaps.
func (t *Table) swapIn(gaps, strays []uint32, threads int) {
	t.world.lock()
	defer t.world.unlock()
	if t.holders != nil {
		t.leaveHolders()
	}
	if threads = min(threads, len(gaps)/(4*swapShare)); threads > 1 {
		t.swapRowsShared(gaps, strays, threads)
		return
	}
	t.swapMarks(gaps, strays)
	t.swapRows(gaps, strays)
}

// swapRowsShared is safe because no row is in two pairs.
func (t *Table) swapRowsShared(gaps, strays []uint32, threads int) {
	var taken atomic.Int64
	parallel.Do(threads, func(thread int) {
		if thread == 0 {
			t.swapMarks(gaps, strays)
		}
		for start := int(taken.Add(swapShare)) - swapShare; start < len(gaps); start = int(taken.Add(swapShare)) - swapShare {
			end := min(start+swapShare, len(gaps))
			t.swapRows(gaps[start:end], strays[start:end])
		}
	})
}

// swapRows goes a column at a time, and asks for each column's rows while it
// works on the one before.
func (t *Table) swapRows(these, those []uint32) {
	var indexes [2 * prefetch.Batch]uint32
	entities, slots := t.entities, t.world.slots
	for len(these) > 0 {
		count := min(len(these), prefetch.Batch)
		a, b := these[:count], those[:count]
		these, those = these[count:], those[count:]
		prefetch.Slice(entities, a)
		prefetch.Slice(entities, b)
		var fetched *column
		for i := range t.columns {
			t.columns[i].prefetch(a)
			if t.columns[i].prefetch(b); fetched != nil {
				fetched.swap(a, b, t.Len())
			}
			fetched = &t.columns[i]
		}
		for i, row := range a {
			one, other := entities[row], entities[b[i]]
			entities[row], entities[b[i]] = other, one
			indexes[2*i], indexes[2*i+1] = other.Index(), one.Index()
		}
		if prefetch.Slice(slots, indexes[:2*count]); fetched != nil {
			fetched.swap(a, b, t.Len())
		}
		for i, row := range a {
			slots[indexes[2*i]].row, slots[indexes[2*i+1]].row = row, b[i]
		}
	}
}

// swapMarks does the part of swapIn that neighbouring rows share.
func (t *Table) swapMarks(gaps, strays []uint32) {
	rows := &t.clustering.rows
	for _, gap := range gaps {
		rows.Add(gap)
	}
	for _, stray := range strays {
		rows.Remove(stray)
	}
	t.disturb(int(gaps[0]))
	for _, s := range t.stores {
		for i := 0; s.ticks != nil && i < len(gaps); i++ {
			s.ticks.swap(int(gaps[i]), int(strays[i]))
		}
	}
}
