package main

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

const movers = `local Position = ncs.component("Position", { x = 0 })
local moving = ncs.arena("moving", { hot_capacity = 10 })
local units = ncs.param("units", 100)
ncs.startup("spawn", function()
  ncs.spawn_many(units, { Position }, function(e, i, pos)
    pos.x = math.random()
    if i % 4 == 0 then moving:register_active(e) end
  end)
end)
ncs.system("move", { Position, arena = moving }, function(e, pos)
  pos.x = pos.x + ncs.dt
end)
`

const chatty = `ncs.startup("hello", function() print("start") end)
ncs.system("count", function() print("tick " .. ncs.tick) end)
ncs.shutdown("bye", function() print("bye") end)
`

func TestTicksAndStandardOutput(t *testing.T) {
	t.Parallel()
	p := newProject(t, "game.lua", chatty)
	p.run("game.lua", "--ticks", "2").exits(0, "2 ticks", "count").prints("start\ntick 1\ntick 2\nbye\n")
	p.run("--ticks=0", "game.lua").exits(0).prints("start\nbye\n")
	if quiet := p.run("--quiet", "game.lua", "--ticks", "1k").exits(0); quiet.stderr != "" || !strings.HasSuffix(quiet.stdout, "tick 1000\nbye\n") {
		t.Errorf("stderr %q", quiet.stderr)
	}
}

func TestTheSummaryListsSystemsAndArenas(t *testing.T) {
	t.Parallel()
	run := newProject(t, "game.lua", movers).run("game.lua", "--ticks", "2").exits(0)
	run.prints("")
	contains(t, runsOfSpaces.ReplaceAllString(run.stderr, " "), "2 ticks, 100 entities", "\nmove vector 2 50 0 ", "\nmoving 25 10 0 15 25 ")
}

func TestScriptWithoutSystemsRunsItsStartupsAndExits(t *testing.T) {
	t.Parallel()
	newProject(t, "my gäme/a b.lua", `ncs.startup("s", function() print(ncs.tick) end)`).run("my gäme/a b.lua").exits(0).prints("0\n")
}

func TestRealTimeKeepsToTheTickRateUntilStop(t *testing.T) {
	t.Parallel()
	p := newProject(t, "game.lua", `ncs.system("a", function() if ncs.tick == 5 then ncs.stop(7) end end)
ncs.system("b", function() io.write(ncs.tick) end)`)
	began := time.Now()
	p.run("game.lua", "--set", "tick_rate=20").exits(7).prints("12345")
	if took := time.Since(began); took < 200*time.Millisecond {
		t.Errorf("four steps of 50 ms took %v", took)
	}
}

func TestOSExitEndsTheRunWithItsCode(t *testing.T) {
	t.Parallel()
	p := newProject(t, "top.lua", "print('a') os.exit(4)", "game.lua", chatty+"ncs.system('quit', function() pcall(os.exit, 3) end)")
	p.run("top.lua", "--allow-io").exits(4).prints("a\n")
	p.run("game.lua", "--allow-io").exits(3).prints("start\ntick 1\n")
}

func TestSchedule(t *testing.T) {
	t.Parallel()
	const say = "local function say(name, spec) ncs.system(name, spec, function() io.write(name) end) end\n"
	p := newProject(t,
		"order.lua", say+`say("a", { after = "c" }) say("b", { every = 2, offset = 1 }) say("c", {}) say("d", { before = { "b" } })`,
		"cycle.lua", "ncs.system('a', { after = 'b' }, print)\nncs.system('b', { after = 'a' }, print)",
		"typo.lua", "ncs.system('move', print)\nncs.system('b', { after = 'mvoe' }, print)")
	p.run("order.lua", "--ticks", "2").exits(0).prints("cadb" + "cad")
	p.run("cycle.lua").exits(1, "cycle.lua:1:", `"a" waits for "b" waits for "a"`)
	p.run("typo.lua").exits(1, "typo.lua:2:", "2 | ncs.system(", `did you mean "move"`)
}

func TestReport(t *testing.T) {
	t.Parallel()
	p := newProject(t, "game.lua", movers)
	report := p.report("game.lua", "--ticks", "3", "-p", "units=1K", "--threads", "3")
	system, arena := report.Systems[0], report.Arenas[0]
	if report.Format != 1 || report.Ticks != 3 || report.Entities != 1000 || report.Threads != 3 || report.ArchetypeMoves != 0 || report.TickTimes.P50 <= 0 ||
		system.Runs != 3 || system.Visits != 750 || system.Total <= 0 || arena.Hot != 10 || arena.Fallback != 240 || arena.Config["hot_capacity"] != 10.0 {
		t.Errorf("%+v", report)
	}

	var raw map[string]any
	p.must(json.Unmarshal([]byte(p.run("game.lua", "--ticks", "1", "--report", "-").exits(0).stdout), &raw))
	first := func(key string) map[string]any { return raw[key].([]any)[0].(map[string]any) }
	for want, object := range map[string]any{
		"archetype_moves archetypes arenas entities format hash params plots seed simd startups systems threads tick_ns ticks": raw,
		"max p50 p99 total": raw["tick_ns"],
		"interpreted_ns mode name p50_ns runs side_exits total_ns visits":                                 first("systems"),
		"bytes config count fallback hot in_place name overflows peak rejected tombstones warm":           first("arenas"),
		"clustered enable_fallback enable_reverse_lookup hot_capacity migrate sorted sweep warm_capacity": first("arenas")["config"],
	} {
		if got := strings.Join(slices.Sorted(maps.Keys(object.(map[string]any))), " "); got != want {
			t.Errorf("the keys are %q, want %q", got, want)
		}
	}
}

func TestOnlyTheSeedChangesTheHash(t *testing.T) {
	t.Parallel()
	p := newProject(t, "game.lua", movers)
	hash := func(flags ...string) string { return p.report(append(flags, "game.lua", "--ticks", "5")...).Hash }
	want := hash()
	for _, flag := range []string{"--no-compile", "--no-simd", "--threads=1", "--seed=1", "--set=arenas.moving.hot_capacity=none"} {
		if got := hash(flag); got != want {
			t.Errorf("%s gives %s, want %s", flag, got, want)
		}
	}
	if hash("--seed=2") == want {
		t.Error("the seed has no effect")
	}
}

func TestScriptErrorShowsItsPlace(t *testing.T) {
	t.Parallel()
	p := newProject(t, "game.lua", movers+`local function broken(pos) return pos.x.y end
ncs.system("bad", { Position }, function(e, pos) io.write(e) local _ = broken(pos) end)
ncs.shutdown("bye", function() print("bye") end)`, "syntax.lua", "\nlocal x = = 1")
	failed := p.run("game.lua", "--ticks", "5", "--report", "report.json")
	failed.exits(1, "game.lua:13:", "13 | local function broken(pos)", `system "bad", entity `+failed.stdout+"\n", "stack traceback:", "game.lua:14")
	contains(t, p.read("report.json"), `"ticks": 1,`)
	p.run("game.lua", "--watch=false").exits(1, `system "bad"`)
	p.run("syntax.lua").exits(1, "syntax.lua:2:", "local x = = 1")
}

func TestBadInputExitsWithTwo(t *testing.T) {
	t.Parallel()
	p := newProject(t, "game.lua", "print('ran')\n"+movers, "bad.yaml", "seed: 1\ntick_rat: 2", "type.toml", "[params]\nunits = 'many'")
	for args, want := range map[string]string{
		"":                                  "name a script",
		"missing.lua":                       "missing.lua: cannot read the script",
		".":                                 "it is a folder",
		"chekc game.lua":                    `did you mean "check"`,
		"game":                              `did you mean "game.lua"`,
		"game.lua units=5":                  "-p units=5",
		"game.lua --ui 8080":                "--ui=8080",
		"run game.lua":                      "write `ncsrun game.lua`",
		"game.lua --tick 5":                 `did you mean "--ticks"`,
		"game.lua --ticks -1":               "negative",
		"game.lua --seed 1.5":               "fraction",
		"game.lua --path nowhere":           "no such folder",
		"game.lua --report no/r.json":       "--report",
		"game.lua --config none.yaml":       "none.yaml: cannot read",
		"game.lua --config bad.yaml":        `bad.yaml:2: unknown key "tick_rat"`,
		"game.lua --config type.toml":       "type.toml:2: parameter units",
		"game.lua -p unit=5":                `did you mean "units"`,
		"game.lua -p units=1,000":           "ambiguous",
		"game.lua --set arenas.a.sorted=on": `no arena "a"`,
		"game.lua --set arenas.moving.hot_capacity=0 --set arenas.moving.enable_fallback=no": "could hold nothing",
	} {
		p.run(strings.Fields(args)...).exits(2, want)
	}
}

func TestLua51Programs(t *testing.T) {
	t.Parallel()
	folder, err := filepath.Abs("../../internal/lua51/testdata")
	p := newProject(t)
	p.must(err)
	outputs, _ := filepath.Glob(filepath.Join(folder, "*.out"))
	nested, _ := filepath.Glob(filepath.Join(folder, "*", "*.out"))
	if outputs = append(outputs, nested...); len(outputs) < 31 {
		t.Fatalf("found %d programs", len(outputs))
	}
	for _, output := range outputs {
		want, err := os.ReadFile(output)
		p.must(err)
		if got := p.run(strings.TrimSuffix(output, ".out") + ".lua"); got.code != 0 || got.stdout != string(want) {
			t.Errorf("%s: exit code %d, printed %q, want %q\n%s", filepath.Base(output), got.code, got.stdout, want, got.stderr)
		}
	}
}

func TestShippedScriptsAndConfigAgree(t *testing.T) {
	t.Parallel()
	p := &project{T: t, folder: "../.."}
	scripts, _ := filepath.Glob("../../scripts/*.lua")
	if len(scripts) == 0 {
		t.Fatal("found no scripts")
	}
	for _, script := range scripts {
		if shown := p.run("config", filepath.Join("scripts", filepath.Base(script)), "--config", "config.yaml").exits(0); shown.stderr != "" {
			t.Errorf("%s: %s", script, shown.stderr)
		}
	}
}
