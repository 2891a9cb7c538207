package ecs

import "slices"

// hookList is replaced, never edited, so a hook may cancel itself or another
// while the list runs.
type hookList []*hook

type hook struct{ call func(Entity) }

func (l hookList) run(e Entity) {
	for _, h := range l {
		if h.call != nil {
			h.call(e)
		}
	}
}

// add registers call, and counts it in each of totals until it is cancelled.
func (l *hookList) add(call func(Entity), totals ...*int) (cancel func()) {
	h := &hook{call}
	replace := func(next hookList) {
		for _, total := range totals {
			*total += len(next) - len(*l)
		}
		*l = next
	}
	replace(append(slices.Clip(*l), h))
	return func() {
		h.call = nil
		replace(slices.DeleteFunc(slices.Clone(*l), func(other *hook) bool { return other == h }))
	}
}

// OnDespawn calls hook just before each entity is despawned, after the remove
// hooks of its components. Like every hook it may read the world, write fields
// and queue Commands; a structural change or a guard inside it panics.
func (w *World) OnDespawn(hook func(Entity)) (cancel func()) {
	return w.despawnHooks.add(hook, &w.fieldHooks)
}

// OnAdd calls hook just after an entity has gained the component, with its
// values in place. See World.OnDespawn for what a hook may do.
func (c *Component) OnAdd(hook func(Entity)) (cancel func()) {
	return c.addHooks.add(hook, &c.world.fieldHooks)
}

// OnRemove calls hook just before an entity loses the component or is despawned
// with it, while its values can still be read. See World.OnDespawn for what a
// hook may do.
func (c *Component) OnRemove(hook func(Entity)) (cancel func()) {
	return c.removeHooks.add(hook, &c.world.removeHooks, &c.world.fieldHooks)
}

// Track is OnAdd and OnRemove for hooks that only take note of the id. They may
// ask who is alive and has which components, but must not use fields or change
// ticks, because Commands calls them before it has moved the columns. With a nil
// component, lost is called for each despawn, and gained never. Either may be nil.
func (w *World) Track(c *Component, gained, lost func(Entity)) (cancel func()) {
	var cancels []func()
	switch {
	case lost != nil && c == nil:
		cancels = append(cancels, w.despawnHooks.add(lost))
	case lost != nil:
		cancels = append(cancels, w.own(c).removeHooks.add(lost, &w.removeHooks))
	}
	if gained != nil && c != nil {
		cancels = append(cancels, w.own(c).addHooks.add(gained))
	}
	return func() {
		for _, cancel := range cancels {
			cancel()
		}
	}
}
