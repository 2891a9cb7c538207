package sim

import (
	"github.com/ncsrun/ncs/internal/keyed"
	"github.com/ncsrun/ncs/internal/wire"
	"github.com/ncsrun/ncs/spatial"
)

// gridState is the data behind a declared grid. A snapshot holds only the edits,
// so after a load they wait here until a script brings the map.
type gridState struct {
	cells *spatial.Grid
	// source is the digest of the map's characters, and unedited that of a new grid, costs and all.
	source, unedited uint64
	declared         bool

	// While cells is nil:
	edits     []spatial.Edit
	costEdits []spatial.CostEdit
	digest    uint64
}

func (s *gridState) currentDigest() uint64 {
	if s.cells != nil {
		return s.cells.Digest()
	}
	return s.digest
}

func (s *gridState) currentEdits() ([]spatial.Edit, []spatial.CostEdit) {
	if s.cells != nil {
		return s.cells.Edits(), s.cells.CostEdits()
	}
	return s.edits, s.costEdits
}

func (s *gridState) hash(key keyed.Key) keyed.Key { return key.With(s.currentDigest()) }

// edited makes a grid of source with the state's edits.
func (s *gridState) edited(source *spatial.Source) (*spatial.Grid, error) {
	cells := spatial.NewGrid(source)
	edits, costEdits := s.currentEdits()
	for _, edit := range costEdits {
		if err := cells.SetCost(edit.X, edit.Y, edit.Cost); err != nil {
			return nil, err
		}
	}
	return cells, cells.Apply(edits)
}

// prepareGrid keeps the edits as long as the characters stay, so that costs can be tuned in a running game.
func (p *Migration) prepareGrid(g *Grid) (err error) {
	old := p.world.grids[g.Name]
	next := &gridState{cells: g.Cells, source: g.Cells.Source().Digest(), unedited: g.Cells.Digest(), declared: true}
	switch {
	case old == nil:
		p.note("grid %s is new", g.Name)
	case old.source != next.source:
		p.note("grid %s has a new map, without the edits to the old one", g.Name)
	case old.cells != nil && old.unedited == next.unedited:
		next.cells = old.cells
	default:
		if next.cells, err = old.edited(g.Cells.Source()); old.cells != nil {
			p.note("grid %s has other costs", g.Name)
		}
	}
	if old != nil && !old.declared {
		p.note("grid %s is back", g.Name)
	}
	p.steps = append(p.steps, func() {
		g.bind(next.cells)
		p.world.grids[g.Name] = next
	})
	return err
}

func (s *gridState) write(out *wire.Writer) {
	out.Bool(s.declared)
	out.Uint(s.source)
	out.Uint(s.currentDigest())
	edits, costEdits := s.currentEdits()
	out.Count(len(edits))
	for _, edit := range edits {
		out.Count(edit.X)
		out.Count(edit.Y)
		out.Bool(edit.Walkable)
	}
	out.Count(len(costEdits))
	for _, edit := range costEdits {
		out.Count(edit.X)
		out.Count(edit.Y)
		out.Float(edit.Cost)
	}
}

func readGrid(in *wire.Reader) *gridState {
	state := &gridState{declared: in.Bool(), source: in.Uint(), digest: in.Uint()}
	for range in.Times {
		state.edits = append(state.edits, spatial.Edit{X: in.Count(), Y: in.Count(), Walkable: in.Bool()})
	}
	if in.Version == 1 {
		return state
	}
	for range in.Times {
		edit := spatial.CostEdit{X: in.Count(), Y: in.Count(), Cost: in.Float()}
		in.Require(edit.Cost > 0 && edit.Cost <= spatial.MaxCost, "a cell has a bad cost")
		state.costEdits = append(state.costEdits, edit)
	}
	return state
}

func (s *gridState) json() any {
	edits, costEdits := s.currentEdits()
	list := []object{}
	for _, edit := range edits {
		list = append(list, object{"x": edit.X, "y": edit.Y, "walkable": edit.Walkable})
	}
	for _, edit := range costEdits {
		list = append(list, object{"x": edit.X, "y": edit.Y, "cost": edit.Cost})
	}
	return object{"dormant": !s.declared, "edits": list}
}
