package spatial

import "math/bits"

// searcher holds the working memory of A* and of floods.
type searcher struct {
	// costs is the best known cost of each cell, counted from origin so that
	// 0 means unreached. It is all zero between searches.
	costs   []uint64
	touched []int32
	// bounds has the cost plus estimate of each cell that a search with costs has reached.
	bounds []uint64

	openList openList
	ties     []openNode // reached at the bound being expanded; the latest goes first
	path     []move

	straight, diagonal queue
	buckets            bucketQueue

	revised []uint64 // a repair's new costs, zero like costs in between
	seeds   []int32  // cells where a repair starts
}

const (
	origin  = 1
	visited = 1 << 63 // set on a cost by the walk that picks a path
)

type node struct {
	cost uint64
	cell int
}

// openNode is a cell that a search has reached and has yet to expand.
type openNode struct {
	bound uint64 // its cost plus the heuristic's estimate of the rest (A*'s f)
	cell  int32
	back  move // toward the cell that it was reached from
}

// improves reports whether cost beats known. An unreached 0 wraps to the maximum.
func improves(cost, known uint64) bool { return cost-1 < known-1 }

func (s *searcher) prepare(t *terrain) {
	if s.costs == nil {
		s.costs = make([]uint64, len(t.open))
	}
}

// route finds the path between two connected cells, valid until the next search.
// work is the number of cells that it reached.
func (s *searcher) route(t *terrain, l *landmarks, start, goal int) (path []move, work int) {
	s.prepare(t)
	if t.weighted() {
		toStart, toGoal := t.heuristic(l, start), t.heuristic(l, goal)
		s.firstCheapestPath(t, start, goal, s.cheapest(t, goal, start, &toStart), &toStart, &toGoal)
	} else {
		s.firstPath(t, start, goal, s.shortest(t, start, goal))
	}
	work = len(s.touched)
	for _, cell := range s.touched {
		s.costs[cell] = 0
	}
	s.touched = s.touched[:0]
	return s.path, work
}

func (s *searcher) record(cell int, cost uint64) {
	if s.costs[cell] == 0 {
		s.touched = append(s.touched, int32(cell))
	}
	s.costs[cell] = cost
}

// shortest is A*. It returns the goal's cost, and leaves the exact cost of every
// cell whose cost plus estimate is below that.
func (s *searcher) shortest(t *terrain, start, goal int) uint64 {
	target := t.point(goal)
	s.record(start, origin)
	s.openList, s.ties = s.openList[:0], append(s.ties[:0], openNode{origin + t.estimate(start, goal), int32(start), arrived})
	for {
		current := s.nextNode()
		cell := int(current.cell)
		if cell == goal {
			return current.bound
		}
		at, cost := t.point(cell), s.costs[cell]
		dx, dy := at.X-target.X, at.Y-target.Y
		if cost+octile(dx, dy) != current.bound {
			continue // a better way here was found since
		}
		for exits := t.successors(cell, current.back); exits != 0; exits &= exits - 1 {
			m := move(bits.TrailingZeros8(exits))
			next, nextCost := t.step(cell, m), cost+m.cost()
			if !improves(nextCost, s.costs[next]) {
				continue
			}
			s.record(next, nextCost)
			s.addNode(openNode{nextCost + octile(dx+int(moveX[m]), dy+int(moveY[m])), int32(next), m.opposite()}, current.bound)
		}
	}
}

func (s *searcher) nextNode() (next openNode) {
	last := len(s.ties) - 1
	if last < 0 {
		return s.openList.pop()
	}
	next, s.ties = s.ties[last], s.ties[:last]
	return next
}

// addNode spares the heap a node whose bound is the one being expanded.
func (s *searcher) addNode(reached openNode, bound uint64) {
	if reached.bound == bound {
		s.ties = append(s.ties, reached)
	} else {
		s.openList.push(reached)
	}
}

// firstPath picks, of all shortest paths, the one that a flow field would give.
// It walks depth first, lowest move first, over the steps that could lie on a
// path of the known total, so the first to reach the goal is that one.
func (s *searcher) firstPath(t *terrain, start, goal int, total uint64) {
	s.path = s.path[:0]
	target := t.point(goal)
	at := t.point(start)
	dx, dy := at.X-target.X, at.Y-target.Y
	for cell, cost, m := start, uint64(origin), move(0); cell != goal; {
		untried := t.exits[cell] >> m
		if untried == 0 { // a dead end: step back and try the next move there
			m, s.path = s.path[len(s.path)-1], s.path[:len(s.path)-1]
			cell, dx, dy = t.step(cell, m.opposite()), dx-int(moveX[m]), dy-int(moveY[m])
			cost, m = s.costs[cell]&^visited, m+1
			continue
		}
		m += move(bits.TrailingZeros8(untried))
		next, nextX, nextY := t.step(cell, m), dx+int(moveX[m]), dy+int(moveY[m])
		known, nextCost := s.costs[next], cost+m.cost()
		if known&visited != 0 || known != 0 && known < nextCost || nextCost+octile(nextX, nextY) > total {
			m++
			continue
		}
		s.record(next, nextCost|visited)
		s.path = append(s.path, m)
		cell, cost, dx, dy, m = next, nextCost, nextX, nextY, 0
	}
}

// openList is a binary heap, cheapest first. container/heap would box every node.
type openList []openNode

func (f *openList) push(added openNode) {
	nodes := append(*f, added)
	child := len(nodes) - 1
	for child > 0 && added.bound < nodes[(child-1)/2].bound {
		nodes[child] = nodes[(child-1)/2]
		child = (child - 1) / 2
	}
	nodes[child], *f = added, nodes
}

func (f *openList) pop() openNode {
	nodes := *f
	size := len(nodes) - 1
	first, last := nodes[0], nodes[size]
	parent := 0
	for child := 1; child < size; child = 2*parent + 1 {
		_, right := bits.Sub64(nodes[child+1].bound, nodes[child].bound, 0)
		child += int(right)
		if nodes[child].bound >= last.bound {
			break
		}
		nodes[parent], parent = nodes[child], child
	}
	nodes[parent], *f = last, nodes[:size]
	return first
}
