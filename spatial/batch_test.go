package spatial

import (
	"math"
	"slices"
	"testing"
)

func journeysOf(units, goals []Point) (journeys Journeys) {
	for i, unit := range units {
		goal := goals[i%len(goals)]
		journeys.X, journeys.Y = append(journeys.X, float64(unit.X)+0.5), append(journeys.Y, float64(unit.Y)+0.99)
		journeys.GoalX, journeys.GoalY = append(journeys.GoalX, float64(goal.X)), append(journeys.GoalY, float64(goal.Y)+0.1)
	}
	return journeys
}

func TestBatchesAnswerAsSingleQueriesDo(t *testing.T) {
	batched, single, random := town(64), town(64), seeded(1)
	journeys := journeysOf(walkableCells(single, random, 3001), walkableCells(single, random, 5))
	draw := coordinates(random, 140, 20)
	for range 1000 {
		column := [][]float64{journeys.X, journeys.Y, journeys.GoalX, journeys.GoalY}[random.IntN(4)]
		column[random.IntN(len(column))] = draw()
	}
	journeys.X[3000], journeys.Y[3000] = journeys.GoalX[3000], journeys.GoalY[3000]
	inPlace := journeys
	inPlace.X = slices.Clone(journeys.X)
	batched.Distances(inPlace, inPlace.X)
	dxs, dys := make([]float64, len(journeys.X)), make([]float64, len(journeys.X))
	batched.Directions(journeys, dxs, dys)
	for i, got := range inPlace.X {
		x, y, goalX, goalY := Floor(journeys.X[i]), Floor(journeys.Y[i]), Floor(journeys.GoalX[i]), Floor(journeys.GoalY[i])
		want, _ := single.Distance(x, y, goalX, goalY)
		dx, dy, ok := single.Direction(x, y, goalX, goalY)
		if ok && (got != want || dxs[i] != float64(dx) || dys[i] != float64(dy)) ||
			!ok && (!math.IsNaN(got) || !math.IsNaN(dxs[i]) || !math.IsNaN(dys[i])) {
			t.Fatalf("journey %d: %v by %v, %v; want %v by %d, %d (%v)", i, got, dxs[i], dys[i], want, dx, dy, ok)
		}
	}
	again := func() {
		batched.Directions(journeys, dxs, dys)
		batched.Distances(journeys, dxs)
	}
	if allocations := testing.AllocsPerRun(5, again); allocations != 0 {
		t.Fatalf("%v allocations", allocations)
	}
}
