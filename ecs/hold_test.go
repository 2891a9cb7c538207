package ecs

import (
	"slices"
	"testing"
)

func TestHeldEntitiesOutlastAnyChange(t *testing.T) {
	w := newBench()
	span := w.movers(100)
	want := slices.Clone(span.Entities())
	held, _ := span.Hold()
	_, release := span.Hold()
	release()
	release()
	w.Despawn(want[99])
	w.movers(1)
	w.despawnAll(want[:50])
	w.movers(500)
	if !slices.Equal(held, want) {
		t.Error("the held entities changed")
	}
}

func TestAReleasedHoldCostsNoCopy(t *testing.T) {
	w := newBench()
	span := w.movers(100)
	held, release := span.Hold()
	release()
	if w.Despawn(held[50]); &span.Table.Entities()[0] != &held[0] {
		t.Error("the entities were copied")
	}
}
