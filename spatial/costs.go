package spatial

import (
	"encoding/binary"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/zeebo/xxh3"
)

// MaxCost is the highest cost of a cell. It leaves a search's 64-bit sums some
// bits for the cheap cells.
const MaxCost = 1e9

func checkCost(cost float64) error {
	if !(cost > 0 && cost <= MaxCost) {
		return fmt.Errorf("a cost must be above 0 and at most 1e9, not %v", cost)
	}
	return nil
}

// WithCosts returns the map with these characters walkable, each at its cost.
// Other cells cost 1. A cost is above 0 and at most 1e9.
func (s *Source) WithCosts(costs map[rune]float64) (*Source, error) {
	for _, char := range slices.Sorted(maps.Keys(costs)) {
		if err := checkCost(costs[char]); err != nil {
			return nil, fmt.Errorf("%q: %w", string(char), err)
		}
	}
	return s.costed(maps.Clone(costs), nil), nil
}

// WithCellCosts returns the map with a cost for each cell, row by row. Walls stay
// walls, and have their cost if they are opened.
func (s *Source) WithCellCosts(costs []float64) (*Source, error) {
	if len(costs) != s.width*s.height {
		return nil, fmt.Errorf("a map of %d by %d cannot take %d costs", s.width, s.height, len(costs))
	}
	for i, cost := range costs {
		if err := checkCost(cost); err != nil {
			return nil, fmt.Errorf("cell %d, %d: %w", i%s.width, i/s.width, err)
		}
	}
	return s.costed(s.charCosts, slices.Clone(costs)), nil
}

func (s *Source) costed(charCosts map[rune]float64, cellCosts []float64) *Source {
	next := &Source{width: s.width, height: s.height, rows: s.rows, digest: s.digest, charCosts: charCosts, cellCosts: cellCosts}
	for y := range s.height {
		for x := range s.width {
			if cost := next.cost(x, y); cost != 1 || next.walkable(x, y) != isGround(s.char(x, y)) {
				next.costsDigest += costDigest(y*s.width+x, cost)
			}
		}
	}
	return next
}

func costDigest(cell int, cost float64) uint64 {
	var key [12]byte
	binary.LittleEndian.PutUint32(key[:], uint32(cell))
	binary.LittleEndian.PutUint64(key[4:], math.Float64bits(cost))
	return xxh3.Hash(key[:])
}

func (s *Source) cost(x, y int) float64 {
	if s.cellCosts != nil {
		return s.cellCosts[y*s.width+x]
	}
	if cost, listed := s.charCosts[s.char(x, y)]; listed {
		return cost
	}
	return 1
}

// Cost is what it costs to cross a cell: a step costs its length times the mean
// of its two cells. ok is false for a wall and outside the grid. O(1).
func (g *Grid) Cost(x, y int) (cost float64, ok bool) {
	if !g.Walkable(x, y) {
		return 0, false
	}
	return g.cellCost(g.cell(x, y)), true
}

// SetCost edits a cell's cost, at the expense of [Grid.SetWalkable]. A wall stays
// a wall, and has the cost once it is opened. A cell outside the grid is an
// error, and so is a cost that is not above 0 and at most 1e9.
func (g *Grid) SetCost(x, y int, cost float64) error {
	if err := g.checkInside(x, y); err != nil {
		return err
	}
	if err := checkCost(cost); err != nil {
		return err
	}
	cell := g.cell(x, y)
	old, original := g.cellCost(cell), g.source.cost(x, y)
	if cost == old {
		return nil
	}
	if old != original {
		g.costsEdited--
		g.editsDigest ^= costDigest(cell, old)
	}
	if cost != original {
		g.costsEdited++
		g.editsDigest ^= costDigest(cell, cost)
	}
	scale := g.scale
	g.setCost(cell, cost)
	switch {
	case g.scale != scale: // all that is cached is in the old units
		g.cache.clear()
	case g.open[cell]:
		g.followEdit(cell, cost < old, cost > old)
	}
	return nil
}

// CostEdit is a cell whose cost is not its source's.
type CostEdit struct {
	X, Y int
	Cost float64
}

// CostEdits is [Grid.Edits] for costs. [Grid.SetCost] applies them.
func (g *Grid) CostEdits() []CostEdit {
	edits := make([]CostEdit, 0, g.costsEdited)
	for y := 0; len(edits) < g.costsEdited; y++ {
		for x := range g.width {
			if cost := g.cellCost(g.cell(x, y)); cost != g.source.cost(x, y) {
				edits = append(edits, CostEdit{x, y, cost})
			}
		}
	}
	return edits
}
