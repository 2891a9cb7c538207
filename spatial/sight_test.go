package spatial

import (
	"math"
	"math/rand/v2"
	"testing"

	"pgregory.net/rapid"
)

func strewn(random *rand.Rand) *Grid {
	g, walls := NewGrid(must(OpenGround(1+random.IntN(14), 1+random.IntN(14)))), random.IntN(4)*random.IntN(35)
	for i := range g.Width() * g.Height() {
		set(g, i%g.Width(), i/g.Width(), random.IntN(100) >= walls)
	}
	return g
}

// referenceSees tries every wall and corner, in doubled coordinates, where centres are whole.
func referenceSees(g *Grid, a, b Point) bool {
	side := func(x, y int) int { return (2*x-2*a.X-1)*(b.Y-a.Y) - (2*y-2*a.Y-1)*(b.X-a.X) }
	left, right, top, bottom := min(a.X, b.X), max(a.X, b.X), min(a.Y, b.Y), max(a.Y, b.Y)
	for y := top; y <= bottom; y++ {
		for x := left; x <= right; x++ {
			p, q, r, s := side(x, y), side(x+1, y), side(x, y+1), side(x+1, y+1)
			if cell := (Point{x, y}); cell != a && cell != b && !g.Walkable(x, y) && min(p, q, r, s) < 0 && max(p, q, r, s) > 0 {
				return false
			}
			if x > left && y > top && p == 0 {
				rising := oneIf((b.X-a.X)*(b.Y-a.Y) < 0)
				if !g.Walkable(x-rising, y-1) && !g.Walkable(x-1+rising, y) {
					return false
				}
			}
		}
	}
	return g.inside(a.X, a.Y) && g.inside(b.X, b.Y)
}

func TestSightMatchesBruteForce(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		random := seeded(rapid.Uint64().Draw(t, "seed"))
		g := strewn(random)
		for range 300 {
			a, b := Point{random.IntN(g.Width() + 1), random.IntN(g.Height())}, Point{random.IntN(g.Width()), random.IntN(g.Height()+1) - 1}
			if want := referenceSees(g, a, b); g.Sees(a.X, a.Y, b.X, b.Y) != want || g.Sees(b.X, b.Y, a.X, a.Y) != want {
				t.Fatalf("between %v and %v, want %v", a, b, want)
			}
		}
	})
}

func TestSightPastCorners(t *testing.T) {
	if !gridOf(".#", "..").Sees(0, 0, 1, 1) || gridOf(".#", "#.").Sees(0, 0, 1, 1) || !gridOf("#.", ".#").Sees(0, 0, 1, 1) {
		t.Fatal("one wall may be grazed, two block, and the ends never do")
	}
}

func TestNearestWalkableMatchesBruteForce(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		random := seeded(rapid.Uint64().Draw(t, "seed"))
		g := strewn(random)
		for range 50 {
			x, y := random.Float64()*30-8, random.Float64()*30-8
			want, lowest := Point{}, math.Inf(1)
			for i := range g.Width() * g.Height() {
				cell := Point{i % g.Width(), i / g.Width()}
				if squared := squaredLength(float64(cell.X)-math.Floor(x), float64(cell.Y)-math.Floor(y)); g.Walkable(cell.X, cell.Y) && squared < lowest {
					want, lowest = cell, squared
				}
			}
			if got, ok := g.NearestWalkable(x, y); got != want || ok == math.IsInf(lowest, 1) {
				t.Fatalf("from %v, %v: %v (%v), want %v", x, y, got, ok, want)
			}
		}
		if _, ok := g.NearestWalkable(math.NaN(), 0); ok {
			t.Fatal("something is near NaN")
		}
	})
}
