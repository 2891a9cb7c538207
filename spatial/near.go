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
	reach := reachOf(radius)
	return query, box{line(x-reach, s.perUnit), line(x+reach, s.perUnit), line(y-reach, s.perUnit), line(y+reach, s.perUnit)}
}

// reachOf adds margins for squares that round down or underflow to 0.
func reachOf(radius float64) float64 { return float64(math.Abs(radius)*(1+1e-12)) + 1e-150 }

// placesOnStack is how many hits a query can sort without allocating.
const placesOnStack = 128

// sortPlaces puts members in neighbour order, which is that of the index's slots.
func (s *Space) sortPlaces(places []uint32) {
	slices.SortFunc(places, func(a, b uint32) int {
		if int(max(a, b)) < len(s.index.entities) {
			return int(a) - int(b)
		}
		return compareMembers(s.memberAt(a), s.memberAt(b))
	})
}

// Near appends to hits every member with dx*dx + dy*dy <= radius*radius. It
// costs what the cells under the circle hold.
func (s *Space) Near(hits *Hits, x, y, radius float64) {
	if x, y = s.torus.wrap(x, y); s.torus.crosses(x, y, radius) {
		s.nearAcrossEdges(hits, x, y, radius)
		return
	}
	query, area := s.cover(x, y, radius)
	if s.overflow.count > 0 {
		s.nearMerged(hits, query, area)
		return
	}
	for run := s.index.runsIn(area); run.next(); {
		hits.offerRun(query, &s.index.points, run.from, run.to)
	}
}

// nearMerged puts each hit from the overflow where it belongs among those of the index.
func (s *Space) nearMerged(hits *Hits, query circle, area box) {
	var buffer [placesOnStack]uint32
	places, c := buffer[:0], &s.index
	s.overflow.each(area, func(node uint32, m *member) {
		if query.holds(m.x, m.y) {
			places = append(places, uint32(len(c.entities))+node)
		}
	})
	s.sortPlaces(places)
	for run := c.runsIn(area); run.next(); {
		from := run.from
		for ; len(places) > 0; places = places[1:] {
			m := s.memberAt(places[0])
			after := s.firstAfter(m, from, run.to)
			if after == run.to {
				break
			}
			hits.offerRun(query, &c.points, from, after)
			hits.add(m.entity, m.x-query.x, m.y-query.y)
			from = after
		}
		hits.offerRun(query, &c.points, from, run.to)
	}
	for _, place := range places {
		m := s.memberAt(place)
		hits.add(m.entity, m.x-query.x, m.y-query.y)
	}
}

// firstAfter returns the first slot of a run whose member comes after m, or else to.
func (s *Space) firstAfter(m member, from, to int) int {
	c := &s.index
	if from < to && line(c.ys[from], s.perUnit) < m.cell.row() {
		return to // a run lies in one row
	}
	for ; from < to; from++ {
		if cell := cellAt(c.xs[from], c.ys[from], s.perUnit); !math.IsNaN(c.xs[from]) && (cell > m.cell || cell == m.cell && c.entities[from] > m.entity) {
			break
		}
	}
	return from
}

func (h *Hits) add(e ecs.Entity, dx, dy float64) {
	h.Entities, h.DX, h.DY = append(h.Entities, e), append(h.DX, dx), append(h.DY, dy)
}

// offerRun writes every candidate and keeps the hits, as a branch on each
// would be mispredicted about half the time.
func (h *Hits) offerRun(query circle, p *points, from, to int) {
	entities, xs, ys := p.entities[from:to], p.xs[from:to], p.ys[from:to]
	count := len(h.Entities)
	end := count + len(entities)
	h.grow(len(entities))
	found, dxs, dys := h.Entities[:end], h.DX[:end], h.DY[:end]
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
	count := 0
	if x, y = s.torus.wrap(x, y); s.torus.crosses(x, y, radius) {
		s.eachAcrossEdges(x, y, radius, func(uint32, float64) { count++ })
		return count
	}
	query, area := s.cover(x, y, radius)
	for run := s.index.runsIn(area); run.next(); {
		ys := s.index.ys[run.from:run.to]
		for i, px := range s.index.xs[run.from:run.to] {
			count += oneIf(query.holds(px, ys[i]))
		}
	}
	s.overflow.each(area, func(_ uint32, m *member) { count += oneIf(query.holds(m.x, m.y)) })
	return count
}

// Nearest is the closest of the hits that [Space.Near] would give, other than
// except, which may be 0. The lower entity wins a tie. It looks in widening
// circles, so a generous radius costs little when someone is close.
func (s *Space) Nearest(x, y, radius float64, except ecs.Entity) (nearest ecs.Entity, distance float64, ok bool) {
	radius = math.Abs(radius)
	x, y = s.torus.wrap(x, y)
	for reach := 1 / s.perUnit; ; {
		query, area := s.cover(x, y, min(reach, radius))
		best := candidate{squared: query.squared, except: except}
		if s.torus.crosses(x, y, min(reach, radius)) {
			s.eachAcrossEdges(x, y, min(reach, radius), func(place uint32, squared float64) { best.offer(s.entityAt(place), squared) })
		} else {
			for run := s.index.runsIn(area); run.next(); {
				for slot := run.from; slot < run.to; slot++ {
					best.offer(s.index.entities[slot], squaredLength(s.index.xs[slot]-x, s.index.ys[slot]-y))
				}
			}
			s.overflow.each(area, func(_ uint32, m *member) { best.offer(m.entity, squaredLength(m.x-x, m.y-y)) })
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
