package sim

import (
	"fmt"
	"strconv"
	"strings"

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
	queued   queuedChanges
	declared bool
	rank     int // its place among the declared arenas
	// requires names the component that members must have, which may be dormant.
	requires string
	// reorders grows with each change but a departure, which leaves the others in order.
	reorders uint64
	// arranged is set once a pass has gathered a clustered arena's rows in this tick.
	arranged bool
}

// Change makes or queues a change. Outside a pass it reports whether e is now a
// member (Register) or has left (MarkInactive).
func (a *Arena) Change(w *Simulation, change ArenaChange, e ecs.Entity) bool {
	if w.InPass() {
		a.Queue(w, change, 1)[0] = e
		return false
	}
	w.arenaChanges++
	return a.state.change(change, e)
}

func (s *arenaState) change(change ArenaChange, e ecs.Entity) bool {
	if change == MarkInactive {
		return s.members.MarkInactive(e)
	}
	s.reorders++
	switch change {
	case Register:
		return s.members.Register(e)
	case Sweep:
		s.members.Sweep()
	default:
		s.members.Clear()
	}
	return false
}

// inPlace reports whether some members lie in a cluster.
func (a *Arena) inPlace() bool { return a.Members.Config().Clustered && a.Members.Stats().InPlace > 0 }

// arrange gathers a clustered arena's rows before a pass over it. In a nested
// pass rows must stay put. Only passes and the ends of ticks move rows, so that
// their order is the same in every mode, whoever looks on.
func (a *Arena) arrange(w *Simulation) {
	if a.Members.Config().Clustered && !w.InPass() {
		a.Members.Arrange(w.script.Threads)
		a.state.arranged = a.inPlace()
	}
}

// endTick sweeps. A cluster that passes keep in order is left to the next of
// them, where one swap of rows serves both an arrival and a departure.
func (a *Arena) endTick() {
	if !a.state.arranged {
		a.Members.EndTick()
	}
	a.state.arranged = false
}

func (w *Simulation) addArena(name string, config arena.Config) *arenaState {
	// Only a config that is not valid can fail, and Prepare has checked it.
	members, _ := arena.Attach(w.Store, config, nil)
	state := &arenaState{members: members}
	members.OnNextRefusal(func() {
		w.script.Warn(fmt.Sprintf("arena %q is full and refused an entity: raise its hot_capacity (now %d), or set enable_fallback",
			name, members.Config().HotCapacity))
	})
	w.arenas[name] = state
	return state
}

func (p *Migration) prepareArena(a *Arena) error {
	w := p.world
	state := w.arenas[a.Name]
	if state == nil {
		p.note("arena %s is new", a.Name)
		p.steps = append(p.steps, func() { a.bind(w.addArena(a.Name, a.Config)) })
		return a.Config.Validate()
	}
	var requires *ecs.Component
	if a.Requires != nil {
		if err := state.checkRequirement(w.Store, a.Requires.Name); err != nil && !p.script.Format1 {
			return err
		}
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

// checkRequirement refuses a new requirement that would drop members, which
// undoing the edit could not bring back.
func (s *arenaState) checkRequirement(store *ecs.World, name string) error {
	if name == s.requires {
		return nil
	}
	component := store.Component(name)
	for dormant := range store.Dormant() {
		if dormant.Name() == name {
			component = dormant
		}
	}
	const mostNamed = 3
	lacking, named := 0, []string(nil)
	for e := range s.members.All() {
		if component == nil || !component.Has(e) {
			if lacking++; lacking <= mostNamed {
				named = append(named, strconv.FormatUint(uint64(e), 10))
			}
		}
	}
	if lacking == 0 {
		return nil
	}
	if lacking > mostNamed {
		named = append(named, "...")
	}
	return fmt.Errorf("%d of its %d members lack %s and would be dropped (%s); first give it to them or take them out, in a startup with a new name",
		lacking, s.members.Count(), name, strings.Join(named, ", "))
}

func (a *Arena) bind(state *arenaState) {
	a.state, a.Members, state.declared = state, state.members, true
	if state.requires = ""; a.Requires != nil {
		state.requires = a.Requires.Name
	}
}

// releaseTables lets other arenas cluster the tables that a dormant one held.
func (s *arenaState) releaseTables() {
	if config := s.members.Config(); config.Clustered && !s.declared {
		config.Clustered = false
		// The members fit as they did, so this cannot fail.
		change, _ := s.members.Prepare(config, s.members.Requires())
		change.Commit()
	}
}

// enforce makes members leave when they lose the required component. While that
// is dormant the store does not find it, and nothing can lose it either.
func (s *arenaState) enforce(store *ecs.World) {
	if component := store.Component(s.requires); component != nil {
		s.members.Require(component)
	}
}
