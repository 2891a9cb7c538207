package intrinsics

import (
	"github.com/ncsrun/ncs/internal/compiler/frontend"
	"github.com/ncsrun/ncs/internal/compiler/ir"
	"github.com/ncsrun/ncs/internal/compiler/kernel"
	"github.com/ncsrun/ncs/internal/sim"
	"github.com/ncsrun/ncs/spatial"
)

var _ = define(map[string]frontend.Intrinsic{
	"grid.cost": frontend.Method(cost), "grid.set_cost": frontend.Method(setCost),
	"grid.sees": frontend.Method(sees), "grid.nearest_walkable": frontend.Method(nearestWalkable),
})

// askPerLane compiles a question about some coordinates to a grid, which cannot change during a pass.
//
//go:noinline
func askPerLane(c *compiler, verb string, g *sim.Grid, coordinates []ir.Value, answer func(at [4]float64) uint64) ir.Value {
	return c.Invoke(c.Helper([2]any{g, verb}, func(*kernel.Kernel) *ir.Helper {
		return &ir.Helper{Name: verb + " " + g.Name, Purity: ir.Stable, Run: func(call *ir.Invocation) {
			for _, lane := range call.Lanes {
				var at [4]float64
				for i, arg := range call.Args {
					at[i] = ir.Float(arg[lane])
				}
				call.Out[lane] = answer(at)
			}
		}}
	}), coordinates...)
}

func cost(c *compiler, g *sim.Grid, args []value) []value {
	cost := askPerLane(c, "cost", g, numbers(c, args, 2), func(at [4]float64) uint64 {
		cost, _ := g.Cells.Cost(spatial.Floor(at[0]), spatial.Floor(at[1]))
		return ir.Word(cost) // 0 for a wall
	})
	return one(c.Choose(c.Op(ir.Less, c.False, cost), plainNumber(cost), c.Nil()))
}

func setCost(c *compiler, g *sim.Grid, args []value) []value {
	insideIndex(c, args, g.Cells.Width(), g.Cells.Height(), false)
	operands, k := numbers(c, args, 3), c.Kernel
	allowed := c.Op(ir.And, c.Op(ir.Less, c.False, operands[2]), c.Op(ir.LessEqual, operands[2], c.Number(spatial.MaxCost)))
	c.ExitIf(c.Not(allowed), "a cost is out of range")
	c.Change("set_cost "+g.Name, func(record []uint64) error {
		return g.SetCost(k.World, ir.Float(record[0]), ir.Float(record[1]), ir.Float(record[2]))
	}, operands...)
	return nil
}

func sees(c *compiler, g *sim.Grid, args []value) []value {
	return one(frontend.Boolean(askPerLane(c, "sees", g, numbers(c, args, 4), func(at [4]float64) uint64 {
		return ir.Mask(g.Cells.Sees(spatial.Floor(at[0]), spatial.Floor(at[1]), spatial.Floor(at[2]), spatial.Floor(at[3])))
	})))
}

func nearestWalkable(c *compiler, g *sim.Grid, args []value) []value {
	cell := askPerLane(c, "nearest_walkable", g, numbers(c, args, 2), func(at [4]float64) uint64 {
		if cell, ok := g.Cells.NearestWalkable(at[0], at[1]); ok {
			return uint64(cell.Y)<<32 | uint64(cell.X)
		}
		return ir.On
	})
	return orNil(c, c.Not(c.Op(ir.Same, cell, c.True)), func() []value {
		return []value{plainNumber(c.ToFloat(c.Op(ir.And, cell, c.Bits(1<<32-1)))), plainNumber(c.ToFloat(c.ShiftRight(cell, 32)))}
	})
}
