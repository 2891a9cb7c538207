package spatial

import "unsafe"

// Walkables is for loops that cannot afford a call for each cell. The cell at
// x, y is open[(y+1)*stride+x+1], and a border of walls surrounds the grid. The
// slice follows edits, and must not be changed.
func (g *Grid) Walkables() (open []bool, stride int) { return g.open, g.stride }

// FlowField is every cell's first step toward a goal, laid out as in
// [Grid.Walkables] and read with [FlowStep]. It is nil unless the cache has one
// ready, which calls of [Grid.Direction] bring about. It holds until the next
// edit, and must not be changed. O(1).
func (g *Grid) FlowField(goalX, goalY int) []uint8 {
	if !g.inside(goalX, goalY) {
		return nil
	}
	known := g.cache.find(g.cell(goalX, goalY))
	if known == nil {
		return nil
	}
	// A move is a uint8.
	return unsafe.Slice((*uint8)(unsafe.SliceData(known.moves)), len(known.moves))
}

// FlowStep turns an element of a flow field, which is below 16, into the results of [Grid.Direction].
func FlowStep(step uint8) (dx, dy int, ok bool) {
	return int(moveX[step&15]), int(moveY[step&15]), move(step) < noWay
}
