package stdlib

import (
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/lua51/argument"
	"github.com/ncsrun/ncs/internal/lua51/vm"
)

// Table returns the table module.
func (b *Library) Table() Functions {
	return Functions{
		"concat": b.concat, "foreach": forEach, "foreachi": forEachItem, "getn": getLength, "insert": b.insert,
		"maxn": largestIndex, "remove": remove, "setn": setLength, "sort": b.sort,
	}
}

// item is rawget for any whole number; RawGetInt sees only the array.
func item(table *lua.LTable, index int) lua.LValue {
	if index >= 1 && index < lua.MaxArrayIndex {
		return table.RawGetInt(index)
	}
	return table.RawGetH(lua.LNumber(index))
}

func (b *Library) concat(l *lua.LState) int {
	separator, table := argument.StringOr(l, 2, ""), argument.Table(l, 1)
	joined := buffer{limits: b.Limits}
	for i, last := argument.IntOr(l, 3, 1), argument.IntOr(l, 4, vm.Length(table)); i <= last; i++ {
		text, ok := argument.AsString(item(table, i))
		if !ok {
			argument.Fail(l, "invalid value (%s) at index %d in table for 'concat'", item(table, i).Type(), i)
		}
		if joined.add(text); i < last {
			joined.add(separator)
		}
	}
	return argument.Return(l, joined.value())
}

func forEach(l *lua.LState) int {
	table, visit := argument.Table(l, 1), argument.Function(l, 2)
	for key, value, _ := vm.Next(table, lua.LNil); key != lua.LNil; key, value, _ = vm.Next(table, key) {
		if result := argument.Apply(l, visit, key, value); result != lua.LNil {
			return argument.Return(l, result)
		}
	}
	return 0
}

func forEachItem(l *lua.LState) int {
	table, visit := argument.Table(l, 1), argument.Function(l, 2)
	for i := range vm.Length(table) {
		if result := argument.Apply(l, visit, vm.Integer(i+1), item(table, i+1)); result != lua.LNil {
			return argument.Return(l, result)
		}
	}
	return 0
}

func getLength(l *lua.LState) int {
	return argument.Return(l, vm.Integer(vm.Length(argument.Table(l, 1))))
}

func setLength(l *lua.LState) int {
	argument.Table(l, 1)
	argument.Fail(l, "'setn' is obsolete")
	return 0
}

func largestIndex(l *lua.LState) int {
	var largest lua.LNumber
	argument.Table(l, 1).ForEach(func(key, _ lua.LValue) {
		if index, ok := key.(lua.LNumber); ok {
			largest = max(largest, index)
		}
	})
	return argument.Return(l, largest)
}

func (b *Library) insert(l *lua.LState) int {
	table := argument.Table(l, 1)
	end := vm.Length(table) + 1
	position := end
	if top := l.GetTop(); top == 3 {
		position = argument.Int(l, 2)
		vm.MakeRoom(table, vm.Integer(position), b.Limits)
	} else if top != 2 {
		argument.Fail(l, "wrong number of arguments to 'insert'")
	}
	if position < end {
		table.RawSetInt(end, lua.LNil)
		moved := vm.Array(table)[min(max(position, 1), end)-1 : end]
		copy(moved[1:], moved)
	}
	for i := 1; i > position; i-- {
		b.Limits.Poll()
		table.RawSetInt(i, item(table, i-1))
	}
	table.RawSetInt(position, l.Get(-1))
	return 0
}

func remove(l *lua.LState) int {
	table := argument.Table(l, 1)
	last := vm.Length(table)
	position := argument.IntOr(l, 2, last)
	if position < 1 || position > last {
		return 0
	}
	array := vm.Array(table)
	l.Push(array[position-1])
	copy(array[position-1:last], array[position:last])
	if array[last-1] = lua.LNil; last == len(array) {
		table.Remove(last) // shortens the storage, which keeps # at O(1)
	}
	return 1
}

// sort is stable. It sorts a copy, since the order function may change the table.
func (b *Library) sort(l *lua.LState) int {
	table := argument.Table(l, 1)
	less := l.LessThan
	if l.Get(2) != lua.LNil {
		order := argument.Function(l, 2)
		less = func(x, y lua.LValue) bool { return lua.LVAsBool(argument.Apply(l, order, x, y)) }
	}
	items := slices.Clone(vm.Array(table)[:vm.Length(table)])
	mergeSort(items, make([]lua.LValue, len(items)/2), less, b.Limits)
	for i, value := range items {
		table.RawSetInt(i+1, value)
	}
	return 0
}

// mergeSort makes about half the comparisons of slices.SortStableFunc, and each
// is a call into Lua. O(n log n), with any order function.
func mergeSort(items, scratch []lua.LValue, less func(x, y lua.LValue) bool, limits Limits) {
	if len(items) < 2 {
		return
	}
	middle := len(items) / 2
	mergeSort(items[:middle], scratch, less, limits)
	mergeSort(items[middle:], scratch, less, limits)
	left, right := scratch[:copy(scratch, items[:middle])], items[middle:]
	for i := 0; len(left) > 0; i++ {
		limits.Poll()
		if len(right) > 0 && less(right[0], left[0]) {
			items[i], right = right[0], right[1:]
		} else {
			items[i], left = left[0], left[1:]
		}
	}
}
