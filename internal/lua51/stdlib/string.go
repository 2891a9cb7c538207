package stdlib

import (
	"math"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/lua51/argument"
	"github.com/ncsrun/ncs/internal/lua51/vm"
)

// String returns the string module.
func (b *Library) String() Functions {
	return Functions{
		"byte": bytesOf, "char": fromBytes, "dump": dump, "find": b.find, "format": b.format, "gfind": b.matchAll,
		"gmatch": b.matchAll, "gsub": b.substitute, "len": stringLength, "lower": b.edit(flipCase('A', 'Z')),
		"match": b.match, "rep": b.repeat, "reverse": b.edit(slices.Reverse), "sub": substring, "upper": b.edit(flipCase('a', 'z')),
	}
}

// absolute turns a position that may count from the end into one from 0 up.
func absolute(position int, text string) int {
	if position < 0 {
		position += len(text) + 1
	}
	return max(position, 0)
}

// slice returns the bytes from first to last, counting from 1.
func slice(text string, first, last int) string {
	first, last = max(absolute(first, text), 1), min(absolute(last, text), len(text))
	if first > last {
		return ""
	}
	return text[first-1 : last]
}

func substring(l *lua.LState) int {
	return argument.Return(l, vm.String(slice(argument.String(l, 1), argument.Int(l, 2), argument.IntOr(l, 3, -1))))
}

func bytesOf(l *lua.LState) int {
	text, first := argument.String(l, 1), argument.IntOr(l, 2, 1)
	text = slice(text, first, argument.IntOr(l, 3, first))
	if len(text) > maxResults {
		argument.Fail(l, "string slice too long")
	}
	for i := range len(text) {
		l.Push(vm.Integer(int(text[i])))
	}
	return len(text)
}

func fromBytes(l *lua.LState) int {
	text := make([]byte, l.GetTop())
	for i := range text {
		code := argument.Int(l, i+1)
		if code < 0 || code > math.MaxUint8 {
			argument.Bad(l, i+1, "invalid value")
		}
		text[i] = byte(code)
	}
	return argument.Return(l, vm.NewString(text))
}

func dump(l *lua.LState) int {
	argument.Function(l, 1)
	argument.Fail(l, "unable to dump given function")
	return 0
}

func stringLength(l *lua.LState) int {
	return argument.Return(l, vm.Integer(len(argument.String(l, 1))))
}

// edit makes a function that changes a copy of its argument.
func (b *Library) edit(change func([]byte)) lua.LGFunction {
	return func(l *lua.LState) int { return argument.Return(l, b.edited(argument.String(l, 1), change)) }
}

func (b *Library) edited(original string, change func([]byte)) lua.LValue {
	text := b.newBuffer()
	text.add(original)
	change(text.bytes)
	return text.value()
}

func flipCase(first, last byte) func([]byte) {
	return func(text []byte) {
		for i, c := range text {
			if first <= c && c <= last {
				text[i] ^= 'a' - 'A'
			}
		}
	}
}

func (b *Library) repeat(l *lua.LState) int {
	text, count := argument.String(l, 1), math.Trunc(argument.Number(l, 2))
	if some := count >= 1; !some || text == "" {
		return argument.Return(l, lua.LString(""))
	}
	b.Limits.Reserve(count * float64(len(text)))
	return argument.Return(l, lua.LString(strings.Repeat(text, int(count))))
}
