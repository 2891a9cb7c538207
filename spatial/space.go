package spatial

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/ncsrun/ncs/ecs"
	"github.com/ncsrun/ncs/internal/slack"
)

// Space indexes entities by position.
//
// Neighbours come by row of cells, then by column, then by entity. That order
// depends on nothing but the members' positions and the cell size: not on the
// order they were given in, nor on whether Build or Set put them there.
//
// Queries may run on several goroutines; every other method needs the space to
// itself. Once its buffers have grown, it seldom allocates.
type Space struct {
	perUnit float64 // cells in one unit of distance

	torus torus

	staged points // what Add has been given since Reset
	index  cellIndex
	gauge  slack.Gauge

	// What Set and Remove have done since the last build.
	overflow  overflow
	newcomers map[ecs.Entity]uint32 // the places of members that index.byEntity lacks
	removed   int                   // from the index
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

func compareMembers(a, b member) int {
	return cmp.Or(cmp.Compare(a.cell, b.cell), cmp.Compare(a.entity, b.entity))
}

// NewSpace makes an empty space. Queries are fastest when cellSize is about
// their radius.
func NewSpace(cellSize float64) (*Space, error) {
	if !(cellSize > 0) || math.IsInf(cellSize, 1) {
		return nil, fmt.Errorf("the cell size must be a finite number above 0, not %v", cellSize)
	}
	return &Space{perUnit: min(1/cellSize, math.MaxFloat64), newcomers: map[ecs.Entity]uint32{}}, nil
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
	if s.torus.width != 0 {
		for i, x := range s.staged.xs {
			s.staged.xs[i], s.staged.ys[i] = s.torus.wrap(x, s.staged.ys[i])
		}
	}
	s.index.build(&s.staged, s.perUnit)
	s.gauge.Use(len(s.staged.entities))
	s.overflow.reset()
	clear(s.newcomers)
	s.removed = 0
}

// Trim gives back memory that has been mostly unused since the last call, so call
// it every few seconds. A space that has had to grow again waits longer. It
// costs at most a copy of the members.
func (s *Space) Trim() {
	c, o := &s.index, &s.overflow
	const bytesPerMember = 80
	capacity := max(cap(c.entities), cap(s.staged.entities))
	if keep := s.gauge.Review(len(c.entities), capacity, bytesPerMember); keep < capacity {
		s.staged, s.newcomers = points{}, maps.Collect(maps.All(s.newcomers))
		*c = cellIndex{
			points: points{copied(c.entities, keep), copied(c.xs, keep), copied(c.ys, keep)}, bounds: c.bounds,
			starts: copied(c.starts, 0), cells: copied(c.cells, 0), byEntity: copied(c.byEntity, keep),
		}
		o.nodes, o.buckets = copied(o.nodes, 0), copied(o.buckets, 0)
	}
}

func copied[T any](list []T, capacity int) []T {
	return append(make([]T, 0, max(len(list), capacity)), list...)
}
