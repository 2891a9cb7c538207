package spatial

import (
	"fmt"
	"math"
	"testing"
)

func reportEach(b *testing.B, count int, unit string) {
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*count), unit)
}

// BenchmarkCached asks for 100K scattered units on a 512 by 512 map.
func BenchmarkCached(b *testing.B) {
	for _, goalCount := range []int{16, 128} {
		g, random := town(512), seeded(1)
		units, goals := walkableCells(g, random, 100_000), walkableCells(g, random, goalCount)
		run := func(name string, tick func()) {
			b.Run(fmt.Sprintf("%s/goals=%d", name, goalCount), func(b *testing.B) {
				for range 8 {
					tick()
				}
				for b.Loop() {
					tick()
				}
				reportEach(b, len(units), "ns/unit")
			})
		}
		run("direction", func() {
			for i, unit := range units {
				g.Direction(unit.X, unit.Y, goals[i&(goalCount-1)].X, goals[i&(goalCount-1)].Y)
			}
		})
		journeys, dx, dy := journeysOf(units, goals), make([]float64, len(units)), make([]float64, len(units))
		run("directions", func() { g.Directions(journeys, dx, dy) })
		run("distances", func() { g.Distances(journeys, dx) })
		run("distance", func() {
			for i, unit := range units {
				g.Distance(unit.X, unit.Y, goals[i&(goalCount-1)].X, goals[i&(goalCount-1)].Y)
			}
		})
	}
}

func BenchmarkThousandGoals(b *testing.B) {
	g, random := town(512), seeded(1)
	starts, goals := walkableCells(g, random, 1000), walkableCells(g, random, 1000)
	units := make([]Point, len(starts))
	b.Run("first_tick", func(b *testing.B) {
		for b.Loop() {
			g.SetCacheBudget(0)
			g.SetCacheBudget(DefaultCacheBudget)
			copy(units, starts)
			march(g, units, goals)
		}
	})
	b.Run("later_tick", func(b *testing.B) {
		copy(units, starts)
		march(g, units, goals)
		for tick := 0; b.Loop(); tick++ {
			if tick%100 == 0 {
				copy(units, starts)
			}
			march(g, units, goals)
		}
	})
}

func BenchmarkFlood512(b *testing.B) {
	g := town(512)
	goal := walkableCells(g, seeded(1), 1)[0]
	for b.Loop() {
		g.searcher.flood(&g.terrain, g.cell(goal.X, goal.Y))
	}
}

// BenchmarkRepair512 flips one cell and asks for a goal that has a flow field.
func BenchmarkRepair512(b *testing.B) {
	g := town(512)
	cells := walkableCells(g, seeded(1), 1001)
	goal := cells[1000]
	crowdTo(g, goal)
	for i := 0; b.Loop(); i++ {
		cell := cells[i/2%1000]
		set(g, cell.X, cell.Y, i%2 == 1)
		g.Direction(goal.X, goal.Y, goal.X, goal.Y)
	}
}

// BenchmarkSpace has 100K members, about ten of them within each query's radius.
func BenchmarkSpace(b *testing.B) {
	const members, radius = 100_000, 8
	for _, layout := range []string{"compact", "scattered"} {
		all, s := crowd(members, uniform(math.Sqrt(members*math.Pi*radius*radius/10))), must(NewSpace(radius))
		if layout == "scattered" {
			all.xs[0] = 1e9
		}
		run := func(name string, each func(i int)) {
			b.Run(name+"/"+layout, func(b *testing.B) {
				all.fill(s)
				b.ReportAllocs()
				for b.Loop() {
					for i := range members {
						each(i)
					}
				}
				reportEach(b, members, "ns/member")
			})
		}
		var hits Hits
		run("build", func(i int) {
			if i == 0 {
				all.fill(s)
			}
		})
		run("near", func(i int) {
			hits.Reset()
			s.Near(&hits, all.xs[i], all.ys[i], radius)
		})
		run("step", func(i int) { s.Set(all.entities[i/16*16], all.xs[i/16*16]+float64(i%16), all.ys[i/16*16]) })
		run("nearest", func(i int) { s.Nearest(all.xs[i], all.ys[i], 1000, all.entities[i]) })
	}
}

func BenchmarkAlternateSetAndCount(b *testing.B) {
	for _, members := range []int{10_000, 100_000} {
		b.Run(fmt.Sprint(members), func(b *testing.B) {
			all := crowd(members, uniform(4*math.Sqrt(float64(members))))
			for b.Loop() {
				s := must(NewSpace(8))
				for i, e := range all.entities {
					s.Count(all.xs[i], all.ys[i], 8)
					s.Set(e, all.xs[i], all.ys[i])
				}
			}
			reportEach(b, members, "ns/member")
		})
	}
}
