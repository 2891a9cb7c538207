package spatial

import (
	"fmt"
	"math"
)

// torus is the size of a space whose opposite edges are joined. It is zero for a plane.
type torus struct{ width, height float64 }

// NewWrappedSpace makes an empty space on a torus. Positions are taken modulo
// width and height, offsets go the shortest way round, and a query finds each
// member once. An infinite position is near nothing.
func NewWrappedSpace(cellSize, width, height float64) (*Space, error) {
	if !(width > 0 && height > 0) || math.IsInf(width+height, 1) {
		return nil, fmt.Errorf("the width and height to wrap at must be finite numbers above 0, not %v and %v", width, height)
	}
	s, err := NewSpace(cellSize)
	if err == nil {
		s.torus = torus{width, height}
	}
	return s, err
}

func (t torus) wrap(x, y float64) (float64, float64) {
	if t.width == 0 {
		return x, y
	}
	return wrapped(x, t.width), wrapped(y, t.height)
}

// offset goes the shorter way from a query to a member. Of two equal ways it
// takes the one that crosses no edge.
func (t torus) offset(query circle, x, y float64) (dx, dy float64) {
	return shorter(x-query.x, t.width), shorter(y-query.y, t.height)
}

func shorter(offset, side float64) float64 {
	switch {
	case offset > side/2:
		return offset - side
	case offset < -side/2:
		return offset + side
	}
	return offset
}

// crosses reports whether a query may reach over an edge. If not, the space is as good as a plane.
func (t torus) crosses(x, y, radius float64) bool {
	if t.width == 0 {
		return false
	}
	reach := t.reach(radius)
	return x < reach || y < reach || x+reach > t.width || y+reach > t.height
}

// reach allows for the rounding of an offset that goes round.
func (t torus) reach(radius float64) float64 {
	if math.IsInf(radius*radius, 1) {
		return math.Inf(1)
	}
	return reachOf(radius) + float64((t.width+t.height)*1e-12)
}

// lineRange is some rows or columns, both ends included. It is empty if last < first.
type lineRange struct{ first, last int }

// lineRanges returns the rows or columns within reach, as two ranges that share none.
func lineRanges(centre, reach, side, perUnit float64) [2]lineRange {
	low, high, all, none := centre-reach, centre+reach, lineRange{line(0, perUnit), line(side, perUnit)}, lineRange{1, 0}
	switch {
	case low >= 0 && high <= side:
		return [2]lineRange{{line(low, perUnit), line(high, perUnit)}, none}
	case low < 0:
		low += side
	default:
		high -= side
	}
	if line(high, perUnit) >= line(low, perUnit) {
		return [2]lineRange{all, none}
	}
	return [2]lineRange{{all.first, line(high, perUnit)}, {line(low, perUnit), all.last}}
}

// eachAcrossEdges visits the hits of a query that crosses an edge, in no particular order.
func (s *Space) eachAcrossEdges(x, y, radius float64, visit func(place uint32, squared float64)) {
	query, reach := circle{x, y, radius * radius}, s.torus.reach(radius)
	offer := func(place uint32, x, y float64) {
		if squared := squaredLength(s.torus.offset(query, x, y)); squared <= query.squared {
			visit(place, squared)
		}
	}
	for _, rows := range lineRanges(y, reach, s.torus.height, s.perUnit) {
		for _, columns := range lineRanges(x, reach, s.torus.width, s.perUnit) {
			area := box{columns.first, columns.last, rows.first, rows.last}
			for run := s.index.runsIn(area); run.next(); {
				for slot := run.from; slot < run.to; slot++ {
					offer(uint32(slot), s.index.xs[slot], s.index.ys[slot])
				}
			}
			s.overflow.each(area, func(node uint32, m *member) { offer(uint32(len(s.index.entities))+node, m.x, m.y) })
		}
	}
}

func (s *Space) nearAcrossEdges(hits *Hits, x, y, radius float64) {
	var buffer [placesOnStack]uint32
	places := buffer[:0]
	s.eachAcrossEdges(x, y, radius, func(place uint32, _ float64) { places = append(places, place) })
	s.sortPlaces(places)
	for _, place := range places {
		m := s.memberAt(place)
		dx, dy := s.torus.offset(circle{x: x, y: y}, m.x, m.y)
		hits.add(m.entity, dx, dy)
	}
}
