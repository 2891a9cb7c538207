package arena

import (
	"slices"
	"testing"

	"github.com/ncsrun/ncs/ecs"
)

func TestALoopDoesNotVisitTheHeirOfAnIndex(t *testing.T) {
	for _, config := range everyConfig(4, 4) {
		a, world, e := filled(config, 3)
		var visited []ecs.Entity
		for member := range a.All() {
			if visited = append(visited, member); member == e[0] {
				world.Despawn(e[1])
				a.Register(must(world.Spawn()))
				a.Sweep()
			}
		}
		if !slices.Equal(visited, []ecs.Entity{e[0], e[2]}) {
			t.Fatalf("visited %v of %v under %+v", visited, e, config)
		}
	}
}

func TestNestedAndAbandonedIterators(t *testing.T) {
	a, _, entities := filled(hotCapacity(50), 100)
	abandoned := a.Iterator()
	abandoned.Next()
	pairs := 0
	for outer := range a.All() {
		for inner := range a.All() {
			if inner == outer {
				a.MarkInactive(outer)
				a.Sweep()
			}
			pairs++
		}
	}
	if pairs != 100*101/2 {
		t.Fatalf("%d pairs", pairs)
	}
	a.Register(entities[70])
	if e, _ := abandoned.Next(); e != entities[70] {
		t.Fatalf("the first iterator went on with %d, want %d", e, entities[70])
	}
	abandoned.Close()
	if _, more := abandoned.Next(); more {
		t.Fatal("a closed iterator went on")
	}
}

func TestALargeLoopLeavesNoMemoryBehind(t *testing.T) {
	a, _, entities := filled(hotCapacity(0), 50_000)
	before := a.Stats().Bytes
	for range 2 {
		a.RegisterBatch(entities)
		for e := range a.All() {
			a.MarkInactive(e)
		}
		if stats := a.Stats(); stats.Count != 0 || stats.Bytes != before {
			t.Fatalf("%+v, from %d bytes", stats, before)
		}
	}
}
