package spatial

import (
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// referenceLengths relaxes every step until nothing improves.
func referenceLengths(g *Grid, goal Point) map[Point]float64 {
	lengths := map[Point]float64{}
	if !g.Walkable(goal.X, goal.Y) {
		return lengths
	}
	lengths[goal] = 0
	for pending := []Point{goal}; len(pending) > 0; pending = pending[1:] {
		for m := range arrived {
			from, dx, dy := pending[0], int(moveX[m]), int(moveY[m])
			next := Point{from.X + dx, from.Y + dy}
			length := lengths[from] + stepPrice(g, from, next)
			if known, seen := lengths[next]; legalStep(g, from, dx, dy) && (!seen || length < known-1e-9) {
				lengths[next], pending = length, append(pending, next)
			}
		}
	}
	return lengths
}

// referencePath takes, at each cell, the first move that starts a shortest path.
func referencePath(g *Grid, lengths map[Point]float64, at Point) []Point {
	if _, reachable := lengths[at]; !reachable {
		return nil
	}
	path := []Point{at}
	for m := 0; lengths[at] > 0; m++ {
		dx, dy := int(moveX[m]), int(moveY[m])
		next := Point{at.X + dx, at.Y + dy}
		if legalStep(g, at, dx, dy) && math.Abs(lengths[next]+math.Hypot(float64(dx), float64(dy))-lengths[at]) < 1e-9 {
			path, at, m = append(path, next), next, -1
		}
	}
	return path
}

func expectPath(t rapid.TB, g *Grid, start, goal Point, want []Point) {
	distance, reachable := g.Distance(start.X, start.Y, goal.X, goal.Y)
	path, total, found := g.Path(nil, start.X, start.Y, goal.X, goal.Y)
	if followed := follow(g, start, goal); !slices.Equal(path, want) || !slices.Equal(followed, want) {
		t.Fatalf("from %v to %v: path %v, directions %v, want %v", start, goal, path, followed, want)
	}
	if reachable != (want != nil) || found != reachable || found && (distance != pathLength(g, want) || total != distance) {
		t.Fatalf("from %v to %v: distance %v %v, path length %v %v, for %v", start, goal, distance, reachable, total, found, want)
	}
}

func TestAnswersMatchTheReferenceWhateverIsCached(t *testing.T) {
	var total CacheStats
	rapid.Check(t, func(t *rapid.T) {
		random := seeded(rapid.Uint64().Draw(t, "seed"))
		width, height, walls := 1+random.IntN(28), 1+random.IntN(28), rapid.IntRange(0, 45).Draw(t, "walls")
		g := NewGrid(must(OpenGround(width, height)))
		g.SetCacheBudget(rapid.SampledFrom([]int{DefaultCacheBudget, 8000, 2000, 0}).Draw(t, "budget"))
		anywhere := func() Point { return Point{random.IntN(width), random.IntN(height)} }
		for i := range width * height {
			set(g, i%width, i/width, random.IntN(100) >= walls)
		}
		goals := []Point{anywhere(), anywhere(), anywhere()}
		starts := []Point{anywhere(), anywhere(), {-1, 0}, goals[0]}
		for range 36 {
			goal := goals[random.IntN(len(goals))]
			lengths := referenceLengths(g, goal)
			for range 1 + random.IntN(2)*random.IntN(4)*random.IntN(4)*random.IntN(12) {
				starts[0] = anywhere()
				start := starts[random.IntN(2)*random.IntN(len(starts))]
				expectPath(t, g, start, goal, referencePath(g, lengths, start))
			}
			for range random.IntN(4) {
				cell := anywhere()
				set(g, cell.X, cell.Y, random.IntN(100) >= walls)
			}
		}
		total.Searches += g.CacheStats().Searches
		total.Floods += g.CacheStats().Floods
		if g.SetCacheBudget(0); g.CacheStats().Bytes != 0 || g.CacheStats().Goals != 0 {
			t.Fatalf("an emptied cache holds %+v", g.CacheStats())
		}
	})
	if total.Searches < 1000 || total.Floods < 100 {
		t.Fatalf("the test did not exercise both kinds of search: %+v", total)
	}
}

func TestCornersAreNeverCut(t *testing.T) {
	expectPath(t, gridOf(".#", ".."), Point{0, 0}, Point{1, 1}, []Point{{0, 0}, {0, 1}, {1, 1}})
	expectPath(t, gridOf(".#", "#."), Point{0, 0}, Point{1, 1}, nil)
}

func TestEndsThatAreNotWalkable(t *testing.T) {
	g := gridOf(".#")
	expectPath(t, g, Point{}, Point{}, []Point{{}})
	for _, cell := range []Point{{1, 0}, {2, 0}, {0, -1}, {math.MaxInt, math.MinInt}} {
		expectPath(t, g, Point{}, cell, nil)
		expectPath(t, g, cell, Point{}, nil)
		expectPath(t, g, cell, cell, nil)
	}
}

func TestFloor(t *testing.T) {
	for coordinate, want := range map[float64]int{0: 0, 0.99: 0, 7.5: 7, -0.01: -1, 1e300: -1, math.Inf(-1): -1, math.NaN(): -1} {
		if got := Floor(coordinate); got != want {
			t.Errorf("Floor(%v) = %d, want %d", coordinate, got, want)
		}
	}
}

func TestIntegerCostsAreExactOnTheLargestGrid(t *testing.T) {
	const difference = diagonalCost*diagonalCost - 2*straightCost*straightCost
	if difference != 1 || straightCost <= maxCells {
		t.Fatalf("d² - 2s² = %v", difference)
	}
}

func TestPathsOfMoreThan65535Steps(t *testing.T) {
	const width, lanes = 2000, 40
	var rows []string
	for lane := range lanes {
		wall := strings.Repeat("#", width-1)
		rows = append(rows, strings.Repeat(".", width), []string{wall + ".", "." + wall}[lane%2])
	}
	g := gridOf(rows...)
	for range 2 {
		for lane := 0; lane < lanes; lane += 2 {
			if got, _ := g.Distance(0, 2*lane, 0, 0); got != float64(lane*(width+1)) {
				t.Fatalf("lane %d is %v away", lane, got)
			}
		}
	}
	if g.cache.find(g.cell(0, 0)).lengths.high == nil {
		t.Fatal("the test did not reach the wide table")
	}
}
