package spatial

import (
	"math/bits"
	"slices"
)

// This file has the searches of a grid with costs. They give what those of a grid
// without would, but cannot count on there being only two costs of a step.

// weightedSuccessors is successors, whose pruning holds only on uniform ground.
func (t *terrain) weightedSuccessors(cell int, back move) uint8 {
	if t.uniform[cell] {
		return t.successors(cell, back)
	}
	return t.exits[cell] &^ (1 << back)
}

// stepCosts tells the costs of the steps from one cell, converting its own once.
type stepCosts struct {
	own     shares
	uniform bool
}

func (t *terrain) stepCosts(cell int) stepCosts {
	return stepCosts{t.scale.shares(t.costs[cell]), t.uniform[cell]}
}

func (c *stepCosts) to(t *terrain, next int, m move) uint64 {
	own := c.own[m/firstStraight&1]
	if c.uniform {
		return 2 * own
	}
	return own + t.scale.share(t.costs[next], m)
}

// cheapest is shortest for a grid with costs.
func (s *searcher) cheapest(t *terrain, start, goal int, h *heuristic) uint64 {
	target := t.point(goal)
	at := t.point(start)
	s.record(start, origin)
	if s.bounds == nil {
		s.bounds = make([]uint64, len(s.costs))
	}
	s.bounds[start] = origin + h.estimate(start, at.X-target.X, at.Y-target.Y)
	s.openList, s.ties = s.openList[:0], append(s.ties[:0], openNode{s.bounds[start], int32(start), arrived})
	for {
		current := s.nextNode()
		cell := int(current.cell)
		if cell == goal {
			return current.bound
		}
		at, cost := t.point(cell), s.costs[cell]
		dx, dy := at.X-target.X, at.Y-target.Y
		if current.bound != s.bounds[cell] {
			continue // a better way here was found since
		}
		steps := t.stepCosts(cell)
		for exits := t.weightedSuccessors(cell, current.back); exits != 0; exits &= exits - 1 {
			m := move(bits.TrailingZeros8(exits))
			next := t.step(cell, m)
			nextCost, known := cost+steps.to(t, next, m), s.costs[next]
			switch {
			case !improves(nextCost, known):
				continue
			case known == 0:
				s.bounds[next] = nextCost + h.estimate(next, dx+int(moveX[m]), dy+int(moveY[m]))
			default:
				s.bounds[next] -= known - nextCost
			}
			s.record(next, nextCost)
			s.addNode(openNode{s.bounds[next], int32(next), m.opposite()}, current.bound)
		}
	}
}

// firstCheapestPath is firstPath after a search from the goal to the start. A step
// whose cell has just the cost that is left lies on a cheapest path. Any other can
// only if the search passed it over as a tie, which takes a perfect estimate, so
// this walk, unlike one in the search's own direction, seldom has to step back.
func (s *searcher) firstCheapestPath(t *terrain, start, goal int, total uint64, toStart, toGoal *heuristic) {
	s.path = s.path[:0]
	from, to := t.point(start), t.point(goal)
	for cell, left, m := start, total, move(0); cell != goal; {
		untried := t.exits[cell] >> m
		if untried == 0 {
			m, s.path = s.path[len(s.path)-1], s.path[:len(s.path)-1]
			cell, left, m = t.step(cell, m.opposite()), left+t.weightedStep(cell, m.opposite()), m+1
			continue
		}
		m += move(bits.TrailingZeros8(untried))
		next, step := t.step(cell, m), t.weightedStep(cell, m)
		if known := s.costs[next]; step >= left || known != left-step {
			at := t.point(next)
			if step >= left || known&visited != 0 || toStart.estimate(next, at.X-from.X, at.Y-from.Y) != total-left+step ||
				origin+toGoal.estimate(next, at.X-to.X, at.Y-to.Y) > left-step {
				m++
				continue
			}
			s.record(next, visited)
		}
		s.path = append(s.path, m)
		cell, left, m = next, left-step, 0
	}
}

// floodWeighted is Dijkstra's search over a whole region. It leaves each cell's
// cost in s.costs, which the caller must clear.
func (s *searcher) floodWeighted(t *terrain, goal int, moves []move) {
	costs, q := s.costs, &s.buckets
	least, _ := t.cheapestSteps()
	q.reset(least)
	q.push(node{origin, goal})
	for q.advance() {
		for _, current := range q.take() {
			if current.cost != costs[current.cell] {
				continue
			}
			steps := t.stepCosts(current.cell)
			for exits := t.weightedSuccessors(current.cell, moves[current.cell]); exits != 0; exits &= exits - 1 {
				m := move(bits.TrailingZeros8(exits))
				next := t.step(current.cell, m)
				if cost, known := current.cost+steps.to(t, next, m), costs[next]; improves(cost, known) {
					costs[next], moves[next] = cost, m.opposite()
					q.push(node{cost, next})
				} else if cost == known {
					moves[next] = min(moves[next], m.opposite())
				}
			}
		}
	}
}

const bucketCount = 256

// bucketQueue is Dial's priority queue. No bucket is wider than the cheapest step,
// so the nodes of one cannot improve each other and need no order. The buckets
// form a ring, and nodes that are too dear for it wait in a heap.
type bucketQueue struct {
	ring    [bucketCount][]node
	inRing  int
	beyond  openList
	shift   int    // from a cost to its bucket's number
	current uint64 // the number of the cheapest bucket
}

func (q *bucketQueue) reset(cheapestStep uint64) {
	q.shift, q.current = bits.Len64(cheapestStep)-1, 0
}

func (q *bucketQueue) push(added node) {
	if number := added.cost >> q.shift; number-q.current < bucketCount {
		q.ring[number%bucketCount] = append(q.ring[number%bucketCount], added)
		q.inRing++
	} else {
		q.beyond.push(openNode{bound: added.cost, cell: int32(added.cell)})
	}
}

// advance moves to the cheapest bucket that holds a node, or reports that none does.
func (q *bucketQueue) advance() bool {
	for ; ; q.current++ {
		if q.inRing == 0 {
			if len(q.beyond) == 0 {
				return false
			}
			q.current = q.beyond[0].bound >> q.shift
		}
		for len(q.beyond) > 0 && q.beyond[0].bound>>q.shift == q.current {
			due := q.beyond.pop()
			q.push(node{due.bound, int(due.cell)})
		}
		if len(q.ring[q.current%bucketCount]) > 0 {
			return true
		}
	}
}

// take empties the current bucket. Steps from its nodes lead to later buckets, so
// the result holds until the next advance.
func (q *bucketQueue) take() []node {
	bucket := &q.ring[q.current%bucketCount]
	nodes := slices.Clip(*bucket)
	*bucket, q.inRing = (*bucket)[:0], q.inRing-len(nodes)
	return nodes
}
