package main

import (
	"encoding/json"
	"regexp"
	"strings"
	"testing"

	"github.com/ncsrun/ncs/runtime"
)

// smallPass starts a pass, and then spends nearly all its time outside it.
const smallPass = `local A = ncs.component("A", { n = 0 })
local all = ncs.query{ A }
ncs.startup("s", function() ncs.spawn_many(1000, { A }) end)
ncs.system("step", { compiled = true }, function()
  local ids = {}
  all:each(function(e) ids[#ids + 1] = e end)
  for _, e in ipairs(ids) do
    local a = ncs.get(e, A)
    for k = 1, 200 do a.n = a.n + math.sqrt(k) end
  end
end)`

func TestModeGoesByTime(t *testing.T) {
	p := newProject(t, "game.lua", smallPass)
	for _, flag := range []string{"--no-compile=false", "--no-compile"} {
		shown := p.run("game.lua", "--ticks", "5", "--report", "-", flag).exits(0, "startup s", "interpreted")
		var report runtime.Report
		p.must(json.Unmarshal([]byte(shown.stdout), &report))
		step, startup := report.Systems[0], report.Startups[0]
		mostly := 2*step.Interpreted > step.Total
		if step.Mode == "vector" || mostly != (step.Mode == "interpreted") || step.Interpreted > step.Total {
			t.Errorf("%s: %+v", flag, step)
		}
		if off := flag == "--no-compile"; off && step.Interpreted != step.Total || strings.Contains(shown.stderr, "compiled = true, but") != (mostly && !off) {
			t.Errorf("%s: %+v\n%s", flag, step, shown.stderr)
		}
		if startup.Name != "s" || startup.Runs != 1 || startup.Total <= 0 {
			t.Errorf("%s: %+v", flag, startup)
		}
	}
}

func TestExplainNamesTheCostliestLine(t *testing.T) {
	shown := newProject(t, "game.lua", smallPass).run("explain", "game.lua", "--ticks", "20").exits(0).stdout
	if !regexp.MustCompile(`of it interpreted\n +\d+%  game.lua:9  for k = 1, 200`).MatchString(shown) || !strings.Contains(shown, "startup s:") {
		t.Error(shown)
	}
}

func TestExplainNamesTheCallOfALibraryAndOnlyExitsThatAreTaken(t *testing.T) {
	p := newProject(t, "game.lua", `local slow = require "slow"
local A = ncs.component("A", { n = 0 })
ncs.startup("s", function() ncs.spawn_many(100, { A }) end)
ncs.system("step", { A }, function(e, a)
  if a.n < 0 then io.write("never") end
  a.n = a.n + 1
end)
ncs.system("think", function()
  local quick = 1
  quick = slow(1e5)
end)`)
	p.write("slow.lua", "return function(n)\n  local text = ('x'):rep(n):gsub('x', 'y')\n  return #text\nend")
	shown := p.run("explain", "game.lua", "--ticks", "20").exits(0).stdout
	if !regexp.MustCompile(`game.lua:10  quick = slow\(1e5\)\n +\d+%  in slow.lua:2 `).MatchString(shown) || strings.Contains(shown, "game.lua:5: side exit") {
		t.Error(shown)
	}
}

func TestExplainKeepsASystemOfOneLineApartFromWorkOutsideLua(t *testing.T) {
	const script = `local A = ncs.component("A", { n = 0 })
ncs.startup("s", function() ncs.spawn_many(100, { A }) end)
ncs.system("step", { A }, function(e, a) for k = 1, 2000 do G = #tostring(k + a.n) end end)`
	shown := newProject(t, "game.lua", script).run("explain", "game.lua", "--ticks", "5").exits(0).stdout
	if !regexp.MustCompile(`\d+%  game.lua:3  ncs.system\("step"`).MatchString(shown) {
		t.Error(shown)
	}
}
