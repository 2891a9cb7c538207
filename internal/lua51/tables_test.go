package lua51_test

import (
	"runtime"
	"testing"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/lua51"
)

func TestTablesCostWhatTheyHold(t *testing.T) {
	const few = 200_000
	for code, most := range map[string]int64{
		"for i = 1, 20 do t[i * 250 * 4096 + 7] = true end":                       few,
		"for bit = 0, 31 do t[2 ^ bit] = bit end":                                 few,
		"for i = 1, 2e5 do t[i] = i t[i - 8] = nil end":                           few,
		"t[6e7] = 1 for i = 1, 2e5 do t[i] = i t[i - 8] = nil end":                few,
		"for i = 1, 5e4 do t['k' .. i] = i t['k' .. i - 8] = nil end":             2 * few,
		"for i = 1, 1e5 do t[i] = i end while table.remove(t) do end":             few,
		"for i = 1, 1e5 do t[i] = i end while next(t) do t[next(t)] = nil end":    few,
		"for i = 1, 1e4 do local o = {} o.x = i o.y = i t[i] = o end":             900 * 1e4,
		"for i = 1, 1e4 do t[i] = { x = i, y = i } end":                           900 * 1e4,
		"for i = 1, 1e4 do local o = {} o[1] = i t[i] = o end":                    250 * 1e4,
		"for i = 1, 1e4 do local o = setmetatable({}, t) o[6e7] = i t[i] = o end": 1000 * 1e4,
	} {
		s := open(t, lua51.Options{})
		before := liveBytes()
		table := s.mustRun(t, "local t = {} "+code+" return t")
		if used := liveBytes() - before; used > most {
			t.Errorf("%s: %d bytes", code, used)
		}
		runtime.KeepAlive(table)
	}
}

func TestForeignFunctionsSeeFarKeys(t *testing.T) {
	s := open(t, lua51.Options{})
	var kept *lua.LTable
	for name, find := range map[string]func(l *lua.LState) lua.LValue{
		"argument": func(l *lua.LState) lua.LValue { return l.Get(1) },
		"nested":   func(l *lua.LState) lua.LValue { return l.GetField(l.Get(1), "inner") },
		"global":   func(l *lua.LState) lua.LValue { return l.GetGlobal("Walls") },
		"result":   func(l *lua.LState) lua.LValue { l.Call(0, 1); return l.Get(-1) },
		"kept":     func(*lua.LState) lua.LValue { return kept },
	} {
		s.L.Register(name, s.Foreign(func(l *lua.LState) int {
			kept = find(l).(*lua.LTable)
			kept.RawSetInt(7000, lua.LNumber(kept.Len()))
			l.Push(kept.RawGetInt(kept.Len()))
			return 1
		}))
	}
	s.mustRun(t, `
		local function far() return { [9000] = "far" } end
		local t = far()
		assert(argument(t) == "far" and t[7000] == 9000)
		t[90000] = "later"
		assert(kept() == "later")
		assert(nested{ inner = far() } == "far")
		local early = far()
		assert(result(far) == "far")
		Walls = early
		assert(global() == "far")`)
}
