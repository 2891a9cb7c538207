package vm

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	lua "github.com/yuin/gopher-lua"
)

// stock is a table that only gopher-lua's methods change, to compare with.
type stock struct{ *lua.LTable }

func (s stock) length() int { return Length(s.LTable) }

func (s stock) insert(position int, value lua.LValue) {
	for i := s.length() + 1; i > position; i-- {
		s.RawSetInt(i, s.RawGetInt(i-1))
	}
	s.RawSetInt(position, value)
}

func (s stock) remove(position int) lua.LValue {
	last, array := s.length(), Array(s.LTable)
	if position < 1 || position > last {
		return nil
	}
	removed := array[position-1]
	copy(array[position-1:last], array[position:last])
	if array[last-1] = lua.LNil; last == len(array) {
		s.Remove(last)
	}
	return removed
}

func (s stock) entries() (all []lua.LValue) {
	for key, value := s.Next(lua.LNil); key != lua.LNil; key, value = s.Next(key) {
		all = append(all, key, value)
	}
	return all
}

func (s stock) compact() {
	fresh := &lua.LTable{Metatable: lua.LNil}
	for entry := range slices.Chunk(s.entries(), 2) {
		fresh.RawSet(entry[0], entry[1])
	}
	*s.LTable = *fresh
}

func agree(t *testing.T, table *lua.LTable, model stock) {
	t.Helper()
	var byNext, byEntries []lua.LValue
	for key, value, _ := Next(table, lua.LNil); key != lua.LNil; key, value, _ = Next(table, key) {
		byNext = append(byNext, key, value)
	}
	for key, value := range Entries(table) {
		byEntries = append(byEntries, key, value)
	}
	if want := model.entries(); !slices.Equal(byNext, want) || !slices.Equal(byEntries, want) {
		t.Fatalf("Next gives %v\nEntries %v\nwant %v", byNext, byEntries, want)
	}
}

func randomKey(random *rand.Rand, span int) lua.LValue {
	switch n := random.IntN(span); random.IntN(8) {
	case 0, 1:
		return lua.LString(fmt.Sprint("k", n%150))
	case 2:
		return lua.LNumber(-float64(n%150) / 2)
	default:
		return lua.LNumber(n + 1)
	}
}

func TestTablesBehaveAsGopherLuasDo(t *testing.T) {
	wasSparse, wasForgotten := 0, 0
	for seed := range uint64(150) {
		random := rand.New(rand.NewPCG(seed, 0))
		table, model := NewTable(random.IntN(10), random.IntN(10)), stock{&lua.LTable{Metatable: lua.LNil}}
		store := func(key, value lua.LValue) {
			Store(table, key, value)
			model.RawSet(key, value)
		}
		for range 12 {
			operation, span := random.IntN(9), 1<<random.IntN(13)
			for step := range random.IntN(300) {
				key, value := randomKey(random, span), lua.LNumber(step)
				switch position := 1 + random.IntN(model.length()+2); operation {
				case 0, 1:
					store(key, value)
				case 2:
					store(key, lua.LNil)
				case 3:
					store(lua.LNumber(span+step), value)
				case 4, 5:
					first, _, _ := Next(table, lua.LNil)
					if want, _ := model.Next(lua.LNil); first != want {
						t.Fatalf("seed %d: the first key is %v, not %v", seed, first, want)
					} else if first != lua.LNil {
						store(first, lua.LNil)
					}
				case 6:
					Insert(table, position, value)
					model.insert(position, value)
				case 7:
					if got, want := Remove(table, position), model.remove(position); got != want {
						t.Fatalf("seed %d: removed %v, not %v", seed, got, want)
					}
				case 8: // as generated code appends
					if array := &tableOf(table).array; len(*array) < cap(*array) {
						*array = append(*array, value)
						model.RawSetInt(len(*array), value)
					}
				}
				if Get(table, key) != model.RawGet(key) || Length(table) != model.length() {
					t.Fatalf("seed %d: [%v] is %v and # is %d", seed, key, Get(table, key), Length(table))
				}
			}
			if storage := tableOf(model.LTable); random.IntN(2) == 0 {
				if Forget(table); len(storage.keys) > 2*storage.fields()+32 {
					model.compact()
					wasForgotten++
				}
			}
			if agree(t, table, model); tableOf(table).sparse() != nil {
				wasSparse++
			}
		}
		tableOf(table).share(nil)
		if got := (stock{table}).entries(); !slices.Equal(got, model.entries()) || table.Len() != model.Len() {
			t.Fatalf("seed %d: gopher-lua sees %v", seed, got)
		}
	}
	if wasSparse < 100 || wasForgotten < 10 {
		t.Errorf("only %d sparse tables and %d compactions were tried", wasSparse, wasForgotten)
	}
}

func TestRecordsAreOrdinaryTables(t *testing.T) {
	if !canInlineMaps {
		t.Error("Go's maps have changed, so records take several allocations")
	}
	for count := range 12 {
		var names, values []lua.LValue
		model := stock{&lua.LTable{Metatable: lua.LNil}}
		for i := range count {
			names, values = append(names, lua.LString(fmt.Sprint("name", i))), append(values, lua.LNumber(i))
			model.RawSet(names[i], values[i])
		}
		table := NewShape(names).New(values)
		for i := range 20 {
			runtime.GC()
			for _, both := range []*lua.LTable{table, model.LTable} {
				both.RawSetString(fmt.Sprint("name", i*7%20), []lua.LValue{lua.LTrue, lua.LTrue, lua.LNil}[i%3])
			}
			if agree(t, table, model); !slices.Equal(stock{table}.entries(), model.entries()) {
				t.Fatalf("with %d names, gopher-lua sees %v", count, stock{table}.entries())
			}
		}
	}
}

func TestALoopOutlivesForgetting(t *testing.T) {
	table := NewTable(0, 0)
	for i := range 3000 {
		StoreIndex(table, -i, lua.LTrue)
	}
	visited := 0
	for key, _, ok := Next(table, lua.LNil); ok && key != lua.LNil; visited++ {
		Store(table, key, lua.LNil)
		Forget(table)
		if key, _, ok = Next(table, key); !ok {
			t.Fatalf("lost its place after %d", visited)
		}
	}
	if keys := len(tableOf(table).keys); visited != 3000 || keys > 40 {
		t.Errorf("visited %d, and %d keys remain", visited, keys)
	}
}

// The work of Next(nil) is the removed entries that lie between where it starts and the first live one.
func TestDrainingWithNextPassesFewRemovedEntries(t *testing.T) {
	const count = 5000
	for name, keyOf := range map[string]func(int) lua.LValue{
		"items":  Integer,
		"fields": func(i int) lua.LValue { return Integer(-i) },
	} {
		table := NewTable(0, 0)
		for i := 1; i <= count; i++ {
			Store(table, keyOf(i), lua.LTrue)
		}
		storage, passed := tableOf(table), 0
		for removed := range count {
			if annex := storage.annex(); name == "items" {
				passed += min(removed, len(storage.array))
			} else if passed += removed; annex != nil {
				passed -= min(annex.first, removed)
			}
			key, _, _ := Next(table, lua.LNil)
			if key != keyOf(removed+1) {
				t.Fatalf("%s: got %v after %d", name, key, removed)
			}
			Store(table, key, lua.LNil)
		}
		if passed > 2*longSearch*count {
			t.Errorf("%s: %d were passed over", name, passed)
		}
	}
}
