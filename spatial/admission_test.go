package spatial

import (
	"slices"
	"sync"
	"testing"
)

// march moves each unit one step toward its goal.
func march(g *Grid, units, goals []Point) {
	for i, unit := range units {
		goal := goals[i%len(goals)]
		dx, dy, _ := g.Direction(unit.X, unit.Y, goal.X, goal.Y)
		units[i] = Point{unit.X + dx, unit.Y + dy}
	}
}

func TestAThousandGoalsAreSearchedOnceEach(t *testing.T) {
	g, random := town(512), seeded(1)
	units, goals := walkableCells(g, random, 1000), walkableCells(g, random, 1000)
	for range 50 {
		march(g, units, goals)
	}
	if stats := g.CacheStats(); stats.Floods != 0 || stats.Searches > 1000 || stats.Searches < 900 {
		t.Fatalf("%+v", stats)
	}
}

func TestACrowdSharesOneFlowField(t *testing.T) {
	g, random := town(128), seeded(1)
	units, goals := walkableCells(g, random, 5000), walkableCells(g, random, 4)
	march(g, units, goals)
	if stats := g.CacheStats(); stats.Floods != 4 || stats.Searches > 100 {
		t.Fatalf("%+v", stats)
	}
	ask := func() {
		for _, unit := range units {
			g.Distance(unit.X, unit.Y, goals[0].X, goals[0].Y)
		}
		march(g, units, goals)
	}
	if allocations := testing.AllocsPerRun(3, ask); allocations != 0 {
		t.Fatalf("%v allocations", allocations)
	}
}

func TestFieldsBeyondTheBudgetDoNotThrash(t *testing.T) {
	g, random := town(256), seeded(2)
	const budget = 24 * 256 * 256
	g.SetCacheBudget(budget)
	goals, units := walkableCells(g, random, 30), walkableCells(g, random, 30*8)
	var settled CacheStats
	for tick := range 40 {
		// Visiting goal by goal is the worst order for evicting the least recently used.
		for i := range goals {
			march(g, units[i*8:][:8], goals[i:i+1])
		}
		if g.CacheStats().Bytes > budget {
			t.Fatalf("over budget: %+v", g.CacheStats())
		}
		if tick == 19 {
			settled = g.CacheStats()
		}
	}
	if stats := g.CacheStats(); stats.Floods == 0 || stats.Floods > settled.Floods || stats.Searches > settled.Searches {
		t.Fatalf("from %+v to %+v", settled, stats)
	}
}

func TestFieldsNoLongerUsedMakeWay(t *testing.T) {
	g, random := town(128), seeded(3)
	g.SetCacheBudget(5 * 128 * 128)
	for range 5 {
		units, goals := walkableCells(g, random, 1000), walkableCells(g, random, 2)
		march(g, units, goals)
		before := g.CacheStats()
		if march(g, walkableCells(g, random, 1000), goals); g.CacheStats() != before {
			t.Fatalf("new goals have no fields: from %+v to %+v", before, g.CacheStats())
		}
	}
}

func TestAnUnreachableGoalNeedsNoSearch(t *testing.T) {
	g := gridOf("..#..", "..#..")
	expectPath(t, g, Point{0, 0}, Point{4, 1}, nil)
	if stats := g.CacheStats(); stats != (CacheStats{}) {
		t.Fatalf("%+v", stats)
	}
}

func TestGoroutinesShareAGrid(t *testing.T) {
	for _, budget := range []int{DefaultCacheBudget, 40_000} {
		alone, shared, random := town(64), town(64), seeded(4)
		shared.SetCacheBudget(budget)
		starts, goals := walkableCells(alone, random, 1500), walkableCells(alone, random, 12)
		// Some fields wait for repair when the goroutines start.
		march(shared, slices.Clone(starts), goals[:4])
		for _, cell := range starts[:10] {
			set(alone, cell.X, cell.Y, false)
			set(shared, cell.X, cell.Y, false)
		}
		var paths [][]Point
		for i, start := range starts {
			paths = append(paths, follow(alone, start, goals[i%len(goals)]))
		}
		var workers sync.WaitGroup
		for worker := range 4 {
			workers.Go(func() {
				for n := range starts {
					i := (n + worker*7) % len(starts)
					expectPath(goroutineT{t}, shared, starts[i], goals[i%len(goals)], paths[i])
				}
			})
		}
		workers.Wait()
	}
}

// goroutineT reports failures without ending a goroutine that is not the test's.
type goroutineT struct{ *testing.T }

func (t goroutineT) Fatalf(format string, arguments ...any) { t.Errorf(format, arguments...) }
