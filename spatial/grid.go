package spatial

import (
	"math"
	"sync"
	"sync/atomic"
)

// DefaultCacheBudget is the memory, in bytes, that a new grid may spend on
// routes and flow fields.
const DefaultCacheBudget = 256 << 20

// Point is a cell of a grid, counted from 0.
type Point struct{ X, Y int }

// Floor is the column or row that holds a coordinate. For NaN and for
// coordinates outside every grid it is -1.
func Floor(coordinate float64) int {
	if coordinate >= 0 && coordinate < maxSide {
		return int(coordinate)
	}
	return -1
}

// Grid is a [Source] with edits, on which paths are found. Queries may run on
// several goroutines, and those that the cache answers take no lock.
// SetWalkable, SetCost, Apply and SetCacheBudget need the grid to themselves.
type Grid struct {
	terrain
	cache cache

	source      *Source
	edited      int    // cells opened or closed, compared with the source
	costsEdited int    // cells whose cost differs from it
	editsDigest uint64 // of those cells, in any order

	regions  regions
	labelled atomic.Bool

	mutex                     sync.Mutex // held by a query that misses
	searcher                  searcher
	searches, floods, repairs int
}

// NewGrid makes a grid as its source describes it. O(cells).
func NewGrid(source *Source) *Grid {
	g := &Grid{terrain: newTerrain(source), source: source}
	g.cache.pages = make([]atomic.Pointer[pathsPage], len(g.open)>>pageBits+1)
	g.cache.budget = DefaultCacheBudget
	return g
}

// Source is the map without its edits.
func (g *Grid) Source() *Source { return g.source }

// Width is the number of columns.
func (g *Grid) Width() int { return g.width }

// Height is the number of rows.
func (g *Grid) Height() int { return g.height }

// Walkable is false for a wall and outside the grid. O(1).
func (g *Grid) Walkable(x, y int) bool { return g.inside(x, y) && g.open[g.cell(x, y)] }

// Direction is the first step of a cheapest path, or 0, 0 at the goal. ok is
// false if there is no way or either end is not walkable. O(1) when cached or
// when there is no way; otherwise one search.
func (g *Grid) Direction(x, y, goalX, goalY int) (dx, dy int, ok bool) {
	if !g.inside(x, y) || !g.inside(goalX, goalY) {
		return 0, 0, false
	}
	m := g.firstMove(g.cell(x, y), g.cell(goalX, goalY))
	return int(moveX[m&15]), int(moveY[m&15]), m != noWay
}

func (g *Grid) firstMove(start, goal int) move {
	if known := g.cache.find(goal); known != nil {
		if known.moves != nil {
			return known.moves[start]
		}
		if m, _ := known.routes.find(start); m != noWay {
			return m
		}
	}
	if known := g.pathsFrom(start, goal); known != nil {
		return known.move(start)
	}
	return noWay
}

// Distance is the cost of a cheapest path. Where all cells cost 1, that is exactly
// straight + diagonal * √2 for its counts of steps. ok and the work are as for
// [Grid.Direction].
func (g *Grid) Distance(x, y, goalX, goalY int) (distance float64, ok bool) {
	if !g.inside(x, y) || !g.inside(goalX, goalY) {
		return 0, false
	}
	if distance = g.distance(g.cell(x, y), g.cell(goalX, goalY)); math.IsNaN(distance) {
		return 0, false
	}
	return distance, true
}

// distance is NaN if there is no way.
func (g *Grid) distance(start, goal int) float64 {
	if known := g.cache.find(goal); known != nil && known.lengths.low != nil {
		if total := known.lengths.at(start); total != 0 {
			return g.distanceOf(total)
		}
	}
	if known := g.pathsFrom(start, goal); known != nil {
		return g.distanceOf(g.lengthFrom(known, start))
	}
	return math.NaN()
}

// Path appends to list the cells that following [Grid.Direction] visits, both
// ends included, and returns their [Grid.Distance]. O(length) when cached.
func (g *Grid) Path(list []Point, x, y, goalX, goalY int) (path []Point, distance float64, ok bool) {
	if !g.inside(x, y) || !g.inside(goalX, goalY) {
		return list, 0, false
	}
	known := g.pathsFrom(g.cell(x, y), g.cell(goalX, goalY))
	if known == nil {
		return list, 0, false
	}
	for total := length(0); ; {
		list = append(list, Point{x, y})
		m := known.move(g.cell(x, y))
		if m == arrived {
			return list, g.distanceOf(total), true
		}
		x, y, total = x+int(moveX[m]), y+int(moveY[m]), total+g.stepLength(g.cell(x, y), m)
	}
}

// SetCacheBudget bounds the bytes spent on routes and flow fields. It changes
// speed, never answers. The goal searched last is kept even if it does not fit.
func (g *Grid) SetCacheBudget(bytes int) {
	g.cache.budget = bytes
	g.cache.dropLandmarks()
	g.cache.makeRoom(0, nil, evictAny)
}

// CacheStats tells how hard a grid has worked.
type CacheStats struct {
	// Searches and Floods count the A* routes and flow fields made so far.
	Searches, Floods int
	// Repairs counts the times that a flow field was mended after edits.
	Repairs int
	// Goals and Bytes are what the cache holds now.
	Goals, Bytes int
}

// CacheStats returns the counters. O(1).
func (g *Grid) CacheStats() CacheStats {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	return CacheStats{Searches: g.searches, Floods: g.floods, Repairs: g.repairs, Goals: len(g.cache.entries), Bytes: g.cache.bytes}
}
