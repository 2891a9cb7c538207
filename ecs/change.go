package ecs

import "slices"

// Add gives e components, in at most one move between archetypes. For one that
// e already has, it overwrites the given fields, if any, and marks it changed.
// It reports whether it did anything. The error is that of the growth check.
// Amortized O(fields of e), or O(fields given) without a move.
func (w *World) Add(e Entity, values ...Value) (bool, error) {
	from, row := w.locate(e)
	if from == nil {
		return false, nil
	}
	if len(values) == 1 && w.addQuickly(e, from, row, &values[0]) {
		return true, nil
	}
	return w.add(e, from, row, values)
}

func (w *World) add(e Entity, from *Table, row int, values []Value) (bool, error) {
	w.lock()
	defer w.unlock()
	to, err := w.prepare(from, e, values)
	if err != nil {
		return false, err
	}
	if to != from {
		row = w.move(e, from, row, to, w.now())
	}
	return w.assign(e, from.id, to.id, row, values), nil
}

// Remove takes components from e, in at most one move between archetypes, and
// reports whether it had any of them. The error is that of the growth check,
// since the archetype it moves to may have to grow. Amortized O(fields of e).
func (w *World) Remove(e Entity, components ...*Component) (bool, error) {
	from, fromRow := w.locate(e)
	if from == nil {
		return false, nil
	}
	if len(components) == 1 && w.removeQuickly(e, from, fromRow, components[0]) {
		return true, nil
	}
	return w.remove(e, from, fromRow, components)
}

func (w *World) remove(e Entity, from *Table, fromRow int, components []*Component) (bool, error) {
	w.lock()
	defer w.unlock()
	var buffer [8]*Component
	held, to := buffer[:0], from
	for _, c := range components {
		if c = w.own(c); slices.Contains(held, c) {
			continue
		}
		if c.sparse && c.Has(e) {
			held = append(held, c)
		} else if c.At(from.id) != nil {
			held = append(held, c)
			if to = to.without(c); to == nil {
				return false, errTooManyTables
			}
		}
	}
	if to != from {
		if err := to.makeRoom(1); err != nil {
			return false, err
		}
	}
	for _, c := range held {
		c.removeHooks.run(e)
	}
	now := w.now()
	for _, c := range held {
		c.losses++
		if c.touch(now); c.needsCleanup() {
			store, row := c.Locate(e)
			store.leave(e, row, false, now)
		}
	}
	if to != from {
		w.move(e, from, fromRow, to, now)
	}
	return len(held) > 0, nil
}

// Despawn ends e, and then every holder of a cascading ref to it, without
// recursion. It reports whether e was alive. O(fields of e + indexed ref fields)
// for each entity ended.
func (w *World) Despawn(e Entity) bool {
	t, row := w.locate(e)
	if t == nil {
		return false
	}
	if !w.despawnQuickly(e, t, row) {
		w.despawn(e)
	}
	return true
}

func (w *World) despawn(e Entity) {
	w.lock()
	defer w.unlock()
	w.destroy(e)
	w.reap()
}

func (w *World) destroy(e Entity) {
	t, row := w.locate(e)
	w.vacate(t, row, w.dismiss(e, t, row))
	w.count--
	w.recycle(e)
}

// dismiss does all of a despawn that comes before the row is given up, and returns its tick.
func (w *World) dismiss(e Entity, t *Table, row int) Tick {
	inSets := w.membership.get(e.Index()) != 0
	if w.removeHooks > 0 {
		for _, c := range t.components {
			c.removeHooks.run(e)
		}
		w.eachSet(e, func(store *Store, _ int) { store.component.removeHooks.run(e) })
	}
	w.despawnHooks.run(e)
	now := w.now()
	for i, c := range t.components {
		if c.touch(now); c.needsCleanup() {
			t.stores[i].leave(e, row, true, now)
		}
	}
	if inSets {
		w.eachSet(e, func(store *Store, row int) { store.leave(e, row, true, now) })
		*w.membership.at(e.Index()) = 0
	}
	if t.clustering != nil {
		t.departFromClusters(row, nil)
	}
	return now
}

// reap despawns the doomed, and those that this dooms in turn.
func (w *World) reap() {
	for len(w.doomed) > 0 {
		last := len(w.doomed) - 1
		e := w.doomed[last]
		w.doomed = w.doomed[:last]
		if w.Alive(e) {
			w.destroy(e)
		}
	}
}

// needsCleanup tells whether losing the component involves more than the row:
// a sparse set, a removal log or a reverse index of refs.
func (c *Component) needsCleanup() bool {
	return c.sparse || c.removals != nil || len(c.refIndexes) > 0
}

// leave records that e is losing the component in this row, and frees the row
// if it is in a sparse set.
func (s *Store) leave(e Entity, row int, despawned bool, now Tick) {
	c := s.component
	c.touch(now)
	if c.removals != nil {
		c.removals.record(e, s, row, despawned)
	}
	for _, refs := range c.refIndexes {
		refs.point(e, 0)
	}
	if c.sparse {
		c.evict(e, row, now)
	}
}
