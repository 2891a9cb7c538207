package stdlib

import (
	"fmt"
	"maps"
	"weak"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/lua51/argument"
	"github.com/ncsrun/ncs/internal/lua51/vm"
)

func toString(l *lua.LState) int { return argument.Return(l, describe(l, argument.Any(l, 1))) }

// describe is tostring. Only a __tostring can make its result other than a string.
func describe(l *lua.LState, value lua.LValue) lua.LValue {
	if handler := l.GetMetaField(value, "__tostring"); handler != lua.LNil {
		return argument.Apply(l, handler, value)
	}
	var address int
	switch v := value.(type) {
	case lua.LString:
		return value
	case lua.LNumber:
		return vm.Concat([]lua.LValue{value})
	case *lua.LTable:
		address = addressOf(l, v)
	case *lua.LFunction:
		address = addressOf(l, v)
	case *lua.LUserData:
		address = addressOf(l, v)
	case *lua.LState:
		address = addressOf(l, v)
	default:
		return lua.LString(value.String())
	}
	return lua.LString(fmt.Sprintf("%s: 0x%08x", value.Type(), address))
}

// addresses numbers objects in the order they are first printed. Real addresses
// would differ from run to run, and scripts use these strings as keys.
type addresses struct {
	known   map[any]address // by weak pointer
	issued  int
	sweepAt int
}

type address struct {
	number int
	alive  func() bool
}

const addressesKey = "addresses"

// addressOf is amortised O(1), and does not keep the object alive.
func addressOf[Object any](l *lua.LState, object *Object) int {
	holder, ok := l.G.Registry.RawGetString(addressesKey).(*lua.LUserData)
	if !ok {
		holder = &lua.LUserData{Value: &addresses{known: map[any]address{}}, Metatable: lua.LNil}
		l.G.Registry.RawSetString(addressesKey, holder)
	}
	book, pointer := holder.Value.(*addresses), weak.Make(object)
	if entry, ok := book.known[pointer]; ok {
		return entry.number
	}
	if len(book.known) >= book.sweepAt {
		maps.DeleteFunc(book.known, func(_ any, entry address) bool { return !entry.alive() })
		book.sweepAt = 2*len(book.known) + 64
	}
	book.issued++
	book.known[pointer] = address{book.issued, func() bool { return pointer.Value() != nil }}
	return book.issued
}

// print goes through the global tostring, as 5.1's does.
func (b *Library) print(l *lua.LState) int {
	line, convert := b.newBuffer(), l.GetField(l.Env, "tostring")
	for i, top := 1, l.GetTop(); i <= top; i++ {
		text, ok := argument.AsString(argument.Apply(l, convert, l.Get(i)))
		if !ok {
			argument.Fail(l, "'tostring' must return a string to 'print'")
		}
		if i > 1 {
			line.add("\t")
		}
		line.add(text)
	}
	line.add("\n")
	// Lua's print has no way to report a failed write.
	_, _ = b.Stdout.Write(line.bytes)
	return 0
}
