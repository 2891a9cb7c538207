package spatial

import (
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func setCost(g *Grid, x, y int, cost float64) {
	if err := g.SetCost(x, y, cost); err != nil {
		panic(err)
	}
}

var palettes = [][]float64{
	{1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 4, 0.5},
	{1, 2},
	{0.5, 1.5, 1, 0.25},
	{0.1, 0.2, 0.3, 1.0 / 3},
	{1, 1, 1, 1, 0.002, 300},
	{1, 1, 1, 1, 1, 1 << 20}, // beyond the fine scale
	{math.Pi, math.E, 1, 1e-20},
}

func stepPrice(g *Grid, from, to Point) float64 {
	a, _ := g.Cost(from.X, from.Y)
	b, _ := g.Cost(to.X, to.Y)
	return math.Hypot(float64(to.X-from.X), float64(to.Y-from.Y)) * (a + b) / 2
}

// copyOf has the same cells, and nothing cached.
func copyOf(g *Grid) *Grid {
	fresh := NewGrid(g.Source())
	for _, edit := range g.Edits() {
		set(fresh, edit.X, edit.Y, edit.Walkable)
	}
	for _, edit := range g.CostEdits() {
		setCost(fresh, edit.X, edit.Y, edit.Cost)
	}
	return fresh
}

func checkCheapest(t rapid.TB, g, fresh *Grid, lengths map[Point]float64, start, goal Point) {
	path, total, found := g.Path(nil, start.X, start.Y, goal.X, goal.Y)
	want, reachable := lengths[start]
	if found != reachable || math.Abs(total-want) > 1e-7*max(1, want) {
		t.Fatalf("from %v to %v: %v (%v), want %v (%v)", start, goal, total, found, want, reachable)
	}
	paid := 0.0
	for i := 1; i < len(path); i++ {
		paid += stepPrice(g, path[i-1], path[i])
	}
	if found && (math.IsNaN(pathLength(g, path)) || math.Abs(paid-total) > 1e-7*max(1, want)) {
		t.Fatalf("%v costs %v, not %v", path, paid, total)
	}
	distance, _ := g.Distance(start.X, start.Y, goal.X, goal.Y)
	fresh.SetCacheBudget(0)
	alone, _, _ := fresh.Path(nil, start.X, start.Y, goal.X, goal.Y)
	back, _ := fresh.Distance(goal.X, goal.Y, start.X, start.Y)
	if distance != total || back != total || !slices.Equal(alone, path) || !slices.Equal(follow(g, start, goal), path) {
		t.Fatalf("from %v to %v: %v by %v; distance %v, back %v, uncached %v", start, goal, total, path, distance, back, alone)
	}
}

func TestCostsMatchBruteForceUnderEditsWhateverIsCached(t *testing.T) {
	var total CacheStats
	withLandmarks := 0
	rapid.Check(t, func(t *rapid.T) {
		random := seeded(rapid.Uint64().Draw(t, "seed"))
		width, height, walls, palette := 1+random.IntN(20), 1+random.IntN(20), random.IntN(35), palettes[random.IntN(len(palettes))]
		g := NewGrid(must(OpenGround(width, height)))
		g.SetCacheBudget([]int{DefaultCacheBudget, DefaultCacheBudget, 40_000, 0}[random.IntN(4)])
		anywhere := func() Point { return Point{random.IntN(width), random.IntN(height)} }
		edit := func(count int) {
			for range count {
				if cell := anywhere(); random.IntN(3) == 0 {
					set(g, cell.X, cell.Y, random.IntN(100) >= walls)
				} else {
					setCost(g, cell.X, cell.Y, palette[random.IntN(len(palette))])
				}
			}
		}
		edit(random.IntN(3) * width * height)
		goals, regular := []Point{anywhere(), anywhere(), {}}, anywhere()
		for range 20 {
			goals[2] = anywhere()
			goal, fresh := goals[random.IntN(len(goals))], copyOf(g)
			if fresh.Digest() != g.Digest() {
				t.Fatal("a copy has another digest")
			}
			if random.IntN(8) == 0 {
				crowdTo(g, goal)
			}
			lengths := referenceLengths(g, goal)
			checkCheapest(t, g, fresh, lengths, regular, goal)
			for range random.IntN(3) * random.IntN(3) {
				checkCheapest(t, g, fresh, lengths, anywhere(), goal)
			}
			withLandmarks += oneIf(g.cache.landmarks.count > 0)
			edit(random.IntN(3))
		}
		stats := g.CacheStats()
		total.Searches, total.Floods, total.Repairs = total.Searches+stats.Searches, total.Floods+stats.Floods, total.Repairs+stats.Repairs
		if g.SetCacheBudget(0); g.CacheStats().Bytes != 0 {
			t.Fatalf("an emptied cache holds %+v", g.CacheStats())
		}
	})
	if total.Searches < 500 || total.Floods < 50 || total.Repairs < 50 || withLandmarks < 50 {
		t.Fatalf("the test missed a kind of search: %+v, %d rounds with landmarks", total, withLandmarks)
	}
}

func TestEverydayCostsGiveExactDistances(t *testing.T) {
	g := NewGrid(must(must(FromRows([]string{".~=,,.", "......", "......", "......"})).WithCosts(map[rune]float64{'~': 1.25, '=': 0.5, ',': 0.1})))
	for _, c := range []struct {
		from, to Point
		want     float64
	}{{Point{0, 0}, Point{2, 0}, 2}, {Point{3, 0}, Point{4, 0}, 0.1}, {Point{0, 1}, Point{2, 3}, 2 * math.Sqrt2}} {
		if got, _ := g.Distance(c.from.X, c.from.Y, c.to.X, c.to.Y); got != c.want {
			t.Errorf("from %v to %v is %v, want %v", c.from, c.to, got, c.want)
		}
	}
}

func TestAWallKeepsItsCostForWhenItIsOpened(t *testing.T) {
	g := gridOf(".#.")
	pristine := g.Digest()
	setCost(g, 1, 0, 3)
	if _, ok := g.Cost(1, 0); ok || g.Digest() == pristine {
		t.Fatal("the wall has a cost, or the edit is not in the digest")
	}
	set(g, 1, 0, true)
	if distance, _ := g.Distance(0, 0, 2, 0); distance != 4 {
		t.Fatalf("distance %v", distance)
	}
	set(g, 1, 0, false)
	if setCost(g, 1, 0, 1); g.Digest() != pristine || g.weighted() {
		t.Fatal("undoing the edits left a trace")
	}
}

func TestBadCostsAreRefused(t *testing.T) {
	g := gridOf("..")
	for _, cost := range []float64{0, -1, math.NaN(), math.Inf(1), 2e9} {
		_, byChar := g.Source().WithCosts(map[rune]float64{'~': cost})
		_, byCell := g.Source().WithCellCosts([]float64{1, cost})
		for _, err := range []error{g.SetCost(0, 0, cost), byChar, byCell} {
			if err == nil || !strings.Contains(err.Error(), "a cost must be above 0") {
				t.Errorf("%v: %v", cost, err)
			}
		}
	}
	if g.SetCost(2, 0, 1) == nil || len(g.CostEdits()) != 0 {
		t.Error("a refused edit was made")
	}
}

func TestASearchInASmallRegionLeavesTheLandmarksOfALargeOne(t *testing.T) {
	const size = 40
	source, _ := OpenGround(size, size)
	g := NewGrid(source)
	for y := range size {
		_ = g.SetWalkable(1, y, false)
		_ = g.SetCost(size/2, y, 0.5)
	}
	large := g.cell(size-1, 0)
	for goal := range size * size / 2 {
		g.Distance(size-1, 0, 2+goal%(size-2), size-1-goal/size)
	}
	if g.Distance(0, 0, 0, size-1); !g.cache.landmarks.cover(large) {
		t.Error("the large region has no landmarks")
	}
}
