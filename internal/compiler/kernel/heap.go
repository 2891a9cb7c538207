package kernel

import (
	"iter"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/compiler/ir"
	"github.com/ncsrun/ncs/internal/lua51/vm"
)

// maxChain is the longest chain of __index tables that is followed.
const maxChain = 16

// Cell is an upvalue, treated as a table whose only key is nil.
type Cell struct{ *lua.Upvalue }

func (Cell) String() string { return "upvalue" }

// Type makes a Cell an LValue, so that it can have a word.
func (Cell) Type() lua.LValueType { return lua.LTUserData }

// Held returns what a userdata holds, or nil for any other value.
func Held(v lua.LValue) any {
	if userdata, ok := v.(*lua.LUserData); ok {
		return userdata.Value
	}
	return nil
}

// Metatable returns that of a table or userdata, or nil.
func Metatable(value lua.LValue) lua.LValue {
	var metatable lua.LValue
	switch v := value.(type) {
	case *lua.LTable:
		metatable = v.Metatable
	case *lua.LUserData:
		metatable = v.Metatable
	}
	if table, ok := metatable.(*lua.LTable); ok {
		return table
	}
	return lua.LNil
}

// Metamethod returns a field of a table's or userdata's metatable, or nil.
func Metamethod(value lua.LValue, name string) lua.LValue {
	if table, ok := Metatable(value).(*lua.LTable); ok {
		return table.RawGetString(name)
	}
	return lua.LNil
}

// chain lists a container and the tables that it inherits from through __index.
func chain(container lua.LValue) iter.Seq[lua.LValue] {
	return func(yield func(lua.LValue) bool) {
		for range maxChain {
			if !yield(container) {
				return
			}
			if container = Metamethod(container, "__index"); container.Type() != lua.LTTable {
				return
			}
		}
	}
}

// endsChain reports whether a key that is missing from a link of a chain reads as nil.
func endsChain(link lua.LValue) bool {
	return link.Type() == lua.LTTable && Metamethod(link, "__index") == lua.LNil
}

// index reads container[key]. It fails where the interpreter would call a function or raise an error.
func index(container, key lua.LValue) (value lua.LValue, ok bool) {
	if cell, isCell := container.(Cell); isCell {
		return cell.Value(), true
	}
	last := container
	for last = range chain(container) {
		if table, isTable := last.(*lua.LTable); isTable {
			if value = vm.Get(table, key); value != lua.LNil {
				return value, true
			}
		}
	}
	return lua.LNil, endsChain(last)
}

// Assignable reports whether assigning in a container is a plain store.
func Assignable(container lua.LValue) bool {
	_, isCell := container.(Cell)
	return isCell || container.Type() == lua.LTTable && Metamethod(container, "__newindex") == lua.LNil
}

// Assign does container[key] = value, for a container that is Assignable.
func (k *Kernel) Assign(container, key uint64, value lua.LValue) {
	switch container := k.Pool.Value(container).(type) {
	case Cell:
		container.SetValue(value)
	case *lua.LTable:
		vm.Store(container, k.Value(key), value)
	}
}

// Value is Pool.Value, with numbers boxed more cheaply.
func (k *Kernel) Value(w uint64) lua.LValue {
	if w&TagBits != Tag {
		return k.World.Number(ir.Float(w))
	}
	return k.Pool.Value(w)
}
