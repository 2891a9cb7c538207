package ecs

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	_ "github.com/ncsrun/ncs/internal/seeded"
)

// tester is what testing.T and rapid.T share.
type tester interface {
	Helper()
	Fatalf(format string, arguments ...any)
}

type position struct{ X, Y float64 }

type velocity struct{ X, Y float64 }

func equal[T comparable](t tester, got, want T) {
	t.Helper()
	if got != want {
		t.Fatalf("got %v, want %v", got, want)
	}
}

func equalSlices[T comparable](t tester, got, want []T) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Fatalf("got %v, want %v", got, want)
	}
}

func noError(t tester, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("unexpected error: %v", err)
	}
}

func errorWith(t tester, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Fatalf("got error %v, want one with %q", err, part)
		}
	}
}

func panicsWith(t tester, part string, f func()) {
	t.Helper()
	defer func() {
		t.Helper()
		if got := recover(); got == nil || !strings.Contains(fmt.Sprint(got), part) {
			t.Fatalf("got panic %v, want one with %q", got, part)
		}
	}()
	f()
}

func second[T any](_ T, err error) error { return err }

func inBothStorages(t *testing.T, test func(t *testing.T, w *World, sparse bool)) {
	t.Run("table", func(t *testing.T) { test(t, NewWorld(), false) })
	t.Run("sparse", func(t *testing.T) { test(t, NewWorld(), true) })
}

func define(w *World, name string, sparse bool, fields ...Field) *Component {
	return must(w.Define(Definition{Name: name, Sparse: sparse, Fields: fields}))
}

func number(kind Kind, value float64) Datum {
	datum, fits := kind.FromNumber(value)
	if !fits {
		panic(fmt.Sprintf("%v does not fit %v", value, kind))
	}
	return datum
}

func given(field int, value float64) Assignment { return Assignment{field, number(Float64, value)} }

func refTo(field int, target Entity) Assignment {
	return Assignment{field, Datum{Bits: uint64(target)}}
}

func read(c *Component, e Entity, field string) Datum {
	store, row := c.Locate(e)
	return store.Get(must(c.FieldNumber(field)), row)
}

func write(c *Component, e Entity, field string, datum Datum) (orphaned bool) {
	store, row := c.Locate(e)
	return store.Set(must(c.FieldNumber(field)), row, datum)
}

func spawnMany(w *World, count int, values ...Value) []Entity {
	return slices.Clone(must(w.SpawnMany(count, values...)).Entities())
}

// boxHandler treats Any values as *string, so that sharing can be seen.
type boxHandler struct{}

func box(text string) Datum { return Datum{Any: &text} }

func unbox(datum Datum) string {
	if datum.Any == nil {
		return ""
	}
	return *datum.Any.(*string)
}

func (boxHandler) Clone(value any) any { return box(*value.(*string)).Any }
func (boxHandler) Equal(a, b any) bool { return *a.(*string) == *b.(*string) }

func (boxHandler) Encode(buffer []byte, value any) ([]byte, error) {
	return append(buffer, *value.(*string)...), nil
}

func (boxHandler) Decode(data []byte) (any, error) { return box(string(data)).Any, nil }

func saved(t tester, w *World) []byte {
	t.Helper()
	var buffer bytes.Buffer
	noError(t, w.Save(&buffer))
	return buffer.Bytes()
}

func reloaded(t tester, w *World) *World {
	t.Helper()
	data := saved(t, w)
	loaded, err := Load(bytes.NewReader(data), boxHandler{})
	noError(t, err)
	equal(t, bytes.Equal(saved(t, loaded), data), true)
	return loaded
}

// checkConsistent compares the world's indexes and counters with its tables.
func checkConsistent(t tester, w *World) {
	t.Helper()
	alive, tableBytes := 0, 0
	for _, table := range w.tables[1:] {
		tableBytes += cap(table.entities) * table.rowBytes()
		equal(t, w.occupied.Test(uint(table.id)), table.archetype && table.Len() > 0)
		for row, e := range table.entities {
			if at, atRow := w.locate(e); at == nil || table.archetype && (at != table || atRow != row) {
				t.Fatalf("the index has lost entity %d", e)
			}
			for _, s := range table.stores {
				if store, storeRow := s.component.Locate(e); store != s || storeRow != row {
					t.Fatalf("%s has lost entity %d", s.component.name, e)
				}
			}
		}
		if table.archetype {
			alive += table.Len()
		}
	}
	for _, c := range w.components {
		if c.removals != nil {
			tableBytes += cap(c.removals.rows.entities) * c.removals.rows.rowBytes()
		}
	}
	equal(t, w.Len(), alive)
	equal(t, w.tableBytes, tableBytes)
}
