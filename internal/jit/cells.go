package jit

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/backend"
	"github.com/ncsrun/ncs/internal/sim"
)

func init() {
	register(map[string]intrinsic{"cells.get": single((*compiler).getCell), "cells.set": (*compiler).setCell, "cells.add": (*compiler).addToCell})
}

// A rectangle is the shape of an array of cells.
type rectangle struct {
	width, height, stride int
	wraps                 bool
}

// reaches reports whether findCell can index a point. With wrapping, that is up to one size beyond each edge.
func (r rectangle) reaches(x, y float64) bool {
	within := func(x, side float64) bool { return x >= 0 && x < side || r.wraps && x >= -side && x < 2*side }
	return within(x, float64(r.width)) && within(y, float64(r.height))
}

func numberSample(v *value) float64 { return float64(sampleOf[lua.LNumber](v)) }

// findCell guards whether a rectangle reaches a point, and if so returns the index of its cell.
func (c *compiler) findCell(r rectangle, x, y *value) (index backend.Register, found bool) {
	c.numbers(x, y)
	found = r.reaches(numberSample(x), numberSample(y))
	// Registers are handed out before the first branch, which a spill must not follow.
	column, row := c.coordinate(x, r.width, r.wraps), c.coordinate(y, r.height, r.wraps)
	index = c.define(&value{}, extraWord, integers)
	var outside []backend.Jump
	c.asm.OpConstant(backend.Multiply, index, row(backend.Scratch0, &outside), int64(r.stride))
	c.asm.Op(backend.Add, index, index, column(backend.Scratch0, &outside))
	if found = len(outside) == 0 || c.expectNone(found, outside...); found && !r.wraps {
		noteBelow(x, r.width)
		noteBelow(y, r.height)
	}
	return index, found
}

// noteBelow spares the next access its check of the same coordinate.
func noteBelow(v *value, side int) {
	if v.has(extraWord) && (v.below == 0 || int(v.below) > side) {
		v.below = int32(side)
	}
}

// coordinate loads v, and returns what floors it and checks it against a side. That may use the scratch register.
func (c *compiler) coordinate(v *value, side int, wraps bool) func(scratch backend.Register, outside *[]backend.Jump) backend.Register {
	var whole backend.Register
	var fraction backend.Float
	// A loop's counter is whole, and the proof of that lasts for its later uses.
	isInteger := v.has(extraWord) || isWhole(sampleOf[lua.LNumber](v))
	if isInteger {
		whole, _ = c.whole(v)
	} else {
		fraction = c.float(v)
	}
	return func(scratch backend.Register, outside *[]backend.Jump) backend.Register {
		if !isInteger {
			*outside = append(*outside, c.asm.BranchFloat(backend.NotEqual, fraction, fraction)) // NaN truncates to 0 on some CPUs
			c.asm.FloatOp(backend.Floor, backend.FloatScratch0, fraction, fraction)
			c.asm.Truncate(scratch, backend.FloatScratch0)
			whole = scratch
		}
		switch {
		case v.below > 0 && int(v.below) <= side:
			return whole
		case !wraps:
			*outside = append(*outside, c.asm.BranchConstant(backend.NotBelow, whole, int64(side)))
			return whole
		}
		c.asm.Move(scratch, whole)
		inside := c.asm.BranchConstant(backend.Below, scratch, int64(side))
		c.asm.OpConstant(backend.Add, scratch, scratch, int64(side))
		wasBefore := c.asm.BranchConstant(backend.Below, scratch, int64(side))
		c.asm.OpConstant(backend.Subtract, scratch, scratch, int64(2*side))
		*outside = append(*outside, c.asm.BranchConstant(backend.NotBelow, scratch, int64(side)))
		c.bind(inside, wasBefore)
		return scratch
	}
}

// cellIndex guards whether a point is inside, and if so returns the index of its cell and of its sample's.
func (c *compiler) cellIndex(cells *sim.Cells, x, y *value) (index backend.Register, sample int, inside bool) {
	index, inside = c.findCell(rectangle{cells.Width, cells.Height, cells.Width, cells.Wrap}, x, y)
	if sample = cells.Index(numberSample(x), numberSample(y)); inside || !cells.Wrap {
		return index, sample, inside
	}
	far := c.newInteger(nil)
	c.callGo(func(f *frame, args []*value) bool {
		f.setInteger(args[0], int64(cells.Index(f.number(args[1]), f.number(args[2]))))
		return true
	}, far, x, y)
	index = c.load(far, extraWord)
	return index, sample, c.expect(sample >= 0, backend.NotLess, index, 0)
}

// cellAddress uses Scratch1.
func (c *compiler) cellAddress(cells *sim.Cells, index backend.Register) backend.Address {
	c.asm.Constant(backend.Scratch1, uint64(c.addressOf(cells.Base)))
	return element(backend.Scratch1, index, formats[cells.Field.Kind].shift)
}

func (c *compiler) getCell(args []*value) *value {
	cells := object[*sim.Cells](c, nth(args, 0))
	index, sample, inside := c.cellIndex(cells, nth(args, 1), nth(args, 2))
	if !inside {
		return constant(lua.LNil)
	}
	return c.decode(cells.Field, c.cellAddress(cells, index), cells.Datum(max(sample, 0)))
}

func (c *compiler) setCell(args []*value) []*value {
	cells := object[*sim.Cells](c, nth(args, 0))
	encoded := c.encode(cells.Field, nth(args, 3))
	index, _, inside := c.cellIndex(cells, nth(args, 1), nth(args, 2))
	if !inside || encoded == nil {
		panic(declined)
	}
	c.storeEncoded(cells.Field, c.cellAddress(cells, index), encoded)
	return nil
}

func (c *compiler) addToCell(args []*value) []*value {
	cells, amount := object[*sim.Cells](c, nth(args, 0)), nth(args, 3)
	c.numbers(amount)
	index, sample, inside := c.cellIndex(cells, nth(args, 1), nth(args, 2))
	if !inside || !cells.Field.Kind.Numeric() {
		panic(declined)
	}
	encoded := c.encode(cells.Field, c.calculate(lua.OP_ADD, c.decode(cells.Field, c.cellAddress(cells, index), cells.Datum(max(sample, 0))), amount))
	if encoded == nil {
		panic(declined)
	}
	c.storeEncoded(cells.Field, c.cellAddress(cells, index), encoded)
	return nil
}
