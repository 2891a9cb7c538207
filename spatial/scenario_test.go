// These searches run on one goroutine, and the race detector makes them very slow.
//go:build !race

package spatial

import (
	"cmp"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// The Moving AI benchmarks are not part of the project. NCSRUN_TEST_MAPS names a
// folder of their .map and .map.scen files.
func scenarioFiles(t testing.TB) []string {
	folder := cmp.Or(os.Getenv("NCSRUN_TEST_MAPS"), filepath.Join("..", "..", "shared", "maps"))
	files := must(filepath.Glob(filepath.Join(folder, "*.map.scen")))
	if len(files) == 0 {
		t.Skipf("no Moving AI scenarios in %s; set NCSRUN_TEST_MAPS to a folder that has some", folder)
	}
	return files
}

func TestMovingAIScenarios(t *testing.T) {
	for _, file := range scenarioFiles(t) {
		t.Run(filepath.Base(file), func(t *testing.T) {
			mapFile := strings.TrimSuffix(file, ".scen")
			g := NewGrid(must(ParseMap(mapFile, must(os.ReadFile(mapFile)))))
			lines := strings.Split(strings.TrimSpace(string(must(os.ReadFile(file)))), "\n")[1:]
			if len(lines) == 0 {
				t.Fatal("the file has no scenarios")
			}
			for _, line := range lines {
				checkScenario(t, g, line)
			}
		})
	}
}

func checkScenario(t *testing.T, g *Grid, line string) {
	var start, goal Point
	var optimal float64
	must(fmt.Sscan(strings.Join(strings.Fields(line)[4:], " "), &start.X, &start.Y, &goal.X, &goal.Y, &optimal))
	path := follow(g, start, goal)
	if len(path) == 0 || path[len(path)-1] != goal || !(math.Abs(pathLength(g, path)-optimal) <= 0.01) {
		t.Fatalf("%s: the directions lead through %v", line, path)
	}
	expectPath(t, g, start, goal, path)

	// A tenth of the scenarios also hold a flow field to the same path.
	if (start.X+goal.Y)%10 == 0 {
		moves := g.searcher.flood(&g.terrain, g.cell(goal.X, goal.Y))
		flowed := []Point{start}
		for cell := g.cell(start.X, start.Y); moves[cell] < arrived; flowed = append(flowed, g.point(cell)) {
			cell = g.step(cell, moves[cell])
		}
		if !slices.Equal(flowed, path) {
			t.Fatalf("%s: the flow field leads through %v, A* through %v", line, flowed, path)
		}
	}
}

// BenchmarkScenarios runs every scenario of a map on a new grid, so it includes the
// price of landmarks.
func BenchmarkScenarios(b *testing.B) {
	for _, file := range scenarioFiles(b) {
		plain := must(ParseMap(file, must(os.ReadFile(strings.TrimSuffix(file, ".scen")))))
		var ends []Point
		for _, line := range strings.Split(strings.TrimSpace(string(must(os.ReadFile(file)))), "\n")[1:] {
			var start, goal Point
			must(fmt.Sscan(strings.Join(strings.Fields(line)[4:], " "), &start.X, &start.Y, &goal.X, &goal.Y))
			ends = append(ends, start, goal)
		}
		roads, noise, random := make([]float64, plain.width*plain.height), make([]float64, plain.width*plain.height), seeded(1)
		for i := range roads {
			x, y := i%plain.width, i/plain.width
			if roads[i], noise[i] = 1, 0.5+4*random.Float64(); x%32 == 0 || y%32 == 0 {
				roads[i] = 0.5
			} else if (x/12*7+y/12*3)%5 == 0 {
				roads[i] = 4
			}
		}
		for i, source := range []*Source{plain, must(plain.WithCellCosts(roads)), must(plain.WithCellCosts(noise)), must(plain.WithCosts(map[rune]float64{'T': 4, '@': 4}))} {
			name := filepath.Base(file) + "/" + []string{"plain", "roads", "noise", "no_walls"}[i]
			b.Run(name+"/route", func(b *testing.B) {
				for b.Loop() {
					g := NewGrid(source)
					for pair := range slices.Chunk(ends, 2) {
						g.Distance(pair[0].X, pair[0].Y, pair[1].X, pair[1].Y)
					}
				}
				reportEach(b, len(ends)/2, "ns/search")
			})
			b.Run(name+"/flood", func(b *testing.B) {
				g, goal := NewGrid(source), ends[len(ends)-1]
				for b.Loop() {
					g.searcher.flood(&g.terrain, g.cell(goal.X, goal.Y))
				}
			})
		}
	}
}
