package heap

import (
	"math"
	"testing"

	lua "github.com/yuin/gopher-lua"
)

func newTable() *lua.LTable { return &lua.LTable{Metatable: lua.LNil} }

func TestWordsRoundTrip(t *testing.T) {
	words := NewWords()
	kept := words.Pin("kept")
	for _, value := range []lua.LValue{lua.LNil, lua.LTrue, lua.LFalse, lua.LNumber(-1.5), lua.LString("s"), newTable()} {
		if w := words.Word(value); words.Value(w) != value || Truthy(w) != lua.LVAsBool(value) {
			t.Errorf("%v came back as %v", value, words.Value(w))
		}
	}
	words.Reset()
	if words.Word(lua.LString("kept")) != kept || !IsNumber(NumberWord(math.Float64frombits(Nil))) {
		t.Error("a pinned word changed, or a NaN passed for nil")
	}
}

func TestWritesSurviveEviction(t *testing.T) {
	const keys = 3 << cacheBits
	words, table := NewWords(), newTable()
	cache, w := NewCache(words), words.Word(table)
	for round := range 3 {
		for key := range keys {
			old, _ := cache.Get(w, NumberWord(float64(key)))
			if round == 0 {
				old = 0
			}
			cache.Set(w, NumberWord(float64(key)), NumberWord(math.Float64frombits(old)+float64(key)))
		}
	}
	cache.Flush()
	for key := range keys {
		if got := table.RawGet(lua.LNumber(key)); got != lua.LNumber(3*key) {
			t.Fatalf("key %d holds %v", key, got)
		}
	}
}

func TestGetFollowsTablesButNotFunctions(t *testing.T) {
	words, child, parent, metatable := NewWords(), newTable(), newTable(), newTable()
	child.Metatable = metatable
	metatable.RawSetString("__index", parent)
	parent.RawSetString("k", lua.LTrue)
	cache, key := NewCache(words), words.Pin("k")
	if got, ok := cache.Get(words.Word(child), key); !ok || got != True {
		t.Errorf("inherited value is %#x, %v", got, ok)
	}
	metatable.RawSetString("__index", &lua.LFunction{})
	words.Reset()
	if _, ok := cache.Get(words.Word(child), key); ok {
		t.Error("a read that needs a call succeeded")
	}
}
