package ecs

import "testing"

func drained(reader *RemovalReader) (entities []Entity) {
	for removal := range reader.Drain {
		entities = append(entities, removal.Entity)
	}
	return entities
}

func TestTheLogKeepsOnlyWhatAReaderNeeds(t *testing.T) {
	inBothStorages(t, func(t *testing.T, w *World, sparse bool) {
		c := define(w, "c", sparse, everyKind...)
		entities := spawnMany(w, 6, c.Value())
		w.Despawn(entities[0])
		equal(t, c.removals, nil)
		fast, slow := c.ReadRemovals(), c.ReadRemovals()
		w.Despawn(entities[2])
		w.Despawn(entities[1])
		equalSlices(t, drained(fast), []Entity{entities[2], entities[1]})
		equal(t, slow.Len(), 2)
		slow.Skip()
		equal(t, c.removals.rows.Len(), 0)
		w.Despawn(entities[3])
		fast.Close()
		equal(t, len(drained(fast)), 0)
		equal(t, slow.Len(), 1)
		slow.Close()
		w.Despawn(entities[4])
		equal(t, cap(c.removals.rows.entities), 0)
	})
}

func TestRemovalsCausedByAVisitWait(t *testing.T) {
	w := NewWorld()
	p := MustRegister[position](w)
	reader, entities := p.ReadRemovals(), spawnMany(w, 50, p.Value(position{1, 2}))
	must(w.Remove(entities[0], p.Component))
	for removal := range reader.Drain {
		for _, e := range entities[1:] {
			w.Despawn(e)
		}
		equal(t, p.Old(removal), position{1, 2})
		equal(t, removal.Despawned, false)
	}
	equal(t, reader.Len(), 49)
	for removal := range reader.Drain {
		equal(t, removal.Despawned, true)
		if removal.Entity == entities[40] {
			break
		}
	}
	equalSlices(t, drained(reader), entities[41:])
}
