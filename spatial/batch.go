package spatial

import "math"

// Journeys is many queries as columns of equal length. Coordinates are floored.
// To skip one at no cost, give it an X of -1.
type Journeys struct{ X, Y, GoalX, GoalY []float64 }

// A batch first works out where each answer lies and then fetches them in a
// tight loop, so that the cache misses of scattered units overlap.
const batchSize = 128

// cells returns cell 0, a wall, for both ends if either is outside the grid.
func (t *terrain) cells(journeys *Journeys, i int) (start, goal int) {
	x, y, goalX, goalY := journeys.X[i], journeys.Y[i], journeys.GoalX[i], journeys.GoalY[i]
	width, height := float64(t.width), float64(t.height)
	if x >= 0 && x < width && y >= 0 && y < height && goalX >= 0 && goalX < width && goalY >= 0 && goalY < height {
		return t.cell(int(x), int(y)), t.cell(int(goalX), int(goalY))
	}
	return 0, 0
}

// moveOffsets is each move as dx and dy.
var moveOffsets = func() (table [16][2]float64) {
	for m := range noWay {
		table[m] = [2]float64{float64(moveX[m]), float64(moveY[m])}
	}
	table[noWay] = [2]float64{math.NaN(), math.NaN()}
	return table
}()

// Directions is [Grid.Direction] for each journey, and faster for many. Where
// there is no way, dx and dy are NaN. They may be columns of journeys.
func (g *Grid) Directions(journeys Journeys, dx, dy []float64) {
	var places [batchSize]*move
	var found [batchSize]move
	for first := 0; first < len(journeys.X); first += batchSize {
		count := min(batchSize, len(journeys.X)-first)
		for i := range count {
			start, goal := g.cells(&journeys, first+i)
			if known := g.cache.find(goal); known != nil && known.moves != nil {
				places[i] = &known.moves[start]
			} else {
				found[i], places[i] = g.firstMove(start, goal), &found[i]
			}
		}
		for i, place := range places[:count] {
			found[i] = *place
		}
		for i, m := range found[:count] {
			dx[first+i], dy[first+i] = moveOffsets[m&15][0], moveOffsets[m&15][1]
		}
	}
}

// Distances is [Grid.Distance] for each journey, and faster for many. Where
// there is no way, the distance is NaN. distances may be a column of journeys.
func (g *Grid) Distances(journeys Journeys, distances []float64) {
	var places [batchSize]*uint32
	var found [batchSize]uint32
	var unknown uint32
	for first := 0; first < len(journeys.X); first += batchSize {
		count := min(batchSize, len(journeys.X)-first)
		for i := range count {
			start, goal := g.cells(&journeys, first+i)
			places[i] = &unknown
			if known := g.cache.find(goal); known != nil && known.lengths.low != nil && known.lengths.high == nil {
				places[i] = &known.lengths.low[start]
			}
		}
		for i, place := range places[:count] {
			found[i] = *place
		}
		for i, halves := range found[:count] {
			if halves != 0 {
				distances[first+i] = g.distanceOf(widen(halves))
			} else {
				distances[first+i] = g.distance(g.cells(&journeys, first+i))
			}
		}
	}
}
