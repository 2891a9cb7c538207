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
		if !g.inside(edit.X, edit.Y) {
			return fmt.Errorf("cell %d, %d is outside the grid, which runs from 0, 0 to %d, %d", edit.X, edit.Y, g.width-1, g.height-1)
		}
	}
	for _, edit := range edits {
		if g.Walkable(edit.X, edit.Y) != edit.Walkable {
			g.flip(edit)
		}
	}
	return nil
}

// Edits lists the cells that differ from the source, row by row. Applying them
// to a new grid of the same source gives an equal one. O(cells) if there are any.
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
func (g *Grid) Digest() uint64 { return g.source.digest ^ g.editsDigest }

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
	for _, a := range slices.Backward(g.cache.entries) {
		if !g.survives(a, cell) {
			g.cache.close(a)
		}
	}
}

// survives brings a goal up to date with an edit, or reports that it must go.
// A flow field is set aside, to be repaired for all edits at once when next needed.
func (g *Grid) survives(a *cacheEntry, cell int) bool {
	switch known := a.paths; {
	case cell == a.goal:
		return false
	case known.moves != nil || known.outdated != nil:
		if known.outdated == nil {
			g.cache.publish(a, &goalPaths{outdated: known})
		}
		a.edited = append(a.edited, int32(cell))
		return len(a.edited) <= len(g.open)/32
	case g.open[cell]:
		return !g.mayShorten(a, cell)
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

// mayShorten reports whether an opened cell could change one of a goal's routes.
func (g *Grid) mayShorten(a *cacheEntry, opened int) bool {
	// A new path goes through the cell, or saves this much by passing its corner.
	const corner = 2*straightCost - diagonalCost
	onward := g.estimate(opened, a.goal)
	return slices.ContainsFunc(a.starts, func(start node) bool {
		return g.estimate(start.cell, opened)+onward <= start.cost+corner
	})
}
