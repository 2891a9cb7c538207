package spatial

import (
	"math"
	"slices"

	"github.com/ncsrun/ncs/ecs"
)

// Hits collects neighbours as three columns of equal length.
type Hits struct {
	Entities []ecs.Entity
	// DX and DY are each neighbour's offset from the point asked about.
	DX, DY []float64
}

// Reset empties the columns and keeps their memory.
func (h *Hits) Reset() { h.truncate(0) }

func (h *Hits) truncate(size int) {
	h.Entities, h.DX, h.DY = h.Entities[:size], h.DX[:size], h.DY[:size]
}

// circle is a query. A member is inside if dx*dx + dy*dy <= radius*radius, as
// floating point computes it.
type circle struct{ x, y, squared float64 }

// squaredLength rounds each product, so that no platform fuses them.
func squaredLength(dx, dy float64) float64 { return float64(dx*dx) + float64(dy*dy) }

func (c circle) holds(x, y float64) bool { return squaredLength(x-c.x, y-c.y) <= c.squared }

// cover returns a query and the cells that can hold its hits.
func (s *Space) cover(x, y, radius float64) (circle, box) {
	query := circle{x, y, radius * radius}
	if math.IsInf(query.squared, 1) {
		return query, box{right: lastLine, bottom: lastLine}
	}
	// The margins allow for squares that round down or underflow to 0.
	reach := float64(math.Abs(radius)*(1+1e-12)) + 1e-150
	return query, box{line(x-reach, s.perUnit), line(x+reach, s.perUnit), line(y-reach, s.perUnit), line(y+reach, s.perUnit)}
}

// recentIn returns the recently set members in a box's rows.
func (s *Space) recentIn(area box) []member {
	if len(s.recent) == 0 {
		return nil
	}
	from, _ := slices.BinarySearchFunc(s.recent, member{cell: newCellKey(area.left, area.top)}, compareMembers)
	count, _ := slices.BinarySearchFunc(s.recent[from:], member{cell: newCellKey(area.right, area.bottom) + 1}, compareMembers)
	return s.recent[from : from+count]
}

// Near appends to hits every member with dx*dx + dy*dy <= radius*radius. It
// costs what the cells under the circle hold.
func (s *Space) Near(hits *Hits, x, y, radius float64) {
	query, area := s.cover(x, y, radius)
	recent := s.recentIn(area)
	for run := s.index.runsIn(area); run.next(); {
		from := run.from
		// Weave in the recent members that belong within this run.
		for ; len(recent) > 0 && from < run.to; from++ {
			if px, py := s.index.xs[from], s.index.ys[from]; query.holds(px, py) {
				next := member{cellAt(px, py, s.perUnit), s.index.entities[from], px, py}
				for ; len(recent) > 0 && compareMembers(recent[0], next) < 0; recent = recent[1:] {
					hits.offer(query, recent[0])
				}
				hits.offer(query, next)
			}
		}
		hits.offerRun(query, s.index.entities[from:run.to], s.index.xs[from:run.to], s.index.ys[from:run.to])
	}
	for _, m := range recent {
		hits.offer(query, m)
	}
}

func (h *Hits) offer(query circle, m member) {
	if query.holds(m.x, m.y) {
		h.Entities, h.DX, h.DY = append(h.Entities, m.entity), append(h.DX, m.x-query.x), append(h.DY, m.y-query.y)
	}
}

// offerRun writes every candidate and keeps the hits, as a branch on each
// would be mispredicted about half the time.
func (h *Hits) offerRun(query circle, entities []ecs.Entity, xs, ys []float64) {
	count := len(h.Entities)
	end := count + len(entities)
	if end > min(cap(h.Entities), cap(h.DX), cap(h.DY)) {
		h.Entities, h.DX, h.DY = slices.Grow(h.Entities, len(entities)), slices.Grow(h.DX, len(entities)), slices.Grow(h.DY, len(entities))
	}
	found, dxs, dys := h.Entities[:end], h.DX[:end], h.DY[:end]
	xs, ys = xs[:len(entities)], ys[:len(entities)]
	for i, e := range entities {
		dx, dy := xs[i]-query.x, ys[i]-query.y
		found[count], dxs[count], dys[count] = e, dx, dy
		count += oneIf(squaredLength(dx, dy) <= query.squared)
	}
	h.truncate(count)
}

func oneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

// Count is the number of hits that [Space.Near] would give.
func (s *Space) Count(x, y, radius float64) int {
	query, area := s.cover(x, y, radius)
	count := 0
	for run := s.index.runsIn(area); run.next(); {
		ys := s.index.ys[run.from:run.to]
		for i, px := range s.index.xs[run.from:run.to] {
			count += oneIf(query.holds(px, ys[i]))
		}
	}
	for _, m := range s.recentIn(area) {
		count += oneIf(query.holds(m.x, m.y))
	}
	return count
}

// Nearest is the closest of the hits that [Space.Near] would give, other than
// except, which may be 0. The lower entity wins a tie. It looks in widening
// circles, so a generous radius costs little when someone is close.
func (s *Space) Nearest(x, y, radius float64, except ecs.Entity) (nearest ecs.Entity, distance float64, ok bool) {
	radius = math.Abs(radius)
	for reach := 1 / s.perUnit; ; {
		query, area := s.cover(x, y, min(reach, radius))
		best := candidate{squared: query.squared, except: except}
		for run := s.index.runsIn(area); run.next(); {
			for slot := run.from; slot < run.to; slot++ {
				best.offer(s.index.entities[slot], squaredLength(s.index.xs[slot]-x, s.index.ys[slot]-y))
			}
		}
		for _, m := range s.recentIn(area) {
			best.offer(m.entity, squaredLength(m.x-x, m.y-y))
		}
		switch {
		case best.entity != 0:
			return best.entity, math.Sqrt(best.squared), true
		case !(reach < radius):
			return 0, 0, false
		case area.intersection(s.index.bounds) == s.index.bounds || reach*s.perUnit > lastLine:
			reach = radius
		default:
			reach *= 2
		}
	}
}

type candidate struct {
	entity, except ecs.Entity
	squared        float64
}

func (c *candidate) offer(e ecs.Entity, squared float64) {
	if squared <= c.squared && e != c.except && (squared < c.squared || c.entity == 0 || e < c.entity) {
		c.entity, c.squared = e, squared
	}
}
