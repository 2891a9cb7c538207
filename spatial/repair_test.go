package spatial

import (
	"slices"
	"testing"

	"pgregory.net/rapid"
)

// crowdTo asks until the goal has a flow field with lengths.
func crowdTo(g *Grid, goal Point) {
	for i := range g.Width() * g.Height() {
		g.Distance(i%g.Width(), i/g.Width(), goal.X, goal.Y)
	}
}

func TestARepairedFieldEqualsAFreshOne(t *testing.T) {
	repairs := 0
	rapid.Check(t, func(t *rapid.T) {
		const side = 28
		random, walls := seeded(rapid.Uint64().Draw(t, "seed")), rapid.IntRange(2, 42).Draw(t, "walls")
		g, goal := NewGrid(must(OpenGround(side, side))), Point{random.IntN(side), random.IntN(side)}
		edit := func(count int) {
			for range count {
				if x, y := random.IntN(side), random.IntN(side); (Point{x, y}) != goal {
					set(g, x, y, random.IntN(100) >= walls)
				}
			}
		}
		edit(3 * side * side)
		for range 25 {
			edit(1 + random.IntN(3)*random.IntN(10))
			crowdTo(g, goal)
			field := g.cache.find(g.cell(goal.X, goal.Y))
			if field.lengths.low == nil {
				continue
			}
			fresh := g.searcher.flood(&g.terrain, g.cell(goal.X, goal.Y))
			if !slices.Equal(field.moves, fresh) || !slices.Equal(field.lengths.low, g.searcher.measure(&g.terrain, fresh).low) {
				t.Fatal("the field differs from a fresh one")
			}
		}
		repairs += g.CacheStats().Repairs
	})
	if repairs < 1000 {
		t.Fatalf("only %d repairs were tried", repairs)
	}
}

func TestAWallOfManyCellsIsOneRepair(t *testing.T) {
	g, goal := NewGrid(must(OpenGround(100, 100))), Point{5, 50}
	crowdTo(g, goal)
	before := g.CacheStats()
	for y := 40; y < 60; y++ {
		set(g, 80, y, false)
	}
	crowdTo(g, goal)
	if after := g.CacheStats(); after.Repairs != 1 || after.Floods != before.Floods || after.Searches != before.Searches {
		t.Fatalf("from %+v to %+v", before, after)
	}
}
