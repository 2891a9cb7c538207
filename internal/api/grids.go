package api

import (
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/plain"
	"github.com/ncsrun/ncs/internal/sim"
	"github.com/ncsrun/ncs/spatial"
)

var _ = provide(map[string]wrapper{"grid": (*Module).declareGrid})

func (m *Module) declareGrid(c call) int {
	grid := &sim.Grid{Declaration: c.declaration()}
	c = c.about(grid.Declaration)
	source, err := m.gridSource(c)
	c.check(err)
	grid.Cells = spatial.NewGrid(source)
	m.claim(c, "grid", grid.Declaration)
	m.Grids = append(m.Grids, grid)

	members := plain.NewTable(0, 8)
	for name, method := range plain.Entries(m.metatables.gridMethods) {
		members.RawSet(name, method)
	}
	members.RawSetString("width", lua.LNumber(source.Width()))
	members.RawSetString("height", lua.LNumber(source.Height()))
	return c.result(userdata(grid, m.class("grid", members, nil)))
}

func (m *Module) gridSource(c call) (*spatial.Source, error) {
	var file *string
	var rows []string
	var width, height int
	c.readOptions(c.Get(2), options{
		"file":   func(key string, value lua.LValue) { file = new(c.text(value, key)) },
		"rows":   listOption(c, &rows, c.text),
		"width":  func(key string, value lua.LValue) { width = c.whole(value, key, 1) },
		"height": func(key string, value lua.LValue) { height = c.whole(value, key, 1) },
	}, nil)
	switch sized := width > 0 || height > 0; {
	case file != nil && rows == nil && !sized:
		data, err := m.State.ReadFile(*file)
		if err != nil {
			return nil, err
		}
		source, err := spatial.ParseMap(*file, data)
		if err == nil {
			m.warnOfBlankMap(*file, data, source)
		}
		return source, err
	case file == nil && rows != nil && !sized:
		// A long string holds several rows, and ends in a line break before its ]].
		if len(rows) == 1 {
			rows = strings.Split(strings.TrimSuffix(rows[0], "\n"), "\n")
			if len(rows) > 1 {
				m.warnOfBlankRows(c.position().String(), rows)
			}
		}
		return spatial.FromRows(rows)
	case file != nil || rows != nil || width == 0 || height == 0:
		c.fail(`give exactly one of { file = "level.map" }, { rows = { "..#", ... } } and { width = w, height = h }`)
	}
	return spatial.OpenGround(width, height)
}

// cell reads the coordinates at arguments first and first+1.
func (c call) cell(first int) (x, y int) {
	return spatial.Floor(c.number(c.Get(first), "each coordinate")), spatial.Floor(c.number(c.Get(first+1), "each coordinate"))
}

// journey reads the arguments of distance, direction and path.
func (c call) journey() (cells *spatial.Grid, from, to spatial.Point) {
	cells = self[*sim.Grid](c).Cells
	from.X, from.Y = c.cell(2)
	to.X, to.Y = c.cell(4)
	return cells, from, to
}

func (m *Module) openGrids() {
	m.metatables.gridMethods = m.library("grid", functions{
		"walkable": func(c call) int { return c.result(lua.LBool(self[*sim.Grid](c).Cells.Walkable(c.cell(2)))) },
		"set_walkable": func(c call) int {
			grid, w := self[*sim.Grid](c), m.live(c)
			c.check(grid.SetWalkable(w, c.number(c.Get(2), "x"), c.number(c.Get(3), "y"), c.boolean(c.Get(4), "the last argument")))
			return 0
		},
		"char": func(c call) int {
			if char, inside := self[*sim.Grid](c).Cells.Source().Char(c.cell(2)); inside {
				return c.result(lua.LString(string(char)))
			}
			return c.result(lua.LNil)
		},
		"distance": func(c call) int {
			cells, from, to := c.journey()
			if distance, ok := cells.Distance(from.X, from.Y, to.X, to.Y); ok {
				return c.result(lua.LNumber(distance))
			}
			return c.result(lua.LNil)
		},
		"direction": func(c call) int {
			cells, from, to := c.journey()
			if dx, dy, ok := cells.Direction(from.X, from.Y, to.X, to.Y); ok {
				return c.result(steps[dx+1], steps[dy+1])
			}
			return c.result(lua.LNil)
		},
		"path": gridPath,
	})
}

var steps = [3]lua.LValue{lua.LNumber(-1), lua.LNumber(0), lua.LNumber(1)}

func gridPath(c call) int {
	cells, from, to := c.journey()
	path, distance, ok := cells.Path(nil, from.X, from.Y, to.X, to.Y)
	if !ok {
		return c.result(lua.LNil)
	}
	list := plain.NewTable(len(path), 0)
	for _, point := range path {
		cell := plain.NewTable(0, 2)
		cell.RawSetString("x", lua.LNumber(point.X))
		cell.RawSetString("y", lua.LNumber(point.Y))
		list.Append(cell)
	}
	return c.result(list, lua.LNumber(distance))
}
