package ecs

import (
	"fmt"
	"unsafe"

	"github.com/ncsrun/ncs/internal/hugepage"
)

// Spawn makes an entity directly in its final archetype. The error is that of
// the growth check. If a cascading ref is given a dead target, the entity is
// dead by the time it is returned. Amortized O(fields).
func (w *World) Spawn(values ...Value) (Entity, error) {
	if e := w.spawnQuickly(values); e != 0 {
		return e, nil
	}
	return w.spawn(values)
}

func (w *World) spawn(values []Value) (Entity, error) {
	w.lock()
	defer w.unlock()
	if err := w.admit(1); err != nil {
		return 0, err
	}
	t, err := w.prepare(w.tables[rootTable], 0, values)
	if err != nil {
		return 0, err
	}
	e := w.issue()
	w.place(e, t, values)
	return e, nil
}

// SpawnReserved is Spawn for an id from Reserve. After an error from the growth
// check the id is still reserved.
func (w *World) SpawnReserved(e Entity, values ...Value) error {
	if !w.isReserved(e) {
		return fmt.Errorf("cannot spawn %d: it is not a reserved id", e)
	}
	w.lock()
	defer w.unlock()
	t, err := w.prepare(w.tables[rootTable], 0, values)
	if err != nil {
		return err
	}
	w.reserved--
	w.place(e, t, values)
	return nil
}

func (w *World) place(e Entity, t *Table, values []Value) {
	row := t.extend(1, w.now())
	t.entities[row] = e
	w.slots[e.Index()] = newSlot(e, t.id, row)
	w.count++
	w.assign(e, 0, t.id, row, values)
}

// SpawnMany makes count entities with the same values, growing each array at
// most once, and returns their rows. They get the ids that count calls of Spawn
// would give, and each its own clone of an Any datum. The span is empty if a
// cascading ref was given a dead target. O(count × fields).
func (w *World) SpawnMany(count int, values ...Value) (Span, error) {
	w.lock()
	defer w.unlock()
	if count < 0 {
		return Span{}, fmt.Errorf("cannot spawn %d entities", count)
	}
	t, _, err := w.destination(w.tables[rootTable], values)
	if err != nil {
		return Span{}, err
	}
	if count == 0 {
		return Span{t, t.Len(), t.Len()}, nil
	}
	var buffer [8]*Component
	components := buffer[:0]
	for i := range values {
		c := w.own(values[i].Component)
		if !listed(values[:i], c) {
			components = append(components, c)
		}
	}
	if err := w.roomForMany(count, t, components); err != nil {
		return Span{}, err
	}
	span := w.placeMany(count, t, components, values)
	for _, c := range components {
		for i := 0; i < count && len(c.addHooks) > 0; i++ {
			c.addHooks.run(t.entities[span.Start+i])
		}
	}
	if w.orphaned(t.entities[span.Start], values) {
		w.doomed = append(w.doomed, span.Entities()...)
		w.reap()
		return Span{t, t.Len(), t.Len()}, nil
	}
	return span, nil
}

// roomForMany asks the growth check about the whole request before any of it
// is allocated.
func (w *World) roomForMany(count int, t *Table, components []*Component) error {
	if count > maxSlots {
		return w.tooMany(count)
	}
	bytes := t.growthBytes(count) + max(0, len(w.slots)+count-len(w.free)-cap(w.slots))*int(unsafe.Sizeof(slot{}))
	for _, c := range components {
		if c.sparse {
			bytes += c.set.growthBytes(count) + count*int(unsafe.Sizeof(slot{}))
		}
	}
	if err := w.allow(count, bytes); err != nil {
		return err
	}
	if err := w.admit(count); err != nil {
		return err
	}
	t.grow(count)
	for _, c := range components {
		if c.sparse {
			c.set.grow(count)
		}
	}
	return nil
}

func (w *World) placeMany(count int, t *Table, components []*Component, values []Value) Span {
	now, fresh := w.now(), t.fresh
	start := t.extend(count, now)
	entities := t.entities[start:]
	w.issueRows(entities, t.id, start)
	for _, c := range components {
		if !c.sparse {
			c.In(t).initRows(start, fresh, values, now)
			continue
		}
		setFresh := c.set.fresh
		first := c.set.extend(count, now)
		copy(c.set.entities[first:], entities)
		for i, e := range entities {
			c.enrol(e, first+i)
		}
		c.set.stores[0].initRows(first, setFresh, values, now)
	}
	return Span{t, start, start + count}
}

// issueRows fills entities with new ids, living in a table from row start on.
func (w *World) issueRows(entities []Entity, table TableID, start int) {
	w.count += len(entities)
	reused := min(len(entities), len(w.free))
	for i := range reused {
		e := w.issue()
		entities[i], w.slots[e.Index()] = e, newSlot(e, table, start+i)
	}
	first := len(w.slots)
	w.slots = w.slots[:first+len(entities)-reused]
	slots, e, row := w.slots[first:], newEntity(uint32(first), 0), uint32(start+reused)
	entities = entities[reused:][:len(slots)]
	for i := range slots {
		entities[i], slots[i] = e, slot{row: row, place: uint32(table)}
		e += 1 << generationBits
		row++
	}
}

// initRows gives every row from start on the defaults and the values, writing
// each column once, and marks them added.
func (s *Store) initRows(start, fresh int, values []Value, now Tick) {
	c, w, end := s.component, s.table.world, s.table.Len()
	for field := range s.columns {
		final := *c.fields[field].initial()
		for i := range values {
			if values[i].Component == c {
				values[i].each(func(given int, datum Datum) {
					if given == field {
						final = datum
					}
				})
			}
		}
		if final.Any == nil && (final.Bits == 0 || c.refIndex(field) == nil) {
			column := &s.columns[field]
			column.fill(start, end, fresh, &final)
			if !column.boxed() && final.Bits == 0 && fresh < end {
				// Otherwise the first tick to write these rows would wait for their pages.
				hugepage.Populate(column.bytes(end)[max(start, fresh)*int(column.size):])
			}
			continue
		}
		for row := start; row < end; row++ {
			s.write(field, row, &Datum{Bits: final.Bits, Any: w.cloneAny(final.Any)})
		}
	}
	if s.ticks != nil {
		for row := start; row < end; row++ {
			s.ticks.place(row, now, now)
		}
	}
	c.touch(now)
}
