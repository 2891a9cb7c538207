package main

import (
	goruntime "runtime"
	"strings"
	"testing"
)

func TestRunawayScriptsEndWithTheLimitNamed(t *testing.T) {
	inSystem := func(body string) string { return "ncs.system('wild', function() " + body + " end)" }
	const timeout, memory = "timeout", "memory_limit"
	for name, c := range map[string]struct{ script, limit string }{
		"loop":           {inSystem("while true do end"), timeout},
		"top-level loop": {"repeat until false", timeout},
		"pcall":          {inSystem("while true do pcall(function() while true do end end) end"), timeout},
		"coroutine":      {inSystem("coroutine.resume(coroutine.create(function() while true do end end))"), timeout},
		"pass":           {movers + "ncs.system('wild', { Position }, function(e, pos) while pos.x >= 0 do pos.x = pos.x + 1 end end)", timeout},
		"pattern":        {inSystem(`string.find(("a"):rep(60), ("a*"):rep(30) .. "b")`), timeout},
		"recursion":      {inSystem("local function f() return 1 + f() end f()"), "stack overflow"},
		"nesting":        {inSystem("local function f() return 1 + coroutine.wrap(f)() end f()"), "coroutine"},
		"rep":            {inSystem(`pcall(string.rep, "x", 1e10)`), memory},
		"doubling":       {inSystem(`local s = "x" while true do s = s .. s end`), memory},
		"table":          {inSystem("local t = {} while true do t[#t + 1] = { x = 1 } end"), memory},
		"spawn_many":     {inSystem("ncs.spawn_many(1e12, { P })"), "max_entities"},
		"wide world":     {inSystem("ncs.spawn_many(49e6, { P })"), memory},
		"nested not":     {"local x = " + strings.Repeat("not ", 2e6) + "1", "nest"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := newProject(t, "wild.lua", "local P = ncs.component('P', { x = 0, y = 0 })\n"+c.script)
			// Only the limit under test is tight, so that a slow machine cannot trip the other.
			args := []string{"wild.lua", "--ticks", "1", "--set", "memory_limit=500MB", "--set", "timeout=1m"}
			if c.limit == timeout {
				args = append(args, "--set", "timeout=200ms")
			}
			command := p.command(binary, args...)
			// The harder case where it can be set up: overshooting a limit then kills the process.
			if goruntime.GOOS == "linux" {
				command = p.command("sh", append([]string{"-c", `ulimit -v 6000000 && exec "$0" "$@"`, binary}, args...)...)
			}
			p.finish(command).exits(1, "wild.lua", c.limit)
		})
	}
}
