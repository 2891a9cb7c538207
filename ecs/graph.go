package ecs

import (
	"encoding/binary"
	"fmt"
	"slices"
)

// rootTable is the archetype of entities without table components.
const rootTable TableID = 1

var errTooManyTables = fmt.Errorf(
	"the world has reached %d archetypes; give components that combine freely sparse storage", maxTables)

// link is what a component knows about one table: its store there, and the
// cached edges of the archetype graph.
type link struct {
	store         *Store
	with, without *Table
}

func (c *Component) link(t *Table) *link {
	if int(t.id) >= len(c.ordinals) || c.ordinals[t.id] == 0 {
		c.ordinals = extended(c.ordinals, int(t.id)+1)
		c.ordinals[t.id] = uint32(len(c.links))
		c.links = append(c.links, link{})
	}
	return &c.links[c.ordinals[t.id]]
}

// edges returns the link of t, which is blank if nothing is known yet.
func (c *Component) edges(t *Table) *link {
	if int(t.id) < len(c.ordinals) {
		return &c.links[c.ordinals[t.id]]
	}
	return &c.links[0]
}

// with returns the archetype that is t plus c, or nil if there can be no more.
// O(1) but for the first time.
func (t *Table) with(c *Component) *Table {
	if next := c.edges(t).with; next != nil {
		return next
	}
	return t.connect(c).with
}

// without is the opposite of with.
func (t *Table) without(c *Component) *Table {
	if next := c.edges(t).without; next != nil {
		return next
	}
	return t.connect(c).without
}

// connect finds the neighbour of t across c, and caches the edge at both ends.
func (t *Table) connect(c *Component) link {
	with, without := t, t
	position, has := slices.BinarySearchFunc(t.components, c, func(a, b *Component) int { return a.id - b.id })
	if has {
		without = t.world.archetype(slices.Delete(slices.Clone(t.components), position, position+1))
	} else {
		with = t.world.archetype(slices.Insert(slices.Clone(t.components), position, c))
	}
	if with != nil && without != nil {
		for _, end := range []*Table{with, without} {
			l := c.link(end)
			l.with, l.without = with, without
		}
	}
	return link{with: with, without: without}
}

func signature(components []*Component) string {
	var key []byte
	for _, c := range components {
		key = binary.AppendUvarint(key, uint64(c.id))
	}
	return string(key)
}

func (w *World) archetype(components []*Component) *Table {
	if t := w.bySignature[signature(components)]; t != nil {
		return t
	}
	if len(w.tables) >= maxTables {
		return nil
	}
	return w.addArchetype(components)
}

func (w *World) addArchetype(components []*Component) *Table {
	t := w.addTable(components)
	t.archetype = true
	w.bySignature[signature(components)] = t
	return t
}

func (w *World) addTable(components []*Component) *Table {
	t := &Table{world: w, id: TableID(len(w.tables)), components: components}
	w.tables = append(w.tables, t)
	return t
}

// move takes e to another archetype, which has room, and returns its row.
// Components that the two share are copied; the caller fills the new ones.
func (w *World) move(e Entity, from *Table, fromRow int, to *Table, now Tick) int {
	if from.clustering != nil {
		from.departFromClusters(fromRow, to)
	}
	row := to.extend(1, now)
	to.entities[row] = e
	for _, s := range to.stores {
		if source := s.component.At(from.id); source != nil {
			s.copyRow(row, source, fromRow)
		}
	}
	w.vacate(from, fromRow, now)
	w.slots[e.Index()] = newSlot(e, to.id, row)
	w.moves++
	return row
}

func (w *World) vacate(t *Table, row int, now Tick) {
	t.fillGap(row)
	w.vacateIndex(t, row, now)
}

// vacateIndex is vacate without the columns.
func (w *World) vacateIndex(t *Table, row int, now Tick) {
	if moved := t.removeEntity(row, now); moved != 0 {
		w.slots[moved.Index()].row = uint32(row)
	}
}
