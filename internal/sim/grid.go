package sim

import (
	"fmt"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/ecs"
	"github.com/ncsrun/ncs/internal/keyed"
	"github.com/ncsrun/ncs/spatial"
)

// Grid is a declared grid.
type Grid struct {
	Declaration
	// Cells is as the source describes it until the script is committed, and the
	// live grid from then on. Ask it freely, with coordinates through
	// spatial.Floor, but change it through SetWalkable.
	Cells *spatial.Grid

	queued func(ecs.Entity, uint64)
}

// Describe names it in messages.
func (g *Grid) Describe() string { return "the grid " + g.Name }

// gridState has cells, or after a load only the edits that wait for a source.
type gridState struct {
	cells    *spatial.Grid
	source   uint64
	edits    []spatial.Edit
	digest   uint64
	declared bool
}

func (s *gridState) currentDigest() uint64 {
	if s.cells != nil {
		return s.cells.Digest()
	}
	return s.digest
}

func (s *gridState) currentEdits() []spatial.Edit {
	if s.cells != nil {
		return s.cells.Edits()
	}
	return s.edits
}

func (s *gridState) hash(key keyed.Key) keyed.Key { return key.With(s.currentDigest()) }

// SetWalkable edits the cell that holds x, y, or queues that.
func (g *Grid) SetWalkable(w *World, x, y float64, walkable bool) error {
	column, row := spatial.Floor(x), spatial.Floor(y)
	if _, inside := g.Cells.Source().Char(column, row); !inside {
		return fmt.Errorf("cell %s, %s is outside the grid %s, which is %d by %d and counts from 0",
			Show(lua.LNumber(x)), Show(lua.LNumber(y)), g.Name, g.Cells.Width(), g.Cells.Height())
	}
	edit := uint64(row*g.Cells.Width()+column)<<1 | BoolDatum(walkable).Bits
	if w.InPass() {
		w.commands.Call(g.queued, 0, edit)
	} else {
		g.edit(0, edit)
	}
	return nil
}

func (g *Grid) edit(_ ecs.Entity, edit uint64) {
	cell, width := int(edit>>1), g.Cells.Width()
	_ = g.Cells.SetWalkable(cell%width, cell/width, edit&1 != 0) // the cell is inside
}

func (p *Plan) prepareGrid(g *Grid) error {
	cells, source := g.Cells, g.Cells.Source()
	state := p.world.grids[g.Name]
	switch {
	case state == nil:
		p.note("grid %s is new", g.Name)
	case state.source != source.Digest():
		p.note("grid %s has a new map, without the edits to the old one", g.Name)
	case state.cells != nil:
		cells = state.cells
	default:
		cells = spatial.NewGrid(source)
		if err := cells.Apply(state.edits); err != nil {
			return err
		}
	}
	if state != nil && !state.declared {
		p.note("grid %s is back", g.Name)
	}
	p.steps = append(p.steps, func() {
		g.Cells, g.queued = cells, g.edit
		p.world.grids[g.Name] = &gridState{cells: cells, source: source.Digest(), declared: true}
	})
	return nil
}
