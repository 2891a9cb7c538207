package vm

import (
	"iter"

	lua "github.com/yuin/gopher-lua"
)

// A gopher-lua table keeps every whole key below MaxArrayIndex in one array, and
// other keys in two maps, with a list that remembers their order of arrival. The
// functions here keep that layout and its results for pairs and #, but hold far
// whole keys in a trie instead. gopher-lua's own methods do not see the trie, so
// they are right only for other keys and for lists; see Foreign.

// Array returns the storage of t[1], t[2] and so on, which holds at least those
// before the first nil. It is valid until t next changes.
func Array(t *lua.LTable) []lua.LValue { return tableOf(t).array }

// Get is rawget. It changes nothing, so goroutines may call it side by side.
func Get(t *lua.LTable, key lua.LValue) lua.LValue {
	storage := tableOf(t)
	if index, isItem := itemIndex(key); isItem {
		return storage.item(index)
	}
	return storage.field(key)
}

// GetIndex is Get for a whole number.
func GetIndex(t *lua.LTable, i int) lua.LValue {
	if i >= 1 && i < lua.MaxArrayIndex {
		return tableOf(t).item(i)
	}
	return tableOf(t).field(lua.LNumber(i))
}

// Store is rawset, for a key that is not nil or NaN. Amortised O(1).
func Store(t *lua.LTable, key, value lua.LValue) {
	if index, isItem := itemIndex(key); isItem {
		tableOf(t).setItem(index, value)
	} else {
		tableOf(t).setField(key, value)
	}
}

// StoreIndex is Store for a whole number.
func StoreIndex(t *lua.LTable, i int, value lua.LValue) {
	if i >= 1 && i < lua.MaxArrayIndex {
		tableOf(t).setItem(i, value)
	} else {
		tableOf(t).setField(lua.LNumber(i), value)
	}
}

// Length returns #t as Lua 5.1 finds it. O(1), or O(log n) when the items end in nils.
func Length(t *lua.LTable) int {
	storage := tableOf(t)
	low, high := 0, storage.extent()
	if high == 0 || !isNil(storage.item(high)) {
		return high
	}
	for array := storage.array; high-low > 1 && high <= len(array); {
		if middle := (low + high) / 2; isNil(array[middle-1]) {
			high = middle
		} else {
			low = middle
		}
	}
	for high-low > 1 {
		if middle := (low + high) / 2; isNil(storage.item(middle)) {
			high = middle
		} else {
			low = middle
		}
	}
	return low
}

// Size returns at least the number of entries in t. O(1).
func Size(t *lua.LTable) int {
	storage := tableOf(t)
	size := len(storage.array) + storage.fields()
	if annex := storage.annex(); annex != nil {
		size += annex.far.count
	}
	return size
}

// Next returns the entry after key: the items ascending, then other keys in
// order of first arrival. The key is nil at the end, and ok is false if the
// given key was never in t. It may reorganise t, so that taking the first entry
// again and again is amortised O(1).
func Next(t *lua.LTable, key lua.LValue) (next, value lua.LValue, ok bool) {
	return new(Cursor).Next(t, key)
}

// Cursor remembers where Next last found a key, to spare the next call a search.
// That is only a guess, so any loops may share one.
type Cursor struct{ position int }

// Next is the function of that name.
func (c *Cursor) Next(t *lua.LTable, key lua.LValue) (next, value lua.LValue, ok bool) {
	storage := tableOf(t)
	position := 0
	if index, isItem := itemIndex(key); isItem || isNil(key) {
		found, value := storage.itemAfter(index)
		storage.noteSearch(index, found)
		if found != 0 {
			return Integer(found), value, true
		}
	} else if c.position < len(storage.keys) && sameKey(storage.keys[c.position], key) {
		position = c.position + 1
	} else if position, ok = storage.positionAfter(key); !ok {
		return lua.LNil, lua.LNil, false
	}
	found, value := storage.fieldFrom(position)
	if isNil(value) {
		return lua.LNil, lua.LNil, true
	}
	if next, c.position = storage.keys[found], found; position == 0 && found >= longSearch && !storage.isShared() {
		storage.skipRemoved(found)
	}
	return next, value, true
}

// Entries yields a table's keys and values in the order of pairs. The loop may
// change or remove entries; if it does not, goroutines may run it side by side.
func Entries(t *lua.LTable) iter.Seq2[lua.LValue, lua.LValue] {
	return func(yield func(key, value lua.LValue) bool) {
		for index, value := range Items(t) {
			if !yield(Integer(index), value) {
				return
			}
		}
		OtherEntries(t)(yield)
	}
}

// Items yields the first of the Entries, whose keys are whole numbers, without boxing those.
func Items(t *lua.LTable) iter.Seq2[int, lua.LValue] {
	return func(yield func(index int, value lua.LValue) bool) {
		storage := tableOf(t)
		for index, value := storage.itemAfter(0); index != 0 && yield(index, value); {
			index, value = storage.itemAfter(index)
		}
	}
}

// OtherEntries yields the rest.
func OtherEntries(t *lua.LTable) iter.Seq2[lua.LValue, lua.LValue] {
	return func(yield func(key, value lua.LValue) bool) {
		storage := tableOf(t)
		for position, value := storage.fieldFrom(0); !isNil(value); position, value = storage.fieldFrom(position) {
			key := storage.keys[position]
			if !yield(key, value) {
				return
			}
			if position++; position > len(storage.keys) || !identical(storage.keys[position-1], key) {
				position, _ = storage.positionAfter(key) // the loop has made the keys move
			}
		}
	}
}

// isNil is value == lua.LNil, without the call that Go makes when that is true.
func isNil(value lua.LValue) bool {
	_, is := value.(*lua.LNilType)
	return is
}

// itemIndex returns a whole key in the range that gopher-lua keeps in its array, or 0.
func itemIndex(key lua.LValue) (int, bool) {
	if n, ok := key.(lua.LNumber); ok && n >= 1 && n < lua.LNumber(lua.MaxArrayIndex) && n == lua.LNumber(int(n)) {
		return int(n), true
	}
	return 0, false
}

var smallIntegers = func() (values [4096]lua.LValue) {
	for i := range values {
		values[i] = lua.LNumber(i)
	}
	return values
}()

// Integer boxes n, without allocating when it is small.
func Integer(n int) lua.LValue {
	if uint(n) < uint(len(smallIntegers)) {
		return smallIntegers[n]
	}
	return lua.LNumber(n)
}
