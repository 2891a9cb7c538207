package sim

import (
	"fmt"
	"math"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/ecs"
	"github.com/ncsrun/ncs/spatial"
)

// Grid is a declared grid.
type Grid struct {
	Declaration
	// Cells is as the source describes it until the script is committed, and the
	// live grid from then on. Ask it freely, with coordinates through
	// spatial.Floor, but change it through SetWalkable and SetCost.
	Cells *spatial.Grid

	// The functions of queued edits, bound once. A queued call carries one word,
	// so an edit of a cost is two calls, and the first leaves its cell here.
	queueWalkable, queueCell, queueCost func(ecs.Entity, uint64)
	queuedCell                          int
}

// Describe names it in messages.
func (g *Grid) Describe() string { return "the grid " + g.Name }

// cellAt numbers the cell that holds x, y.
func (g *Grid) cellAt(x, y float64) (int, error) {
	column, row := spatial.Floor(x), spatial.Floor(y)
	if _, inside := g.Cells.Source().Char(column, row); !inside {
		return 0, fmt.Errorf("cell %s, %s is outside the grid %s, which is %d by %d and counts from 0",
			Show(lua.LNumber(x)), Show(lua.LNumber(y)), g.Name, g.Cells.Width(), g.Cells.Height())
	}
	return row*g.Cells.Width() + column, nil
}

// SetWalkable edits the cell that holds x, y, or queues that.
func (g *Grid) SetWalkable(w *Simulation, x, y float64, walkable bool) error {
	cell, err := g.cellAt(x, y)
	if err != nil {
		return err
	}
	if edit := uint64(cell)<<1 | BoolDatum(walkable).Bits; w.InPass() {
		w.queue().Call(g.queueWalkable, 0, edit)
	} else {
		g.editWalkable(0, edit)
	}
	return nil
}

func (g *Grid) editWalkable(_ ecs.Entity, edit uint64) {
	cell, width := int(edit>>1), g.Cells.Width()
	_ = g.Cells.SetWalkable(cell%width, cell/width, edit&1 != 0) // the cell is inside
}

// SetCost is SetWalkable for a cost.
func (g *Grid) SetCost(w *Simulation, x, y, cost float64) error {
	cell, err := g.cellAt(x, y)
	switch {
	case err != nil:
		return err
	case !(cost > 0 && cost <= spatial.MaxCost):
		return fmt.Errorf("a cost must be above 0 and at most 1e9, not %s; to make a wall, use set_walkable", Show(lua.LNumber(cost)))
	case w.InPass():
		w.queue().Call(g.queueCell, 0, uint64(cell))
		w.queue().Call(g.queueCost, 0, math.Float64bits(cost))
	default:
		g.editCost(cell, cost)
	}
	return nil
}

func (g *Grid) editCost(cell int, cost float64) {
	_ = g.Cells.SetCost(cell%g.Cells.Width(), cell/g.Cells.Width(), cost) // both have been checked
}

func (g *Grid) bind(cells *spatial.Grid) {
	g.Cells, g.queueWalkable = cells, g.editWalkable
	g.queueCell = func(_ ecs.Entity, cell uint64) { g.queuedCell = int(cell) }
	g.queueCost = func(_ ecs.Entity, cost uint64) { g.editCost(g.queuedCell, math.Float64frombits(cost)) }
}
