package stdlib

import (
	"runtime"
	"runtime/metrics"
	"strconv"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/lua51/argument"
	"github.com/ncsrun/ncs/internal/lua51/number"
	"github.com/ncsrun/ncs/internal/lua51/trace"
	"github.com/ncsrun/ncs/internal/lua51/vm"
)

// Base returns the global functions.
func (b *Library) Base(l *lua.LState) Functions {
	return Functions{
		"assert": assert, "collectgarbage": collectGarbage, "error": raise, "gcinfo": garbageInfo,
		"getfenv": getEnvironment, "getmetatable": getMetatable, "ipairs": iterate(l.NewFunction(nextItem), vm.Integer(0)),
		"newproxy": newProxy, "next": next, "pairs": iterate(l.NewFunction(next), lua.LNil), "print": b.print,
		"rawequal": rawEqual, "rawget": rawGet, "rawset": rawSet, "select": choose, "setfenv": setEnvironment,
		"setmetatable": setMetatable, "tonumber": toNumber, "tostring": toString, "type": typeOf, "unpack": unpack,
	}
}

func assert(l *lua.LState) int {
	if lua.LVIsFalse(argument.Any(l, 1)) {
		argument.Fail(l, "%s", argument.StringOr(l, 2, "assertion failed!"))
	}
	return l.GetTop()
}

func raise(l *lua.LState) int {
	value, level := l.Get(1), argument.IntOr(l, 2, 1)
	if message, ok := argument.AsString(value); ok && level > 0 {
		frame, _ := trace.Level(l, level)
		value = lua.LString(trace.Position(frame) + message)
	}
	argument.Throw(value)
	return 0
}

func heapKilobytes() float64 {
	sample := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	metrics.Read(sample)
	return float64(sample[0].Value.Uint64()) / 1024
}

func garbageInfo(l *lua.LState) int { return argument.Return(l, lua.LNumber(int64(heapKilobytes()))) }

// collectGarbage accepts and ignores tuning, since the collector is the host's.
func collectGarbage(l *lua.LState) int {
	switch option := argument.StringOr(l, 1, "collect"); option {
	case "count":
		return argument.Return(l, lua.LNumber(heapKilobytes()))
	case "step":
		return argument.Return(l, lua.LTrue)
	case "setpause", "setstepmul":
		return argument.Return(l, vm.Integer(200))
	case "collect":
		runtime.GC()
	case "stop", "restart":
	default:
		argument.Bad(l, 1, "invalid option '"+option+"'")
	}
	return argument.Return(l, vm.Integer(0))
}

func iterate(iterator, start lua.LValue) lua.LGFunction {
	return func(l *lua.LState) int { return argument.Return(l, iterator, argument.Table(l, 1), start) }
}

func nextItem(l *lua.LState) int {
	index := argument.Int(l, 2) + 1
	value := vm.GetIndex(argument.Table(l, 1), index)
	if value == lua.LNil {
		return 0
	}
	return argument.Return(l, vm.Integer(index), value)
}

func next(l *lua.LState) int {
	key, value, ok := vm.Next(argument.Table(l, 1), l.Get(2))
	switch {
	case !ok:
		argument.Throw(lua.LString("invalid key to 'next'"))
	case key == lua.LNil:
		return argument.Return(l, key)
	}
	return argument.Return(l, key, value)
}

func rawEqual(l *lua.LState) int {
	return argument.Return(l, lua.LBool(argument.Any(l, 1) == argument.Any(l, 2)))
}

func rawGet(l *lua.LState) int {
	return argument.Return(l, vm.Get(argument.Table(l, 1), argument.Any(l, 2)))
}

func rawSet(l *lua.LState) int {
	vm.RawSet(l, argument.Table(l, 1), argument.Any(l, 2), argument.Any(l, 3))
	return argument.Return(l, l.Get(1))
}

func choose(l *lua.LState) int {
	top := l.GetTop()
	if text, ok := l.Get(1).(lua.LString); ok && strings.HasPrefix(string(text), "#") {
		return argument.Return(l, vm.Integer(top-1))
	}
	index := min(argument.Int(l, 1), top)
	if index < 0 {
		index += top
	}
	if index < 1 {
		argument.Bad(l, 1, "index out of range")
	}
	return top - index
}

func toNumber(l *lua.LState) int {
	var x float64
	var ok bool
	if base := argument.IntOr(l, 2, 10); base == 10 {
		x, ok = argument.AsNumber(argument.Any(l, 1))
	} else {
		text := argument.String(l, 1)
		if base < 2 || base > 36 {
			argument.Bad(l, 2, "base out of range")
		}
		x, ok = parseInBase(text, base)
	}
	if !ok {
		return argument.Return(l, lua.LNil)
	}
	return argument.Return(l, lua.LNumber(x))
}

// parseInBase follows C's strtoul, which saturates and wraps negative numbers.
func parseInBase(text string, base int) (float64, bool) {
	digits, negative := strings.CutPrefix(strings.ToLower(strings.Trim(text, number.Spaces)), "-")
	if !negative {
		digits = strings.TrimPrefix(digits, "+")
	}
	if base == 16 {
		digits = strings.TrimPrefix(digits, "0x")
	}
	value, err := strconv.ParseUint(digits, base, 64)
	if negative && err == nil {
		value = -value
	}
	return float64(value), err == nil || value != 0
}

var typeNames = func() (names [lua.LTChannel + 1]lua.LValue) {
	for kind := range names {
		names[kind] = lua.LString(lua.LValueType(kind).String())
	}
	return names
}()

func typeOf(l *lua.LState) int { return argument.Return(l, typeNames[argument.Any(l, 1).Type()]) }

func unpack(l *lua.LState) int {
	table := argument.Table(l, 1)
	first, last := argument.IntOr(l, 2, 1), argument.IntOr(l, 3, vm.Length(table))
	if last-first >= maxResults {
		argument.Fail(l, "too many results to unpack")
	}
	for i := first; i <= last; i++ {
		l.Push(vm.GetIndex(table, i))
	}
	return max(last-first+1, 0)
}
