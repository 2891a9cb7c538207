package ecs

import (
	"fmt"
	"slices"
)

// refIndex is the reverse index of one ref field: for each target that is alive
// or reserved, a doubly linked list of its holders. Entities appear as their
// index plus one, so that zero is none.
type refIndex struct {
	field   int
	cascade bool
	heads   paged[uint32]  // by target
	links   paged[refLink] // by holder
}

type refLink struct{ target, previous, next uint32 }

// point moves holder to the list of target, or out of all lists if that is 0.
func (r *refIndex) point(holder, target Entity) {
	if old := r.links.get(holder.Index()); old.target != 0 {
		if old.previous == 0 {
			*r.heads.at(old.target - 1) = old.next
		} else {
			r.links.at(old.previous - 1).next = old.next
		}
		if old.next != 0 {
			r.links.at(old.next - 1).previous = old.previous
		}
		*r.links.at(holder.Index()) = refLink{}
	}
	if target == 0 {
		return
	}
	head := r.heads.at(target.Index())
	if *head != 0 {
		r.links.at(*head - 1).previous = holder.Index() + 1
	}
	*r.links.at(holder.Index()) = refLink{target: target.Index() + 1, next: *head}
	*head = holder.Index() + 1
}

// appendHolders sorts what it appends: the order of a list depends on when the
// index was built, which must not show.
func (r *refIndex) appendHolders(w *World, target Entity, holders []Entity) []Entity {
	start := len(holders)
	for next := r.heads.get(target.Index()); next != 0; next = r.links.get(next - 1).next {
		holders = append(holders, w.EntityAt(next-1))
	}
	slices.Sort(holders[start:])
	return holders
}

// dropTarget empties the list of a target that has died. If the field cascades
// it pushes the holders on doomed, the lowest on top.
func (r *refIndex) dropTarget(w *World, target Entity, doomed []Entity) []Entity {
	next := r.heads.get(target.Index())
	if next == 0 {
		return doomed
	}
	if r.cascade {
		start := len(doomed)
		doomed = r.appendHolders(w, target, doomed)
		slices.Reverse(doomed[start:])
	}
	for next != 0 {
		link := r.links.at(next - 1)
		next, *link = link.next, refLink{}
	}
	*r.heads.at(target.Index()) = 0
	return doomed
}

func (c *Component) refIndex(field int) *refIndex {
	for _, refs := range c.refIndexes {
		if refs.field == field {
			return refs
		}
	}
	return nil
}

// indexRefs builds the reverse index of a field. Refs to the dead become 0,
// which is how they read, so a field that starts to cascade spares their holders.
func (c *Component) indexRefs(field int) *refIndex {
	w := c.world
	refs := &refIndex{field: field, cascade: c.cascades(field)}
	for _, store := range c.Stores() {
		targets := Column[Entity](store, field)
		for row, target := range targets {
			if w.dead(target) {
				targets[row] = 0
			} else if target != 0 {
				refs.point(store.table.entities[row], target)
			}
		}
	}
	c.refIndexes = append(c.refIndexes, refs)
	w.refIndexes = append(w.refIndexes, refs)
	return refs
}

// cascades is false for a dormant field, which must not be seen to act.
func (c *Component) cascades(field int) bool {
	return c.fields[field].Cascade && field < c.declared && !c.dormant
}

// reindexRefs drops the component's reverse indexes and builds those that
// cascading needs.
func (c *Component) reindexRefs() {
	w := c.world
	w.refIndexes = slices.DeleteFunc(w.refIndexes, func(refs *refIndex) bool { return slices.Contains(c.refIndexes, refs) })
	c.refIndexes = nil
	for field := range c.fields {
		if c.cascades(field) {
			c.indexRefs(field)
		}
	}
}

// orderCascades puts the cascading indexes in an order that depends only on
// the definitions, since it decides the order of despawns.
func (w *World) orderCascades() {
	w.refIndexes = w.refIndexes[:0]
	for _, c := range w.components {
		w.refIndexes = append(w.refIndexes, c.refIndexes...)
	}
}

// Referrers appends to holders, in ascending order, the entities whose Ref
// field holds target. O(k log k) for k of them. The first call for a field that
// does not cascade builds its reverse index in O(rows); that call moves no
// column, but must not run beside other goroutines.
func (c *Component) Referrers(target Entity, field int, holders []Entity) []Entity {
	if f := &c.Fields()[field]; f.Kind != Ref {
		panic(fmt.Sprintf("ecs: %s.%s is a %v, and only a ref has referrers", c.name, f.Name, f.Kind))
	}
	if c.world.Resolve(target) == 0 {
		return holders
	}
	refs := c.refIndex(field)
	if refs == nil {
		refs = c.indexRefs(field)
	}
	return refs.appendHolders(c.world, target, holders)
}

// dead tells whether a ref holds something that reads as 0.
func (w *World) dead(target Entity) bool { return target != 0 && w.Resolve(target) == 0 }

// orphaned tells whether values have left e with a cascading ref to the dead.
func (w *World) orphaned(e Entity, values []Value) bool {
	for i := range values {
		c := values[i].Component
		for _, refs := range c.refIndexes {
			if store, row := c.Locate(e); refs.cascade && w.dead(Entity(store.columns[refs.field].get(row).Bits)) {
				return true
			}
		}
	}
	return false
}
