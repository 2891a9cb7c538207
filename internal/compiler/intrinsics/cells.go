package intrinsics

import (
	"github.com/ncsrun/ncs/internal/compiler/frontend"
	"github.com/ncsrun/ncs/internal/compiler/ir"
	"github.com/ncsrun/ncs/internal/sim"
)

var _ = define(map[string]frontend.Intrinsic{
	"cells.get": frontend.Method(getCell), "cells.set": frontend.Method(setCell), "cells.add": frontend.Method(addToCell),
})

// cellIndex numbers the cell at the first two arguments. It is 0 in the lanes that are outside.
func cellIndex(c *compiler, args []value, width, height int, wrap bool) (index, inside ir.Value) {
	point := numbers(c, args, 2)
	inside = c.True
	for i, side := range []ir.Value{c.Number(float64(width)), c.Number(float64(height))} {
		x := c.Op(ir.Floor, point[i])
		if wrap {
			// Below this, a quotient cannot round to the next whole number.
			c.ExitIf(c.Not(c.Op(ir.Less, c.Abs(x), c.Number(1<<32))), "a coordinate is huge, or not a number")
			x = c.Op(ir.Sub, x, c.Op(ir.Mul, c.Op(ir.Floor, c.Op(ir.Div, x, side)), side))
		}
		point[i], inside = x, c.Op(ir.And, inside, c.Op(ir.And, c.Op(ir.LessEqual, c.False, x), c.Op(ir.Less, x, side)))
	}
	return c.Op(ir.And, c.ToInt(c.Op(ir.Add, c.Op(ir.Mul, point[1], c.Number(float64(width))), point[0])), inside), inside
}

// insideIndex is cellIndex for a call to which a cell outside is an error.
func insideIndex(c *compiler, args []value, width, height int, wrap bool) ir.Value {
	index, inside := cellIndex(c, args, width, height, wrap)
	if !wrap {
		c.ExitIf(c.Not(inside), "a cell outside the map is changed")
	}
	return index
}

func getCell(c *compiler, cells *sim.Cells, args []value) []value {
	index, inside := cellIndex(c, args, cells.Width, cells.Height, cells.Wrap)
	if cells.Wrap {
		return one(c.ReadCell(cells, index))
	}
	return one(c.Choose(inside, c.ReadCell(cells, index), c.Nil()))
}

func setCell(c *compiler, cells *sim.Cells, args []value) []value {
	c.WriteCell(cells, insideIndex(c, args, cells.Width, cells.Height, cells.Wrap), c.At(args, 2))
	return nil
}

func addToCell(c *compiler, cells *sim.Cells, args []value) []value {
	c.AddToCell(cells, insideIndex(c, args, cells.Width, cells.Height, cells.Wrap), c.NumberArgument(args, 2))
	return nil
}
