package compile

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/compile/heap"
	"github.com/ncsrun/ncs/internal/kernel"
	"github.com/ncsrun/ncs/internal/sim"
	"github.com/ncsrun/ncs/spatial"
)

func addGrids(table map[string]builtin) {
	table["grid.walkable"], table["grid.char"] = method((*compiler).walkable), method((*compiler).char)
	table["grid.distance"], table["grid.direction"] = method((*compiler).distance), method((*compiler).direction)
}

func (c *compiler) askGrid(verb string, g *sim.Grid, args []value, count int, run func(*kernel.Call)) kernel.Value {
	function := c.once(verb, g.Name, func() *kernel.Function { return &kernel.Function{Purity: kernel.Stable, Run: run} })
	return c.Call(function, c.now.mask, c.numberArguments(args, count)...)
}

func (c *compiler) walkable(g *sim.Grid, args []value) []value {
	return []value{boolean(c.askGrid("walkable", g, args, 2, func(call *kernel.Call) {
		cells, xs, ys, out := g.Cells, call.Args[0], call.Args[1], call.Out
		for _, lane := range call.Lanes {
			out[lane] = kernel.Mask(cells.Walkable(spatial.Floor(float(xs[lane])), spatial.Floor(float(ys[lane]))))
		}
	}))}
}

func (c *compiler) char(g *sim.Grid, args []value) []value {
	return []value{{kinds: isString | isNil, bits: c.askGrid("char", g, args, 2, func(call *kernel.Call) {
		for _, lane := range call.Lanes {
			call.Out[lane] = heap.Nil
			if char, inside := g.Cells.Source().Char(spatial.Floor(float(call.Args[0][lane])), spatial.Floor(float(call.Args[1][lane]))); inside {
				call.Out[lane] = workerOf(call).words.Word(lua.LString(char))
			}
		}
	})}}
}

// journeysOf packs a call's four arguments into the worker's columns.
func journeysOf(call *kernel.Call) spatial.Journeys {
	columns, n := &workerOf(call).journeys, len(call.Lanes)
	for k, arg := range call.Args {
		column := columns[k][:n]
		if int(call.Lanes[n-1]) == n-1 {
			copy(column, arg.Floats()[:])
			continue
		}
		for i, lane := range call.Lanes {
			column[i] = float(arg[lane])
		}
	}
	return spatial.Journeys{X: columns[0][:n], Y: columns[1][:n], GoalX: columns[2][:n], GoalY: columns[3][:n]}
}

// orNoWay is nil where a grid answered NaN.
func (c *compiler) orNoWay(answer kernel.Value, found ...value) []value {
	return c.either(c.Op(kernel.Equal, answer, answer), func() []value { return found }, func() []value { return []value{c.none()} })
}

func (c *compiler) distance(g *sim.Grid, args []value) []value {
	distance := c.askGrid("distance", g, args, 4, func(call *kernel.Call) {
		journeys := journeysOf(call)
		g.Cells.Distances(journeys, journeys.X)
		for i, lane := range call.Lanes {
			call.Out[lane] = word(journeys.X[i])
		}
	})
	return c.orNoWay(distance, number(distance, plainZero))
}

func (c *compiler) direction(g *sim.Grid, args []value) []value {
	step := c.askGrid("direction", g, args, 4, func(call *kernel.Call) {
		journeys := journeysOf(call)
		g.Cells.Directions(journeys, journeys.X, journeys.Y)
		for i, lane := range call.Lanes {
			call.Out[lane] = word(journeys.X[i]*4 + journeys.Y[i] + 1)
		}
	})
	dx, dy := c.unpack(step, 4)
	return c.orNoWay(step, number(dx, plainZero), number(c.Op(kernel.Sub, dy, c.Number(1)), plainZero))
}
