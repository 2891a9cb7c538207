package vm

import (
	"slices"

	lua "github.com/yuin/gopher-lua"
)

// An array may grow while at least one slot in sparseRatio is used, and a sparse
// table gets one back at denseRatio. The gap keeps a table from going to and fro.
const (
	sparseRatio = 16
	denseRatio  = 8
	freeSlots   = 128 // are allowed whatever the table holds

	// longSearch is how many nils or removed keys in a row are worth remembering.
	longSearch = 32
)

// A list that is shortened gets a smaller array once it has room for more than
// SlackFactor times its items, plus SlackItems.
const SlackFactor, SlackItems = 4, 8 * freeSlots

// extent is the highest index ever stored to, which decides what # makes of holes.
func (t *table) extent() int {
	if annex := t.sparse(); annex != nil {
		return annex.extent
	}
	return len(t.array)
}

func (t *table) item(index int) lua.LValue {
	if uint(index-1) < uint(len(t.array)) {
		return t.array[index-1]
	}
	if annex := t.sparse(); annex != nil {
		return annex.far.get(index)
	}
	return lua.LNil
}

// itemAfter returns the next index that has a value, or 0.
func (t *table) itemAfter(index int) (int, lua.LValue) {
	for i := index; i < len(t.array); i++ {
		if value := t.array[i]; !isNil(value) {
			return i + 1, value
		}
	}
	if annex := t.sparse(); annex != nil {
		return annex.far.from(index + 1)
	}
	return 0, lua.LNil
}

func (t *table) setItem(index int, value lua.LValue) {
	length := len(t.array)
	switch {
	case index <= length:
	case index <= cap(t.array) || t.sparse() == nil && t.grow(index):
		t.array = t.array[:index]
		fillWithNil(t.array[length : index-1])
	default:
		t.setFarItem(index, value)
		return
	}
	t.array[index-1] = value
}

// grow gives the array room for index, unless most of it would be nils.
func (t *table) grow(index int) bool {
	if index > freeSlots && index > sparseRatio*countItems(t.array)+freeSlots && !t.isShared() {
		return false
	}
	t.reallocate(max(index, 2*len(t.array), 4))
	return true
}

func (t *table) reallocate(capacity int) {
	old := t.array
	t.array = append(make([]lua.LValue, 0, capacity), old...)
	if len(old) <= mostInlineItems {
		clear(old) // it may be part of the table's own allocation, and so live on
	}
}

func (t *table) setFarItem(index int, value lua.LValue) {
	annex := t.sparse()
	if annex == nil {
		annex = t.makeSparse(false)
	}
	annex.extent = max(annex.extent, index)
	if isNil(value) {
		annex.far.remove(index)
		return
	}
	if len(annex.backing) == cap(annex.backing) && index == len(t.array)+1 {
		t.makeSparse(false) // the array is about to grow, and may have been emptied meanwhile
	}
	if index == len(t.array)+1 {
		for ; !isNil(value); value = annex.far.remove(len(annex.backing) + 1) {
			annex.backing = append(annex.backing, value)
			annex.inArray++
		}
		t.array = slices.Clip(annex.backing)
	} else {
		annex.far.set(index, value)
	}
	annex.cooldown--
	if annex.extent == len(t.array) || annex.cooldown < 0 && annex.extent <= denseRatio*(annex.inArray+annex.far.count) {
		t.makeDense()
	}
}

// makeSparse moves the items after the first nil to the trie, if the array is
// mostly nils or if forced. The caller must leave the extent beyond the array.
func (t *table) makeSparse(force bool) *annex {
	annex := t.needAnnex()
	if annex.extent == 0 {
		annex.extent, annex.backing = len(t.array), t.array
		departures.Add(1)
	}
	if annex.inArray = countItems(t.array); force || len(t.array) > denseRatio*annex.inArray {
		kept := slices.Index(t.array, lua.LNil)
		for i := kept; i < len(t.array); i++ {
			if !isNil(t.array[i]) {
				annex.far.set(i+1, t.array[i])
			}
		}
		annex.backing, annex.inArray = append([]lua.LValue(nil), t.array[:kept]...), kept
	}
	t.array = slices.Clip(annex.backing)
	return annex
}

func (t *table) makeDense() {
	annex := t.annex()
	t.array = slices.Grow(annex.backing, annex.extent-len(annex.backing))[:annex.extent]
	fillWithNil(t.array[len(annex.backing):])
	for index, value := annex.far.from(1); index != 0; index, value = annex.far.from(index + 1) {
		t.array[index-1] = value
	}
	annex.far, annex.extent, annex.backing, annex.cooldown = trie{}, 0, nil, 0
}

// shorten lowers the extent. Everything beyond it must be nil.
func (t *table) shorten(extent int) {
	if annex := t.sparse(); annex != nil {
		if annex.extent = max(extent, len(t.array)); annex.extent > len(t.array) {
			return
		}
		t.makeDense()
	}
	if t.array = t.array[:extent]; cap(t.array) > SlackFactor*extent+SlackItems {
		t.reallocate(2 * extent)
	}
}

// noteSearch is told that Next found this item, or 0, after that index. A table
// that is being drained from the front turns sparse, since the trie finds its
// first item at once. Remembering the place would not do: generated code fills
// an array's nils unseen.
func (t *table) noteSearch(after, found int) {
	passed := len(t.array)
	if found != 0 {
		passed = min(passed, found-1)
	}
	if annex := t.annex(); after != 0 && found == 0 && annex != nil {
		annex.searched = 0 // a whole traversal costs as much as its search did
	}
	if after != 0 || passed < longSearch || t.isShared() {
		return
	}
	annex := t.needAnnex()
	if annex.searched += passed; annex.searched > longSearch*len(t.array) {
		t.makeSparse(true)
		annex.searched, annex.cooldown = 0, annex.far.count
	}
}

func countItems(array []lua.LValue) (count int) {
	for _, value := range array {
		if !isNil(value) {
			count++
		}
	}
	return count
}

func fillWithNil(array []lua.LValue) {
	for i := range array {
		array[i] = lua.LNil
	}
}
