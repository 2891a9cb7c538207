package arena

import "github.com/ncsrun/ncs/ecs"

// worldLink ties an arena to a world's hooks.
type worldLink struct {
	registry *registry // nil unless the arena is attached
	number   int       // in the registry
	requires *ecs.Component
	// cancelRemove ends the hook on requires of an arena that is not attached.
	cancelRemove func()
}

// noteMember follows each arrival.
func (l *worldLink) noteMember(e ecs.Entity) {
	if l.registry == nil {
		return
	}
	if l.registry.disturbed = true; l.number >= alwaysAsked {
		l.registry.noteMember(l.number, e)
	}
}

func (l *worldLink) admits(e ecs.Entity) bool { return l.requires == nil || l.requires.Has(e) }

// Attach makes an empty arena whose members leave it when they are despawned.
// requires may be nil; see [Arena.Require].
func Attach(world *ecs.World, config Config, requires *ecs.Component) (*Arena, error) {
	a, err := New(world, config)
	if err != nil {
		return nil, err
	}
	a.link.registry = registryOf(world)
	a.link.number = a.link.registry.add(a)
	a.Require(requires)
	return a, nil
}

// Detach empties the arena and ends its ties to the world. It is for an
// arena that will not be used again.
func (a *Arena) Detach() {
	a.Clear()
	a.Require(nil)
	if a.link.registry != nil {
		a.link.registry.arenas[a.link.number] = nil
	}
	a.link = worldLink{}
}

// Requires is the component that members must have, or nil.
func (a *Arena) Requires() *ecs.Component { return a.link.requires }

// Require admits only entities that have the component, and takes out those
// that lose it. Members that lack it now leave at once, in O(n). Nil lifts the
// requirement.
func (a *Arena) Require(component *ecs.Component) {
	if component == a.link.requires {
		return
	}
	if a.link.cancelRemove != nil {
		a.link.cancelRemove()
	}
	a.link.requires, a.link.cancelRemove = component, nil
	if component == nil {
		return
	}
	if a.link.registry != nil {
		a.link.registry.watch(component)
	} else {
		a.link.cancelRemove = component.OnRemove(a.evict)
	}
	for _, e := range a.lacking(component) {
		a.evict(e)
	}
}

// lacking lists the members that do not have the component.
func (a *Arena) lacking(component *ecs.Component) (members []ecs.Entity) {
	for e := range a.All() {
		if !component.Has(e) {
			members = append(members, e)
		}
	}
	return members
}
