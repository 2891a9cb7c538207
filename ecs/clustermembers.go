package ecs

import (
	"slices"

	"github.com/ncsrun/ncs/internal/prefetch"
)

// Add makes members of the entities that are alive, and returns how many were
// not members before. It moves no row. Amortized O(1) for each.
func (c *Cluster) Add(entities ...Entity) (joined int) { return c.change(entities, true) }

// Remove takes out the entities, and returns how many were members. It moves no
// row. O(1) for each.
func (c *Cluster) Remove(entities ...Entity) (left int) { return c.change(entities, false) }

func (c *Cluster) change(entities []Entity, join bool) (changed int) {
	const few = 8
	if len(entities) >= few {
		return c.changeMany(entities, join)
	}
	return c.changeEach(entities, join)
}

func (c *Cluster) changeEach(entities []Entity, join bool) (changed int) {
	for _, e := range entities {
		t, row := c.world.locate(e)
		if t == nil || c.holds(e, t, row) == join {
			continue
		}
		if changed++; changed == 1 {
			c.willChange()
		}
		if join {
			c.enter(e, t, row, true)
		} else {
			c.leave(e, t, row)
		}
	}
	return changed
}

func (c *Cluster) changeMany(entities []Entity, join bool) (changed int) {
	var tables [prefetch.Batch]TableID
	var rows [prefetch.Batch]uint32
	for start := 0; start < len(entities); start += prefetch.Batch {
		batch := entities[start:min(start+prefetch.Batch, len(entities))]
		t := c.world.tables[c.world.LocateAll(batch, tables[:], rows[:])]
		// The short path cannot give up the table, so some member must be sure to stay.
		if t != nil && t.follows(c) && (join || t.clustering.rows.Len() > len(batch)) {
			changed += c.changeRows(t, rows[:len(batch)], join)
		} else {
			changed += c.changeEach(batch, join)
		}
	}
	return changed
}

func (c *Cluster) changeRows(t *Table, rows []uint32, join bool) int {
	members := &t.clustering.rows
	if join && len(rows) == prefetch.Batch {
		members.Reserve(t.Len())
	}
	prefetch.Bits(members.Words(), rows)
	for len(rows) > 0 && members.Has(rows[0]) == join {
		rows = rows[1:]
	}
	if len(rows) == 0 {
		return 0
	}
	c.willChange()
	before := members.Len()
	for _, row := range rows {
		if has := members.Has(row); join && !has {
			members.Add(row)
		} else if has && !join {
			members.Remove(row)
		}
	}
	c.inPlace, t.clustering.arranged = c.inPlace+members.Len()-before, false
	if join {
		t.disturb(int(slices.Min(rows)))
	}
	return max(members.Len()-before, before-members.Len())
}
