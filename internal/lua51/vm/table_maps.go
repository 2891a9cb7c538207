package vm

import (
	"math/bits"
	"math/rand/v2"
	"unsafe"

	lua "github.com/yuin/gopher-lua"
)

// A table with names needs two Go maps and a list, which Go would make in five
// or more allocations. The structs here mirror a small map of Go's runtime, so
// that one is enough. The runtime uses and grows such a map like any other.

const (
	groupSlots = 8
	emptyGroup = 0x8080808080808080
)

type mapHeader struct {
	used      uint64
	seed      uintptr
	group     unsafe.Pointer
	tables    int      // 0 while one group holds everything
	_         [4]uint8 // flags
	clearings uint64
}

type smallMap[K comparable, V any] struct {
	header mapHeader
	group  mapGroup[K, V]
}

type mapGroup[K comparable, V any] struct {
	control uint64 // for each slot, a byte of its key's hash
	slots   [groupSlots]struct {
		key   K
		value V
	}
}

// mapSeed is common to all small maps, so that one can copy another's hashes.
var mapSeed = uintptr(rand.Uint64())

func (m *smallMap[K, V]) start() map[K]V {
	m.header.seed, m.header.group, m.group.control = mapSeed, unsafe.Pointer(&m.group), emptyGroup
	// A map is a pointer to its header, whose layout canInlineMaps has checked.
	return *(*map[K]V)(unsafe.Pointer(&m))
}

// canInlineMaps is false if Go's maps have changed, and then Go makes them itself.
var canInlineMaps = mirrorsMap("a", "b", lua.LValue(lua.LTrue)) && mirrorsMap[lua.LValue](lua.LString("a"), lua.LString("b"), 7)

func mirrorsMap[K, V comparable](first, second K, value V) bool {
	made := map[K]V{first: value, second: value}
	// Each read is within what the tests before it have shown to be there.
	header := *(**mapHeader)(unsafe.Pointer(&made))
	if header.used != 2 || header.group == nil || header.tables != 0 || header.clearings != 0 {
		return false
	}
	group := (*mapGroup[K, V])(header.group)
	if group.control>>16 != emptyGroup>>16 || !sameBytes(&group.slots[0].value, &value) || !sameBytes(&group.slots[1].key, &second) {
		return false
	}
	clear(made)
	return header.clearings == 1
}

func sameBytes[T any](a, b *T) bool {
	// Both are read as bytes, which is safe whatever they hold.
	size := unsafe.Sizeof(*a)
	return unsafe.String((*byte)(unsafe.Pointer(a)), size) == unsafe.String((*byte)(unsafe.Pointer(b)), size)
}

type smallMaps struct {
	names     smallMap[string, lua.LValue]
	positions smallMap[lua.LValue, int]
}

// newRecord returns a table and its maps, in 768 bytes. The caller sets Metatable.
func newRecord() (*table, *smallMaps) {
	record := &struct {
		table
		maps smallMaps
		list [groupSlots - 1]lua.LValue
	}{}
	record.strdict, record.k2i, record.keys = record.maps.names.start(), record.maps.positions.start(), record.list[:0]
	return &record.table, &record.maps
}

// copyKeys gives empty maps the keys of model, which were added in the order of values.
func (m *smallMaps) copyKeys(model *smallMaps, values []lua.LValue) {
	m.names.header.used, m.names.group.control = model.names.header.used, model.names.group.control
	m.positions.header.used, m.positions.group.control = model.positions.header.used, model.positions.group.control
	for i, value := range values {
		m.names.group.slots[i].key, m.names.group.slots[i].value = model.names.group.slots[i].key, value
		m.positions.group.slots[i] = model.positions.group.slots[i]
	}
}

// findName is m[name]. For a few names, looking at each is quicker than hashing.
func findName(m map[string]lua.LValue, name string) lua.LValue {
	// The casts hold as in start.
	header := *(**mapHeader)(unsafe.Pointer(&m))
	if len(m) == 0 || !canInlineMaps || header.tables != 0 {
		return m[name]
	}
	group := (*mapGroup[string, lua.LValue])(header.group)
	for full := ^group.control & emptyGroup; full != 0; full &= full - 1 {
		if slot := &group.slots[bits.TrailingZeros64(full)/8%groupSlots]; sameName(slot.key, name) {
			return slot.value
		}
	}
	return nil
}

// findOther is findName for keys of other types.
func findOther(m map[lua.LValue]lua.LValue, key lua.LValue) lua.LValue {
	// The casts hold as in start.
	header := *(**mapHeader)(unsafe.Pointer(&m))
	if len(m) == 0 || !canInlineMaps || header.tables != 0 {
		return m[key]
	}
	group := (*mapGroup[lua.LValue, lua.LValue])(header.group)
	number, isNumber := key.(lua.LNumber)
	for full := ^group.control & emptyGroup; full != 0; full &= full - 1 {
		slot := &group.slots[bits.TrailingZeros64(full)/8%groupSlots]
		if other, ok := slot.key.(lua.LNumber); ok && isNumber && other == number || !isNumber && sameKey(slot.key, key) {
			return slot.value
		}
	}
	return nil
}

// sameName is a == b, but seldom makes a call.
func sameName(a, b string) bool {
	return len(a) == len(b) && (unsafe.StringData(a) == unsafe.StringData(b) || len(a) == 0 || a[0] == b[0] && a == b)
}

func (t *table) setName(name string, value lua.LValue) {
	switch {
	case t.strdict != nil:
	case t.keys == nil && canInlineMaps:
		late := &struct {
			smallMaps
			list [4]lua.LValue
		}{}
		t.strdict, t.k2i, t.keys = late.names.start(), late.positions.start(), late.list[:0]
	default:
		t.strdict = map[string]lua.LValue{}
	}
	put(t.strdict, name, value)
}

// put is m[key] = value. A group that m outgrows may live on in its table's
// allocation, so it is cleared, lest it keep garbage alive.
func put[K comparable, V any](m map[K]V, key K, value V) {
	if len(m) != groupSlots || !canInlineMaps {
		m[key] = value
		return
	}
	// The casts hold as in start.
	header := *(**mapHeader)(unsafe.Pointer(&m))
	group, wasSmall := header.group, header.tables == 0
	if m[key] = value; wasSmall && header.tables != 0 {
		clear((*mapGroup[K, V])(group).slots[:])
	}
}
