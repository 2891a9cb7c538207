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
// O(cached goals), and drops only the goals whose paths it can change.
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
	for _, a := range slices.Backward(g.cache.accounts) {
		switch {
		case edit.Walkable && g.mayShorten(a, cell), !edit.Walkable && g.blocks(a, cell):
			g.cache.close(a)
		case !edit.Walkable && a.guide.moves != nil:
			a.guide.wallOff(cell)
		}
	}
}

// blocks reports whether a new wall lies on a known way to the goal. If not,
// those ways are still the first of the shortest, as the others only got longer.
func (g *Grid) blocks(a *account, wall int) bool {
	if a.guide.moves == nil && a.guide.move(wall) != noWay || wall == a.goal {
		return true
	}
	for side := range arrived {
		cell := g.step(wall, side)
		if m := a.guide.move(cell); m < arrived && !g.allows(cell, m) {
			return true
		}
	}
	return false
}

// wallOff takes a cell that no way passes through out of a flow field.
func (g *guide) wallOff(cell int) {
	g.moves[cell] = noWay
	if g.lengths.low != nil {
		g.lengths.low[cell] = 0
	}
	if g.lengths.high != nil {
		g.lengths.high[cell] = 0
	}
}

// mayShorten reports whether an opened cell could change a known way to the goal.
func (g *Grid) mayShorten(a *account, opened int) bool {
	if a.guide.moves != nil {
		for side := firstStraight; side < arrived; side++ {
			if a.guide.moves[g.step(opened, side)] != noWay {
				return true
			}
		}
		return false
	}
	// A new path goes through the cell, or saves this much by passing its corner.
	const corner = 2*straightCost - diagonalCost
	onward := g.estimate(opened, a.goal)
	return slices.ContainsFunc(a.starts, func(start node) bool {
		return g.estimate(start.cell, opened)+onward <= start.cost+corner
	})
}
