package compile

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/ecs"
	"github.com/ncsrun/ncs/internal/kernel"
	"github.com/ncsrun/ncs/internal/sim"
)

// addSets adds the methods of arenas and queries.
func addSets(table map[string]builtin) {
	for name, change := range map[string]sim.ArenaChange{
		"register_active": sim.Register, "mark_inactive": sim.MarkInactive, "sweep_inactive": sim.Sweep, "clear": sim.Clear,
	} {
		table["arena."+name] = method(func(c *compiler, a *sim.Arena, args []value) []value {
			return c.changeArena(a, name, change, args)
		})
	}
	table["arena.contains"] = method(func(c *compiler, a *sim.Arena, args []value) []value {
		return []value{boolean(c.contains(a, c.at(args, 0)))}
	})
	table["arena.count"] = method(func(c *compiler, a *sim.Arena, _ []value) []value {
		return []value{c.census(a.Name+":count()", a, func(*sim.World) lua.LValue { return lua.LNumber(a.Members.Count()) })}
	})
	table["query.count"] = method(func(c *compiler, q *sim.Query, _ []value) []value {
		c.requirePlain(q)
		return []value{c.census("query:count()", q, func(w *sim.World) lua.LValue { return lua.LNumber(q.Count(w)) })}
	})
	table["query.first"] = method((*compiler).first)
	iterators["arena.iter"], iterators["query.iter"] = (*compiler).members, (*compiler).matches
}

func (c *compiler) contains(a *sim.Arena, e value) kernel.Value {
	// Losing a component can take an entity out of an arena too.
	return c.ask("contains", a.Name, anyPart{}, e, func(_ *ecs.World, e ecs.Entity) bool { return a.Members.Contains(e) })
}

func (c *compiler) changeArena(a *sim.Arena, name string, change sim.ArenaChange, args []value) (results []value) {
	e := c.zero()
	switch change {
	case sim.Register:
		e, results = c.entityArgument(c.at(args, 0)), c.outcome(name, nil)
	case sim.MarkInactive:
		e = c.entityArgument(c.at(args, 0))
		results = c.outcome(name, func() kernel.Value { return c.contains(a, e) })
	}
	c.pend(e.bits, a)
	c.change(a.Name+":"+name, func(r *run, record []uint64) { a.Change(r.world, change, entityIn(record[0])) }, e.bits)
	return results
}

// requirePlain exits unless only structural changes can alter what a query matches.
func (c *compiler) requirePlain(q *sim.Query) {
	if q.Watches() || q.Sampled {
		c.exit("a query with sample, added or changed is used inside a pass", "")
	}
}

func (c *compiler) first(q *sim.Query, _ []value) []value {
	c.requirePlain(q)
	e := c.census("query:first()", q, func(w *sim.World) lua.LValue { return w.EntityValue(q.First(w)) })
	e.entity = true
	return c.either(c.is(e, isNil),
		func() []value { return []value{c.none()} },
		func() []value { return c.withViews(c.only(e, isNumber), q.Views) })
}

// withViews lists an entity that matches a query, and then its views.
func (c *compiler) withViews(e value, views []sim.Parameter) []value {
	values := []value{e}
	for _, view := range views {
		present := c.True
		if view.Role == sim.OptionalRole {
			present = c.holds(e, view.Component)
		}
		values = append(values, c.viewAt(e, view.Component, present))
	}
	return values
}

func (c *compiler) members(args []value) iteration {
	a := receiver[*sim.Arena](c, args)
	return c.listed(a.Name, nil, true, func(_ *sim.World, list []ecs.Entity) []ecs.Entity { return a.Members.AppendTo(list) })
}

func (c *compiler) matches(args []value) iteration {
	q := receiver[*sim.Query](c, args)
	c.requirePlain(q)
	return c.listed("query", q.Views, false, func(w *sim.World, list []ecs.Entity) []ecs.Entity {
		it := q.Iterate(w)
		for e := it.Next(); e != 0; e = it.Next() {
			list = append(list, e)
		}
		return list
	})
}

// listed iterates over entities that stay the same for the whole pass. Outside
// one, a live list would follow changes that the loop makes.
func (c *compiler) listed(name string, views []sim.Parameter, live bool, collect func(*sim.World, []ecs.Entity) []ecs.Entity) iteration {
	var list []ecs.Entity
	engine, listedAt := c.Engine, -1
	refresh := func() {
		if c.entity == 0 || listedAt != engine.passes {
			list, listedAt = collect(engine.world, list[:0]), engine.passes
		}
	}
	count := &kernel.Function{Name: "count " + name, Purity: kernel.Observes, Run: func(call *kernel.Call) {
		if c.entity == 0 {
			refresh()
		}
		for _, lane := range call.Lanes {
			call.Out[lane] = word(float64(len(list)))
		}
	}}
	item := perLane("entity of "+name, kernel.Observes, func(_ *worker, position, _ uint64) (uint64, bool) {
		return entityWord(list[int(float(position))]), true
	})
	if c.settled(); c.entity != 0 {
		c.preparations = append(c.preparations, func(*run) { refresh() })
	}
	return c.counting(c.False, c.Call(count, c.now.mask), func(position value) []value {
		e := c.Call(item, c.now.mask, position.bits)
		if c.settledFor(e, anyPart{}); live {
			c.settled()
		}
		return c.withViews(value{kinds: isNumber, bits: e, entity: true}, views)
	})
}
