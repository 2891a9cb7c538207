package api

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/sim"
)

var _ = provide(map[string]wrapper{"optional": (*Module).optional, "query": (*Module).query})

// optional is what ncs.optional returns.
type optional struct{ component *sim.Component }

func (o optional) Describe() string { return "ncs.optional(" + o.component.Name + ")" }

func (m *Module) optional(c call) int {
	return c.result(userdata(optional{c.component(c.Get(1), "the argument")}, m.metatables.optional))
}

// filterOptions are the keys that spaces share with queries.
func (c call) filterOptions(q *sim.Query) options {
	return options{
		"with": listOption(c, &q.With, c.component), "without": listOption(c, &q.Without, c.component),
		"any": listOption(c, &q.Any, c.component),
	}
}

func (c call) queryOptions(q *sim.Query) options {
	known := c.filterOptions(q)
	known["added"] = listOption(c, &q.Added, c.component)
	known["changed"] = listOption(c, &q.Changed, c.component)
	known["changed_any"] = listOption(c, &q.ChangedAny, c.component)
	known["arena"] = unlessFalse(func(key string, value lua.LValue) { q.Arena = object[*sim.Arena](c, value, key, "an arena") })
	known["sample"] = unlessFalse(func(key string, value lua.LValue) { q.Sample, q.Sampled = c.whole(value, key, 0), true })
	known["shuffle"] = func(key string, value lua.LValue) { q.Shuffled = c.boolean(value, key) }
	return known
}

// viewItem takes the components that a spec lists.
func (c call) viewItem(q *sim.Query) func(string, lua.LValue) {
	return func(what string, value lua.LValue) {
		if o, ok := held(value).(optional); ok {
			q.Views = append(q.Views, sim.Parameter{Role: sim.OptionalRole, Component: o.component})
		} else {
			q.Views = append(q.Views, sim.Parameter{Role: sim.ViewRole, Component: c.component(value, what)})
		}
	}
}

// readSpec also takes a list of one written without braces.
func (c call) readSpec(spec lua.LValue, known options, q *sim.Query) {
	if spec.Type() == lua.LTUserData {
		c.viewItem(q)("the spec", spec)
	} else {
		c.readOptions(c.table(spec, "the spec"), known, c.viewItem(q))
	}
}

func (m *Module) query(c call) int {
	q := &sim.Query{}
	c.readSpec(c.Get(1), c.queryOptions(q), q)
	if m.loading && q.Watches() {
		m.Watching = append(m.Watching, q)
	}
	return c.result(userdata(q, m.metatables.query))
}

func (m *Module) openQueries() {
	m.metatables.query = m.class("query", m.library("query", functions{
		"each": func(c call) int {
			throw(self[*sim.Query](c).Each(m.live(c), c.function(c.Get(2), "the argument")))
			return 0
		},
		"iter": func(c call) int {
			q := self[*sim.Query](c)
			iterator := q.Iterate(m.live(c))
			return m.iterator(c, &sim.Cursor{Query: q, Next: func(*sim.Cursor) entity { return iterator.Next() }})
		},
		"first": func(c call) int {
			q := self[*sim.Query](c)
			return m.pushMatch(c.LState, q.First(m.live(c)), q)
		},
		"count": func(c call) int { return c.result(lua.LNumber(self[*sim.Query](c).Count(m.live(c)))) },
	}), functions{"__call": refuseCall("a query", "for e, ... in query:iter() do")})
}

// refuseCall is the __call of what a for loop might be given in place of its iterator.
func refuseCall(what, loop string) func(call) int {
	return func(call) int { return raise("%s is not a function; to loop over it, write %s", what, loop) }
}

// pushMatch returns an entity and its views, or nil for no entity.
func (m *Module) pushMatch(l *lua.LState, e entity, q *sim.Query) int {
	if l.Push(m.world.EntityValue(e)); e == 0 {
		return 1
	}
	return 1 + m.pushViews(l, e, q.Views)
}

func (m *Module) pushViews(l *lua.LState, e entity, views []sim.Parameter) int {
	for _, view := range views {
		l.Push(m.viewOrNil(view.Component, e))
	}
	return len(views)
}
