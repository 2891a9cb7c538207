package ecs

import "testing"

func TestAQueryFollowsTablesAsTheyFillAndEmpty(t *testing.T) {
	w := NewWorld()
	a, b := define(w, "a", false), define(w, "b", false)
	q := w.Query(Filter{With: []*Component{a}})
	equal(t, len(q.Tables()), 0)
	first, later := must(w.Spawn(a.Value())), must(w.Spawn(a.Value(), b.Value()))
	equalSlices(t, q.Entities(0, nil), []Entity{first, later})
	w.Despawn(first)
	equal(t, len(q.Tables()), 1)
	first = must(w.Spawn(a.Value()))
	// More flips than the world remembers.
	for range len(w.flips.recent) {
		w.Despawn(must(w.Spawn(b.Value())))
	}
	equalSlices(t, q.Entities(0, nil), []Entity{first, later})
	equal(t, q.Whole(), true)
}

func TestTheSmallestSourceLeads(t *testing.T) {
	w := NewWorld()
	common, rare := define(w, "common", false), define(w, "rare", false)
	many, few := define(w, "many", true), define(w, "few", true)
	spawnMany(w, 1000, common.Value(), many.Value())
	spawnMany(w, 2, common.Value(), many.Value(), few.Value())
	e := must(w.Spawn(common.Value(), many.Value(), few.Value(), rare.Value()))
	rareTable, _ := w.locate(e)
	spans := func(with ...*Component) []Span { return w.Query(Filter{With: with}).Spans(0, nil) }
	equalSlices(t, spans(common, many, few), []Span{{few.set, 0, 3}})
	equalSlices(t, spans(many, rare), []Span{{rareTable, 0, 1}})
	equalSlices(t, spans(common, many), []Span{{many.set, 0, 1003}})
	equal(t, w.Query(Filter{Without: []*Component{few}}).Whole(), false)
}

func TestChangedAnyJoinsTheTicksOfOneTable(t *testing.T) {
	w := NewWorld()
	a, b := define(w, "a", false), define(w, "b", false)
	q, table := w.Query(Filter{ChangedAny: []*Component{a, b}}), must(w.SpawnMany(5*blockSize, a.Value(), b.Value())).Table
	since := w.Advance()
	a.In(table).MarkRun(250, 256)
	b.In(table).MarkRun(253, 600)
	b.In(table).MarkChanged(5*blockSize - 1)
	equalSlices(t, q.Spans(since, nil), []Span{{table, 250, 600}, {table, 5*blockSize - 1, 5 * blockSize}})
}

func TestAStructuralChangeInsideAllPanics(t *testing.T) {
	w := NewWorld()
	spawnMany(w, 2)
	panicsWith(t, "Commands", func() {
		for span := range w.Query(Filter{}).All(0) {
			w.Despawn(span.Entities()[0])
		}
	})
}
