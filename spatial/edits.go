package spatial

import (
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/zeebo/xxh3"
)

// Edit sets whether one cell is walkable.
type Edit struct {
	X, Y     int
	Walkable bool
}

// SetWalkable edits a cell; outside the grid that is an error. It costs
// O(cached goals). Routes that it can change are dropped, and flow fields are
// repaired when they are next needed.
func (g *Grid) SetWalkable(x, y int, walkable bool) error {
	return g.Apply([]Edit{{x, y, walkable}})
}

// Apply makes the edits in order, or none if one lies outside the grid.
func (g *Grid) Apply(edits []Edit) error {
	for _, edit := range edits {
		if err := g.checkInside(edit.X, edit.Y); err != nil {
			return err
		}
	}
	for _, edit := range edits {
		if g.Walkable(edit.X, edit.Y) != edit.Walkable {
			g.flip(edit)
		}
	}
	return nil
}

func (g *Grid) checkInside(x, y int) error {
	if !g.inside(x, y) {
		return fmt.Errorf("cell %d, %d is outside the grid, which runs from 0, 0 to %d, %d", x, y, g.width-1, g.height-1)
	}
	return nil
}

// Edits lists the cells that were opened or closed, row by row. Applying them and
// [Grid.CostEdits] to a new grid of the same source gives an equal one. O(cells)
// if there are any.
func (g *Grid) Edits() []Edit {
	edits := make([]Edit, 0, g.edited)
	for y := 0; len(edits) < g.edited; y++ {
		for x := range g.width {
			if open := g.open[g.cell(x, y)]; open != g.source.walkable(x, y) {
				edits = append(edits, Edit{x, y, open})
			}
		}
	}
	return edits
}

// Digest covers the source and the present state of the cells, not how that
// came about. O(1).
func (g *Grid) Digest() uint64 { return g.source.digest ^ g.source.costsDigest ^ g.editsDigest }

func (g *Grid) flip(edit Edit) {
	cell := g.cell(edit.X, edit.Y)
	g.setOpen(cell, edit.Walkable)
	if edit.Walkable == g.source.walkable(edit.X, edit.Y) {
		g.edited--
	} else {
		g.edited++
	}
	var key [4]byte
	binary.LittleEndian.PutUint32(key[:], uint32(cell))
	g.editsDigest ^= xxh3.Hash(key[:])

	if g.labelled.Load() {
		g.labelled.Store(g.regions.update(&g.terrain, cell))
	}
	g.followEdit(cell, edit.Walkable, false)
}

// followEdit brings the cache up to date with a cell that has become cheaper or
// been opened, has become dearer, or else has been closed.
func (g *Grid) followEdit(cell int, cheaper, dearer bool) {
	if cheaper {
		g.cache.dropLandmarks()
	}
	for _, a := range slices.Backward(g.cache.entries) {
		if !g.survives(a, cell, cheaper, dearer) {
			g.cache.close(a)
		}
	}
}

// survives brings a goal up to date with an edit, or reports that it must go.
// A flow field is set aside, to be repaired for all edits at once when next needed.
func (g *Grid) survives(a *cacheEntry, cell int, cheaper, dearer bool) bool {
	switch known := a.paths; {
	case cell == a.goal:
		return false
	case known.moves != nil || known.outdated != nil:
		if known.outdated == nil {
			g.cache.publish(a, &goalPaths{outdated: known})
		}
		a.edited = append(a.edited, int32(cell))
		return len(a.edited) <= len(g.open)/32
	case cheaper:
		return !g.mayShorten(a, cell)
	case dearer:
		return known.move(cell) == noWay
	}
	return !g.blocks(a.paths.routes, cell)
}

// blocks reports whether a new wall lies on a route. If not, each route is still
// the first of the shortest, as other ways only got longer.
func (g *Grid) blocks(routes routeTable, wall int) bool {
	for side := range arrived + 1 {
		cell := g.step(wall, side)
		if m, _ := routes.find(cell); m < arrived && !g.allows(cell, m) {
			return true
		}
	}
	return false
}

// mayShorten reports whether a cell that is opened or cheaper could change one of a goal's routes.
func (g *Grid) mayShorten(a *cacheEntry, opened int) bool {
	// A new path goes through the cell, or saves this much by passing its corner.
	straight, diagonal := g.cheapestSteps()
	corner := 2*straight - diagonal
	onward := g.estimate(opened, a.goal)
	return slices.ContainsFunc(a.starts, func(start node) bool {
		return g.estimate(start.cell, opened)+onward <= start.cost+corner
	})
}
