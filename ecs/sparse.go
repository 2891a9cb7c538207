package ecs

import (
	"math/bits"
	"slices"
)

// setGroups is the number of bits in an entity's membership word. Each sparse
// component belongs to one group, so that a despawn probes only the sets in
// the groups whose bit is on.
const setGroups = 64

func (c *Component) group() int { return c.id % setGroups }

// becomeSparse gives the component an empty sparse set.
func (c *Component) becomeSparse() {
	w := c.world
	if c.set == nil {
		c.set = w.addTable([]*Component{c})
		c.set.realize()
	}
	c.sparse, c.index = true, &paged[slot]{}
	// Sorted, so that the order of hooks does not depend on history.
	group := append(w.sets[c.group()], c)
	slices.SortFunc(group, func(a, b *Component) int { return a.id - b.id })
	w.sets[c.group()] = group
}

// insert adds a row for e to the sparse set, which has room. The caller fills it.
func (c *Component) insert(e Entity, now Tick) int {
	row := c.set.extend(1, now)
	c.set.entities[row] = e
	c.enrol(e, row)
	return row
}

func (c *Component) enrol(e Entity, row int) {
	*c.index.at(e.Index()) = newSlot(e, c.set.id, row)
	*c.world.membership.at(e.Index()) |= 1 << c.group()
}

// evict takes a row out of the sparse set.
func (c *Component) evict(e Entity, row int, now Tick) {
	if moved := c.set.swapRemove(row, now); moved != 0 {
		c.index.at(moved.Index()).row = uint32(row)
	}
	*c.index.at(e.Index()) = slot{}
	if len(c.world.sets[c.group()]) == 1 {
		*c.world.membership.at(e.Index()) &^= 1 << c.group()
	}
}

// eachSet visits the sparse sets that hold e.
func (w *World) eachSet(e Entity, visit func(store *Store, row int)) {
	for groups := w.membership.get(e.Index()); groups != 0; groups &= groups - 1 {
		for _, c := range w.sets[bits.TrailingZeros64(groups)] {
			if store, row := c.Locate(e); store != nil {
				visit(store, row)
			}
		}
	}
}

// ComponentsOf lists the components of e that are not dormant, oldest first.
func (w *World) ComponentsOf(e Entity) []*Component {
	t, _ := w.locate(e)
	if t == nil {
		return nil
	}
	components := slices.Clone(t.components)
	w.eachSet(e, func(store *Store, _ int) { components = append(components, store.component) })
	slices.SortFunc(components, func(a, b *Component) int { return a.id - b.id })
	return slices.DeleteFunc(components, func(c *Component) bool { return c.dormant })
}
