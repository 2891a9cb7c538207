package ecs

import "testing"

var everyKind = []Field{
	{Name: "f64", Default: number(Float64, 1.5)},
	{Name: "f32", Kind: Float32, Default: number(Float32, 2.5)},
	{Name: "i32", Kind: Int32, Default: number(Int32, -3)},
	{Name: "u8", Kind: Uint8},
	{Name: "bool", Kind: Bool, Default: Datum{Bits: 1}},
	{Name: "enum", Kind: Enum, Names: []string{"a", "b"}},
	{Name: "string", Kind: String, Default: Datum{Text: "text"}},
	{Name: "ref", Kind: Ref},
	{Name: "any", Kind: Any, Default: box("default")},
}

func TestReusedRowsTakeTheirDefaults(t *testing.T) {
	inBothStorages(t, func(t *testing.T, w *World, sparse bool) {
		c, target := define(w, "c", sparse, everyKind...), must(w.Spawn())
		dirty := c.Value(given(0, 9), Assignment{3, Datum{Bits: 9}}, Assignment{5, Datum{Bits: 1}}, refTo(7, target), Assignment{8, box("x")})
		for _, e := range spawnMany(w, 5, dirty) {
			w.Despawn(e)
		}
		for _, e := range append([]Entity{must(w.Spawn(c.Value()))}, spawnMany(w, 6, c.Value())...) {
			for _, field := range everyKind {
				equal(t, read(c, e, field.Name), *field.initial())
			}
		}
	})
}

func TestSpawnManyGrowsOnceAndClonesAnyValues(t *testing.T) {
	w := NewWorld()
	w.SetAnyHandler(boxHandler{})
	c := define(w, "c", false, everyKind...)
	span := must(w.SpawnMany(1000, c.Value(Assignment{8, box("x")})))
	boxes := Column[any](c.In(span.Table), 8)
	equal(t, boxes[0] != boxes[1], true)
	equal(t, unbox(Datum{Any: boxes[999]}), "x")
	base := c.In(span.Table).Base(0)
	must(w.Spawn(c.Value()))
	equal(t, c.In(span.Table).Base(0), base)
	equal(t, cap(span.Table.entities) < 1100, true)
}

func TestAddReportsWhetherItDidAnything(t *testing.T) {
	inBothStorages(t, func(t *testing.T, w *World, sparse bool) {
		c, e := define(w, "c", sparse, Field{Name: "x"}), must(w.Spawn())
		equal(t, must(w.Add(e, c.Value())), true)
		equal(t, must(w.Add(e, c.Value())), false)
		equal(t, must(w.Add(e, c.Value(given(0, 0)))), true)
	})
}

func TestABadValueSpawnsNothing(t *testing.T) {
	w := NewWorld()
	c := define(w, "c", false, everyKind...)
	bad := c.Value(Assignment{5, Datum{Bits: 2}})
	panicsWith(t, "c.enum", func() { _, _ = w.Spawn(bad) })
	panicsWith(t, "c.enum", func() { _, _ = w.SpawnMany(3, bad) })
	panicsWith(t, "out of range", func() { _, _ = w.Spawn(c.Value(given(99, 0))) })
	equal(t, w.Len(), 0)
}

func TestSteadyChangesDoNotAllocate(t *testing.T) {
	w := NewWorld()
	p, v := MustRegister[position](w), MustRegister[velocity](w, WithSparseStorage())
	text := define(w, "text", false, Field{Name: "text", Kind: String})
	q, x := w.Query(Filter{Changed: []*Component{p.Component}}), FieldOf[float64](p.Component, "x")
	commands, call := w.NewCommands(), func(Entity, uint64) {}
	equal(t, testing.AllocsPerRun(100, func() {
		since := w.Advance()
		e := must(w.Spawn(p.Value(position{1, 2})))
		must(w.Add(e, v.Value(velocity{}), text.Value(Assignment{0, Datum{Text: "a"}})))
		for span := range q.All(since) {
			x.Write(span)[0]++
			commands.Add(must(commands.Spawn(p.Value(position{}))), text.Value(Assignment{0, Datum{Text: "b"}}))
			commands.Remove(e, p.Component, v.Component)
			commands.Call(call, e, 1)
			commands.Despawn(e)
		}
		noError(t, commands.Apply())
		w.Despawn(q.First(0))
	}), 0)
	equal(t, w.Len(), 0)
}

func TestARunOfSpawnsFollowsChangesToItsComponents(t *testing.T) {
	w := NewWorld()
	a, b := define(w, "a", false, Field{Name: "x"}), define(w, "b", false)
	run := func(values ...Value) (e Entity) {
		for range 3 {
			e = must(w.Spawn(values...))
		}
		return e
	}
	equal(t, b.Has(run(a.Value(), b.Value())), true)
	equal(t, b.Has(run(a.Value())), false)
	equal(t, a.Has(run(b.Value())), false)
	equal(t, b.Has(run()), false)
	run(a.Value(), b.Value())
	added := 0
	cancel := b.OnAdd(func(Entity) { added++ })
	run(a.Value(), b.Value())
	equal(t, added, 3)
	cancel()
	for _, sparse := range []bool{true, false} {
		must(w.Plan([]Definition{{Name: "a", Fields: []Field{{Name: "x"}}}, {Name: "b", Sparse: sparse}})).Commit()
		e := run(a.Value(Assignment{Datum: number(Float64, 7)}), b.Value())
		equal(t, b.Has(e), true)
		equal(t, read(a, e, "x"), number(Float64, 7))
	}
}
