package ecs

import (
	"testing"
	"unsafe"
)

func TestASlotIsEightBytes(t *testing.T) { equal(t, unsafe.Sizeof(slot{}), 8) }

func TestLocateAllAgreesWithLocate(t *testing.T) {
	inBothStorages(t, func(t *testing.T, w *World, sparse bool) {
		c, tag := define(w, "c", sparse, Field{Name: "x"}), define(w, "tag", false)
		entities := append(spawnMany(w, pageSize+3, c.Value()), must(w.Spawn(tag.Value())), must(w.Spawn(c.Value(), tag.Value())))
		tables, rows := make([]TableID, len(entities)), make([]uint32, len(entities))
		equal(t, w.tables[c.LocateAll(entities[:pageSize+3], tables, rows)], c.Stores()[0].Table())
		w.Despawn(entities[1])
		must(w.Spawn(c.Value()))
		equal(t, c.LocateAll(entities, tables, rows), 0)
		for i, e := range entities {
			store, row := c.Locate(e)
			equal(t, c.At(tables[i]), store)
			equal(t, store == nil || int(rows[i]) == row, true)
		}
	})
}
