package intrinsics

import (
	"github.com/ncsrun/ncs/internal/compiler/frontend"
	"github.com/ncsrun/ncs/internal/compiler/helper"
	"github.com/ncsrun/ncs/internal/compiler/ir"
	"github.com/ncsrun/ncs/internal/compiler/kernel"
	"github.com/ncsrun/ncs/internal/sim"
)

var _ = define(map[string]frontend.Intrinsic{
	"grid.walkable": frontend.Method(walkable), "grid.distance": frontend.Method(distance), "grid.direction": frontend.Method(direction),
})

func askGrid(c *compiler, g *sim.Grid, question string, build func(*sim.Grid) *ir.Helper, args []ir.Value) ir.Value {
	return c.Invoke(c.Helper([2]any{g, question}, func(*kernel.Kernel) *ir.Helper { return build(g) }), args...)
}

func walkable(c *compiler, g *sim.Grid, args []value) []value {
	return one(frontend.Boolean(askGrid(c, g, "walkable", helper.Walkable, numbers(c, args, 2))))
}

func distance(c *compiler, g *sim.Grid, args []value) []value {
	length := askGrid(c, g, "distance", helper.Distance, numbers(c, args, 4))
	return orNil(c, c.Op(ir.Equal, length, length), func() []value { return one(plainNumber(length)) })
}

func direction(c *compiler, g *sim.Grid, args []value) []value {
	step := askGrid(c, g, "direction", helper.Direction, numbers(c, args, 4))
	dx, dy := helper.UnpackStep(c.Builder, step)
	return orNil(c, c.Op(ir.Equal, step, step), func() []value { return []value{plainNumber(dx), plainNumber(dy)} })
}
