package spatial

import (
	"math"
	"math/rand/v2"

	_ "github.com/ncsrun/ncs/internal/seeded"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func seeded(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, 0)) }

func gridOf(rows ...string) *Grid { return NewGrid(must(FromRows(rows))) }

func set(g *Grid, x, y int, walkable bool) {
	if err := g.SetWalkable(x, y, walkable); err != nil {
		panic(err)
	}
}

// town is a square map strewn with buildings.
func town(side int) *Grid {
	g, random := NewGrid(must(OpenGround(side, side))), seeded(5)
	for range side * side / 700 {
		left, top, width, height := random.IntN(side-24), random.IntN(side-24), 2+random.IntN(22), 2+random.IntN(22)
		for i := range width * height {
			set(g, left+i%width, top+i/width, false)
		}
	}
	return g
}

func walkableCells(g *Grid, random *rand.Rand, count int) (cells []Point) {
	for len(cells) < count {
		if x, y := random.IntN(g.Width()), random.IntN(g.Height()); g.Walkable(x, y) {
			cells = append(cells, Point{x, y})
		}
	}
	return cells
}

func legalStep(g *Grid, from Point, dx, dy int) bool {
	return max(dx, -dx, dy, -dy) == 1 && g.Walkable(from.X, from.Y) &&
		g.Walkable(from.X+dx, from.Y+dy) && g.Walkable(from.X+dx, from.Y) && g.Walkable(from.X, from.Y+dy)
}

// pathLength is NaN for a path with an illegal step.
func pathLength(g *Grid, path []Point) float64 {
	straight, diagonal := 0.0, 0.0
	for i, to := range path[1:] {
		switch dx, dy := to.X-path[i].X, to.Y-path[i].Y; {
		case !legalStep(g, path[i], dx, dy):
			return math.NaN()
		case dx != 0 && dy != 0:
			diagonal++
		default:
			straight++
		}
	}
	return straight + float64(diagonal*math.Sqrt2)
}

// follow lists the cells that Direction leads through.
func follow(g *Grid, at, goal Point) (path []Point) {
	for range g.Width() * g.Height() {
		dx, dy, ok := g.Direction(at.X, at.Y, goal.X, goal.Y)
		if !ok {
			return nil
		}
		if path = append(path, at); dx == 0 && dy == 0 {
			break
		}
		at = Point{at.X + dx, at.Y + dy}
	}
	return path
}
