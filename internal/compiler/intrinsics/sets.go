package intrinsics

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/ecs"
	"github.com/ncsrun/ncs/internal/compiler/frontend"
	"github.com/ncsrun/ncs/internal/compiler/helper"
	"github.com/ncsrun/ncs/internal/compiler/ir"
	"github.com/ncsrun/ncs/internal/compiler/kernel"
	"github.com/ncsrun/ncs/internal/sim"
)

var (
	_ = define(map[string]frontend.Intrinsic{
		"arena.register_active": changeArena("register_active", sim.Register),
		"arena.mark_inactive":   changeArena("mark_inactive", sim.MarkInactive),
		"arena.sweep_inactive":  changeArena("sweep_inactive", sim.Sweep),
		"arena.clear":           changeArena("clear", sim.Clear),
		"arena.contains":        frontend.Method(contains),
		"arena.count":           frontend.Method(countMembers),
		"query.count":           frontend.Method(countMatches),
		"query.first":           frontend.Method(first),
	})
	_ = defineIterators(map[string]frontend.Iterator{"arena.iter": members, "query.iter": matches})
)

func changeArena(name string, change sim.ArenaChange) frontend.Intrinsic {
	return frontend.Method(func(c *compiler, a *sim.Arena, args []value) []value {
		e, k := c.Zero(), c.Kernel
		if change == sim.Register || change == sim.MarkInactive {
			e = c.EntityArgument(c.At(args, 0))
		}
		c.Record(a.Name+":"+name, func(records []uint64) error {
			queued := a.Queue(k.World, change, len(records))
			for i, e := range records {
				queued[i] = kernel.EntityIn(e)
			}
			return nil
		}, e.Bits).Arena = a
		return nil
	})
}

func contains(c *compiler, a *sim.Arena, args []value) []value {
	h := c.Helper(a, func(*kernel.Kernel) *ir.Helper {
		return helper.PerEntity("contains "+a.Name, func(e ecs.Entity) bool { return a.Members.Contains(e) })
	})
	return one(frontend.Boolean(c.Invoke(h, c.EntityOrNil(c.At(args, 0)).Bits)))
}

func countMembers(c *compiler, a *sim.Arena, _ []value) []value {
	return count(c, a.Name+":count()", a, func(*sim.Simulation) int { return a.Members.Count() })
}

// requirePlain exits unless only structural changes can alter what a query matches.
func requirePlain(c *compiler, q *sim.Query) {
	if q.Watches() || q.Random() {
		c.Exit("a query with sample, shuffle, added or changed is used inside a pass", "")
	}
}

func countMatches(c *compiler, q *sim.Query, _ []value) []value {
	requirePlain(c, q)
	return count(c, "query:count()", q, q.Count)
}

func first(c *compiler, q *sim.Query, _ []value) []value {
	requirePlain(c, q)
	k := c.Kernel
	e := c.Computed("query:first()", q, func() lua.LValue { return k.World.EntityValue(q.First(k.World)) })
	if e.Kinds == frontend.IsNil {
		return one(e)
	}
	return withViews(c, frontend.Entity(e.Bits), q.Views)
}

// withViews lists an entity that matches a query, and then its views.
func withViews(c *compiler, e value, views []sim.Parameter) []value {
	values := one(e)
	for _, view := range views {
		if view.Role == sim.OptionalRole {
			values = append(values, c.Get(e, view.Component))
		} else {
			values = append(values, c.View(e, view.Component))
		}
	}
	return values
}

func members(c *compiler, args []value) frontend.Iteration {
	a := frontend.Receiver[*sim.Arena](c, args)
	return listed(c, a.Name, a, nil, func(_ *sim.Simulation, list []ecs.Entity) []ecs.Entity { return a.Members.AppendTo(list) })
}

func matches(c *compiler, args []value) frontend.Iteration {
	q := frontend.Receiver[*sim.Query](c, args)
	requirePlain(c, q)
	return listed(c, "query", q, q.Views, func(w *sim.Simulation, list []ecs.Entity) []ecs.Entity {
		it := q.Iterate(w)
		for e := it.Next(); e != 0; e = it.Next() {
			list = append(list, e)
		}
		return list
	})
}

// listed iterates over entities that stay the same for the whole pass, so it lists them once.
func listed(c *compiler, name string, subject any, views []sim.Parameter, collect func(*sim.Simulation, []ecs.Entity) []ecs.Entity) frontend.Iteration {
	var list []ecs.Entity
	k, listedAt := c.Kernel, -1
	entities := ir.InputArray(c.Builder, name, subject, ir.Float64, func() []ecs.Entity {
		if listedAt != k.Pass {
			list, listedAt = collect(k.World, list[:0]), k.Pass
		}
		return list
	})
	return c.Counting(c.False, entities.Length, func(position ir.Value) []value {
		id, _ := c.Gather(entities, position)
		return withViews(c, frontend.Entity(c.ToFloat(id)), views)
	})
}
