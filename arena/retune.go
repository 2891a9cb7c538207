package arena

import (
	"fmt"

	"github.com/ncsrun/ncs/ecs"
)

// Change is a checked retuning that has not yet touched its arena.
type Change struct {
	arena    *Arena
	config   Config
	requires *ecs.Component
}

// Prepare checks a new config and required component, and changes nothing. It
// fails if the config is not valid or the members that stay would not fit.
// Nothing may join the arena before [Change.Commit].
//
// To require a component that is not defined yet, prepare with nil and call
// [Arena.Require] after the commit.
func (a *Arena) Prepare(config Config, requires *ecs.Component) (Change, error) {
	if err := config.Validate(); err != nil {
		return Change{}, err
	}
	staying := a.Count()
	if !config.holds(staying) && requires != nil && requires != a.link.requires {
		staying -= len(a.lacking(requires))
	}
	if !config.holds(staying) {
		return Change{}, fmt.Errorf("its %d members would not fit in %d slots: raise hot_capacity or set enable_fallback", staying, config.packedCapacity())
	}
	return Change{a, config, requires}, nil
}

func (c Config) holds(members int) bool { return c.EnableFallback || members <= c.packedCapacity() }

// Commit retunes the arena in place. Members keep their order as far as the new
// tiers allow, and the counters stay. O(1) if at most Sweep and Migrate differ,
// or if it stays clustered; otherwise O(n), and the tombstones are reclaimed.
func (c Change) Commit() {
	a := c.arena
	a.Require(c.requires)
	if !c.config.holds(a.Count()) {
		panic("arena: entities joined between Prepare and Commit, and no longer fit")
	}
	if a.config.sameLayout(c.config) || a.cluster != nil && c.config.clusters() {
		a.config = c.config
		return
	}
	a.willChange()
	members := a.AppendTo(nil)
	a.layOut(c.config)
	for _, e := range members {
		a.place(e)
	}
	a.issueTickets()
}
