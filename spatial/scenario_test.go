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
func TestMovingAIScenarios(t *testing.T) {
	folder := cmp.Or(os.Getenv("NCSRUN_TEST_MAPS"), filepath.Join("..", "..", "shared", "maps"))
	files := must(filepath.Glob(filepath.Join(folder, "*.map.scen")))
	if len(files) == 0 {
		t.Skipf("no Moving AI scenarios in %s; set NCSRUN_TEST_MAPS to a folder that has some", folder)
	}
	for _, file := range files {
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
