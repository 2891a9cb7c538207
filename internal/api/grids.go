package api

import (
	"strings"
	"unicode/utf8"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/plain"
	"github.com/ncsrun/ncs/internal/sim"
	"github.com/ncsrun/ncs/internal/tiled"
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

	return c.result(userdata(grid, m.class("grid", sized(m.metatables.gridMethods, source.Width(), source.Height()), nil)))
}

// sized returns the members of a grid or a layer of cells: the methods that all share, and its size.
func sized(methods *lua.LTable, width, height int) *lua.LTable {
	members := plain.NewTable(0, 8)
	for name, method := range plain.Entries(methods) {
		members.RawSet(name, method)
	}
	members.RawSetString("width", lua.LNumber(width))
	members.RawSetString("height", lua.LNumber(height))
	return members
}

// gridSpec is the keys of a grid's source.
type gridSpec struct {
	file          *string
	rows, walls   []string
	width, height int
	costs         map[rune]float64
}

func (m *Module) gridSource(c call) (*spatial.Source, error) {
	var spec gridSpec
	c.readOptions(c.Get(2), options{
		"file":   func(key string, value lua.LValue) { spec.file = new(c.text(value, key)) },
		"rows":   listOption(c, &spec.rows, c.text),
		"width":  func(key string, value lua.LValue) { spec.width = c.whole(value, key, 1) },
		"height": func(key string, value lua.LValue) { spec.height = c.whole(value, key, 1) },
		"walls":  listOption(c, &spec.walls, c.text),
		"costs":  unlessFalse(func(key string, value lua.LValue) { spec.costs = c.costs(c.table(value, key)) }),
	}, nil)
	hasSize := spec.width > 0 || spec.height > 0
	switch {
	case spec.file != nil && (spec.rows != nil || hasSize), spec.rows != nil && hasSize,
		spec.file == nil && spec.rows == nil && (spec.width == 0 || spec.height == 0):
		c.fail(`give exactly one of { file = "level.map" }, { rows = { "..#", ... } } and { width = w, height = h }`)
	case spec.walls != nil && spec.file == nil:
		c.fail(`walls names the layers of a Tiled map, so it goes with a file such as "level.tmx"`)
	case spec.walls != nil || spec.file != nil && tiled.IsMap(*spec.file):
		if spec.costs != nil {
			c.fail(`costs goes by characters, which a Tiled map lacks; give its tiles the property "cost"`)
		}
		level, err := tiled.Read(*spec.file, m.State.ReadFile)
		c.check(err)
		return level.Source(spec.walls)
	}
	source, err := m.textSource(c, spec)
	if err != nil || spec.costs == nil {
		return source, err
	}
	return source.WithCosts(spec.costs)
}

func (m *Module) textSource(c call, spec gridSpec) (*spatial.Source, error) {
	switch {
	case spec.file != nil:
		data, err := m.State.ReadFile(*spec.file)
		if err != nil {
			return nil, err
		}
		source, err := spatial.ParseMap(*spec.file, data)
		if err == nil {
			m.warnOfBlankMap(*spec.file, data, source)
		}
		return source, err
	case len(spec.rows) == 1:
		// A long string holds several rows, and ends in a line break before its ]].
		rows := strings.Split(strings.TrimSuffix(spec.rows[0], "\n"), "\n")
		if len(rows) > 1 {
			m.warnOfBlankRows(c.position().String(), rows)
		}
		return spatial.FromRows(rows)
	case spec.rows != nil:
		return spatial.FromRows(spec.rows)
	}
	return spatial.OpenGround(spec.width, spec.height)
}

func (c call) costs(table *lua.LTable) map[rune]float64 {
	costs := map[rune]float64{}
	for key, value := range plain.Entries(table) {
		text, _ := key.(lua.LString)
		char, size := utf8.DecodeRuneInString(string(text))
		if size == 0 || size != len(text) {
			c.fail(`each key of costs must be one character, as in { ["~"] = 4 }, not %s`, sim.Show(key))
		}
		if size == 1 {
			char = rune(text[0]) // a byte of a legacy encoding is a cell too
		}
		costs[char] = c.number(value, "the cost of "+sim.Show(key))
	}
	return costs
}

// cell reads the coordinates at arguments first and first+1.
func (c call) cell(first int) (x, y int) {
	return spatial.Floor(c.number(c.Get(first), "each coordinate")), spatial.Floor(c.number(c.Get(first+1), "each coordinate"))
}

// journey reads the arguments of distance, direction, path and sees.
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
		"cost": func(c call) int {
			if cost, ok := self[*sim.Grid](c).Cells.Cost(c.cell(2)); ok {
				return c.result(lua.LNumber(cost))
			}
			return c.result(lua.LNil)
		},
		"set_cost": func(c call) int {
			grid, w := self[*sim.Grid](c), m.live(c)
			x, y := c.point()
			c.check(grid.SetCost(w, x, y, c.number(c.Get(4), "the cost")))
			return 0
		},
		"sees": func(c call) int {
			cells, from, to := c.journey()
			return c.result(lua.LBool(cells.Sees(from.X, from.Y, to.X, to.Y)))
		},
		"nearest_walkable": func(c call) int {
			if cell, ok := self[*sim.Grid](c).Cells.NearestWalkable(c.point()); ok {
				return c.result(lua.LNumber(cell.X), lua.LNumber(cell.Y))
			}
			return c.result(lua.LNil)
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
