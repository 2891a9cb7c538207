package api

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/ecs"
	"github.com/ncsrun/ncs/internal/plain"
	"github.com/ncsrun/ncs/internal/sim"
)

var _ = provide(map[string]wrapper{
	"spawn": (*Module).spawn, "spawn_many": (*Module).spawnMany, "despawn": (*Module).despawn,
	"add": (*Module).add, "remove": (*Module).remove, "get": (*Module).get,
	"has": (*Module).has, "alive": (*Module).alive, "referrers": (*Module).referrers,
	"count": (*Module).count,
})

func (m *Module) spawn(c call) int {
	w := m.live(c)
	e, err := w.Spawn(m.valueArguments(c, 1))
	c.check(err)
	return c.result(w.EntityValue(e))
}

func (m *Module) spawnMany(c call) int {
	w, count := m.live(c), c.whole(c.Get(1), "the count", 0)
	var values []sim.Value
	var views []*sim.Component
	add := func(_ string, value lua.LValue) {
		values = c.appendValues(values, value)
		if _, bundle := held(value).(*sim.Prefab); !bundle {
			views = append(views, values[len(values)-1].Component)
		}
	}
	if listed := c.Get(2); listed.Type() == lua.LTTable {
		c.eachItem(c.list(listed, "the values"), "value", add)
	} else {
		add("", listed)
	}
	if c.Get(3) == lua.LNil {
		c.check(w.SpawnMany(count, values))
	} else {
		throw(w.SpawnEach(count, values, views, c.function(c.Get(3), "the initializer")))
	}
	return 0
}

func (m *Module) despawn(c call) int {
	w := m.live(c)
	return c.outcome(w, w.Despawn(c.entity(w, c.Get(1))))
}

func (m *Module) add(c call) int {
	w := m.live(c)
	done, err := w.Add(c.entity(w, c.Get(1)), m.valueArguments(c, 2))
	c.check(err)
	return c.outcome(w, done)
}

func (m *Module) remove(c call) int {
	w := m.live(c)
	e := c.entity(w, c.Get(1))
	m.components = m.components[:0]
	for i := 2; i <= c.GetTop(); i++ {
		m.components = append(m.components, c.component(c.Get(i), "each thing to remove"))
	}
	done, err := w.Remove(e, m.components)
	c.check(err)
	return c.outcome(w, done)
}

func (m *Module) entityAndComponent(c call) (entity, *sim.Component) {
	e := c.entityOrNone(m.live(c), c.Get(1))
	return e, c.component(c.Get(2), "argument 2")
}

func (m *Module) get(c call) int {
	e, component := m.entityAndComponent(c)
	return c.result(m.viewOrNil(component, e))
}

func (m *Module) has(c call) int {
	e, component := m.entityAndComponent(c)
	return c.result(lua.LBool(component.Stored.Has(e)))
}

func (m *Module) alive(c call) int {
	w := m.live(c)
	return c.result(lua.LBool(w.Store.Alive(c.entityOrNone(w, c.Get(1)))))
}

func (m *Module) referrers(c call) int {
	w := m.live(c)
	e, component := c.entity(w, c.Get(1)), c.component(c.Get(2), "argument 2")
	field, err := component.Field(lua.LString(c.text(c.Get(3), "the field's name")))
	c.check(err)
	if field.Kind != ecs.Ref {
		c.fail("%s is not declared with ncs.ref", field)
	}
	m.entities = component.Stored.Referrers(e, field.Number, m.entities[:0])
	list := plain.NewTable(len(m.entities), 0)
	for _, holder := range m.entities {
		list.Append(w.EntityValue(holder))
	}
	return c.result(list)
}

func (m *Module) count(c call) int {
	w := m.live(c)
	return c.result(w.Number(float64(w.Store.Len())))
}
