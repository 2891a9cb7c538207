package jit

import (
	"math"
	"slices"
	"unsafe"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/ecs"
	"github.com/ncsrun/ncs/internal/backend"
	"github.com/ncsrun/ncs/internal/sim"
)

func init() {
	register(map[string]intrinsic{"cells.get": single((*compiler).getCell), "cells.set": (*compiler).setCell, "cells.add": (*compiler).addToCell})
}

// A rectangle is an array of cells, each of 1<<shift bytes, that stays where it is.
type rectangle struct {
	base                  unsafe.Pointer
	shift                 uint8
	width, height, stride int
	wraps                 bool
}

// reaches reports whether a point is within so many sizes of the edges.
func (r rectangle) reaches(x, y, sizes float64) bool {
	within := func(x, side float64) bool { return x >= -sizes*side && x < (1+sizes)*side }
	return within(x, float64(r.width)) && within(y, float64(r.height))
}

func numberSample(v *value) float64 { return float64(sampleOf[lua.LNumber](v)) }

// findCell guards whether a point is inside, or with wrapping within one size of
// the edges. If so it returns the address of its cell, in no scratch register.
func (c *compiler) findCell(r rectangle, x, y *value) (at backend.Address, found bool) {
	c.numbers(x, y)
	found = r.reaches(numberSample(x), numberSample(y), 0)
	column, row := c.floored(x), c.floored(y)
	if r.wraps && !found {
		found = r.reaches(numberSample(x), numberSample(y), 1)
		column, row = c.wrapOnce(column, r.width), c.wrapOnce(row, r.height)
	}
	at = c.rowAddress(r, row)
	// Registers are handed out before the first branch, which a spill must not follow.
	at.Index, at.Shift = c.load(column, extraWord), r.shift
	columns, rows := between(0, int64(r.width-1)), between(0, int64(r.height-1))
	var outside []backend.Jump
	if !rows.contains(row.bounds) {
		outside = append(outside, c.asm.BranchConstant(backend.NotBelow, c.load(row, extraWord), int64(r.height)))
	}
	if !columns.contains(column.bounds) {
		outside = append(outside, c.asm.BranchConstant(backend.NotBelow, at.Index, int64(r.width)))
	}
	if found = len(outside) == 0 || c.expectNone(found, outside...); found {
		column.narrow(columns)
		row.narrow(rows)
	}
	return at, found
}

// floored returns a coordinate that has an integer: v itself if that is whole.
func (c *compiler) floored(v *value) *value {
	if v.has(extraWord) || isWhole(sampleOf[lua.LNumber](v)) {
		v = c.integer(v)
		_, _ = c.whole(v)
		return v
	}
	const floor = backend.FloatScratch0
	whole, x := &value{kind: number}, c.float(v)
	// NaN truncates to 0 on some CPUs, and this puts it far outside.
	c.asm.FloatConstant(floor, math.MinInt32)
	c.asm.FloatOp(backend.Max, floor, x, floor)
	c.asm.FloatOp(backend.Floor, floor, floor, floor)
	c.asm.Truncate(c.define(whole, extraWord, integers), floor)
	return whole
}

// wrapOnce brings a coordinate inside if it is within one side of an edge, and leaves any other outside.
func (c *compiler) wrapOnce(v *value, side int) *value {
	wrapped, from := &value{kind: number}, c.load(v, extraWord)
	to := c.define(wrapped, extraWord, integers)
	c.asm.Move(to, from)
	inside := c.asm.BranchConstant(backend.Below, to, int64(side))
	c.asm.OpConstant(backend.Add, to, to, int64(side))
	wasBefore := c.asm.BranchConstant(backend.Below, to, int64(side))
	c.asm.OpConstant(backend.Subtract, to, to, int64(2*side))
	c.bind(inside, wasBefore)
	return wrapped
}

// rowAddress returns where row y starts, inside or not. The number keeps that in a
// spare word, for later accesses to the same row and those near it.
func (c *compiler) rowAddress(r rectangle, y *value) backend.Address {
	const nearRows = 1 << 10
	rowSize, offset := int64(r.stride)<<r.shift, int64(0)
	if from := c.sums[y]; from.base != nil && max(from.offset, -from.offset) < nearRows && slices.Contains(c.registers, from.base) {
		y, offset = from.base, from.offset*rowSize
	}
	owner, spare := &value{}, 0
	for i, base := range slices.Backward(y.rows[:]) {
		if !y.has(storeWord + i) {
			owner, spare = y, i
		} else if base == r.base {
			return field(c.load(y, storeWord+i), offset)
		}
	}
	row := c.load(y, extraWord)
	start := c.define(owner, storeWord+spare, integers)
	c.asm.OpConstant(backend.Multiply, start, row, rowSize)
	c.asm.OpConstant(backend.Add, start, start, c.addressOf(r.base))
	owner.rows[spare] = r.base
	return field(start, offset)
}

// cellAt guards whether a point is inside, and if so returns the address of its cell and what that probably holds.
func (c *compiler) cellAt(cells *sim.Cells, x, y *value) (at backend.Address, sample ecs.Datum, inside bool) {
	shift := formatOf(cells.Field.Kind).shift
	at, inside = c.findCell(rectangle{cells.Base, shift, cells.Width, cells.Height, cells.Width, cells.Wrap}, x, y)
	likely := cells.Index(numberSample(x), numberSample(y))
	if sample = cells.Datum(max(likely, 0)); inside || !cells.Wrap {
		return at, sample, inside
	}
	far := c.newInteger()
	c.callGo(func(f *frame, args []*value) bool {
		f.setInteger(args[0], int64(cells.Index(f.number(args[1]), f.number(args[2]))))
		return true
	}, far, x, y)
	at = element(c.define(&value{}, extraWord, integers), c.load(far, extraWord), shift)
	c.asm.Constant(at.Base, uint64(c.addressOf(cells.Base)))
	return at, sample, c.expect(likely >= 0, backend.NotLess, at.Index, 0)
}

func (c *compiler) getCell(args []*value) *value {
	cells := object[*sim.Cells](c, nth(args, 0))
	at, sample, inside := c.cellAt(cells, nth(args, 1), nth(args, 2))
	switch {
	case !inside:
		return constant(lua.LNil)
	case cells.Field.Kind == ecs.Enum: // unlike a column, cells take no unchecked writes from Go
		return c.loadName(cells.Field, at, sample)
	}
	return c.decode(cells.Field, at, sample)
}

func (c *compiler) setCell(args []*value) []*value {
	cells := object[*sim.Cells](c, nth(args, 0))
	encoded := c.encode(cells.Field, nth(args, 3))
	c.unpin()
	at, _, inside := c.cellAt(cells, nth(args, 1), nth(args, 2))
	if !inside || encoded == nil {
		panic(declined)
	}
	c.storeEncoded(cells.Field, at, encoded)
	return nil
}

func (c *compiler) addToCell(args []*value) []*value {
	cells, amount := object[*sim.Cells](c, nth(args, 0)), nth(args, 3)
	c.numbers(amount)
	at, sample, inside := c.cellAt(cells, nth(args, 1), nth(args, 2))
	if !inside || !cells.Field.Kind.Numeric() {
		panic(declined)
	}
	c.unpin()
	c.integers.pinned[at.Base], c.integers.pinned[at.Index] = true, true
	encoded := c.encode(cells.Field, c.calculate(lua.OP_ADD, c.decode(cells.Field, at, sample), amount))
	if encoded == nil {
		panic(declined)
	}
	c.storeEncoded(cells.Field, at, encoded)
	return nil
}
