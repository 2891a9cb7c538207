package compile

import (
	"slices"

	"github.com/ncsrun/ncs/ecs"
	"github.com/ncsrun/ncs/internal/kernel"
	"github.com/ncsrun/ncs/internal/sim"
)

// In an event or removed system, structural changes happen at once. A kernel
// cannot take them back at a side exit, so it still only records them until the
// item is done, and exits if it would look at anything that they affect.

const looksAtPending = "an event's own spawn, despawn, add, remove or arena change affects what it uses next"

// A pendingChange is a recorded change, by what it affects.
type pendingChange struct {
	// entity is 0 if any may be affected.
	entity ecs.Entity
	// part is a *sim.Component or *sim.Arena, or nil for all of the entity.
	part any
}

// anyPart and existence are the parts to ask about besides components and arenas.
type (
	anyPart   struct{}
	existence struct{}
)

// pend notes that the current lanes have recorded a change to these parts of e,
// or to all of it if there are none. In a pass, changes are queued anyway.
func (c *compiler) pend(e kernel.Value, parts ...any) {
	if c.entity != 0 {
		return
	}
	if len(parts) == 0 {
		parts = []any{nil}
	}
	c.now.set(c.unsettled, boolean(c.True))
	c.Call(&kernel.Function{Name: "pend", Run: func(call *kernel.Call) {
		w, e := workerOf(call), entityIn(call.Args[0][0])
		for _, part := range parts {
			change := pendingChange{e, part}
			if part == nil && w.cascadesFrom(e) || len(w.pending) > 64 {
				w.pending, change = w.pending[:0], pendingChange{}
			}
			w.pending = append(w.pending, change)
		}
	}}, c.now.mask, e)
}

// pendIDs notes a recorded change that may take or free ids, and so decides the
// next one. It affects counts and spaces, but no entity that the function can name.
func (c *compiler) pendIDs() {
	if c.entity == 0 {
		c.now.set(c.unsettled, boolean(c.True))
		c.now.set(c.unsettledIDs, boolean(c.True))
	}
}

// cascadesFrom reports whether the end of e would be that of others too.
func (w *worker) cascadesFrom(e ecs.Entity) bool {
	for _, component := range w.run.world.Script().Components {
		for _, field := range component.Fields {
			if field.Cascade {
				if w.holders = component.Stored.Referrers(e, field.Number, w.holders[:0]); len(w.holders) > 0 {
					return true
				}
			}
		}
	}
	return false
}

// partsOf lists what adding some values affects, or nothing if that may be all.
func partsOf(list valueList) (parts []any) {
	for _, component := range list.components {
		if component == nil || slices.ContainsFunc(component.Fields, func(f *sim.Field) bool { return f.Cascade }) {
			return nil
		}
		parts = append(parts, component)
	}
	return parts
}

// settled exits in the lanes that have recorded any change.
func (c *compiler) settled() { c.exitIf(c.now.get(c.unsettled).bits, looksAtPending) }

// settledFor exits in the lanes that have recorded a change to a part of e, which may be nil.
func (c *compiler) settledFor(e kernel.Value, part any) {
	mask := c.Op(kernel.And, c.now.mask, c.now.get(c.unsettled).bits)
	if mask == c.False {
		return
	}
	c.TryCall(&kernel.Function{Name: "settled", Run: func(call *kernel.Call) {
		e := entityIn(call.Args[0][0])
		for _, change := range workerOf(call).pending {
			if change.entity == 0 || change.entity == e && (change.part == nil || change.part == part || part == anyPart{}) {
				call.Trap(0)
				return
			}
		}
	}}, c.newExit(looksAtPending, "", true), mask, e)
}
