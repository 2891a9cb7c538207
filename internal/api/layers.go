package api

import (
	"cmp"
	"image"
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
	look  scene.Layer
	grid  *sim.Grid
	query sim.Query
	// fields has the column that each Field of look is to stand for.
	fields map[*scene.Field]fieldOf
	tinted bool // a colour was given
}

type fieldOf struct {
	component *sim.Component
	field     *sim.Field
}

var wallColor = color.NRGBA{0x46, 0x52, 0x68, 0xff}

func (m *Module) declareLayer(c call) int {
	declaration := c.declaration()
	c = c.about(declaration)
	l := &layer{
		look:   scene.Layer{Name: declaration.Name, Size: 1, Frame: 1, Color: scene.Palette(uint64(len(m.layers)))},
		fields: map[*scene.Field]fieldOf{},
	}
	spec, _ := c.Get(2).(*lua.LTable)
	has := func(key string) bool { return spec != nil && spec.RawGetString(key) != lua.LNil }
	switch {
	case has("grid"):
		l.look.Color = wallColor
		c.readGround(l, "a grid", options{
			"grid": func(key string, value lua.LValue) { l.grid = object[*sim.Grid](c, value, key, "a grid") },
		})
	case has("cells"):
		c.readCellLayer(l)
	case has("tiled"):
		m.readTileLayer(c, l)
	default:
		m.readEntityLayer(c, l)
	}
	m.claim(c, "layer", declaration)
	m.layers = append(m.layers, l)
	return 0
}

// readGround reads the spec of a layer that has no entities.
func (c call) readGround(l *layer, what string, known options) {
	known["color"] = func(_ string, value lua.LValue) { l.look.Color, l.tinted = c.color(value), true }
	c.readOptions(c.Get(2), known, func(string, lua.LValue) {
		c.fail("a layer draws either %s or entities; declare one for each", what)
	})
}

func (c call) readCellLayer(l *layer) {
	shown := new(scene.Cells)
	c.readGround(l, "cells", options{
		"cells": func(key string, value lua.LValue) {
			cells := object[*sim.Cells](c, value, key, "what ncs.cells returns")
			shown.Width, shown.Height, shown.Field, shown.At = cells.Width, cells.Height, &cells.Field.Field, cells.Datum
		},
		"range": func(key string, value lua.LValue) {
			low, high := c.pair(value, key, "{ low, high }")
			shown.Low, shown.High = c.finite(low, "the low end of range"), c.finite(high, "the high end of range")
			if shown.Low == shown.High {
				c.fail("the two ends of range must differ")
			}
		},
	})
	l.look.Cells, shown.Fades = shown, l.tinted
}

func (m *Module) readTileLayer(c call, l *layer) {
	var path string
	var names []string
	l.look.Color = scene.White
	c.readGround(l, "a map", options{
		"tiled": func(key string, value lua.LValue) { path = c.text(value, key) },
		"layer": listOption(c, &names, c.text),
	})
	var err error
	l.look.Tiles, err = scene.ReadTiles(path, names, m.State.ReadFile)
	c.check(err)
}

func (m *Module) readEntityLayer(c call, l *layer) {
	look, known, framed := &l.look, c.queryOptions(&l.query), false
	for _, key := range []string{"grid", "cells", "tiled"} {
		known[key] = func(string, lua.LValue) {} // only to be suggested for a misspelling
	}
	known["range"] = func(string, lua.LValue) { c.fail("range goes with cells") }
	known["layer"] = func(string, lua.LValue) {
		c.fail("layer goes with tiled; layers are drawn in the order of their declarations")
	}
	// either makes an option that takes { Component, "field" } or one value for all.
	either := func(by *scene.Field, holds func(ecs.Kind) bool, otherwise string, constant func(key string, value lua.LValue)) func(string, lua.LValue) {
		return func(key string, value lua.LValue) {
			if value.Type() != lua.LTTable {
				constant(key, value)
			} else if l.fields[by] = c.fieldOf(value, key); !holds(l.fields[by].field.Kind) {
				c.fail("%s cannot follow %s, which %s", key, l.fields[by].field, otherwise)
			}
		}
	}
	notTable := func(kind ecs.Kind) bool { return kind != ecs.Any }
	known["color"] = either(&look.ColorBy, notTable, "holds a table", func(_ string, value lua.LValue) { look.Color, l.tinted = c.color(value), true })
	known["size"] = either(&look.SizeBy, ecs.Kind.Numeric, "does not hold a number", func(key string, value lua.LValue) {
		if look.Size = c.number(value, key); !(look.Size >= 0) || math.IsInf(look.Size, 0) {
			c.expected(key, "a finite number of at least 0", value)
		}
	})
	known["angle"] = either(&look.AngleBy, ecs.Kind.Numeric, "does not hold a number", func(key string, value lua.LValue) { look.Angle = c.finite(value, key) })
	known["frame"] = either(&look.FrameBy, func(kind ecs.Kind) bool { return kind.Numeric() || kind == ecs.Enum }, "holds neither a number nor an enum",
		func(key string, value lua.LValue) { look.Frame, framed = float64(c.whole(value, key, 1)), true })
	known["flip"] = either(&look.FlipBy, func(kind ecs.Kind) bool { return kind == ecs.Bool }, "does not hold true or false",
		func(key string, value lua.LValue) { look.Flip = c.boolean(value, key) })
	known["image"] = unlessFalse(either(&look.ImageBy, func(kind ecs.Kind) bool { return kind == ecs.String || kind == ecs.Enum }, "holds neither a string nor an enum",
		func(key string, value lua.LValue) {
			var err error
			look.Image, err = scene.ReadImage(c.text(value, key), m.State.ReadFile)
			c.check(err)
		}))
	known["text"] = unlessFalse(either(&look.TextBy, notTable, "holds a table", func(key string, value lua.LValue) { look.Text = c.label(value, key) }))
	known["frame_size"] = func(key string, value lua.LValue) {
		width, height := c.pair(value, key, "{ width, height }, in pixels")
		look.FrameSize = image.Pt(c.whole(width, "the width of a frame", 1), c.whole(height, "the height of a frame", 1))
	}
	known["shape"] = func(key string, value lua.LValue) {
		if look.Shape = c.text(value, key); look.Shape == "circle" {
			look.Shape = "dot"
		}
		if !slices.Contains(scene.Shapes, look.Shape) {
			c.fail("shape must be one of %s, not %s%s", strings.Join(scene.Shapes, ", "), sim.Show(value), spell.Hint(look.Shape, scene.Shapes))
		}
	}
	c.readSpec(c.Get(2), known, &l.query)
	c.findPosition(l)

	pictured, labelled := look.Image != nil || l.follows(&look.ImageBy), look.Text != "" || l.follows(&look.TextBy)
	c.checkFrames(look, pictured, framed || l.follows(&look.FrameBy))
	switch {
	case !pictured && !labelled:
		look.Shape = cmp.Or(look.Shape, scene.Shapes[0])
	case !l.tinted && (pictured || look.Shape == ""):
		look.Color = scene.White
	}
}

func (l *layer) follows(field *scene.Field) bool { return l.fields[field].field != nil }

func (c call) checkFrames(look *scene.Layer, pictured, framed bool) {
	switch size := look.FrameSize; {
	case !pictured && (framed || size.X > 0):
		c.fail("frame and frame_size go with an image")
	case framed && size.X == 0:
		c.fail("frame needs frame_size = { width, height }, which cuts the image into frames")
	case look.Image != nil && size.X > 0:
		whole := look.Image.Pixels.Rect.Size()
		switch count := whole.X / size.X * (whole.Y / size.Y); {
		case count == 0:
			c.fail("frame_size is %d by %d, but the image has only %d by %d pixels", size.X, size.Y, whole.X, whole.Y)
		case count > scene.MostFrames:
			c.fail("frame_size cuts the image into more than %d frames", scene.MostFrames)
		case look.Frame > float64(count):
			c.fail("there is no frame %v: the image has %d frames of %d by %d", look.Frame, count, size.X, size.Y)
		}
	}
}

func (c call) pair(value lua.LValue, key, form string) (first, second lua.LValue) {
	list, isTable := value.(*lua.LTable)
	if !isTable || vm.LastItem(c.list(list, key)) != 2 {
		c.fail("%s must be %s", key, form)
	}
	return list.RawGetInt(1), list.RawGetInt(2)
}

func (c call) finite(value lua.LValue, what string) float64 {
	number := c.number(value, what)
	if math.IsNaN(number) || math.IsInf(number, 0) {
		c.expected(what, "a finite number", value)
	}
	return number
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
			l.fields[&l.look.X], l.fields[&l.look.Y] = fieldOf{view.Component, x}, fieldOf{view.Component, y}
			return
		}
	}
	c.fail("list a component with the numbers x and y, as in { Position }, or give a grid, cells or a Tiled map")
}

// Layers implements scene.Lens. O(layers).
func (m *Module) Layers() []scene.Layer {
	m.shown = m.shown[:0]
	for _, l := range m.layers {
		if l.grid != nil {
			l.look.Grid = l.grid.Cells
		} else if len(l.fields) > 0 {
			l.bind(m.world)
		}
		m.shown = append(m.shown, l.look)
	}
	return m.shown
}

// bind points a layer of entities at a world's storage.
func (l *layer) bind(w *sim.Simulation) {
	look := &l.look
	look.Query, look.Since = l.query.Peek(w)
	for target, source := range l.fields {
		*target = scene.Field{Component: source.component.Stored, Number: source.field.Number}
	}
	if look.Most = math.MaxInt; l.query.Sampled {
		look.Most = l.query.Sample
	}
	if l.query.Arena != nil {
		look.Arena = l.query.Arena.Members
	}
}
