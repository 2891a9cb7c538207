package ecs

import (
	"bytes"
	"math"
	"testing"
)

func redefine(w *World, definitions ...Definition) []string {
	plan := must(w.Plan(definitions))
	plan.Commit()
	return plan.Changes()
}

// edited is a world with one entity of one component, whose definition is edited.
type edited struct {
	t      *testing.T
	world  *World
	entity Entity
	sparse bool
}

func editInBothStorages(t *testing.T, fields []Field, test func(t *testing.T, d *edited)) {
	inBothStorages(t, func(t *testing.T, w *World, sparse bool) {
		w.SetAnyHandler(boxHandler{})
		test(t, &edited{t, w, must(w.Spawn(define(w, "c", sparse, fields...).Value())), sparse})
	})
}

func (d *edited) plan(fields ...Field) (*Plan, error) {
	return d.world.Plan([]Definition{{"c", fields, d.sparse}})
}

// edit also checks that the same definition once more changes nothing, even
// after saving and loading.
func (d *edited) edit(fields ...Field) []string {
	d.t.Helper()
	changes := redefine(d.world, Definition{"c", fields, d.sparse})
	checkConsistent(d.t, d.world)
	d.world = reloaded(d.t, d.world)
	equalSlices(d.t, must(d.plan(fields...)).Changes(), nil)
	return changes
}

func (d *edited) get(field string) Datum { return read(d.world.Component("c"), d.entity, field) }

func (d *edited) holds(field string, want float64) {
	d.t.Helper()
	equal(d.t, d.get(field), number(Float64, want))
}

func float(name string, value float64) Field {
	return Field{Name: name, Default: number(Float64, value)}
}

func renamed(name, from string) Field { return Field{Name: name, RenamedFrom: from} }

func TestNewFieldsAndChangedDefaults(t *testing.T) {
	editInBothStorages(t, []Field{float("x", 1), {Name: "bag", Kind: Any, Default: box("old")}}, func(t *testing.T, d *edited) {
		equalSlices(t, d.edit(float("y", 2), float("x", 3), Field{Name: "bag", Kind: Any, Default: box("new")}),
			[]string{"field c.y is new", "field c.x has another default", "field c.bag has another default"})
		d.holds("x", 1)
		d.holds("y", 2)
		equal(t, unbox(d.get("bag")), "old")
		d.entity = must(d.world.Spawn(d.world.Component("c").Value()))
		d.holds("x", 3)
		equal(t, d.get("bag").Any, nil)
	})
}

func TestRenames(t *testing.T) {
	for name, test := range map[string]func(t *testing.T, d *edited){
		"plain": func(t *testing.T, d *edited) {
			equalSlices(t, d.edit(renamed("c", "a"), float("b", 2)), []string{"field c.c was a"})
			d.holds("c", 1)
		},
		"old name reused": func(_ *testing.T, d *edited) {
			d.edit(renamed("c", "a"), float("a", 9))
			d.holds("c", 1)
			d.holds("a", 9)
			d.edit(float("a", 9))
			d.edit(renamed("c", "a"), float("a", 9))
			d.holds("c", 1)
		},
		"swap": func(_ *testing.T, d *edited) {
			d.edit(renamed("a", "b"), renamed("b", "a"))
			d.holds("a", 2)
			d.holds("b", 1)
		},
		"chain": func(_ *testing.T, d *edited) {
			d.edit(renamed("b", "a"), renamed("c", "b"))
			d.holds("b", 1)
			d.holds("c", 2)
		},
		"undone and redone": func(t *testing.T, d *edited) {
			for range 2 {
				d.edit(renamed("c", "a"))
				d.holds("c", 1)
				equalSlices(t, d.edit(float("a", 9)), []string{"field c.a was c"})
				d.holds("a", 1)
			}
		},
		"chain undone": func(_ *testing.T, d *edited) {
			d.edit(renamed("b", "a"), renamed("c", "b"))
			d.edit(float("a", 9), float("b", 9))
			d.holds("a", 1)
			d.holds("b", 2)
		},
		"old name back beside the new": func(_ *testing.T, d *edited) {
			d.edit(renamed("c", "a"))
			d.edit(float("a", 9), float("c", 9))
			d.holds("a", 9)
			d.holds("c", 1)
		},
		"declared late": func(_ *testing.T, d *edited) {
			d.edit(float("c", 9))
			d.edit(renamed("c", "a"))
			d.holds("c", 1)
		},
		"from nothing": func(_ *testing.T, d *edited) {
			d.edit(renamed("a", "never"))
			d.holds("a", 1)
		},
		"twice from one": func(t *testing.T, d *edited) {
			errorWith(t, second(d.plan(renamed("c", "a"), renamed("d", "a"))), `renamed from "a"`)
		},
	} {
		t.Run(name, func(t *testing.T) { editInBothStorages(t, []Field{float("a", 1), float("b", 2)}, test) })
	}
}

func enum(initial uint64, names ...string) Field {
	return Field{Name: "x", Kind: Enum, Names: names, Default: Datum{Bits: initial}}
}

func TestAnIdMovesBetweenANumberAndARef(t *testing.T) {
	editInBothStorages(t, []Field{float("x", firstEntity+1<<generationBits)}, func(t *testing.T, d *edited) {
		target := must(d.world.Spawn())
		d.edit(Field{Name: "x", Kind: Ref})
		equal(t, second(d.plan(Field{Name: "x", Kind: Uint8})) != nil, true)
		d.edit(float("x", 0))
		d.holds("x", float64(target))
		d.edit(Field{Name: "x", Kind: Ref, Cascade: true})
		d.world.Despawn(target)
		equal(t, d.world.Alive(d.entity), false)
	})
}

func TestConversions(t *testing.T) {
	of := func(kind Kind) Field { return Field{Name: "x", Kind: kind} }
	text := Field{Name: "x", Kind: String, Default: Datum{Text: "b"}}
	for _, c := range []struct {
		from, to Field
		want     Datum
		refusal  string
	}{
		{from: float("x", 0.1), to: of(Float32), want: number(Float32, 0.1)},
		{from: float("x", math.Inf(1)), to: of(Float32), want: number(Float32, math.Inf(1))},
		{from: float("x", -7), to: of(Int32), want: number(Int32, -7)},
		{from: Field{Name: "x", Kind: Uint8, Default: Datum{Bits: 200}}, to: of(Float64), want: number(Float64, 200)},
		{from: enum(1, "a", "b"), to: enum(0, "c", "a", "b"), want: Datum{Bits: 2}},
		{from: enum(1, "a", "b"), to: enum(0, "b"), want: Datum{}},
		{from: enum(1, "a", "b"), to: of(String), want: Datum{Text: "b"}},
		{from: text, to: enum(0, "a", "b"), want: Datum{Bits: 1}},
		{from: float("x", 2.5), to: of(Int32), refusal: "2.5"},
		{from: float("x", 300), to: of(Uint8), refusal: "300"},
		{from: float("x", 1e300), to: of(Float32), refusal: "1e+300"},
		{from: float("x", 1), to: of(String), refusal: "holds 1"},
		{from: of(Bool), to: of(Float64), refusal: "false"},
		{from: of(Ref), to: of(Float64), refusal: "nil"},
		{from: float("x", 0), to: of(Ref), refusal: "holds 0"},
		{from: float("x", firstEntity), to: of(Ref), want: Datum{Bits: firstEntity}},
		{from: float("x", firstEntity+0.5), to: of(Ref), refusal: "134217728.5"},
		{from: float("x", firstEntity+1), to: of(Ref), refusal: "134217729"},
		{from: of(Any), to: of(String), refusal: "table"},
		{from: text, to: of(Float64), refusal: `"b"`},
		{from: enum(1, "a", "b"), to: enum(0, "a"), refusal: `holds "b"`},
	} {
		editInBothStorages(t, []Field{c.from}, func(t *testing.T, d *edited) {
			if c.refusal == "" {
				d.edit(c.to)
				equal(t, d.get("x"), c.want)
				return
			}
			before := saved(t, d.world)
			errorWith(t, second(d.plan(float("added", 1), c.to)), "c.x", c.refusal)
			equal(t, bytes.Equal(saved(t, d.world), before), true)
			// Only live values count, and one in the removal log takes the default.
			reader := d.world.Component("c").ReadRemovals()
			d.world.Despawn(d.entity)
			d.edit(c.to)
			equal(t, reader.Len(), 1)
			for removal := range reader.Drain {
				equal(t, removal.Old.Get(0, removal.Row), c.to.Default)
			}
		})
	}
}

func TestDormantDataComesBack(t *testing.T) {
	editInBothStorages(t, []Field{float("a", 1), float("b", 2)}, func(t *testing.T, d *edited) {
		equalSlices(t, d.edit(float("b", 2)), []string{"field c.a is dormant"})
		errorWith(t, second(d.world.Component("c").FieldNumber("a")), "no field")
		equalSlices(t, redefine(d.world), []string{"component c is dormant"})
		equal(t, d.world.Component("c"), nil)
		equal(t, len(d.world.Components())+len(d.world.ComponentsOf(d.entity)), 0)
		d.world = reloaded(t, d.world)
		must(d.world.Add(d.entity, define(d.world, "other", false).Value()))
		d.edit(float("a", 8), float("b", 9))
		d.holds("a", 1)
		d.holds("b", 2)
	})
}

func TestADormantRefDoesNotCascade(t *testing.T) {
	editInBothStorages(t, []Field{ownerField}, func(t *testing.T, d *edited) {
		owners := spawnMany(d.world, 2)
		write(d.world.Component("c"), d.entity, "owner", Datum{Bits: uint64(owners[0])})
		d.edit()
		d.world.Despawn(owners[0])
		d.edit(ownerField)
		must(d.world.Add(d.entity, d.world.Component("c").Value()))
		equal(t, d.get("owner").Bits, 0)
		write(d.world.Component("c"), d.entity, "owner", Datum{Bits: uint64(owners[1])})
		d.edit(float("first", 0), ownerField)
		d.world.Despawn(owners[1])
		equal(t, d.world.Len(), 0)
	})
}

func TestAnUnchangedDefinitionTouchesNothing(t *testing.T) {
	editInBothStorages(t, append([]Field{float("nan", math.NaN())}, everyKind...), func(t *testing.T, d *edited) {
		before := saved(t, d.world)
		plan := must(d.plan(d.world.Component("c").Fields()...))
		equal(t, len(plan.migrations), 0)
		plan.Commit()
		equal(t, bytes.Equal(saved(t, d.world), before), true)
		panicsWith(t, "stale", plan.Commit)
		errorWith(t, second(d.world.Plan([]Definition{{Name: "c"}, {Name: "c"}})), "twice")
	})
}
