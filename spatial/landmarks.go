package spatial

import "slices"

// A straight-line estimate must assume the cheapest ground all the way, so one
// road makes it poor everywhere. Landmarks give a better one (the ALT heuristic):
// knowing every cell's cost from a few far cells, the way from a to b costs at
// least the difference between theirs.

const (
	maxLandmarks  = 8
	landmarkBytes = 8 // for each cell
)

// landmarks stay valid while steps only get dearer or are closed.
type landmarks struct {
	count int
	costs []uint64 // count for each cell; 0 outside the landmarks' region
	work  int      // cells that A* has reached without them, since they were last placed or dropped
}

func (l *landmarks) of(cell int) []uint64 { return l.costs[cell*l.count:][:l.count] }

func (l *landmarks) cover(cell int) bool { return l.count > 0 && l.of(cell)[0] != 0 }

// heuristic is A*'s estimate of the cost to one goal. It is consistent: along a
// step it falls by no more than the step's cost.
type heuristic struct {
	straight, diagonal uint64
	landmarks          *landmarks
	goal               []uint64 // its costs from the landmarks
}

func (t *terrain) heuristic(l *landmarks, goal int) heuristic {
	straight, diagonal := t.cheapestSteps()
	return heuristic{straight, diagonal, l, l.of(goal)}
}

// estimate takes a cell and its offset from the goal.
func (h *heuristic) estimate(cell, dx, dy int) uint64 {
	dx, dy = max(dx, -dx), max(dy, -dy)
	best := int64(uint64(max(dx, dy))*h.straight + uint64(min(dx, dy))*(h.diagonal-h.straight))
	for i, cost := range h.landmarks.costs[cell*len(h.goal):][:len(h.goal)] {
		difference := int64(cost - h.goal[i])
		best = max(best, difference, -difference)
	}
	return uint64(best)
}

// considerLandmarks places landmarks in start's region once A* has spent about
// what that takes. So edits that keep outdating them waste at most half the time.
func (g *Grid) considerLandmarks(start int, keep *cacheEntry) {
	l := &g.cache.landmarks
	if !g.weighted() || l.cover(start) {
		return
	}
	count := min(maxLandmarks, g.cache.budget/4/(landmarkBytes*len(g.open)))
	if count == 0 || l.work*floodSpeedup < (count+1)*len(g.open) {
		return
	}
	g.cache.dropLandmarks()
	g.cache.makeRoom(count*landmarkBytes*len(g.open), keep, evictAny)
	l.count, l.costs = count, g.searcher.placeLandmarks(&g.terrain, start, count)
	g.cache.bytes += landmarkBytes * len(l.costs)
}

// placeLandmarks puts each as far as can be from those before it.
func (s *searcher) placeLandmarks(t *terrain, start, count int) []uint64 {
	table, moves := make([]uint64, count*len(t.open)), make([]move, len(t.open))
	s.floodCosts(t, start, moves)
	nearest := slices.Clone(s.costs) // each cell's cost from the nearest landmark
	for i := range count {
		clear(s.costs)
		s.floodCosts(t, slices.Index(nearest, slices.Max(nearest)), moves)
		for cell, cost := range s.costs {
			if table[cell*count+i] = cost; i == 0 || cost < nearest[cell] {
				nearest[cell] = cost
			}
		}
	}
	clear(s.costs)
	return table
}

func (c *cache) dropLandmarks() {
	c.bytes -= landmarkBytes * len(c.landmarks.costs)
	c.landmarks = landmarks{}
}
