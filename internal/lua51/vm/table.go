package vm

import (
	"slices"
	"unsafe"

	lua "github.com/yuin/gopher-lua"
)

// Array returns the storage of t[1], t[2] and so on. It may hold nils, and is
// valid until t next grows.
func Array(t *lua.LTable) []lua.LValue { return tableOf(t).array }

// FarIndex is where it starts to matter that storing t[n] takes O(n) memory.
const FarIndex = 1 << 20

// MakeRoom prepares t for a store at a far key in one allocation, if the limits allow.
func MakeRoom(t *lua.LTable, key lua.LValue, limits Limits) {
	if index, inArray := arrayIndex(key); inArray && index >= FarIndex && index > cap(Array(t)) {
		limits.Reserve(float64(index) * float64(unsafe.Sizeof(key)))
		tableOf(t).array = slices.Grow(Array(t), index-len(Array(t)))
	}
}

// fewRemovedKeys is how many a table may remember for good.
const fewRemovedKeys = 1024

// forgetRemovedKeys frees the keys that gopher-lua keeps after their removal,
// once they are the majority. It acts only when the key being stored is new to
// t, since Lua forbids that during a traversal. Amortised O(1).
func forgetRemovedKeys(t *lua.LTable, stored lua.LValue) {
	if !WouldForget(t, stored) {
		return
	}
	storage := tableOf(t)
	live := len(storage.dict) + len(storage.strdict)
	keys, positions := make([]lua.LValue, 0, live), make(map[lua.LValue]int, live)
	for _, key := range storage.keys {
		if t.RawGetH(key) != lua.LNil {
			keys, positions[key] = append(keys, key), len(keys)
		}
	}
	storage.keys, storage.k2i = keys, positions
}

// WouldForget reports whether storing a value under key would free removed keys.
func WouldForget(t *lua.LTable, key lua.LValue) bool {
	storage := tableOf(t)
	if len(storage.keys) <= 2*(len(storage.dict)+len(storage.strdict))+fewRemovedKeys || interceptsStores(t) {
		return false
	}
	_, inArray := arrayIndex(key)
	_, known := storage.k2i[key]
	return !known && !inArray
}

// Store leaves a table without __newindex exactly as t[key] = value does.
func Store(t *lua.LTable, key, value lua.LValue) {
	if value != lua.LNil {
		forgetRemovedKeys(t, key)
	}
	t.RawSet(key, value)
}

// Shorten drops the nils past length from t's storage, whose extent decides
// what # makes of holes.
func Shorten(t *lua.LTable, length int) { tableOf(t).array = Array(t)[:length] }

func interceptsStores(t *lua.LTable) bool {
	metatable, ok := t.Metatable.(*lua.LTable)
	return ok && metatable.RawGetString("__newindex") != lua.LNil
}

// Length returns #t as Lua 5.1 finds it. O(1), or O(log n) when the storage
// ends in nils.
func Length(t *lua.LTable) int {
	array := tableOf(t).array
	low, high := 0, len(array)
	if high == 0 || array[high-1] != lua.LNil {
		return high
	}
	for high-low > 1 {
		if middle := (low + high) / 2; array[middle-1] == lua.LNil {
			high = middle
		} else {
			low = middle
		}
	}
	return low
}

// Next returns the entry after key: the array ascending, then other keys in
// order of first arrival. The key is nil at the end, and ok is false if the
// given key was never in t. O(1 + entries deleted in between).
func Next(t *lua.LTable, key lua.LValue) (next, value lua.LValue, ok bool) {
	storage := tableOf(t)
	position := 0
	if index, inArray := arrayIndex(key); inArray {
		for ; index < len(storage.array); index++ {
			if value := storage.array[index]; value != lua.LNil {
				return Integer(index + 1), value, true
			}
		}
	} else if position, ok = storage.k2i[key]; ok {
		position++
	} else {
		return lua.LNil, lua.LNil, false
	}
	if len(storage.dict)+len(storage.strdict) > 0 {
		for _, key := range storage.keys[position:] {
			if value := t.RawGetH(key); value != lua.LNil {
				return key, value, true
			}
		}
	}
	return lua.LNil, lua.LNil, true
}

// arrayIndex counts nil as the key before the first.
func arrayIndex(key lua.LValue) (int, bool) {
	if n, ok := key.(lua.LNumber); ok {
		return int(n), n >= 1 && n < lua.LNumber(lua.MaxArrayIndex) && n == lua.LNumber(int(n))
	}
	return 0, key == lua.LNil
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
