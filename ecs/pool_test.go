package ecs

import (
	"math"
	"testing"
)

func TestASlotRetiresWhenItsGenerationsRunOut(t *testing.T) {
	w := NewWorld()
	var last Entity
	for range maxGeneration + 1 {
		e := must(w.Spawn())
		equal(t, e.Index(), 0)
		equal(t, e > last, true)
		w.Despawn(e)
		last = e
	}
	w = reloaded(t, w)
	equal(t, must(w.Spawn()).Index(), 1)
	equal(t, w.Issued(last), true)
	equal(t, w.Alive(last), false)
}

func TestAReservedIDIsAliveOnlyOnceSpawned(t *testing.T) {
	w := NewWorld()
	e := must(w.Reserve())
	equal(t, [3]bool{w.Alive(e), w.isReserved(e), w.Issued(e)}, [3]bool{false, true, true})
	equal(t, w.Resolve(e), e)
	equal(t, w.EntityAt(e.Index()), 0)
	equal(t, w.Despawn(e), false)
	errorWith(t, w.Save(nil), "reserved")
	noError(t, w.SpawnReserved(e))
	equal(t, w.EntityAt(e.Index()), e)
	errorWith(t, w.SpawnReserved(e), "not a reserved id")
	w.Release(e)
	equal(t, w.Alive(e), true)
}

func TestPeekForetellsReserve(t *testing.T) {
	w := NewWorld()
	for _, e := range spawnMany(w, 5)[1:4] {
		w.Despawn(e)
	}
	want, got := make([]Entity, 2*pageSize), make([]Entity, 2*pageSize)
	for i := range want {
		want[i] = w.peek(i)
	}
	for i := range got {
		got[i] = must(w.Reserve())
	}
	equalSlices(t, got, want)
	equal(t, w.IndexLimit(), 2*pageSize+2)
}

func TestNumbersThatWereNeverEntities(t *testing.T) {
	inBothStorages(t, func(t *testing.T, w *World, sparse bool) {
		c := define(w, "c", sparse)
		e := must(w.Spawn(c.Value()))
		for _, never := range []Entity{0, 1, firstEntity - 1, e + 1, e + 1<<generationBits, e + 1<<46, math.MaxUint64} {
			table, _ := w.locate(never)
			equal(t, w.Issued(never) || w.Alive(never) || w.isReserved(never) || c.Has(never) || table != nil, false)
			equal(t, w.Despawn(never) || must(w.Add(never, c.Value())) || must(w.Remove(never, c)), false)
			tables := []TableID{9}
			equal(t, c.LocateAll([]Entity{never}, tables, []uint32{0}), 0)
			equal(t, tables[0], 0)
		}
	})
}

func TestUnreserveIssuesTheSameIdsAgain(t *testing.T) {
	w := NewWorld()
	dead, _ := w.Spawn()
	w.Despawn(dead)
	reused, _ := w.Reserve()
	fresh, _ := w.Reserve()
	w.Unreserve(fresh)
	w.Unreserve(reused)
	if w.Issued(reused) || w.Issued(fresh) || w.IndexLimit() != 1 {
		t.Error("the reservations left a trace")
	}
	for _, want := range []Entity{reused, fresh} {
		if got, _ := w.Spawn(); got != want {
			t.Errorf("spawned %d, want %d", got, want)
		}
	}
}

// peek returns the id that Reserve or Spawn would issue after skip others, if
// nothing is despawned first. It changes nothing. O(1).
func (w *World) peek(skip int) Entity {
	if skip < len(w.free) {
		index := w.free[len(w.free)-1-skip]
		return newEntity(index, w.slots[index].generation())
	}
	return newEntity(uint32(len(w.slots)+skip-len(w.free)), 0)
}
