package api

import (
	"maps"
	"slices"
	"strconv"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/lua51/vm"
	"github.com/ncsrun/ncs/internal/plain"
	"github.com/ncsrun/ncs/internal/sim"
	"github.com/ncsrun/ncs/internal/spell"
)

// options maps each key that a table may have to what takes its value.
type options map[string]func(key string, value lua.LValue)

// readOptions passes each named entry of an optional table to its option, and
// each listed one to item, which is nil if none are allowed.
func (c call) readOptions(value lua.LValue, known options, item func(what string, value lua.LValue)) {
	if value == lua.LNil {
		return
	}
	table := c.table(value, "the options")
	length := 0
	if item != nil {
		length = c.eachItem(table, "item", item)
	}
	for key, value := range plain.Entries(table) {
		if index, ok := key.(lua.LNumber); ok && index >= 1 && index <= lua.LNumber(length) && index == lua.LNumber(int(index)) {
			continue
		}
		name, named := key.(lua.LString)
		if !named {
			c.fail("options go by name, as in { key = value }, but one is just %s", sim.Show(value))
		}
		option := known[string(name)]
		if option == nil {
			c.fail("unknown option %q%s", string(name), spell.HintOrList(string(name), slices.Collect(maps.Keys(known))))
		}
		option(string(name), value)
	}
}

// eachItem visits a list up to its last item, so that a nil before that is seen.
func (c call) eachItem(list *lua.LTable, noun string, visit func(what string, value lua.LValue)) int {
	length := vm.LastItem(list)
	for i := 1; i <= length; i++ {
		visit(noun+" "+strconv.Itoa(i), vm.GetIndex(list, i))
	}
	return length
}

// list checks that value is a table with no keys but 1, 2 and so on.
func (c call) list(value lua.LValue, what string) *lua.LTable {
	table := c.table(value, what)
	last := lua.LNil
	if length := vm.LastItem(table); length > 0 {
		last = lua.LNumber(length)
	}
	if key, _, _ := vm.Next(table, last); key != lua.LNil {
		c.fail("%s must be a list, but it has the key %s", what, sim.Show(key))
	}
	return table
}

// listOption is an option that takes a list, or one item without braces.
func listOption[T any](c call, list *[]T, take func(value lua.LValue, what string) T) func(string, lua.LValue) {
	return unlessFalse(func(key string, value lua.LValue) {
		add := func(what string, item lua.LValue) { *list = append(*list, take(item, what)) }
		if value.Type() == lua.LTTable {
			c.eachItem(c.list(value, key), key+" item", add)
		} else {
			add(key, value)
		}
	})
}

// unlessFalse lets an option be switched off by `condition and value`.
func unlessFalse(option func(string, lua.LValue)) func(string, lua.LValue) {
	return func(key string, value lua.LValue) {
		if value != lua.LFalse {
			option(key, value)
		}
	}
}

// onlyOne is for an option that takes one object, with or without braces.
func onlyOne[T any](c call, value lua.LValue, key, noun string) T {
	if value.Type() == lua.LTTable {
		if list := c.list(value, key); vm.LastItem(list) == 1 {
			value = list.RawGetInt(1)
		}
	}
	return object[T](c, value, key, "one "+noun)
}
