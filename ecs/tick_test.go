package ecs

import (
	"sync"
	"testing"

	"pgregory.net/rapid"
)

func TestASystemSeesItsQueuedChangesButNotItsWrites(t *testing.T) {
	inBothStorages(t, func(t *testing.T, w *World, sparse bool) {
		c := define(w, "c", sparse, Field{Name: "x"})
		entities := spawnMany(w, 3, c.Value())
		q, commands := w.Query(Filter{Changed: []*Component{c}}), w.NewCommands()
		equalSlices(t, q.Entities(0, nil), entities)
		other := w.Advance()
		write(c, entities[0], "x", Datum{})
		commands.Add(entities[1], c.Value(given(0, 0)))
		own := w.Advance()
		noError(t, commands.Apply())
		equalSlices(t, q.Entities(own, nil), entities[1:2])
		equalSlices(t, q.Entities(other, nil), entities[:2])
	})
}

func TestNobodyPaysForTicksUntilSomebodyWatches(t *testing.T) {
	w := NewWorld()
	c := define(w, "c", false, Field{Name: "x"})
	span, bytes := must(w.SpawnMany(1000, c.Value())), w.Bytes()
	w.Query(Filter{With: []*Component{c}})
	equal(t, c.Watched() || c.In(span.Table).ticks != nil, false)
	w.Query(Filter{Added: []*Component{c}})
	equal(t, w.Bytes()-bytes, 16*cap(span.Table.entities))
}

func TestAWholeBlockMarkStaysWithItsRows(t *testing.T) {
	w := NewWorld()
	c, tag := define(w, "c", false, Field{Name: "x"}), define(w, "tag", false)
	q, entities := w.Query(Filter{Changed: []*Component{c}}), spawnMany(w, blockSize+1, c.Value())
	since := w.Advance()
	c.Stores()[0].MarkRun(0, blockSize)
	// The unmarked last row moves into the marked block, and a marked row out.
	must(w.Add(entities[0], tag.Value()))
	equal(t, q.Matches(entities[blockSize], since), false)
	equal(t, q.Matches(entities[0], since), true)
	equal(t, q.Count(since), blockSize)
}

func TestGoroutinesMayMarkDifferentRows(t *testing.T) {
	w := NewWorld()
	c := define(w, "c", false, Field{Name: "x"})
	q, span := w.Query(Filter{Changed: []*Component{c}}), must(w.SpawnMany(2000, c.Value()))
	since, store := w.Advance(), c.In(span.Table)
	var group sync.WaitGroup
	for start := 0; start < 2000; start += 500 {
		group.Go(func() {
			store.MarkRun(start, start+490)
			store.MarkChanged(start + 495)
		})
	}
	group.Wait()
	equal(t, q.Count(since), 4*491)
}

func TestVersionFollowsMembershipAndWrites(t *testing.T) {
	inBothStorages(t, func(t *testing.T, w *World, sparse bool) {
		c, other := define(w, "c", sparse, Field{Name: "x"}), define(w, "other", false)
		e := must(w.Spawn())
		for i, step := range []struct {
			changes bool
			do      func()
		}{
			{true, func() { must(w.Add(e, c.Value())) }},
			{true, func() { write(c, e, "x", Datum{}) }},
			{true, func() { c.Stores()[0].MarkRun(0, 1) }},
			{false, func() { w.Advance() }},
			{false, func() { must(w.Add(e, other.Value())) }},
			{true, func() { must(w.Remove(e, c)) }},
			{true, func() { e = spawnMany(w, 1, c.Value())[0] }},
			{true, func() { w.Despawn(e) }},
		} {
			before := c.Version()
			if step.do(); (c.Version() != before) != step.changes {
				t.Fatalf("step %d: a change of version should be %v", i, step.changes)
			}
		}
	})
}

func TestEachReaderHasItsOwnViewOfActivity(t *testing.T) {
	w := NewWorld()
	c := define(w, "c", false, Field{Name: "x"})
	span := must(w.SpawnMany(2, c.Value()))
	table := span.Table
	equal(t, table.ActivitySince(0), Activity{Added: true})
	early := w.Advance()
	equal(t, table.ActivitySince(early).Dirty(), false)
	c.In(table).MarkChanged(0)
	late := w.Advance()
	w.Despawn(span.Entities()[0])
	equal(t, table.ActivitySince(late), Activity{Removed: true})
	equal(t, table.ActivitySince(early), Activity{Removed: true, Updated: true})
	equal(t, table.ActivitySince(early).Dirty(), true)
}

// Rows cross the edges of blocks while runs and whole blocks are marked.
func TestBlockTicksAreExactForEachRow(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		w := NewWorld()
		c, tag := define(w, "c", false), define(w, "tag", false)
		q, table := w.Query(Filter{Changed: []*Component{c}}), must(w.SpawnMany(3*blockSize+20, c.Value())).Table
		since, marked := w.Advance(), map[Entity]bool{}
		for range 20 {
			row := rapid.IntRange(0, 2).Draw(t, "block")*blockSize + rapid.IntRange(0, 2).Draw(t, "offset")
			switch e := table.entities[row]; rapid.IntRange(0, 3).Draw(t, "operation") {
			case 0:
				end := row + rapid.SampledFrom([]int{blockSize, 1, blockSize + 3}).Draw(t, "length")
				c.In(table).MarkRun(row, end)
				for _, e := range table.entities[row:end] {
					marked[e] = true
				}
			case 1:
				must(w.Add(e, tag.Value()))
				must(w.Remove(e, tag))
			case 2:
				since, marked = w.Advance(), map[Entity]bool{}
			case 3:
				w.Shrink()
			}
			changed := q.Entities(since, nil)
			equal(t, len(changed), len(marked))
			for _, e := range changed {
				if !marked[e] {
					t.Fatalf("entity %d was not marked", e)
				}
			}
		}
	})
}
