package ecs

import (
	"slices"

	"github.com/ncsrun/ncs/internal/indexset"
)

// Cluster is a set of entities whose rows Arrange gathers at the front of each
// archetype table. It is the storage of a clustered arena; most programs use it
// through package arena.
//
// A table follows one cluster: the first to have a member there, until it has
// none left. Another cluster's members in that table are scattered: they count
// like any others, but their rows stay where they are. A despawned entity leaves.
//
// Members are in the order of their tables and rows, and then come the
// scattered ones, ascending. That order and what Arrange does depend only on
// the rows, the members and which tables follow, never on history.
type Cluster struct {
	world      *World
	willChange func()

	tables  []*Table // those that follow it, by ascending id
	inPlace int      // members in them

	scattered indexset.Set // by entity index
	hosts     []*Table     // the tables of the scattered members
}

// clustering is a table's part in clusters.
type clustering struct {
	owner *Cluster     // the one it follows, or nil
	rows  indexset.Set // of the owner's members
	// arranged is set while rows is known to be the first rows of the table.
	arranged bool
	guests   []guest
}

// guest counts one cluster's scattered members in a table.
type guest struct {
	cluster *Cluster
	members int
}

// NewCluster returns an empty cluster. It calls willChange, which may be nil,
// before its members or their order change, while they can still be read.
// Reset a cluster that is no longer needed, or its tables go on following it.
func (w *World) NewCluster(willChange func()) *Cluster {
	if willChange == nil {
		willChange = func() {}
	}
	return &Cluster{world: w, willChange: willChange}
}

// Len counts the members. O(1).
func (c *Cluster) Len() int { return c.inPlace + c.scattered.Len() }

// Stats counts the members in tables that follow the cluster, and the bytes that it holds. O(tables).
func (c *Cluster) Stats() (inPlace, bytes int) {
	for _, t := range c.tables {
		bytes += t.clustering.rows.Bytes()
	}
	return c.inPlace, bytes + c.scattered.Bytes()
}

// Contains accepts any value. O(1).
func (c *Cluster) Contains(e Entity) bool {
	t, row := c.world.locate(e)
	return t != nil && c.holds(e, t, row)
}

func (c *Cluster) holds(e Entity, t *Table, row int) bool {
	if t.follows(c) {
		return t.clustering.rows.Has(uint32(row))
	}
	return c.scattered.Has(e.Index())
}

func (t *Table) follows(c *Cluster) bool { return t.clustering != nil && t.clustering.owner == c }

// Reset replaces the members with the live entities of a list. Only the first
// inPlace of them make their tables follow. So the results of Read and Stats
// bring a cluster back as it was, in a loaded world. Reset(nil, 0) empties it.
func (c *Cluster) Reset(members []Entity, inPlace int) {
	c.willChange()
	for _, t := range c.tables {
		t.clustering.owner = nil
		t.clustering.rows.Clear()
	}
	for _, t := range c.hosts {
		t.clustering.dropGuest(c)
	}
	c.scattered.Clear()
	c.tables, c.hosts, c.inPlace = c.tables[:0], c.hosts[:0], 0
	for i, e := range members {
		if t, row := c.world.locate(e); t != nil && !c.holds(e, t, row) {
			c.enter(e, t, row, i < inPlace)
		}
	}
}

// enter records a new member, or one that is about to have this row.
func (c *Cluster) enter(e Entity, t *Table, row int, mayClaim bool) {
	if t.clustering == nil {
		t.clustering = &clustering{}
	}
	g := t.clustering
	if g.owner != c {
		// With scattered members here, claiming takes a search, which is left to Arrange.
		position := g.findGuest(c)
		if g.owner != nil || position >= 0 || !mayClaim {
			if position < 0 {
				position, g.guests, c.hosts = len(g.guests), append(g.guests, guest{cluster: c}), append(c.hosts, t)
			}
			g.guests[position].members++
			if c.scattered.Add(e.Index()); !c.world.everScattered.Has(e.Index()) {
				c.world.everScattered.Add(e.Index())
			}
			return
		}
		c.claim(t)
	}
	g.rows.Add(uint32(row))
	g.arranged = false
	c.inPlace++
	t.disturb(row)
}

func (c *Cluster) claim(t *Table) {
	position, _ := slices.BinarySearchFunc(c.tables, t, compareTables)
	c.tables, t.clustering.owner = slices.Insert(c.tables, position, t), c
}

// leave forgets a member.
func (c *Cluster) leave(e Entity, t *Table, row int) {
	g := t.clustering
	if g.owner == c {
		g.rows.Remove(uint32(row))
		g.arranged = false
		if c.inPlace--; g.rows.Len() == 0 {
			c.tables, g.owner = deleted(c.tables, t), nil
		}
		return
	}
	c.scattered.Remove(e.Index())
	stay := &g.guests[g.findGuest(c)]
	if stay.members--; stay.members == 0 {
		g.dropGuest(c)
		c.hosts = deleted(c.hosts, t)
	}
}

func (g *clustering) findGuest(c *Cluster) int {
	for i := range g.guests {
		if g.guests[i].cluster == c {
			return i
		}
	}
	return -1
}

func (g *clustering) dropGuest(c *Cluster) {
	position := g.findGuest(c)
	g.guests = slices.Delete(g.guests, position, position+1)
}

// departFromClusters comes just before a row goes to the end of another table,
// or to none, and the table's last row takes its place.
func (t *Table) departFromClusters(row int, to *Table) {
	g, e := t.clustering, t.entities[row]
	transfer := func(c *Cluster) {
		// Only the owner may claim the new table: the order of guests depends on history.
		mayClaim := c == g.owner
		c.willChange()
		if c.leave(e, t, row); to != nil {
			c.enter(e, to, to.Len(), mayClaim)
		}
	}
	last := uint32(t.Len() - 1)
	fills := row != int(last) && g.rows.Has(last)
	if g.rows.Has(uint32(row)) {
		transfer(g.owner)
	} else if fills {
		g.owner.willChange()
	}
	if fills {
		g.rows.Remove(last)
		g.rows.Add(uint32(row))
		g.arranged = false
	}
	if !t.world.everScattered.Has(e.Index()) {
		return
	}
	if to == nil {
		t.world.everScattered.Remove(e.Index())
	}
	for i := len(g.guests) - 1; i >= 0; i-- {
		if c := g.guests[i].cluster; c.scattered.Has(e.Index()) {
			transfer(c)
		}
	}
}

// Read fills buffer with members in order, from a position that is 0 at first
// and afterwards the last result. Fewer than len(buffer) means that there are no
// more. A position holds until the next call of willChange.
func (c *Cluster) Read(buffer []Entity, position uint64) (count int, next uint64) {
	part, from := int(position>>32), uint32(position)
	for ; part <= len(c.tables); part, from = part+1, 0 {
		set, entities := &c.scattered, []Entity(nil)
		if part < len(c.tables) {
			set, entities = &c.tables[part].clustering.rows, c.tables[part].entities
		}
		for walk := set.From(from); walk.More(set); count++ {
			index := walk.Take()
			switch {
			case count == len(buffer):
				return count, uint64(part)<<32 | uint64(index)
			case entities != nil:
				buffer[count] = entities[index]
			default:
				buffer[count] = c.world.EntityAt(index)
			}
		}
	}
	return count, uint64(part) << 32
}

func compareTables(a, b *Table) int { return int(a.id) - int(b.id) }

func deleted[T comparable](slice []T, element T) []T {
	return slices.DeleteFunc(slice, func(other T) bool { return other == element })
}
