package api

import (
	"maps"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/lua51/vm"
	"github.com/ncsrun/ncs/internal/sim"
)

var _ = provide(map[string]wrapper{"arena": (*Module).declareArena})

func (m *Module) declareArena(c call) int {
	a := &sim.Arena{Declaration: c.declaration()}
	tuning := Tuning{Declaration: a.Declaration, Keys: map[string]any{}}
	c = c.about(a.Declaration)
	known := c.tuningOptions(tuning.Keys)
	maps.Copy(known, options{
		"profile":  func(key string, value lua.LValue) { tuning.Profile = c.text(value, key) },
		"requires": unlessFalse(func(key string, value lua.LValue) { a.Requires = onlyOne[*sim.Component](c, value, key, "component") }),
	})
	c.readOptions(c.Get(2), known, nil)
	m.claim(c, "arena", a.Declaration)
	m.Arenas, m.Tunings = append(m.Arenas, a), append(m.Tunings, tuning)
	return c.result(userdata(a, m.metatables.arena))
}

func (m *Module) openArenas() {
	// A method gets the arena and the world, both checked.
	method := func(body func(call, *sim.Simulation, *sim.Arena) int) func(call) int {
		return func(c call) int {
			a := self[*sim.Arena](c)
			return body(c, m.live(c), a)
		}
	}
	one := func(change sim.ArenaChange) func(call) int {
		return method(func(c call, w *sim.Simulation, a *sim.Arena) int {
			return c.outcome(w, a.Change(w, change, c.entity(w, c.Get(2))))
		})
	}
	batch := func(change sim.ArenaChange) func(call) int {
		return method(func(c call, w *sim.Simulation, a *sim.Arena) int { return m.changeBatch(c, w, a, change) })
	}
	whole := func(change sim.ArenaChange) func(call) int {
		return method(func(_ call, w *sim.Simulation, a *sim.Arena) int {
			a.Change(w, change, 0)
			return 0
		})
	}
	m.metatables.arena = m.class("arena", m.library("arena", functions{
		"register_active": one(sim.Register), "register_active_batch": batch(sim.Register),
		"mark_inactive": one(sim.MarkInactive), "mark_inactive_batch": batch(sim.MarkInactive),
		"sweep_inactive": whole(sim.Sweep), "clear": whole(sim.Clear),
		"contains": method(func(c call, w *sim.Simulation, a *sim.Arena) int {
			return c.result(lua.LBool(a.Members.Contains(c.entityOrNone(w, c.Get(2)))))
		}),
		"count": method(func(c call, w *sim.Simulation, a *sim.Arena) int {
			return c.result(w.Number(float64(a.Members.Count())))
		}),
		"iter": method(m.iterateArena), "stats": method(arenaStats),
	}), functions{"__call": refuseCall("an arena", "for e in arena:iter() do")})
}

// changeBatch checks the whole list first, so a bad item changes nothing.
func (m *Module) changeBatch(c call, w *sim.Simulation, a *sim.Arena, change sim.ArenaChange) int {
	list := c.list(c.Get(2), "the argument")
	m.entities = m.entities[:0]
	for i := range vm.LastItem(list) {
		e, err := w.Entity(vm.GetIndex(list, i+1))
		if err != nil {
			c.fail("item %d: %v", i+1, err)
		}
		m.entities = append(m.entities, e)
	}
	before := a.Members.Count()
	for _, e := range m.entities {
		a.Change(w, change, e)
	}
	if w.InPass() {
		return 0
	}
	return c.result(lua.LNumber(max(before-a.Members.Count(), a.Members.Count()-before)))
}

func (m *Module) iterateArena(c call, _ *sim.Simulation, a *sim.Arena) int {
	iterator := a.Members.Iterator()
	return m.iterator(c, &sim.Cursor{Next: func(*sim.Cursor) entity {
		e, _ := iterator.Next()
		return e
	}})
}

func arenaStats(c call, _ *sim.Simulation, a *sim.Arena) int {
	s := a.Members.Stats()
	return c.fromGo(map[string]int{
		"count": s.Count, "hot": s.Hot, "warm": s.Warm, "fallback": s.Fallback, "tombstones": s.Tombstones,
		"peak": s.Peak, "overflows": s.Overflows, "rejected": s.Rejected, "bytes": s.Bytes, "in_place": s.InPlace,
	})
}
