package spatial

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/ncsrun/ncs/ecs"
)

func TestNearAllIsNearForEachPoint(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	odd := []float64{0, -3, 40, 1e200, math.Inf(1), math.NaN()}
	column := func(count int, size float64, oneIn int) (list []float64) {
		for range count {
			if list = append(list, math.Round(random.Float64()*size*4)/4); random.IntN(oneIn) == 0 {
				list[len(list)-1] = odd[random.IntN(len(odd))]
			}
		}
		return list
	}
	for round := range 120 {
		s, _ := NewSpace(3)
		if round%3 == 0 {
			s, _ = NewWrappedSpace(3, 30, 25)
		}
		world, entities := ecs.NewWorld(), make([]ecs.Entity, random.IntN(1500))
		for i := range entities {
			entities[i], _ = world.Spawn()
		}
		s.Add(entities, column(len(entities), 30, 3000), column(len(entities), 30, 3000))
		s.Build()
		for _, e := range entities[:min(round%4, len(entities))] {
			if s.Remove(e); round%4 == 3 {
				s.Set(e, 7, 7)
			}
		}
		xs, ys, radii := column(200, 34, 30), column(200, 34, 30), column(200, 5, 30)
		var got, want Hits
		ends, limit := make([]int, len(xs)), []int{math.MaxInt, 500}[round%2]
		done := s.NearAll(&got, xs, ys, radii, ends, limit)
		for i := range done {
			if s.Near(&want, xs[i], ys[i], radii[i]); ends[i] != len(want.DX) {
				t.Fatalf("round %d: point %d ends at %d, want %d", round, i, ends[i], len(want.DX))
			}
		}
		if !slices.Equal(got.Entities, want.Entities) || !slices.Equal(got.DX, want.DX) || !slices.Equal(got.DY, want.DY) {
			t.Fatalf("round %d: the hits differ", round)
		}
		if done < len(xs) && len(got.DX) < limit || len(got.DX)-8192 > limit {
			t.Fatalf("round %d: %d points gave %d hits, with a limit of %d", round, done, len(got.DX), limit)
		}
	}
}
