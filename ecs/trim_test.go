package ecs

import (
	"testing"

	"github.com/ncsrun/ncs/internal/slack"
)

func TestTrimFollowsALastingFall(t *testing.T) {
	inBothStorages(t, func(t *testing.T, w *World, sparse bool) {
		c := define(w, "c", sparse, Field{Name: "x"}, Field{Name: "y"}, Field{Name: "text", Kind: String})
		w.Query(Filter{Changed: []*Component{c}})
		const count, kept = 400_000, 1000
		entities, commands := spawnMany(w, count, c.Value(given(0, 5))), w.NewCommands()
		for _, e := range entities[kept:] {
			commands.Despawn(e)
		}
		noError(t, commands.Apply())
		full, before := w.Bytes(), saved(t, w)
		for tick := range 3 * slack.Period {
			if tick == slack.Period {
				equal(t, w.Bytes(), full)
			}
			w.Trim()
			commands.Trim()
		}
		checkConsistent(t, w)
		equalSlices(t, saved(t, w), before)
		equal(t, w.Bytes() < 16*count, true)
		equal(t, int(c.Stores()[0].columns[2].capacity) < 2*kept, true)
		equal(t, cap(commands.subjects.Items), 0)
	})
}

func TestTheWorldMayChangeBetweenTheStepsOfATrim(t *testing.T) {
	w := NewWorld()
	c := define(w, "c", false, Field{Name: "x"}, Field{Name: "y"}, Field{Name: "z"})
	for _, e := range spawnMany(w, 1_000_000, c.Value(given(2, 5)))[300_000:] {
		w.Despawn(e)
	}
	for len(w.chores) == 0 {
		w.Trim()
	}
	must(w.Plan([]Definition{{Name: "c", Fields: []Field{{Name: "z"}, {Name: "new", Kind: Uint8}}}})).Commit()
	for len(w.chores) > 0 {
		spawnMany(w, 30_000, c.Value(given(0, 5)))
		w.Trim()
	}
	checkConsistent(t, w)
	for _, z := range Column[float64](c.Stores()[0], 0) {
		if z != 5 {
			t.Fatalf("a row holds %v", z)
		}
	}
}
