// Package gridlayout gives compiled code the arrays of a spatial.Grid, which are
// no part of that package's public API.
package gridlayout

// Package spatial sets these. A grid is a *spatial.Grid, and no slice may be changed.
var (
	// Walkables has the cell at x, y in open[(y+1)*stride+x+1], with a border of
	// walls around the grid. The slice follows edits.
	Walkables func(grid any) (open []bool, stride int)
	// FlowField is every cell's first step toward a goal, laid out as in Walkables.
	// It is nil unless the cache has one ready, which calls of Grid.Direction bring
	// about. It holds until the next edit. O(1).
	FlowField func(grid any, goalX, goalY int) []uint8
	// FlowStep turns an element of a flow field, which is below 16, into the results of Grid.Direction.
	FlowStep func(step uint8) (dx, dy int, ok bool)
)
