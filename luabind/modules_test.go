package luabind

import (
	"testing"
	"time"

	lua "github.com/yuin/gopher-lua"
)

// usualModule is written as gopher-lua's README teaches.
func usualModule(l *lua.LState) int {
	counter := l.NewTypeMetatable("counter")
	l.SetField(counter, "__index", l.SetFuncs(l.NewTable(), map[string]lua.LGFunction{
		"add": func(l *lua.LState) int {
			count := l.CheckUserData(1).Value.(*int)
			*count += l.CheckInt(2)
			l.Push(lua.LNumber(*count))
			return 1
		},
	}))
	rethrow := func(l *lua.LState) int {
		if err := l.CallByParam(lua.P{Fn: l.Get(l.GetTop()), Protect: true}); err != nil {
			l.RaiseError("callback: %s", err.(*lua.ApiError).Object)
		}
		return 0
	}
	l.SetField(counter, "__call", l.NewFunction(rethrow))
	l.SetField(counter, "__add", l.NewFunction(rethrow))
	l.Push(l.SetFuncs(l.NewTable(), map[string]lua.LGFunction{
		"counter": func(l *lua.LState) int {
			data := l.NewUserData()
			data.Value = new(int)
			l.SetMetatable(data, l.GetTypeMetatable("counter"))
			l.Push(data)
			return 1
		},
		"try": func(l *lua.LState) int {
			if err := l.PCall(l.GetTop()-1, 1, nil); err != nil {
				l.Push(err.(*lua.ApiError).Object)
			}
			return 1
		},
		"rethrow": rethrow,
		"run": func(l *lua.LState) int {
			if err := l.DoString(l.CheckString(1)); err != nil {
				l.Push(err.(*lua.ApiError).Object)
			}
			return 1
		},
		"sum": func(l *lua.LState) int {
			var sum lua.LNumber
			l.CheckTable(1).ForEach(func(_, value lua.LValue) { sum += value.(lua.LNumber) })
			l.Push(sum)
			return 1
		},
		"pause": func(l *lua.LState) int { return l.Yield(lua.LString("paused")) },
		"crash": func(*lua.LState) int { panic("oops") },
	}))
	return 1
}

func playWithModule(t *testing.T, body string, timeout time.Duration) *game {
	g := newGame(t)
	g.options.Modules, g.options.Timeout = map[string]lua.LGFunction{"usual": usualModule}, timeout
	return g.reload(`local usual = require "usual" ncs.system("s", function() ` + body + ` end)`)
}

func TestModulesWrittenTheUsualWay(t *testing.T) {
	for body, want := range map[string]string{
		`local c = usual.counter() c:add(2) print(c:add(3))`:                                          "5",
		`print(usual.try(function(x) return x + 1 end, 1))`:                                           "2",
		`print(usual.try(error, { code = 7 }).code)`:                                                  "7",
		`print(usual.try(function() local t; return t.x end))`:                                        "game.lua:1: attempt to index local 't' (a nil value)",
		`print(usual.try(ncs.despawn, "e"))`:                                                          `game.lua:1: ncs.despawn: expected an entity, got "e"`,
		`print(usual.try(function() return select(2, pcall(error, "in")) end))`:                       "in",
		`print(pcall(usual.rethrow, function() error("x", 0) end))`:                                   "false game.lua:1: callback: x",
		`print(usual.run("local t = { n = 2 } t.n = t.n + ncs.count() return ('n'):upper() .. t.n"))`: "N2",
		`print(usual.run("error('no', 0)"), usual.run("return nil + 1"):match("arithmetic"))`:         "no arithmetic",
		`print(usual.sum{ 1, 2, x = 3, [1e6] = 4 })`:                                                  "10",
		`local f = coroutine.wrap(function() print(usual.pause()) end) print(f()) f("on")`:            "paused on",
	} {
		t.Run(body, func(t *testing.T) { playWithModule(t, body, 0).step(1).printed(want) })
	}
}

// Left to itself, gopher-lua closes too many upvalues after a PCall, and too few in one.
func TestAModulesPCallLeavesUpvaluesRight(t *testing.T) {
	for _, failure := range []string{
		`usual.try(error)`, `usual.try(type, 1) pcall(function() return {} + 1 end)`, `pcall(usual.rethrow, error)`,
		`pcall(function() usual.rethrow(error) end)`, `pcall(function() return usual.rethrow(error) end)`,
		`pcall(function() usual.counter()(error) end)`, `pcall(function() return usual.counter() + error end)`,
	} {
		t.Run(failure, func(t *testing.T) {
			playWithModule(t, `local n, sum = 0, 0
				local function bump() n = n + 1 end
				for i = 1, 2000 do
					`+failure+`
					bump()
					local kept
					usual.try(function() local own = i; kept = function() return own end; error() end)
					usual.try(function() local other = -1 end)
					sum = sum + kept()
				end
				print(n, sum)`, 0).step(1).printed("2000 2001000")
		})
	}
}

func TestAModulesFaultsAreErrorsOfTheSystem(t *testing.T) {
	for body, want := range map[string]string{
		`usual.counter():add("x")`: "number expected, got string", `usual.crash()`: "a fault in the host",
		`while true do usual.try(function() while true do end end) end`: "timeout",
	} {
		wantError(t, playWithModule(t, body, 300*time.Millisecond).tick(), "game.lua:1:", want)
	}
}

func TestTheHostMayUseTheStateBetweenTicks(t *testing.T) {
	g := play(t, `function double(x) return 2 * x end
		ncs.system("s", function()
			local n = 0
			local function bump() n = n + 1 end
			pcall(function() return {} + 1 end)
			bump()
			print(n, answer(), require("extra").one())
		end)`)
	l := g.script.State()
	l.SetGlobal("answer", l.NewFunction(func(l *lua.LState) int { l.Push(lua.LNumber(42)); return 1 }))
	l.RegisterModule("extra", map[string]lua.LGFunction{"one": func(l *lua.LState) int { l.Push(lua.LNumber(1)); return 1 }})
	wantError(t, l.CallByParam(lua.P{Fn: l.GetGlobal("double"), Protect: true}), "game.lua:1: attempt to perform arithmetic on local 'x'")
	g.must(l.DoString(`print(double(4), ncs.count())`))
	g.step(1).printed("8 0 1 42 1")
}
