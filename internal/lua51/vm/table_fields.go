package vm

import (
	"unsafe"

	"github.com/bits-and-blooms/bitset"
	lua "github.com/yuin/gopher-lua"
)

// A field is an entry that is not an item. A removed field's key keeps its
// position in the list of keys, since a loop may still hold it, and has that
// position again if it comes back.

// fewRemovedKeys is how many a table may remember for good.
const fewRemovedKeys = 1024

func (t *table) fields() int { return len(t.dict) + len(t.strdict) }

func (t *table) field(key lua.LValue) (value lua.LValue) {
	if name, ok := key.(lua.LString); ok {
		value = findName(t.strdict, string(name))
	} else if len(t.dict) > 0 {
		value = findOther(t.dict, key)
	}
	if value == nil {
		return lua.LNil
	}
	return value
}

func (t *table) setField(key, value lua.LValue) {
	before := t.fields()
	switch name, isName := key.(lua.LString); {
	case isNil(value) && isName:
		delete(t.strdict, string(name))
	case isNil(value):
		delete(t.dict, key)
	case isName:
		t.setName(string(name), value)
	case t.dict == nil:
		t.dict = map[lua.LValue]lua.LValue{key: value}
	default:
		t.dict[key] = value
	}
	if t.fields() <= before {
		return
	}
	if len(t.keys) == before { // nothing was ever removed
		t.appendKey(key)
	} else {
		t.admitKey(key, before)
	}
}

func (t *table) appendKey(key lua.LValue) {
	if t.k2i == nil {
		t.k2i = map[lua.LValue]int{}
	}
	put(t.k2i, key, len(t.keys))
	old := t.keys
	if t.keys = append(old, key); len(old) == cap(old) && len(old) < groupSlots {
		clear(old) // as in put
	}
}

// admitKey finds a position for a key that has just got a value, beside so many
// others. Lua forbids a new key during a traversal, so that is when removed keys
// are freed, once they are the majority. Amortised O(1).
func (t *table) admitKey(key lua.LValue, others int) {
	annex := t.annex()
	if position, known := t.k2i[key]; known {
		if annex == nil {
			return
		}
		if !annex.forgotten.Test(uint(position)) {
			annex.removed.Clear(uint(position))
			annex.first = min(annex.first, position)
			return
		}
		t.keys[position] = lua.LNil
	}
	if t.rememberedKeys() > 2*others+fewRemovedKeys {
		t.freeKeys(nil)
	} else if annex != nil && annex.forgottenCount > others+fewRemovedKeys {
		t.freeKeys(&annex.forgotten)
	}
	t.appendKey(key)
}

// rememberedKeys counts the keys that have a value or would get their position back.
func (t *table) rememberedKeys() int {
	if annex := t.annex(); annex != nil {
		return len(t.keys) - 1 - annex.forgottenCount
	}
	return len(t.keys)
}

// positionAfter returns where a traversal that has reached key goes on.
func (t *table) positionAfter(key lua.LValue) (int, bool) {
	if len(t.keys) <= groupSlots {
		for position, candidate := range t.keys {
			if sameKey(candidate, key) {
				return position + 1, true
			}
		}
	}
	if position, known := t.k2i[key]; known {
		return position + 1, true
	}
	annex := t.annex()
	return 0, annex != nil && annex.emptied
}

// sameKey is a == b, but seldom makes a call.
func sameKey(a, b lua.LValue) bool {
	switch x := a.(type) {
	case lua.LNumber:
		y, ok := b.(lua.LNumber)
		return ok && x == y
	case lua.LString:
		y, ok := b.(lua.LString)
		return ok && sameName(string(x), string(y))
	case *lua.LTable:
		return identical(a, b)
	}
	return a == b
}

// identical is a quick test that implies a == b.
func identical(a, b lua.LValue) bool {
	// An interface is two words.
	return *(*[2]unsafe.Pointer)(unsafe.Pointer(&a)) == *(*[2]unsafe.Pointer)(unsafe.Pointer(&b))
}

// fieldFrom returns the first position from this one that has a value, or the end and nil.
func (t *table) fieldFrom(position int) (int, lua.LValue) {
	if t.fields() == 0 {
		return position, lua.LNil
	}
	annex := t.annex()
	for ; position < len(t.keys); position++ {
		if annex != nil {
			if position = nextClear(&annex.removed, max(position, annex.first, 1)); position >= len(t.keys) {
				break
			}
		}
		if value := t.field(t.keys[position]); !isNil(value) {
			return position, value
		}
	}
	return len(t.keys), lua.LNil
}

// skipRemoved remembers that no key before end has a value, so that draining a
// table from the front does not look at them again.
func (t *table) skipRemoved(end int) {
	if t.annex() == nil {
		end++ // the annex moves each key up
	}
	annex := t.needAnnex()
	if annex.first == 0 {
		departures.Add(1)
	}
	for position := nextClear(&annex.removed, annex.first); position < end; position = nextClear(&annex.removed, position+1) {
		annex.removed.Set(uint(position))
	}
	annex.first = end
}

func nextClear(set *bitset.BitSet, from int) int {
	if found, ok := set.NextClear(uint(from)); ok {
		return int(found)
	}
	return max(from, int(set.Len()))
}
