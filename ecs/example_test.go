package ecs_test

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/ncsrun/ncs/ecs"
)

type Position struct{ X, Y float64 }

type Velocity struct{ X, Y float64 }

type Health struct{ Points int32 }

func Example() {
	w := ecs.NewWorld()
	position, velocity := ecs.MustRegister[Position](w), ecs.MustRegister[Velocity](w)
	e, _ := w.Spawn(position.Value(Position{X: 1}), velocity.Value(Velocity{X: 2}))

	moving := w.Query(ecs.Filter{With: []*ecs.Component{position.Component, velocity.Component}})
	x, speed := ecs.FieldOf[float64](position.Component, "x"), ecs.FieldOf[float64](velocity.Component, "x")
	for span := range moving.All(0) {
		xs, speeds := x.Write(span), speed.Read(span)
		for i := range xs {
			xs[i] += speeds[i]
		}
	}
	fmt.Println(position.Get(e))
	// Output: {3 0} true
}

func ExampleRegister() {
	type Unit struct {
		MaxHP  int32
		State  uint8      `ecs:",enum=idle|walk"`
		Leader ecs.Entity `ecs:"boss,cascade"`
	}
	unit, _ := ecs.Register[Unit](ecs.NewWorld(), ecs.WithSparseStorage())
	for _, field := range unit.Fields() {
		fmt.Println(field.Name, field.Kind)
	}
	// Output:
	// max_hp int32
	// state enum
	// boss ref
}

func ExampleWorld_SpawnMany() {
	w := ecs.NewWorld()
	position := ecs.MustRegister[Position](w)
	span, _ := w.SpawnMany(1000, position.Value(Position{Y: 5}))
	xs := ecs.FieldOf[float64](position.Component, "x").Write(span)
	for i := range xs {
		xs[i] = float64(i)
	}
	fmt.Println(position.Get(span.Entities()[999]))
	// Output: {999 5} true
}

func ExampleWorld_Add() {
	w := ecs.NewWorld()
	health := ecs.MustRegister[Health](w)
	e, _ := w.Spawn()
	fmt.Println(w.Add(e, health.Value(Health{10})))
	health.Set(e, Health{7})
	fmt.Println(health.Get(e))
	fmt.Println(w.Remove(e, health.Component))
	fmt.Println(health.Has(e))
	// Output:
	// true <nil>
	// {7} true
	// true <nil>
	// false
}

func ExampleCommands() {
	w := ecs.NewWorld()
	health := ecs.MustRegister[Health](w)
	_, _ = w.SpawnMany(3, health.Value(Health{0}))
	_, _ = w.SpawnMany(2, health.Value(Health{5}))

	commands, points := w.NewCommands(), ecs.FieldOf[int32](health.Component, "points")
	for span := range w.Query(ecs.Filter{With: []*ecs.Component{health.Component}}).All(0) {
		for i, left := range points.Read(span) {
			if left <= 0 {
				commands.Despawn(span.Entities()[i])
			}
		}
	}
	fmt.Println(commands.Apply(), w.Len())
	// Output: <nil> 2
}

func ExampleWorld_Advance() {
	w := ecs.NewWorld()
	health := ecs.MustRegister[Health](w)
	span, _ := w.SpawnMany(100, health.Value(Health{10}))

	changed := w.Query(ecs.Filter{Changed: []*ecs.Component{health.Component}})
	var last ecs.Tick
	look := func() {
		fmt.Println(changed.Count(last))
		last = w.Advance()
	}
	look()
	health.Set(span.Entities()[42], Health{9})
	look()
	look()
	// Output:
	// 100
	// 1
	// 0
}

func ExampleComponent_ReadRemovals() {
	w := ecs.NewWorld()
	health := ecs.MustRegister[Health](w)
	removals := health.ReadRemovals()
	defer removals.Close()
	e, _ := w.Spawn(health.Value(Health{3}))
	w.Despawn(e)
	for removal := range removals.Drain {
		fmt.Println(health.Old(removal), removal.Despawned)
	}
	// Output: {3} true
}

func ExampleComponent_OnAdd() {
	w := ecs.NewWorld()
	health := ecs.MustRegister[Health](w)
	health.OnAdd(func(e ecs.Entity) { fmt.Println(health.Get(e)) })
	health.OnRemove(func(ecs.Entity) { fmt.Println("gone") })
	e, _ := w.Spawn(health.Value(Health{3}))
	w.Despawn(e)
	// Output:
	// {3} true
	// gone
}

func ExampleComponent_Referrers() {
	type Child struct {
		Parent ecs.Entity `ecs:",cascade"`
	}
	w := ecs.NewWorld()
	child := ecs.MustRegister[Child](w)
	parent, _ := w.Spawn()
	_, _ = w.SpawnMany(3, child.Value(Child{parent}))
	field, _ := child.FieldNumber("parent")
	fmt.Println(len(child.Referrers(parent, field, nil)))
	w.Despawn(parent)
	fmt.Println(w.Len())
	// Output:
	// 3
	// 0
}

func ExampleGuard() {
	health := ecs.MustRegister[Health](ecs.NewWorld())
	guard := health.Read()
	defer guard.Release()
	_, err := health.TryWrite()
	fmt.Println(errors.Is(err, ecs.ErrConflict))
	// Output: true
}

func ExampleWorld_Shrink() {
	w := ecs.NewWorld()
	position := ecs.MustRegister[Position](w)
	_, _ = w.SpawnMany(100_000, position.Value(Position{}))
	full := w.Bytes()
	for _, e := range w.Query(ecs.Filter{}).Entities(0, nil) {
		w.Despawn(e)
	}
	w.Shrink()
	fmt.Println(w.Bytes() < full/2)
	// Output: true
}

func ExampleWorld_Plan() {
	w := ecs.NewWorld()
	health, _ := w.Define(ecs.Definition{Name: "Health", Fields: []ecs.Field{{Name: "hp"}}})
	half, _ := ecs.Float64.FromNumber(0.5)
	_, _ = w.Spawn(health.Value(ecs.Assignment{Field: 0, Datum: half}))

	_, err := w.Plan([]ecs.Definition{{Name: "Health", Fields: []ecs.Field{{Name: "hp", Kind: ecs.Int32}}}})
	fmt.Println(err)
	plan, _ := w.Plan([]ecs.Definition{{Name: "Health", Fields: []ecs.Field{{Name: "points", RenamedFrom: "hp"}}}})
	plan.Commit()
	fmt.Println(plan.Changes())
	// Output:
	// field Health.hp cannot become type int32: entity 134217728 holds 0.5
	// [field Health.points was hp]
}

func ExampleLoad() {
	w := ecs.NewWorld()
	e, _ := w.Spawn(ecs.MustRegister[Health](w).Value(Health{3}))
	var file bytes.Buffer
	_ = w.Save(&file)

	loaded, _ := ecs.Load(&file, nil)
	fmt.Println(ecs.MustRegister[Health](loaded).Get(e))
	// Output: {3} true
}

func ExampleSparseSet() {
	w := ecs.NewWorld()
	e, _ := w.Spawn()
	var routes ecs.SparseSet[[]Position]
	routes.InsertAt(e, []Position{{1, 2}}, 5)
	fmt.Println(routes.ChangedSince(e, 4), routes.ChangedSince(e, 5))
	fmt.Println(routes.Remove(e))
	// Output:
	// true false
	// [{1 2}] true
}
