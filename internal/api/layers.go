package api

import (
	"image/color"
	"math"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/ecs"
	"github.com/ncsrun/ncs/internal/lua51/vm"
	"github.com/ncsrun/ncs/internal/scene"
	"github.com/ncsrun/ncs/internal/sim"
	"github.com/ncsrun/ncs/internal/spell"
)

var _ = provide(map[string]wrapper{"draw": (*Module).declareLayer})

// A layer is an ncs.draw as it was declared, before it has a world.
type layer struct {
	look                  scene.Layer
	grid                  *sim.Grid
	query                 sim.Query
	x, y, colorBy, sizeBy fieldOf
}

type fieldOf struct {
	component *sim.Component
	field     *sim.Field
}

func (f fieldOf) stored() scene.Field {
	if f.field == nil {
		return scene.Field{}
	}
	return scene.Field{Component: f.component.Stored, Number: f.field.Number}
}

var wallColor = color.NRGBA{0x46, 0x52, 0x68, 0xff}

func (m *Module) declareLayer(c call) int {
	declaration := c.declaration()
	c = c.about(declaration)
	l := &layer{look: scene.Layer{Name: declaration.Name, Size: 1, Shape: scene.Shapes[0], Color: scene.Palette(uint64(len(m.layers)))}}
	if spec, isTable := c.Get(2).(*lua.LTable); isTable && spec.RawGetString("grid") != lua.LNil {
		l.look.Color, l.look.Shape = wallColor, ""
		c.readOptions(spec, options{
			"grid":  func(key string, value lua.LValue) { l.grid = object[*sim.Grid](c, value, key, "a grid") },
			"color": func(_ string, value lua.LValue) { l.look.Color = c.color(value) },
		}, func(string, lua.LValue) { c.fail("a layer draws either a grid or entities; declare one for each") })
	} else {
		c.readSpec(c.Get(2), c.layerOptions(l), &l.query)
		c.findPosition(l)
	}
	m.claim(c, "layer", declaration)
	m.layers = append(m.layers, l)
	return 0
}

func (c call) layerOptions(l *layer) options {
	known := c.queryOptions(&l.query)
	known["grid"] = func(string, lua.LValue) {} // only to be suggested for a misspelling
	known["color"] = func(key string, value lua.LValue) {
		if value.Type() != lua.LTTable {
			l.look.Color = c.color(value)
		} else if l.colorBy = c.fieldOf(value, key); l.colorBy.field.Kind == ecs.Any {
			c.fail("color cannot follow %s, which holds a table", l.colorBy.field)
		}
	}
	known["size"] = func(key string, value lua.LValue) {
		if value.Type() == lua.LTTable {
			if l.sizeBy = c.fieldOf(value, key); !l.sizeBy.field.Kind.Numeric() {
				c.fail("size cannot follow %s, which does not hold a number", l.sizeBy.field)
			}
		} else if l.look.Size = c.number(value, key); !(l.look.Size >= 0) || math.IsInf(l.look.Size, 0) {
			c.expected(key, "a finite number of at least 0", value)
		}
	}
	known["shape"] = func(key string, value lua.LValue) {
		if l.look.Shape = c.text(value, key); l.look.Shape == "circle" {
			l.look.Shape = "dot"
		}
		if !slices.Contains(scene.Shapes, l.look.Shape) {
			c.fail("shape must be one of %s, not %s%s", strings.Join(scene.Shapes, ", "), sim.Show(value), spell.Hint(l.look.Shape, scene.Shapes))
		}
	}
	return known
}

func (c call) color(value lua.LValue) color.NRGBA {
	text, _ := value.(lua.LString)
	parsed, ok := scene.ParseColor(string(text))
	if !ok {
		c.expected("color", `a colour such as "#4af", "#44aaff80" or "tomato"`, value)
	}
	return parsed
}

func (c call) fieldOf(value lua.LValue, key string) fieldOf {
	pair := c.list(value, key)
	component, isComponent := held(pair.RawGetInt(1)).(*sim.Component)
	if !isComponent || vm.LastItem(pair) != 2 {
		c.fail(`a table given as %s must be { Component, "field" }`, key)
	}
	field, err := component.Field(pair.RawGetInt(2))
	c.check(err)
	return fieldOf{component, field}
}

func (c call) findPosition(l *layer) {
	for _, view := range l.query.Views {
		x, y := view.Component.Find("x"), view.Component.Find("y")
		if view.Role == sim.ViewRole && x != nil && y != nil && x.Kind.Numeric() && y.Kind.Numeric() {
			l.x, l.y = fieldOf{view.Component, x}, fieldOf{view.Component, y}
			return
		}
	}
	c.fail("list a component with the numbers x and y, as in { Position }, or give a grid")
}

// Layers implements scene.Lens. O(layers).
func (m *Module) Layers() []scene.Layer {
	layers := make([]scene.Layer, len(m.layers))
	for i, l := range m.layers {
		shown := &layers[i]
		if *shown = l.look; l.grid != nil {
			shown.Grid = l.grid.Cells
			continue
		}
		shown.Query, shown.Since = l.query.Peek(m.world)
		shown.X, shown.Y, shown.ColorBy, shown.SizeBy = l.x.stored(), l.y.stored(), l.colorBy.stored(), l.sizeBy.stored()
		if shown.Most = math.MaxInt; l.query.Sampled {
			shown.Most = l.query.Sample
		}
		if l.query.Arena != nil {
			shown.Arena = l.query.Arena.Members
		}
	}
	return layers
}
