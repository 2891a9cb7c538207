package vm

import (
	"maps"

	"github.com/bits-and-blooms/bitset"
	lua "github.com/yuin/gopher-lua"
)

// Compact frees t's removed keys and trailing nils, if it has any such keys. No
// loop over t may go on afterwards. O(size).
func Compact(t *lua.LTable) {
	storage := tableOf(t)
	if storage.rememberedKeys() > storage.fields() {
		storage.trimItems()
	} else if annex := storage.annex(); annex == nil || annex.forgottenCount == 0 {
		return
	}
	storage.freeKeys(nil)
}

// Forget acts once most of t's keys have been removed. To pairs and # it is
// Compact, but a loop that holds a removed key can go on: the keys are freed when
// none has a value, or else when t next gets a new one. Amortised O(1).
func Forget(t *lua.LTable) {
	const leeway = 32
	storage := tableOf(t)
	if annex := storage.annex(); annex != nil && annex.forgottenCount > 0 && storage.rememberedKeys() <= leeway && storage.fields() == 0 {
		storage.freeKeys(&annex.forgotten)
		annex.emptied = true
	}
	if storage.rememberedKeys() <= 2*storage.fields()+leeway {
		return
	}
	storage.trimItems()
	annex := storage.needAnnex()
	if storage.fields() == 0 {
		storage.freeKeys(nil)
		annex.emptied = true
		return
	}
	for position := nextClear(&annex.forgotten, 1); position < len(storage.keys); position = nextClear(&annex.forgotten, position+1) {
		if storage.field(storage.keys[position]) == lua.LNil {
			annex.forgotten.Set(uint(position))
			annex.forgottenCount++
		}
	}
	if !annex.shared {
		annex.removed.InPlaceUnion(&annex.forgotten)
		departures.Add(1)
	}
}

func (t *table) trimItems() { t.shorten(LastItem(t.public())) }

// freeKeys drops the keys that have no value, or only those at some positions.
func (t *table) freeKeys(only *bitset.BitSet) {
	old, annex := t.keys, t.annex()
	defer clear(old) // as in put
	clear(t.k2i)
	t.keys, t.k2i = make([]lua.LValue, 0, t.fields()+1), make(map[lua.LValue]int, t.fields())
	for position, key := range old {
		switch {
		case position == 0 && annex != nil:
			t.keys = append(t.keys, key)
		case t.field(key) != lua.LNil, only != nil && !only.Test(uint(position)):
			t.appendKey(key)
		}
	}
	if annex != nil {
		annex.first, annex.removed, annex.forgotten, annex.forgottenCount = 0, bitset.BitSet{}, bitset.BitSet{}, 0
	}
	if len(old) > 4*len(t.keys)+fewRemovedKeys/2 { // Go's maps never shrink
		t.dict, t.strdict = rebuilt(t.dict), rebuilt(t.strdict)
	}
}

func rebuilt[K comparable](old map[K]lua.LValue) map[K]lua.LValue {
	if len(old) == 0 {
		return nil
	}
	fresh := make(map[K]lua.LValue, len(old))
	maps.Copy(fresh, old)
	return fresh
}
