package ecs

import (
	"maps"
	"testing"

	"pgregory.net/rapid"
)

func TestSparseSetMatchesAMap(t *testing.T) {
	type entry struct {
		value          int
		added, changed Tick
	}
	rapid.Check(t, func(t *rapid.T) {
		var set SparseSet[int]
		model, now := map[Entity]*entry{}, Tick(1)
		entity := rapid.Custom(func(t *rapid.T) Entity {
			return newEntity(rapid.Uint32Range(0, 6).Draw(t, "index")*(pageSize/2+1), rapid.Uint32Range(0, 1).Draw(t, "generation"))
		})
		// An operation is tracked, with a new tick, or untracked, with none.
		tick := func(t *rapid.T) Tick {
			if now++; rapid.Bool().Draw(t, "tracked") {
				return now
			}
			return 0
		}
		t.Repeat(map[string]func(*rapid.T){
			"insert": func(t *rapid.T) {
				e, at := entity.Draw(t, "e"), tick(t)
				if at == 0 {
					set.Insert(e, int(now))
				} else {
					set.InsertAt(e, int(now), at)
				}
				delete(model, e^1)
				if model[e] == nil {
					model[e] = &entry{added: at}
				}
				model[e].value, model[e].changed = int(now), max(model[e].changed, at)
			},
			"remove": func(t *rapid.T) {
				e := entity.Draw(t, "e")
				value, ok := set.Remove(e)
				equal(t, ok, model[e] != nil)
				equal(t, !ok || value == model[e].value, true)
				delete(model, e)
			},
			"edit": func(t *rapid.T) {
				e, at := entity.Draw(t, "e"), tick(t)
				value := set.Edit(e)
				if at != 0 {
					value = set.EditAt(e, at)
				}
				if equal(t, value != nil, model[e] != nil); value != nil {
					*value++
					model[e].value, model[e].changed = model[e].value+1, max(model[e].changed, at)
				}
			},
			"edit all": func(t *rapid.T) {
				all, at := set.EditAll(), tick(t)
				if at != 0 {
					all = set.EditAllAt(at)
				}
				for _, value := range all {
					*value++
				}
				for _, want := range model {
					want.value, want.changed = want.value+1, max(want.changed, at)
				}
			},
			"": func(t *rapid.T) {
				all := maps.Collect(set.All())
				equal(t, [3]int{set.Len(), len(all), len(set.Entities())}, [3]int{len(model), len(model), len(model)})
				for e, want := range model {
					value, _ := set.Get(e)
					equal(t, [2]int{value, all[e]}, [2]int{want.value, want.value})
					equal(t, set.Contains(e) && !set.Contains(e^1), true)
					equal(t, set.AddedSince(e, want.added) || set.ChangedSince(e, want.changed), false)
					equal(t, want.added == 0 || set.AddedSince(e, want.added-1), true)
					equal(t, want.changed == 0 || set.ChangedSince(e, want.changed-1), true)
				}
			},
		})
	})
}

func TestSparseSetRefusesNone(t *testing.T) {
	var set SparseSet[int]
	equal(t, set.Contains(0), false)
	panicsWith(t, "not an entity", func() { set.Insert(0, 1) })
}
