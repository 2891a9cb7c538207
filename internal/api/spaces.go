package api

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/sim"
	"github.com/ncsrun/ncs/spatial"
)

var _ = provide(map[string]wrapper{"space": (*Module).declareSpace})

const defaultCell = 8

func (m *Module) declareSpace(c call) int {
	space, cell := &sim.Space{Declaration: c.declaration(), Query: &sim.Query{}}, float64(defaultCell)
	c = c.about(space.Declaration)
	space.MakeCallable = func(cursor *sim.Cursor) { m.callable(m.State.L, cursor) }
	known := c.filterOptions(space.Query)
	known["cell"] = func(key string, value lua.LValue) { cell = c.number(value, key) }
	var wrap []float64
	known["wrap"] = unlessFalse(func(key string, value lua.LValue) { wrap = c.torusSize(value) })
	c.readSpec(c.Get(2), known, space.Query)
	if len(space.Query.Views) == 0 || space.Query.Views[0].Role != sim.ViewRole {
		c.fail("the spec must start with a component that has the fields x and y")
	}
	space.X, space.Y = c.coordinate(space.Query.Views[0].Component, "x"), c.coordinate(space.Query.Views[0].Component, "y")
	var err error
	if wrap == nil {
		space.Points, err = spatial.NewSpace(cell)
	} else {
		space.Points, err = spatial.NewWrappedSpace(cell, wrap[0], wrap[1])
	}
	c.check(err)
	m.claim(c, "space", space.Declaration)
	m.Spaces = append(m.Spaces, space)
	return c.result(userdata(space, m.metatables.space))
}

// torusSize takes { w, h } or { width = w, height = h }.
func (c call) torusSize(value lua.LValue) []float64 {
	var size []float64
	if table, ok := value.(*lua.LTable); ok {
		named := map[string]float64{}
		side := func(key string, value lua.LValue) { named[key] = c.number(value, "the "+key+" of wrap") }
		c.readOptions(table, options{"width": side, "height": side}, func(what string, value lua.LValue) {
			size = append(size, c.number(value, what+" of wrap"))
		})
		if len(named) == 2 {
			size = append(size, named["width"], named["height"])
		}
	}
	if len(size) != 2 {
		c.expected("wrap", "the size of the world, as in { 100, 80 }", value)
	}
	return size
}

func (c call) coordinate(component *sim.Component, name string) *sim.Field {
	field := component.Find(name)
	if field == nil || !field.Kind.Numeric() {
		c.fail("the first component must have the number fields x and y, but %s has no number field %s", component.Name, name)
	}
	return field
}

// circle is the arguments that all of a space's methods start with.
type circle struct {
	space        *sim.Space
	index        *spatial.Space
	x, y, radius float64
}

func (m *Module) circle(c call) circle {
	space := self[*sim.Space](c)
	return circle{space, space.Index(m.live(c)), c.number(c.Get(2), "x"), c.number(c.Get(3), "y"), c.number(c.Get(4), "the radius")}
}

func (m *Module) openSpaces() {
	m.metatables.space = m.class("space", m.library("space", functions{
		"near": m.near,
		"nearest": func(c call) int {
			at := m.circle(c)
			if e, distance, ok := at.index.Nearest(at.x, at.y, at.radius, c.entityOrNone(m.world, c.Get(5))); ok {
				return c.result(m.world.EntityValue(e), m.world.Number(distance))
			}
			return c.result(lua.LNil)
		},
		"count": func(c call) int {
			at := m.circle(c)
			return c.result(m.world.Number(float64(at.index.Count(at.x, at.y, at.radius))))
		},
	}), nil)
}

func (m *Module) near(c call) int {
	at := m.circle(c)
	return c.result(&at.space.Near(m.world, at.x, at.y, at.radius, false).LFunction)
}
