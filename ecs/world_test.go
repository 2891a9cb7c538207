package ecs

import (
	"errors"
	"fmt"
	"math"
	"testing"
)

var errLimit = errors.New("over the limit")

func TestTheGrowthCheckBoundsEntitiesExactly(t *testing.T) {
	w := NewWorld()
	w.SetGrowthCheck(func(g Growth) error {
		if g.Entities > 3 {
			return errLimit
		}
		return nil
	})
	e := spawnMany(w, 2)[0]
	equal(t, second(w.SpawnMany(2)), errLimit)
	equal(t, second(w.SpawnMany(math.MaxInt)), errLimit)
	reserved := must(w.Reserve())
	equal(t, second(w.Spawn()), errLimit)
	equal(t, second(w.Reserve()), errLimit)
	noError(t, w.SpawnReserved(reserved))
	w.Despawn(e)
	noError(t, second(w.Spawn()))
	equal(t, w.Len(), 3)
}

func TestARefusedGrowthChangesNothing(t *testing.T) {
	inBothStorages(t, func(t *testing.T, w *World, sparse bool) {
		a, b := define(w, "a", false, Field{Name: "x"}), define(w, "b", sparse, Field{Name: "x"})
		e, bytes := must(w.Spawn(a.Value(given(0, 1)))), w.Bytes()
		w.SetGrowthCheck(func(g Growth) error {
			if g.Bytes > 0 {
				return errLimit
			}
			return nil
		})
		equal(t, second(w.Add(e, a.Value(given(0, 2)), b.Value())), errLimit)
		equal(t, second(w.Remove(e, a)), errLimit)
		equal(t, second(w.Spawn(b.Value())), errLimit)
		equal(t, second(w.SpawnMany(1<<30, a.Value())), errLimit)
		equal(t, second(w.Plan([]Definition{{Name: "a", Fields: []Field{{Name: "y"}}}})), errLimit)
		equal(t, [3]int{w.Len(), w.IndexLimit(), w.Bytes()}, [3]int{1, 1, bytes})
		equal(t, read(a, e, "x"), number(Float64, 1))
		checkConsistent(t, w)
	})
}

func TestImpossibleCountsAreErrors(t *testing.T) {
	errorWith(t, second(NewWorld().SpawnMany(-1)), "-1")
	errorWith(t, second(NewWorld().SpawnMany(math.MaxInt)), "at most")
}

func TestShrinkReturnsMemory(t *testing.T) {
	inBothStorages(t, func(t *testing.T, w *World, sparse bool) {
		c := define(w, "c", sparse, Field{Name: "x"}, ownerField)
		c.watch()
		owner := must(w.Spawn(c.Value(given(0, 5))))
		entities := spawnMany(w, 100_000, c.Value(refTo(1, owner)))
		for _, e := range entities {
			w.Despawn(e)
		}
		w.Shrink()
		if limit := 13*len(entities) + 200_000; w.Bytes() > limit {
			t.Fatalf("%d bytes are left, more than %d", w.Bytes(), limit)
		}
		equal(t, read(c, owner, "x"), number(Float64, 5))
		checkConsistent(t, w)
	})
}

func TestArchetypesAndMovesAreCounted(t *testing.T) {
	w := NewWorld()
	a, b, c, sparse := define(w, "a", false), define(w, "b", false), define(w, "c", false), define(w, "s", true)
	counts := func(archetypes, moves int) {
		t.Helper()
		equal(t, [2]int{w.ArchetypeCount(), int(w.ArchetypeMoves())}, [2]int{archetypes, moves})
	}
	e := must(w.Spawn(a.Value(), b.Value(), c.Value()))
	must(w.Spawn(c.Value(), a.Value(), b.Value()))
	must(w.Add(e, sparse.Value()))
	equalSlices(t, w.ComponentsOf(e), []*Component{a, b, c, sparse})
	must(w.Remove(e, sparse))
	counts(1, 0)
	must(w.Remove(e, a, b, a))
	counts(2, 1)
	must(w.Add(e, b.Value(), a.Value()))
	counts(2, 2)
}

func TestThereIsNoLimitOnComponentTypes(t *testing.T) {
	w := NewWorld()
	var values []Value
	for i := range 600 {
		values = append(values, define(w, fmt.Sprint(i), i%2 == 0, Field{Name: "x"}).Value(given(0, float64(i))))
	}
	e, other := must(w.Spawn(values...)), must(w.Spawn(values[0], values[2*setGroups]))
	must(w.Remove(other, values[0].Component))
	equal(t, read(w.Component("599"), e, "x"), number(Float64, 599))
	w.Despawn(e)
	w.Despawn(other)
	for _, c := range w.Components() {
		equal(t, len(c.Stores()), 0)
	}
}

func TestAComponentOfAnotherWorldPanics(t *testing.T) {
	w, foreign := NewWorld(), define(NewWorld(), "c", false)
	panicsWith(t, "another world", func() { _, _ = w.Spawn(foreign.Value()) })
	panicsWith(t, "another world", func() { w.Query(Filter{With: []*Component{nil}}) })
	noError(t, second(w.Spawn()))
}
