package frontend

import (
	"fmt"
	"slices"
	"unsafe"

	"github.com/ncsrun/ncs/ecs"
	"github.com/ncsrun/ncs/internal/compiler/helper"
	"github.com/ncsrun/ncs/internal/compiler/ir"
	"github.com/ncsrun/ncs/internal/compiler/kernel"
	"github.com/ncsrun/ncs/internal/sim"
)

// A read of cells is a gather. A write is an effect, so it waits until its lane is
// known to finish, and the writes land in visit order. That is right as long as
// the function does not read the cells that it writes.

// A cellsUse is what the function does with one layer of cells.
type cellsUse struct {
	cells  *sim.Cells
	readAt sim.Position
	writes []cellWrite
}

type cellWrite struct {
	effect *kernel.Effect
	adds   bool
	// commutes is set if all lanes and rounds store the same value.
	commutes bool
}

func (c *Compiler) cellsUse(cells *sim.Cells) *cellsUse {
	for _, use := range c.cells {
		if use.cells == cells {
			return use
		}
	}
	c.cells = append(c.cells, &cellsUse{cells: cells})
	return c.cells[len(c.cells)-1]
}

// fetchCell gives the stored form at an index that is valid in every lane.
func (c *Compiler) fetchCell(cells *sim.Cells, index ir.Value) ir.Value {
	element, _ := kernel.ElementOf(cells.Field)
	// The declaration keeps its memory alive, and where it is.
	return c.Fetch(element, c.Input(cells.Name, cells, func() uint64 { return uint64(uintptr(cells.Base)) }), index)
}

// ReadCell takes an index that is valid in every lane.
func (c *Compiler) ReadCell(cells *sim.Cells, index ir.Value) Value {
	c.cellsUse(cells).readAt = c.Here()
	stored := c.fetchCell(cells, index)
	if cells.Field.Kind != ecs.Ref {
		return c.decode(cells.Field, stored)
	}
	return c.decode(cells.Field, c.Invoke(c.Helper("resolve", helper.Resolve), c.ToFloat(stored)))
}

// WriteCell takes an index that is valid in every lane.
func (c *Compiler) WriteCell(cells *sim.Cells, index ir.Value, v Value) {
	stored := c.encode(cells.Field, v)
	_, constant := c.Constant(stored)
	c.recordCells(cells, cellWrite{commutes: constant || c.Code[stored].Uniform}, index, stored)
}

// An i32 cell that is within safeTotal of 0 cannot overflow before it is looked at
// again, if each entity adds at most safeAmount at up to mostAdds places. That is
// because effects are applied at least once in kernel.MaxWave entities.
const (
	safeTotal  = 1 << 30
	mostAdds   = 4
	safeAmount = (safeTotal - 1) / (mostAdds * kernel.MaxWave)
)

// AddToCell takes an index that is valid in every lane.
func (c *Compiler) AddToCell(cells *sim.Cells, index ir.Value, amount Value) {
	_, inLanes := kernel.ElementOf(cells.Field)
	switch kind := cells.Field.Kind; {
	case !kind.Numeric():
		c.Exit("only numbers can be added to", "")
	case !inLanes:
		c.refuseField(cells.Field)
	case kind == ecs.Int32 && c.loopDepth == 0:
		amount = Number(c.Whole(amount, -safeAmount, safeAmount, "a large or fractional amount is added to a whole number"), PlainZero)
		c.ExitIf(c.Op(ir.Less, c.Number(safeTotal), c.Abs(c.fetchCell(cells, index))), "a cell is near the limit of an i32")
	case kind == ecs.Int32 || kind == ecs.Uint8:
		c.Depends(c.Here(), "whether this sum fits a cell of "+cells.Name+" depends on the entities before", "let the cells hold plain numbers")
	}
	c.recordCells(cells, cellWrite{adds: true}, index, amount.Bits)
}

func (c *Compiler) recordCells(cells *sim.Cells, write cellWrite, index, operand ir.Value) {
	var apply func(records []uint64) error
	switch cells.Field.Kind {
	case ecs.Float64:
		apply = cellWriter[float64](cells, write.adds)
	case ecs.Float32:
		apply = cellWriter[float32](cells, write.adds)
	case ecs.Int32:
		apply = cellWriter[int32](cells, write.adds)
	case ecs.Ref:
		apply = refWriter(cells)
	default:
		apply = cellWriter[uint8](cells, write.adds)
	}
	write.effect = c.Record("write "+cells.Name, apply, index, operand)
	use := c.cellsUse(cells)
	use.writes = append(use.writes, write)
}

// elementsOf holds because the caller has chosen T by the cells' kind.
func elementsOf[T any](cells *sim.Cells) []T {
	return unsafe.Slice((*T)(cells.Base), cells.Width*cells.Height)
}

// cellWriter takes records of an index and a number that fits.
func cellWriter[T float64 | float32 | int32 | uint8](cells *sim.Cells, adds bool) func([]uint64) error {
	return func(records []uint64) error {
		elements := elementsOf[T](cells)
		for ; len(records) >= 2; records = records[2:] {
			if x := ir.Float(records[1]); adds {
				elements[records[0]] = T(float64(elements[records[0]]) + x)
			} else {
				elements[records[0]] = T(x)
			}
		}
		return nil
	}
}

func refWriter(cells *sim.Cells) func([]uint64) error {
	return func(records []uint64) error {
		elements := elementsOf[ecs.Entity](cells)
		for ; len(records) >= 2; records = records[2:] {
			if elements[records[0]] = 0; records[1] != kernel.Nil {
				elements[records[0]] = kernel.EntityIn(records[1])
			}
		}
		return nil
	}
}

func (c *Compiler) findCellDependences() {
	for _, use := range c.cells {
		// A loop's body is compiled several times, and only the last is kept.
		writes := slices.DeleteFunc(use.writes, func(w cellWrite) bool { return !slices.Contains(c.Kernel.Effects, w.effect) })
		adds := 0
		for _, write := range writes {
			if write.adds {
				adds++
			}
		}
		switch {
		case len(writes) == 0:
		case use.readAt.Line != 0:
			c.Depends(use.readAt, fmt.Sprintf("the cells %s are read here, and written at line %d", use.cells.Name, writes[0].effect.At.Line),
				"if entities need not see each other's writes, read one layer of cells and write another")
		case use.cells.Field.Kind == ecs.Int32 && adds > 0 && (adds < len(writes) || adds > mostAdds):
			c.Depends(writes[0].effect.At, "whether a sum fits a cell of "+use.cells.Name+" depends on the entities before", "let the cells hold plain numbers")
		case len(writes) == 1:
			writes[0].effect.Independent = writes[0].commutes || !writes[0].effect.InLoop
		}
	}
}
