package api

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/ecs"
	"github.com/ncsrun/ncs/internal/sim"
)

var _ = provide(map[string]wrapper{"cells": (*Module).declareCells})

func (m *Module) declareCells(c call) int {
	declaration := c.declaration()
	c = c.about(declaration)
	var (
		grid          *sim.Grid
		width, height int
		wrap          bool
		field         = ecs.Field{Kind: ecs.Float64}
	)
	c.readOptions(c.Get(2), options{
		"grid":    func(key string, value lua.LValue) { grid = object[*sim.Grid](c, value, key, "a grid") },
		"width":   func(key string, value lua.LValue) { width = c.whole(value, key, 1) },
		"height":  func(key string, value lua.LValue) { height = c.whole(value, key, 1) },
		"wrap":    func(key string, value lua.LValue) { wrap = c.boolean(value, key) },
		"default": func(key string, value lua.LValue) { field = m.fieldOf(c, key, value) },
	}, nil)
	switch {
	case grid != nil && width == 0 && height == 0:
		width, height = grid.Cells.Width(), grid.Cells.Height()
	case grid != nil || width == 0 || height == 0:
		c.fail("give the size either as { width = w, height = h } or as { grid = g }")
	}
	cells, err := sim.NewCells(declaration, field, width, height, wrap)
	c.check(err)
	m.claim(c, "cell layer", declaration)
	m.Cells = append(m.Cells, cells)

	return c.result(userdata(cells, m.class("cells", sized(m.metatables.cellMethods, width, height), nil)))
}

// point reads the coordinates that follow the receiver.
func (c call) point() (x, y float64) { return c.number(c.Get(2), "x"), c.number(c.Get(3), "y") }

func (m *Module) openCells() {
	m.metatables.cellMethods = m.library("cells", functions{
		"get": func(c call) int {
			cells, w := self[*sim.Cells](c), m.live(c)
			x, y := c.point()
			return c.result(cells.Get(w, x, y))
		},
		"set": func(c call) int {
			cells, w := self[*sim.Cells](c), m.live(c)
			x, y := c.point()
			c.check(cells.Set(w, x, y, c.Get(4)))
			return 0
		},
		"add": func(c call) int {
			cells, _ := self[*sim.Cells](c), m.live(c)
			x, y := c.point()
			c.check(cells.Add(x, y, c.number(c.Get(4), "the amount")))
			return 0
		},
		"fill": func(c call) int {
			c.check(self[*sim.Cells](c).Fill(m.live(c), c.Get(2)))
			return 0
		},
	})
}
