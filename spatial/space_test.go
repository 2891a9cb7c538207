package spatial

import (
	"math"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	"pgregory.net/rapid"

	"github.com/ncsrun/ncs/ecs"
)

// crowd is count entities at coordinates from draw.
func crowd(count int, draw func() float64) points {
	var all points
	for _, e := range must(ecs.NewWorld().SpawnMany(count)).Entities() {
		all.add(e, draw(), draw())
	}
	return all
}

func uniform(side float64) func() float64 {
	random := seeded(6)
	return func() float64 { return random.Float64() * side }
}

func (p *points) fill(s *Space) *Space {
	s.Reset()
	s.Add(p.entities, p.xs, p.ys)
	s.Build()
	return s
}

var extremes = []float64{0, 1e-200, -1e-170, 5e-324, 1e9, -1e18, 1e155, -1e300, math.MaxFloat64, math.Inf(1), math.Inf(-1), math.NaN()}

// coordinates are whole or not, so that ties and hits on the rim are common.
func coordinates(random *rand.Rand, spread float64, extremeShare int) func() float64 {
	return func() float64 {
		value := (random.Float64() - 0.5) * spread
		switch kind := random.IntN(100); {
		case kind < extremeShare:
			return extremes[random.IntN(len(extremes))]
		case kind < 60:
			return math.Round(value)
		}
		return value
	}
}

// shortestWayRound tries all three ways. It also returns to, wrapped.
func shortestWayRound(from, to, side float64) (offset, at float64) {
	modulo := func(x float64) float64 {
		if x = math.Mod(x, side); x < 0 {
			return math.Mod(x+side, side)
		}
		return x
	}
	direct := modulo(to) - modulo(from)
	offset = direct
	for _, round := range []float64{direct - side, direct + side} {
		if math.Abs(round) < math.Abs(offset) {
			offset = round
		}
	}
	return offset, modulo(to)
}

func checkAgainstBruteForce(t rapid.TB, s *Space, all *points, x, y, radius float64, except ecs.Entity) {
	var inside []member
	nearest, lowest := ecs.Entity(0), 0.0
	for i, e := range all.entities {
		dx, dy, px, py := all.xs[i]-x, all.ys[i]-y, all.xs[i], all.ys[i]
		if s.torus.width != 0 {
			dx, px = shortestWayRound(x, px, s.torus.width)
			dy, py = shortestWayRound(y, py, s.torus.height)
		}
		if squared := float64(dx*dx) + float64(dy*dy); squared <= radius*radius {
			inside = append(inside, member{cellAt(px, py, s.perUnit), e, dx, dy})
			if e != except && (nearest == 0 || squared < lowest) {
				nearest, lowest = e, squared
			}
		}
	}
	slices.SortFunc(inside, compareMembers)
	want := points{[]ecs.Entity{7}, []float64{8}, []float64{9}}
	for _, m := range inside {
		want.add(m.entity, m.x, m.y)
	}
	got := Hits{[]ecs.Entity{7}, []float64{8}, []float64{9}}
	s.Near(&got, x, y, radius)
	if !slices.Equal(got.Entities, want.entities) || !slices.Equal(got.DX, want.xs) || !slices.Equal(got.DY, want.ys) {
		t.Fatalf("Near(%v, %v, %v) = %v, want %v", x, y, radius, got, want)
	}
	if count := s.Count(x, y, radius); count != len(inside) {
		t.Fatalf("Count(%v, %v, %v) = %d, want %d", x, y, radius, count, len(inside))
	}
	if e, distance, ok := s.Nearest(x, y, radius, except); e != nearest || distance != math.Sqrt(lowest) || ok != (nearest != 0) {
		t.Fatalf("Nearest(%v, %v, %v) = %d at %v, want %d at %v", x, y, radius, e, distance, nearest, math.Sqrt(lowest))
	}
}

func TestSpacesMatchBruteForce(t *testing.T) { checkSpaces(t, false) }

func TestWrappedSpacesMatchBruteForce(t *testing.T) { checkSpaces(t, true) }

func checkSpaces(t *testing.T, wrap bool) {
	rapid.Check(t, func(t *rapid.T) {
		random := seeded(rapid.Uint64().Draw(t, "seed"))
		spread := []float64{0, 6, 60, 3000, 1e7}[random.IntN(5)]
		draw := coordinates(random, spread, []int{0, 0, 2, 40}[random.IntN(4)])
		radii := coordinates(random, []float64{10, spread, 3 * spread}[random.IntN(3)], 10)
		cell := []float64{8, 8, 1, 0.3, 1000, 5e-324, 1e300}[random.IntN(7)]
		s := must(NewSpace(cell))
		if sides := []float64{1, 10, 25.3, 64, 1 + spread}; wrap {
			s = must(NewWrappedSpace(cell, sides[random.IntN(5)], sides[random.IntN(5)]))
		}
		all := crowd(1+random.IntN(400), draw)
		for range 3 {
			// Runs of one, in any order, with some left out.
			s.Reset()
			for _, i := range random.Perm(len(all.entities)) {
				if all.xs[i] = draw(); random.IntN(5) == 0 {
					all.xs[i] = math.NaN()
				} else {
					s.Add(all.entities[i:i+1], all.xs[i:], all.ys[i:])
				}
			}
			s.Build()
			s.Trim()
			removals := random.IntN(11)
			for range 40 {
				i := random.IntN(len(all.entities))
				checkAgainstBruteForce(t, s, &all, draw(), draw(), radii(), 0)
				checkAgainstBruteForce(t, s, &all, all.xs[i], all.ys[i], radii(), all.entities[i])
				for range random.IntN(24) {
					if i = random.IntN(len(all.entities)); random.IntN(10) < removals {
						all.xs[i] = math.NaN()
						s.Remove(all.entities[i])
					} else if random.IntN(3) == 0 {
						all.xs[i] += random.Float64()
						s.Set(all.entities[i], all.xs[i], all.ys[i])
					} else {
						all.xs[i], all.ys[i] = draw(), draw()
						s.Set(all.entities[i], all.xs[i], all.ys[i])
					}
				}
			}
		}
	})
}

func TestALargeShuffledCrowd(t *testing.T) {
	for _, side := range []float64{1, 500, 1e6} {
		all := crowd(10_000, uniform(side))
		s := must(NewSpace(8))
		for _, i := range seeded(1).Perm(len(all.entities)) {
			s.Add(all.entities[i:i+1], all.xs[i:], all.ys[i:])
		}
		s.Build()
		checkAgainstBruteForce(t, s, &all, side/2, side/2, side/3, 0)
	}
}

func TestAnEmptySpace(t *testing.T) {
	var none points
	s := must(NewSpace(8))
	s.Remove(1 << 27)
	for _, radius := range extremes {
		checkAgainstBruteForce(t, s, &none, 0, 0, radius, 0)
		checkAgainstBruteForce(t, none.fill(must(NewSpace(8))), &none, 0, 0, radius, 0)
	}
}

func TestRemoveTellsAnEntityFromItsHeir(t *testing.T) {
	world := ecs.NewWorld()
	first := must(world.Spawn())
	world.Despawn(first)
	heir := points{[]ecs.Entity{must(world.Spawn())}, []float64{1}, []float64{1}}
	s := heir.fill(must(NewSpace(8)))
	s.Remove(first)
	checkAgainstBruteForce(t, s, &heir, 0, 0, 5, 0)
}

func TestAnHeirCanJoinBeforeItsForebearLeaves(t *testing.T) {
	world := ecs.NewWorld()
	old := points{[]ecs.Entity{must(world.Spawn())}, []float64{1}, []float64{1}}
	s := old.fill(must(NewSpace(8)))
	world.Despawn(old.entities[0])
	heir := points{[]ecs.Entity{must(world.Spawn())}, []float64{2}, []float64{2}}
	s.Set(heir.entities[0], 30, 30)
	s.Remove(old.entities[0])
	s.Set(heir.entities[0], 2, 2)
	checkAgainstBruteForce(t, s, &heir, 0, 0, 100, 0)
}

func TestMemoryGoesBackAfterALastingFallOnly(t *testing.T) {
	all, s := crowd(20_000, uniform(1000)), must(NewSpace(8))
	few := points{all.entities[:100], all.xs[:100], all.ys[:100]}
	shrinks := func() bool {
		before := cap(s.index.xs)
		s.Trim()
		return cap(s.index.xs) < before
	}
	all.fill(s)
	if few.fill(s); shrinks() {
		t.Fatal("it shrank in the period of its peak")
	}
	few.xs[0] = 500
	s.Set(few.entities[0], few.xs[0], few.ys[0])
	if !shrinks() || cap(s.index.xs) > 200 || cap(s.staged.xs)+cap(s.index.stagedCells) > 0 {
		t.Fatal("it kept its memory")
	}
	s.Set(few.entities[1], few.xs[1], few.ys[1])
	checkAgainstBruteForce(t, s, &few, 500, 500, 400, 0)
	all.fill(s)
	few.fill(s)
	for range 3 {
		if shrinks() {
			t.Fatal("it shrank as soon as before, though it had to grow again")
		}
	}
}

func TestCellSizeMustBePositiveAndFinite(t *testing.T) {
	for _, size := range []float64{0, -1, math.NaN(), math.Inf(1)} {
		if _, err := NewSpace(size); err == nil {
			t.Errorf("%v was accepted", size)
		}
	}
}

func TestASpaceDoesNotAllocateInTheSteadyState(t *testing.T) {
	for _, side := range []float64{200, 1e6} {
		all, s := crowd(2000, uniform(side)), must(NewSpace(8))
		slices.Reverse(all.entities)
		var hits Hits
		tick := func() {
			all.fill(s)
			for i, e := range all.entities[:100] {
				s.Set(e, all.ys[i], all.xs[i])
				hits.Reset()
				s.Near(&hits, all.xs[i], all.ys[i], 10)
				s.Nearest(all.xs[i], all.ys[i], 50, e)
			}
		}
		if allocations := testing.AllocsPerRun(3, tick); allocations != 0 {
			t.Errorf("%v allocations at side %v", allocations, side)
		}
	}
}

func TestGoroutinesShareASpace(t *testing.T) {
	all := crowd(500, uniform(100))
	s := all.fill(must(NewSpace(8)))
	s.Set(all.entities[0], all.xs[0], all.ys[0])
	var workers sync.WaitGroup
	for range 4 {
		workers.Go(func() {
			for i, e := range all.entities {
				checkAgainstBruteForce(goroutineT{t}, s, &all, all.xs[i], all.ys[i], 12, e)
			}
		})
	}
	workers.Wait()
}
