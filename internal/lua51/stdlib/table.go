package stdlib

import (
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

func (b *Library) concat(l *lua.LState) int {
	separator, table := argument.StringOr(l, 2, ""), argument.Table(l, 1)
	joined := b.newBuffer()
	for i, last := argument.IntOr(l, 3, 1), argument.IntOr(l, 4, vm.Length(table)); i <= last; i++ {
		switch item := vm.GetIndex(table, i).(type) {
		case lua.LString:
			joined.add(string(item))
		case lua.LNumber:
			joined.addNumber(float64(item))
		default:
			argument.Fail(l, "invalid value (%s) at index %d in table for 'concat'", item.Type(), i)
		}
		if i < last {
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
		if result := argument.Apply(l, visit, vm.Integer(i+1), vm.GetIndex(table, i+1)); result != lua.LNil {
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
	for key := range vm.Entries(argument.Table(l, 1)) {
		if index, ok := key.(lua.LNumber); ok {
			largest = max(largest, index)
		}
	}
	return argument.Return(l, largest)
}

func (b *Library) insert(l *lua.LState) int {
	table := argument.Table(l, 1)
	position := vm.Length(table) + 1
	if top := l.GetTop(); top == 3 {
		position = argument.Int(l, 2)
	} else if top != 2 {
		argument.Fail(l, "wrong number of arguments to 'insert'")
	}
	if position >= 1 {
		vm.Insert(table, position, l.Get(-1))
		return 0
	}
	vm.Insert(table, 1, vm.GetIndex(table, 0))
	for i := 0; i > position; i-- {
		b.Limits.Poll()
		vm.StoreIndex(table, i, vm.GetIndex(table, i-1))
	}
	vm.StoreIndex(table, position, l.Get(-1))
	return 0
}

func remove(l *lua.LState) int {
	table := argument.Table(l, 1)
	removed := vm.Remove(table, argument.IntOr(l, 2, vm.Length(table)))
	if removed == nil {
		return 0
	}
	return argument.Return(l, removed)
}

// sort is stable. It sorts a copy, since the order function may change the table.
func (b *Library) sort(l *lua.LState) int {
	table := argument.Table(l, 1)
	less := l.LessThan
	var order *lua.LFunction
	if l.Get(2) != lua.LNil {
		order = argument.Function(l, 2)
		less = func(x, y lua.LValue) bool { return lua.LVAsBool(argument.Apply(l, order, x, y)) }
	}
	length := vm.Length(table)
	b.Limits.Reserve(24 * float64(length)) // with holes, that can be far more than the table takes
	items := make([]lua.LValue, length)
	for i := range items {
		items[i] = vm.GetIndex(table, i+1)
	}
	if order == nil || b.Accelerator == nil || !b.Accelerator.Sort(l, items, order) {
		MergeSort(items, less, b.Limits)
	}
	for i, value := range items {
		vm.StoreIndex(table, i+1, value)
	}
	return 0
}

// MergeSort makes about half the comparisons of slices.SortStableFunc, and each
// is a call into Lua. O(n log n), with any order function.
func MergeSort(items []lua.LValue, less func(x, y lua.LValue) bool, limits Limits) {
	mergeSort(items, make([]lua.LValue, len(items)/2), less, limits)
}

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
