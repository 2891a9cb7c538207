package ecs

import "slices"

// moveToSet takes a table component's rows into a sparse set.
func (c *Component) moveToSet() {
	w, now, stores := c.world, c.world.now(), c.Stores()
	c.becomeSparse()
	for _, store := range stores {
		from := store.table
		to, entities := from.without(c), slices.Clone(from.entities)
		c.set.grow(len(entities))
		for row, e := range entities {
			c.set.stores[0].copyRow(c.insert(e, now), store, row)
		}
		to.grow(len(entities))
		for _, e := range entities {
			_, row := w.locate(e)
			w.move(e, from, row, to, now)
		}
		from.shrink()
	}
	w.flips.invalidate()
}

// moveToTables takes a sparse component's rows into the archetype tables.
func (c *Component) moveToTables() {
	w, now, set := c.world, c.world.now(), c.set
	for setRow, e := range set.entities {
		from, row := w.locate(e)
		to := from.with(c)
		to.grow(1)
		c.In(to).copyRow(w.move(e, from, row, to, now), set.stores[0], setRow)
	}
	if set.holders != nil {
		set.leaveHolders()
	}
	set.entities = set.entities[:0]
	set.shrink()
	c.sparse, c.index = false, &w.index
	w.sets[c.group()] = slices.DeleteFunc(w.sets[c.group()], func(other *Component) bool { return other == c })
	w.flips.invalidate()
}
