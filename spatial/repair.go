package spatial

import (
	"math/bits"
	"slices"
)

// repair is an incremental Dijkstra's search, which mends a flow field in place
// after edits. It forgets the paths that an edit has cut, and searches again from
// the edge of what is left, so its cost follows the cells whose path changes. The
// result is the field that a flood would give.
type repair struct {
	*searcher // its costs are those of the old paths that the edits did not cut
	terrain   *terrain
	field     *goalPaths
}

// repair reports false, and leaves the field unusable, if so much of it is lost
// that a flood is cheaper. The goal must still be walkable.
func (s *searcher) repair(t *terrain, field *goalPaths, edited []int32) bool {
	if s.revised == nil {
		s.revised = make([]uint64, len(t.open))
	}
	r := repair{s, t, field}
	s.seeds, s.openList = s.seeds[:0], s.openList[:0]
	if !r.invalidate(edited) {
		return false
	}
	for _, cell := range edited {
		for m := range arrived + 1 {
			s.seeds = append(s.seeds, int32(t.step(int(cell), m)))
		}
	}
	for _, cell := range s.seeds {
		r.enter(int(cell))
	}
	r.spread()
	for _, cell := range s.touched {
		s.costs[cell], s.revised[cell] = 0, 0
	}
	s.touched = s.touched[:0]
	return true
}

// invalidate forgets the way of every cell that leads through a move that is no
// longer legal or has another cost, and lists those cells as seeds.
func (r repair) invalidate(edited []int32) bool {
	t, moves := r.terrain, r.field.moves
	for _, center := range edited {
		if t.weighted() && moves[center] < arrived {
			r.forget(int(center)) // its cost may have changed
		}
		for side := range arrived + 1 {
			if cell := t.step(int(center), side); moves[cell] < arrived && !t.allows(cell, moves[cell]) {
				r.forget(cell)
			}
		}
	}
	for i := 0; i < len(r.seeds); i++ {
		if len(r.seeds) > len(moves)/4 {
			return false
		}
		for side := range arrived {
			if cell := t.step(int(r.seeds[i]), side); moves[cell] == side.opposite() {
				r.forget(cell)
			}
		}
	}
	return true
}

func (r repair) forget(cell int) {
	r.field.moves[cell] = noWay
	r.field.lengths.set(cell, 0)
	r.seeds = append(r.seeds, int32(cell))
}

// enter starts the search from the neighbours of a seed that still have a way.
func (r repair) enter(seed int) {
	for exits := r.terrain.exits[seed]; exits != 0; exits &= exits - 1 {
		cell := r.terrain.step(seed, move(bits.TrailingZeros8(exits)))
		if r.field.moves[cell] != noWay && r.revised[cell] == 0 {
			r.revised[cell] = r.oldCost(cell)
			r.openList.push(openNode{bound: r.revised[cell], cell: int32(cell)})
		}
	}
}

// oldCost follows the field to the goal or a cell already costed. It is 0
// for a cell with no way. A cell is always costed before its move is revised.
func (r repair) oldCost(cell int) uint64 {
	moves, first := r.field.moves, len(r.touched)
	for ; r.costs[cell] == 0 && moves[cell] < arrived; cell = r.terrain.step(cell, moves[cell]) {
		r.touched = append(r.touched, int32(cell))
	}
	trail := r.touched[first:]
	if moves[cell] == arrived {
		r.record(cell, origin)
	}
	cost := r.costs[cell]
	for _, passed := range slices.Backward(trail) {
		cost += r.terrain.stepCost(int(passed), moves[passed])
		r.costs[passed] = cost
	}
	return cost
}

// spread is Dijkstra's search, going on only where it finds a shorter way.
func (r repair) spread() {
	t, moves, lengths := r.terrain, r.field.moves, &r.field.lengths
	for len(r.openList) > 0 {
		current := r.openList.pop()
		cell := int(current.cell)
		if current.bound != r.revised[cell] {
			continue
		}
		if m := moves[cell]; m != arrived && lengths.low != nil {
			lengths.set(cell, lengths.at(t.step(cell, m))+t.stepLength(cell, m))
		}
		for exits := t.exits[cell]; exits != 0; exits &= exits - 1 {
			m := move(bits.TrailingZeros8(exits))
			next, cost := t.step(cell, m), current.bound+t.stepCost(cell, m)
			known := r.revised[next]
			if known == 0 {
				known = r.oldCost(next)
			}
			if known == 0 {
				r.touched = append(r.touched, int32(next))
			}
			if improves(cost, known) {
				r.revised[next], moves[next] = cost, m.opposite()
				r.openList.push(openNode{bound: cost, cell: int32(next)})
			} else if cost == known {
				moves[next] = min(moves[next], m.opposite())
			}
		}
	}
}
