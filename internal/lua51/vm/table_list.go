package vm

import lua "github.com/yuin/gopher-lua"

// Insert is table.insert at a position from 1 up.
func Insert(t *lua.LTable, position int, value lua.LValue) {
	if end := Length(t) + 1; position < end {
		StoreIndex(t, end, lua.LNil)
		if array := Array(t); end <= len(array) {
			copy(array[position:end], array[position-1:])
		} else {
			shiftItems(t, position, end-1, 1)
		}
	}
	StoreIndex(t, position, value)
}

// Remove is table.remove. Outside 1 to #t it does nothing and returns Go's nil.
// Near either end of a list it is O(1).
func Remove(t *lua.LTable, position int) lua.LValue {
	const longList = 32
	storage, last := tableOf(t), Length(t)
	if position < 1 || position > last {
		return nil
	}
	array, removed, wasFull := storage.array, storage.item(position), last == storage.extent()
	switch {
	case last > len(array):
		storage.setItem(position, lua.LNil)
		shiftItems(t, position+1, last, -1)
	case wasFull && last > longList && position < last/2:
		copy(array[1:position], array)
		array[0], storage.array = lua.LNil, array[1:]
		return removed
	default:
		if position < last {
			copy(array[position-1:], array[position:last])
		}
		array[last-1] = lua.LNil
	}
	if wasFull {
		storage.shorten(last - 1) // which keeps # at O(1)
	}
	return removed
}

// shiftItems moves the items from first to last of a sparse table. O(items moved).
func shiftItems(t *lua.LTable, first, last, by int) {
	type item struct {
		index int
		value lua.LValue
	}
	var moved []item
	storage := tableOf(t)
	for index, value := storage.itemAfter(first - 1); index != 0 && index <= last; index, value = storage.itemAfter(index) {
		moved = append(moved, item{index + by, value})
		storage.setItem(index, lua.LNil)
	}
	for _, item := range moved {
		StoreIndex(t, item.index, item.value)
	}
}

// LastItem is LTable.MaxN: the highest index with a value, whatever holes lie before it.
func LastItem(t *lua.LTable) int {
	last := 0
	if annex := tableOf(t).sparse(); annex != nil {
		for index, _ := annex.far.from(1); index != 0; index, _ = annex.far.from(index + 1) {
			last = index
		}
	}
	return max(last, t.MaxN())
}
