package ecs

import (
	"slices"
	"unsafe"

	"github.com/ncsrun/ncs/internal/slack"
)

// TableID numbers the tables of a world from 1, in order of creation.
type TableID uint32

// Table is a list of entities with a Store for each of some components. An
// archetype table holds every entity that has exactly its table components. The
// dense half of a sparse set is a table too, with one store.
type Table struct {
	entities []Entity // every column has at least its capacity
	stores   []*Store // parallel to components, once realized
	id       TableID  // 0 for a removal log
	// archetype is false for a sparse set or a removal log.
	archetype bool
	// realized is false while the table is only a waypoint in the graph.
	realized bool
	boxed    bool // some column holds pointers
	watched  bool // some store has ticks
	plain    bool // it is neither of those, and no component has a removal log
	// columns is a copy of those of all stores, in order.
	columns []column
	// fresh is the first row that has never been written.
	fresh int

	addedAt, removedAt Tick

	world        *World
	components   []*Component // by ascending id
	bytes        int
	holders      *holders
	use          slack.Gauge
	clustering   *clustering // nil until a member of a cluster has been here
	disturbances disturbances
}

// ID returns the table's number.
func (t *Table) ID() TableID { return t.id }

// Len counts the rows.
func (t *Table) Len() int { return len(t.entities) }

// Entities returns the entity of each row. The slice must not be changed, and
// holds until the next structural change.
func (t *Table) Entities() []Entity { return t.entities[:len(t.entities):len(t.entities)] }

// realize gives the table its stores.
func (t *Table) realize() {
	t.realized = true
	t.stores = make([]*Store, len(t.components))
	for i, c := range t.components {
		s := &Store{table: t, component: c, columns: make([]column, len(c.fields))}
		for field := range s.columns {
			s.columns[field] = newColumn(c.fields[field].Kind, 0)
		}
		t.stores[i] = s
		if t.id != 0 {
			c.link(t).store = s
			if c.watched {
				s.ticks = &rowTicks{}
			}
		}
	}
	if t.archetype {
		t.world.archetypes++
	}
	t.account()
}

func (t *Table) rowBytes() int {
	bytes := int(unsafe.Sizeof(Entity(0)))
	for _, c := range t.components {
		for i := range c.fields {
			bytes += int(kinds[c.fields[i].Kind].size)
		}
		if c.watched && t.id != 0 {
			bytes += 2 * int(unsafe.Sizeof(Tick(0)))
		}
	}
	return bytes
}

// account follows any change to the table's capacity or columns.
func (t *Table) account() {
	bytes := cap(t.entities) * t.rowBytes()
	t.world.tableBytes += bytes - t.bytes
	clear(t.columns)
	t.bytes, t.boxed, t.watched, t.columns = bytes, false, false, t.columns[:0]
	for _, s := range t.stores {
		s.publish()
		s.firstColumn, t.columns = len(t.columns), append(t.columns, s.columns...)
		t.watched = t.watched || s.ticks != nil
		for i := range s.columns {
			t.boxed = t.boxed || s.columns[i].boxed()
		}
	}
	t.plain = !t.boxed && !t.watched && !slices.ContainsFunc(t.components, func(c *Component) bool { return c.removals != nil })
}

// makeRoom makes sure that count more rows fit, if the growth check allows.
func (t *Table) makeRoom(count int) error {
	if count <= cap(t.entities)-len(t.entities) {
		return nil
	}
	return t.growChecked(count)
}

func (t *Table) growChecked(count int) error {
	if err := t.world.allow(0, t.growthBytes(count)); err != nil {
		return err
	}
	t.grow(count)
	return nil
}

func (t *Table) capacityFor(count int) int {
	if needed := len(t.entities) + count; needed > cap(t.entities) {
		return grownCapacity(cap(t.entities), needed)
	}
	return cap(t.entities)
}

func (t *Table) growthBytes(count int) int {
	return (t.capacityFor(count) - cap(t.entities)) * t.rowBytes()
}

// grow is makeRoom for changes that cannot be refused.
func (t *Table) grow(count int) {
	if capacity := t.capacityFor(count); capacity > cap(t.entities) {
		t.resize(capacity)
	}
}

func (t *Table) shrink() {
	if len(t.entities) < cap(t.entities) {
		t.resize(len(t.entities))
	}
}

// resize gives all columns a new capacity together.
func (t *Table) resize(capacity int) {
	if !t.realized {
		t.realize()
	}
	length := len(t.entities)
	t.entities, t.fresh = resized(t.entities, capacity), length
	// Nothing may keep an old column, so that it can be freed before the next is allocated.
	clear(t.columns)
	for _, s := range t.stores {
		for i := range s.columns {
			s.columns[i].resize(length, capacity)
			s.publish()
		}
		if s.ticks != nil {
			s.ticks.resize(length, capacity)
		}
	}
	t.account()
}

// extend adds count rows, for which there is room, and returns the first. The
// caller fills them.
func (t *Table) extend(count int, now Tick) int {
	row := len(t.entities)
	t.entities = t.entities[:row+count]
	t.fresh = max(t.fresh, row+count)
	t.addedAt = now
	if row == 0 {
		t.flip()
	}
	return row
}

// swapRemove fills a row with the last one. It returns the entity that moved,
// or 0 if the row was the last.
func (t *Table) swapRemove(row int, now Tick) (moved Entity) {
	t.fillGap(row)
	return t.removeEntity(row, now)
}

// fillGap is the part of swapRemove that moves columns.
func (t *Table) fillGap(row int) {
	last := len(t.entities) - 1
	if !t.watched {
		copyCells(t.columns, row, t.columns, last)
	} else if row != last {
		for _, s := range t.stores {
			s.copyRow(row, s, last)
		}
	}
	if t.boxed {
		for _, s := range t.stores {
			s.clearRow(last)
		}
	}
}

// removeEntity is the rest of swapRemove.
func (t *Table) removeEntity(row int, now Tick) (moved Entity) {
	if t.holders != nil {
		t.leaveHolders()
	}
	last := len(t.entities) - 1
	if row != last {
		moved = t.entities[last]
		t.entities[row] = moved
	}
	if t.noteDeparture(row, now); last == 0 {
		t.flip()
	}
	return moved
}

// noteDeparture drops the last row, which has been copied over another.
func (t *Table) noteDeparture(row int, now Tick) {
	t.disturb(row)
	t.use.Use(len(t.entities))
	t.entities, t.removedAt = t.entities[:len(t.entities)-1], now
}

// flip tells queries that the table has gained its first row or lost its last.
func (t *Table) flip() {
	if t.archetype {
		t.world.occupied.SetTo(uint(t.id), len(t.entities) > 0)
		t.world.flips.record(t.id)
	}
}

// Span is the rows of a table from Start up to, but not including, End.
type Span struct {
	Table      *Table
	Start, End int
}

// Len counts the rows.
func (s Span) Len() int { return s.End - s.Start }

// Entities returns the entity of each row, under the rules of Table.Entities.
func (s Span) Entities() []Entity { return s.Table.entities[s.Start:s.End:s.End] }
