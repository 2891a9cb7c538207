package ecs

import (
	"runtime/debug"
	"testing"

	"pgregory.net/rapid"
)

var ownerField = Field{Name: "owner", Kind: Ref, Cascade: true}

// chain spawns entities that each refer to the one before, and returns the first.
func chain(w *World, link *Component, length int) Entity {
	first := must(w.Spawn(link.Value()))
	for previous := first; length > 1; length-- {
		previous = must(w.Spawn(link.Value(refTo(0, previous))))
	}
	return first
}

func TestAChainOfAMillionDespawnsWithoutRecursion(t *testing.T) {
	defer debug.SetMaxStack(debug.SetMaxStack(1 << 20))
	w := NewWorld()
	w.Despawn(chain(w, define(w, "link", false, ownerField), 1_000_000))
	equal(t, w.Len(), 0)
}

func TestCascadeEndsCycles(t *testing.T) {
	inBothStorages(t, func(t *testing.T, w *World, sparse bool) {
		link := define(w, "link", sparse, ownerField)
		ring := spawnMany(w, 4, link.Value())
		for i, e := range ring[:3] {
			write(link, e, "owner", Datum{Bits: uint64(ring[(i+1)%3])})
		}
		write(link, ring[3], "owner", Datum{Bits: uint64(ring[3])})
		w.Despawn(ring[1])
		equal(t, w.Len(), 1)
		w.Despawn(ring[3])
		equal(t, w.Len(), 0)
	})
}

func TestADeadTargetDespawnsTheHolder(t *testing.T) {
	inBothStorages(t, func(t *testing.T, w *World, sparse bool) {
		link := define(w, "link", sparse, ownerField)
		dead, alive := must(w.Spawn()), must(w.Spawn())
		w.Despawn(dead)
		equal(t, w.Alive(must(w.Spawn(link.Value(refTo(0, dead))))), false)
		equal(t, must(w.SpawnMany(5, link.Value(refTo(0, dead)))).Len(), 0)
		equal(t, w.Len(), 1)
		holder := must(w.Spawn(link.Value(refTo(0, dead)), link.Value(refTo(0, alive))))
		equal(t, w.Alive(holder), true)
		equal(t, write(link, holder, "owner", Datum{}), false)
		equal(t, write(link, holder, "owner", Datum{Bits: uint64(dead)}), true)
	})
}

func TestARefToAReservedID(t *testing.T) {
	w := NewWorld()
	link := define(w, "link", false, ownerField)
	reserved := must(w.Reserve())
	holder := must(w.Spawn(link.Value(refTo(0, reserved))))
	equal(t, Entity(read(link, holder, "owner").Bits), reserved)
	equalSlices(t, link.Referrers(reserved, 0, nil), []Entity{holder})
	w.Release(reserved)
	equal(t, w.Alive(holder), false)
}

func TestReferrersDoNotPassToTheNextGeneration(t *testing.T) {
	w := NewWorld()
	link := define(w, "link", false, Field{Name: "friend", Kind: Ref}, Field{Name: "x"})
	target := must(w.Spawn())
	holders := spawnMany(w, 3, link.Value(refTo(0, target)))
	equalSlices(t, link.Referrers(target, 0, nil), holders)
	w.Despawn(target)
	heir := must(w.Spawn())
	equal(t, heir.Index(), target.Index())
	equal(t, len(link.Referrers(heir, 0, nil)), 0)
	equal(t, read(link, holders[0], "friend").Bits, 0)
	panicsWith(t, "only a ref has referrers", func() { link.Referrers(heir, 1, nil) })
}

func TestCascadeOrderSurvivesSaving(t *testing.T) {
	w := NewWorld()
	link := define(w, "link", false, ownerField)
	target, holders := must(w.Spawn()), spawnMany(w, 5, link.Value())
	for _, i := range []int{3, 0, 4, 1, 2} {
		write(link, holders[i], "owner", Datum{Bits: uint64(target)})
	}
	for _, world := range []*World{reloaded(t, w), w} {
		var order []Entity
		world.OnDespawn(func(e Entity) { order = append(order, e) })
		world.Despawn(target)
		equalSlices(t, order[1:], holders)
	}
}

// Few targets make long lists, which are then cut at every position.
func TestReferrersMatchAScanOfTheColumn(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		w := NewWorld()
		link := define(w, "link", rapid.Bool().Draw(t, "sparse"), Field{Name: "friend", Kind: Ref})
		targets := spawnMany(w, 2)
		holders := spawnMany(w, 8, link.Value(refTo(0, targets[0])))
		for range 40 {
			holder := rapid.SampledFrom(holders).Draw(t, "holder")
			if choice := rapid.IntRange(0, len(targets)).Draw(t, "target"); choice < len(targets) {
				must(w.Add(holder, link.Value(refTo(0, targets[choice]))))
			} else {
				must(w.Remove(holder, link))
			}
			for _, target := range targets {
				var want []Entity
				for _, e := range holders {
					if link.Has(e) && Entity(read(link, e, "friend").Bits) == target {
						want = append(want, e)
					}
				}
				equalSlices(t, link.Referrers(target, 0, nil), want)
			}
		}
	})
}
