package spatial

import (
	"math"
	"math/bits"
)

// flood makes a flow field: every cell's first move toward goal. O(cells).
func (s *searcher) flood(t *terrain, goal int) []move {
	moves := make([]move, len(t.open))
	s.floodCosts(t, goal, moves)
	clear(s.costs)
	return moves
}

// floodCosts fills moves, and leaves each cell's cost in s.costs.
func (s *searcher) floodCosts(t *terrain, goal int, moves []move) {
	s.prepare(t)
	for cell := range moves {
		moves[cell] = noWay
	}
	moves[goal], s.costs[goal] = arrived, origin
	if t.weighted() {
		s.floodWeighted(t, goal, moves)
	} else {
		s.floodUniform(t, goal, moves)
	}
}

// floodUniform is Dijkstra's search without a heap: with only two costs of a step,
// one first-in-first-out queue for each stays in order.
func (s *searcher) floodUniform(t *terrain, goal int, moves []move) {
	costs := s.costs
	s.straight.push(node{origin, goal})
	for {
		nearest := &s.straight
		if s.diagonal.firstCost() < s.straight.firstCost() {
			nearest = &s.diagonal
		}
		if nearest.firstCost() == math.MaxUint64 {
			return
		}
		current := nearest.pop()
		if current.cost != costs[current.cell] {
			continue
		}
		exits := t.successors(current.cell, moves[current.cell])
		s.straight.spread(t, costs, moves, node{current.cost + straightCost, current.cell}, exits&0xf0)
		s.diagonal.spread(t, costs, moves, node{current.cost + diagonalCost, current.cell}, exits&0x0f)
	}
}

// spread offers from.cost to the cells that exits lead to.
func (q *queue) spread(t *terrain, costs []uint64, moves []move, from node, exits uint8) {
	for ; exits != 0; exits &= exits - 1 {
		m := move(bits.TrailingZeros8(exits))
		next := t.step(from.cell, m)
		if known := costs[next]; improves(from.cost, known) {
			costs[next], moves[next] = from.cost, m.opposite()
			q.push(node{from.cost, next})
		} else if known == from.cost {
			moves[next] = min(moves[next], m.opposite())
		}
	}
}

type queue struct {
	nodes []node
	head  int
}

func (q *queue) firstCost() uint64 {
	if q.head == len(q.nodes) {
		return math.MaxUint64
	}
	return q.nodes[q.head].cost
}

func (q *queue) pop() node {
	q.head++
	return q.nodes[q.head-1]
}

func (q *queue) push(added node) {
	if len(q.nodes) == cap(q.nodes) && 2*q.head > len(q.nodes) {
		q.nodes, q.head = q.nodes[:copy(q.nodes, q.nodes[q.head:])], 0
	}
	q.nodes = append(q.nodes, added)
}

// lengthTable holds each cell's length to one goal. Without costs, sixteen bits for
// each kind of step serve all but the longest mazes, so the rest are kept only if needed.
type lengthTable struct {
	low, high []uint32
}

const (
	narrowLengthBytes = 4
	lowHalves         = 0xffff_0000_ffff
)

func narrow(l length) uint32 { return uint32(l&0xffff | l>>16&0xffff_0000) }

func widen(halves uint32) length { return length(halves&0xffff) | length(halves>>16)<<32 }

func (l *lengthTable) at(cell int) length {
	if l.high == nil {
		return widen(l.low[cell])
	}
	return widen(l.low[cell]) | widen(l.high[cell])<<16
}

// set does nothing if the field has no lengths.
func (l *lengthTable) set(cell int, total length) {
	if l.low == nil {
		return
	}
	l.low[cell] = narrow(total)
	if l.high == nil && total&^lowHalves != 0 {
		l.high = make([]uint32, len(l.low))
	}
	if l.high != nil {
		l.high[cell] = narrow(total >> 16)
	}
}

// measure derives the lengths from a flow field in O(cells).
func (s *searcher) measure(t *terrain, moves []move) lengthTable {
	table := lengthTable{low: make([]uint32, len(moves))}
	known := func(cell int) bool {
		return moves[cell] >= arrived || table.at(cell) != 0
	}
	for first := range moves {
		trail, cell := s.touched[:0], first
		for ; !known(cell); cell = t.step(cell, moves[cell]) {
			trail = append(trail, int32(cell))
		}
		for total, i := table.at(cell), len(trail)-1; i >= 0; i-- {
			total += t.stepLength(int(trail[i]), moves[trail[i]])
			table.set(int(trail[i]), total)
		}
		s.touched = trail[:0]
	}
	return table
}

// walk measures one cell's way along a flow field.
func walk(t *terrain, moves []move, cell int) (total length, steps int) {
	for m := moves[cell]; m < arrived; m = moves[cell] {
		total += t.stepLength(cell, m)
		cell = t.step(cell, m)
		steps++
	}
	return total, steps
}
