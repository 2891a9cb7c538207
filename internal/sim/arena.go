package sim

import (
	"fmt"

	"github.com/ncsrun/ncs/arena"
	"github.com/ncsrun/ncs/ecs"
)

// Arena is a declared arena.
type Arena struct {
	Declaration
	Config   arena.Config
	Requires *Component
	// Members is nil until the script is committed. Read it freely, but change
	// it through Change.
	Members *arena.Arena

	state *arenaState
}

// Describe names it in messages.
func (a *Arena) Describe() string { return "the arena " + a.Name }

// ArenaChange is something done to an arena.
type ArenaChange uint8

// The changes. Sweep and Clear take no entity.
const (
	Register ArenaChange = iota
	MarkInactive
	Sweep
	Clear
)

type arenaState struct {
	members  *arena.Arena
	declared bool
	// requires names the component that members must have, which may be dormant.
	requires string
	// queued is change as Commands calls it, made once.
	queued func(ecs.Entity, uint64)
}

// Change makes or queues a change. Outside a pass it reports whether e is now a
// member (Register) or has left (MarkInactive).
func (a *Arena) Change(w *World, change ArenaChange, e ecs.Entity) bool {
	if w.InPass() {
		w.commands.Call(a.state.queued, e, uint64(change))
		return false
	}
	return a.state.change(w, change, e)
}

func (s *arenaState) change(w *World, change ArenaChange, e ecs.Entity) bool {
	w.arenaChanges++
	switch change {
	case Register:
		return s.members.Register(e)
	case MarkInactive:
		return s.members.MarkInactive(e)
	case Sweep:
		s.members.Sweep()
	case Clear:
		s.members.Clear()
	}
	return false
}

func (w *World) addArena(name string, config arena.Config) *arenaState {
	// Only a config that is not valid can fail, and Prepare has checked it.
	members, _ := arena.Attach(w.Store, config, nil)
	state := &arenaState{members: members}
	state.queued = func(e ecs.Entity, change uint64) { state.change(w, ArenaChange(change), e) }
	members.OnNextRefusal(func() {
		w.script.Warn(fmt.Sprintf("arena %q is full and refused an entity: raise its hot_capacity (now %d), or set enable_fallback",
			name, members.Config().HotCapacity))
	})
	w.arenas[name] = state
	return state
}

func (p *Plan) prepareArena(a *Arena) error {
	w := p.world
	state := w.arenas[a.Name]
	if state == nil {
		p.note("arena %s is new", a.Name)
		p.steps = append(p.steps, func() { a.bind(w.addArena(a.Name, a.Config)) })
		return a.Config.Validate()
	}
	var requires *ecs.Component
	if a.Requires != nil {
		requires = w.Store.Component(a.Requires.Name)
	}
	change, err := state.members.Prepare(a.Config, requires)
	if !state.declared {
		p.note("arena %s is back", a.Name)
	} else if state.members.Config() != a.Config {
		p.note("arena %s is retuned", a.Name)
	}
	p.steps = append(p.steps, func() {
		change.Commit()
		a.bind(state)
	})
	return err
}

func (a *Arena) bind(state *arenaState) {
	a.state, a.Members, state.declared = state, state.members, true
	if state.requires = ""; a.Requires != nil {
		state.requires = a.Requires.Name
	}
}

// enforce makes members leave when they lose the required component. While that
// is dormant the store does not find it, and nothing can lose it either.
func (s *arenaState) enforce(store *ecs.World) {
	if component := store.Component(s.requires); component != nil {
		s.members.Require(component)
	}
}
