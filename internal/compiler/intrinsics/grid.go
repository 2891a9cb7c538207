package intrinsics

import (
	"github.com/ncsrun/ncs/internal/compiler/frontend"
	"github.com/ncsrun/ncs/internal/compiler/ir"
	"github.com/ncsrun/ncs/internal/compiler/kernel"
	"github.com/ncsrun/ncs/internal/sim"
	"github.com/ncsrun/ncs/spatial"
)

var _ = define(map[string]frontend.Intrinsic{
	"grid.walkable": frontend.Method(walkable), "grid.distance": frontend.Method(distance), "grid.direction": frontend.Method(direction),
})

func askGrid(c *compiler, g *sim.Grid, args []value, count int, h ir.Helper) ir.Value {
	return c.Invoke(c.Helper([2]any{g, h.Name}, func(*kernel.Kernel) *ir.Helper {
		h.Name, h.Purity = h.Name+" "+g.Name, ir.Stable
		return &h
	}), numbers(c, args, count)...)
}

func walkable(c *compiler, g *sim.Grid, args []value) []value {
	return one(frontend.Boolean(askGrid(c, g, args, 2, ir.Helper{Name: "walkable", Run: func(call *ir.Invocation) {
		cells, xs, ys, out := g.Cells, call.Args[0], call.Args[1], call.Out
		for _, lane := range call.Lanes {
			out[lane] = ir.Mask(cells.Walkable(spatial.Floor(ir.Float(xs[lane])), spatial.Floor(ir.Float(ys[lane]))))
		}
	}})))
}

// journeysOf packs a call's four arguments into the thread's columns.
func journeysOf(call *ir.Invocation) spatial.Journeys {
	columns, n := &kernel.ThreadOf(call).Packed, len(call.Lanes)
	for k, arg := range call.Args {
		column := columns[k][:n]
		if int(call.Lanes[n-1]) == n-1 {
			copy(column, arg.Floats()[:])
			continue
		}
		for i, lane := range call.Lanes {
			column[i] = ir.Float(arg[lane])
		}
	}
	return spatial.Journeys{X: columns[0][:n], Y: columns[1][:n], GoalX: columns[2][:n], GoalY: columns[3][:n]}
}

// distance and direction get NaN from the grid where there is no way.
func distance(c *compiler, g *sim.Grid, args []value) []value {
	length := askGrid(c, g, args, 4, ir.Helper{Name: "distance", Run: func(call *ir.Invocation) {
		journeys := journeysOf(call)
		g.Cells.Distances(journeys, journeys.X)
		for i, lane := range call.Lanes {
			call.Out[lane] = ir.Word(journeys.X[i])
		}
	}})
	return orNil(c, c.Op(ir.Equal, length, length), func() []value { return one(plainNumber(length)) })
}

// packStep makes one number of a step.
func packStep(dx, dy float64) float64 { return dx*4 + dy + 1 }

func direction(c *compiler, g *sim.Grid, args []value) []value {
	step := askGrid(c, g, args, 4, ir.Helper{Name: "direction", Run: func(call *ir.Invocation) {
		journeys := journeysOf(call)
		g.Cells.Directions(journeys, journeys.X, journeys.Y)
		for i, lane := range call.Lanes {
			call.Out[lane] = ir.Word(packStep(journeys.X[i], journeys.Y[i]))
		}
	}})
	return orNil(c, c.Op(ir.Equal, step, step), func() []value {
		dx := c.Op(ir.Floor, c.Op(ir.Mul, step, c.Number(0.25)))
		return []value{plainNumber(dx), plainNumber(c.Op(ir.Sub, c.Op(ir.Sub, step, c.Op(ir.Mul, dx, c.Number(4))), c.Number(1)))}
	})
}
