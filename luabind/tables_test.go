package luabind

import (
	"testing"

	lua "github.com/yuin/gopher-lua"
)

func TestGoModulesSeeFarKeys(t *testing.T) {
	var kept *lua.LTable
	functions := map[string]lua.LGFunction{}
	for name, find := range map[string]func(l *lua.LState) lua.LValue{
		"argument": func(l *lua.LState) lua.LValue { return l.Get(1) },
		"nested":   func(l *lua.LState) lua.LValue { return l.GetField(l.Get(1), "inner") },
		"global":   func(l *lua.LState) lua.LValue { return l.GetGlobal("Walls") },
		"result":   func(l *lua.LState) lua.LValue { l.Call(0, 1); return l.Get(-1) },
		"kept":     func(*lua.LState) lua.LValue { return kept },
	} {
		functions[name] = func(l *lua.LState) int {
			kept = find(l).(*lua.LTable)
			kept.RawSetInt(7000, lua.LNumber(kept.Len()))
			l.Push(kept.RawGetInt(kept.Len()))
			return 1
		}
	}
	g := newGame(t)
	g.options.Modules = map[string]lua.LGFunction{"last": func(l *lua.LState) int {
		l.Push(l.SetFuncs(l.NewTable(), functions))
		return 1
	}}
	g.reload(`
		local last = require "last"
		local function far() return { [9000] = "far" } end
		local t = far()
		assert(last.argument(t) == "far" and t[7000] == 9000)
		t[90000] = "later"
		assert(last.kept() == "later")
		assert(last.nested{ inner = far() } == "far")
		local early = far()
		assert(last.result(far) == "far")
		Walls = early
		assert(last.global() == "far")`)
	if kept == nil {
		t.Error("the script did not run")
	}
}

func TestAHostSeesFarKeysThroughTheState(t *testing.T) {
	g := newGame(t).reload(`
		Made = { [9000] = true }
		function Far() return { [8000] = true } end
		ncs.system("s", function() Made = { [7000] = true } end)`)
	l := g.script.State()
	before := l.GetGlobal("Made").(*lua.LTable).Len()
	g.step(1)
	after := l.GetGlobal("Made").(*lua.LTable).Len()
	if err := l.DoString("return Far()"); err != nil || before != 9000 || after != 7000 || l.ToTable(-1).Len() != 8000 {
		t.Error(err, before, after, l.Get(-1))
	}
}
