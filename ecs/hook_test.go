package ecs

import (
	"fmt"
	"testing"
)

func TestHooksSeeValuesAndRunOnce(t *testing.T) {
	inBothStorages(t, func(t *testing.T, w *World, sparse bool) {
		c := define(w, "c", sparse, Field{Name: "x"}, ownerField)
		var log []string
		note := func(what string) func(Entity) {
			return func(e Entity) { log = append(log, fmt.Sprint(what, Float64.Number(read(c, e, "x")))) }
		}
		cancels := []func(){c.OnAdd(note("add")), c.OnRemove(note("remove")), w.OnDespawn(note("despawn"))}
		e := must(w.Spawn(c.Value(), c.Value(given(0, 1))))
		must(w.Add(e, c.Value(given(0, 2))))
		must(w.Remove(e, c, c))
		must(w.Add(e, c.Value(given(0, 3))))
		spawnMany(w, 1, c.Value(given(0, 4)), c.Value(refTo(1, e)))
		w.Despawn(e)
		for _, cancel := range cancels {
			cancel()
			cancel()
		}
		w.Despawn(must(w.Spawn(c.Value())))
		equalSlices(t, log, []string{"add1", "remove2", "add3", "add4", "remove3", "despawn3", "remove4", "despawn4"})
		equal(t, w.removeHooks, 0)
	})
}

func TestAHookMayCancelAnother(t *testing.T) {
	w := NewWorld()
	var cancel func()
	w.OnDespawn(func(Entity) { cancel() })
	cancel = w.OnDespawn(func(Entity) { t.Error("a cancelled hook ran") })
	equal(t, w.Despawn(must(w.Spawn())), true)
}

func TestAStructuralChangeInAHookPanicsAndTheWorldGoesOn(t *testing.T) {
	w := NewWorld()
	e := must(w.Spawn())
	cancel := w.OnDespawn(func(Entity) { _, _ = w.Spawn() })
	panicsWith(t, "queue it in Commands", func() { w.Despawn(e) })
	cancel()
	equal(t, w.Despawn(e), true)
	checkConsistent(t, w)
}
