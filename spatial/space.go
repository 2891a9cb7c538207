package spatial

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/ncsrun/ncs/ecs"
)

// Space indexes entities by position.
//
// Neighbours come by row of cells, then by column, then by entity. That order
// depends on nothing but the members' positions and the cell size: not on the
// order they were given in, nor on whether Build or Set put them there.
//
// Queries may run on several goroutines; every other method needs the space to
// itself. Once its buffers have grown, nothing allocates.
type Space struct {
	perUnit float64 // cells in one unit of distance

	staged points
	index  cellIndex

	// Members set since the last build, in neighbour order, and their cells.
	recent      []member
	recentCells map[ecs.Entity]cellKey
	removed     int // from the index since the last build
}

// points holds members as columns.
type points struct {
	entities []ecs.Entity
	xs, ys   []float64
}

func (p *points) resize(size int) {
	p.entities, p.xs, p.ys = resized(p.entities, size), resized(p.xs, size), resized(p.ys, size)
}

func (p *points) add(e ecs.Entity, x, y float64) {
	p.entities, p.xs, p.ys = append(p.entities, e), append(p.xs, x), append(p.ys, y)
}

// resized keeps the memory but not the contents.
func resized[T any](list []T, size int) []T { return slices.Grow(list[:0], size)[:size] }

type member struct {
	cell   cellKey
	entity ecs.Entity
	x, y   float64
}

func compareMembers(a, b member) int {
	return cmp.Or(cmp.Compare(a.cell, b.cell), cmp.Compare(a.entity, b.entity))
}

// NewSpace makes an empty space. Queries are fastest when cellSize is about
// their radius.
func NewSpace(cellSize float64) (*Space, error) {
	if !(cellSize > 0) || math.IsInf(cellSize, 1) {
		return nil, fmt.Errorf("the cell size must be a finite number above 0, not %v", cellSize)
	}
	return &Space{perUnit: min(1/cellSize, math.MaxFloat64), recentCells: map[ecs.Entity]cellKey{}}, nil
}

// Reset starts a rebuild: call Add for each run of members, then Build, with
// no Set or Remove in between.
func (s *Space) Reset() { s.staged.resize(0) }

// Add copies a run of members and their coordinates for the next Build. They
// must be distinct entities of one world. One at NaN is near nothing.
func (s *Space) Add(entities []ecs.Entity, xs, ys []float64) {
	s.staged.entities = append(s.staged.entities, entities...)
	s.staged.xs = append(s.staged.xs, xs[:len(entities)]...)
	s.staged.ys = append(s.staged.ys, ys[:len(entities)]...)
}

// Build replaces the members with those added since Reset. O(n).
func (s *Space) Build() {
	s.index.build(&s.staged, s.perUnit)
	s.recent, s.removed = s.recent[:0], 0
	clear(s.recentCells)
}

// Set inserts a member or moves it, at once. O(√n) amortised: to move many, rebuild.
func (s *Space) Set(e ecs.Entity, x, y float64) {
	s.Remove(e)
	if math.IsNaN(x) || math.IsNaN(y) {
		return
	}
	added := member{cellAt(x, y, s.perUnit), e, x, y}
	position, _ := slices.BinarySearchFunc(s.recent, added, compareMembers)
	s.recent = slices.Insert(s.recent, position, added)
	s.recentCells[e] = added.cell
	// This limit balances the cost of inserting above against that of rebuilding.
	if len(s.recent) > 64+8*int(math.Sqrt(float64(len(s.index.entities)))) {
		s.rebuild()
	}
}

// Remove takes out e, if it is a member. O(√n) amortised.
func (s *Space) Remove(e ecs.Entity) {
	if cell, found := s.recentCells[e]; found {
		position, _ := slices.BinarySearchFunc(s.recent, member{cell: cell, entity: e}, compareMembers)
		s.recent = slices.Delete(s.recent, position, position+1)
		delete(s.recentCells, e)
	} else if s.index.remove(e) {
		if s.removed++; s.removed > 64+len(s.index.entities)/2 {
			s.rebuild()
		}
	}
}

// rebuild folds the changes into the index.
func (s *Space) rebuild() {
	s.Reset()
	for slot, x := range s.index.xs {
		if !math.IsNaN(x) {
			s.staged.add(s.index.entities[slot], x, s.index.ys[slot])
		}
	}
	for _, m := range s.recent {
		s.staged.add(m.entity, m.x, m.y)
	}
	s.Build()
}
