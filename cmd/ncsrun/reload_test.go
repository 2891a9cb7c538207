package main

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"
)

// live prints its label each tick. It says "lost" if the world ever starts again or skips a tick.
func live(label string) string {
	return `local Unit = ncs.component("Unit", { age = 0 })
local busy = ncs.arena("busy", {})
local seen = ncs.resource("seen", { starts = 0 })
ncs.startup("units", function()
  seen.starts = seen.starts + 1
  ncs.spawn_many(50, { Unit }, function(e) busy:register_active(e) end)
end)
ncs.system("age", { Unit, arena = busy }, function(e, unit) unit.age = unit.age + 1 end)
ncs.system("show", function()
  local _, unit = ncs.query{ Unit }:first()
  local whole = seen.starts == 1 and busy:count() == 50 and unit.age == ncs.tick
  print(whole and ` + label + ` or "lost")
end)
`
}

func startLive(t *testing.T, script string, more ...string) *session {
	t.Parallel()
	s := newProject(t, append(more, "game.lua", script)...).start("game.lua", "--quiet")
	s.await(s.stdout, "")
	return s
}

// next checks the very next message: a reload prints exactly one line.
func (s *session) next(prefix string, pieces ...string) {
	s.Helper()
	line := <-s.stderr
	for strings.HasPrefix(line, "  ") {
		line = <-s.stderr
	}
	if !strings.HasPrefix(line, prefix) {
		s.Fatalf("the next message is %q, want %q", line, prefix)
	}
	contains(s.T, line, pieces...)
}

// shows waits for a label, which must come with the world whole.
func (s *session) shows(label string) {
	s.Helper()
	for line := ""; line != label; {
		if line = s.await(s.stdout, ""); line == "lost" {
			s.Fatal("the world was lost")
		}
	}
}

// stillShows waits for a label that is printed from now on.
func (s *session) stillShows(label string) {
	s.Helper()
	for len(s.stdout) > 0 {
		<-s.stdout
	}
	s.shows(label)
}

func TestEveryWayOfSavingReloads(t *testing.T) {
	s := startLive(t, live(`"first"`))
	game := s.path("game.lua")
	for round := range 2 {
		for way, save := range []func(string){
			func(text string) { s.write("game.lua", text) },
			func(text string) { s.write("game.tmp", text); s.must(os.Rename(s.path("game.tmp"), game)) },
			func(text string) {
				s.must(os.Remove(game))
				time.Sleep(100 * time.Millisecond)
				s.write("game.lua", text)
			},
			func(text string) {
				file, err := os.Create(game)
				s.must(err)
				defer file.Close()
				for _, half := range []string{text[:100], text[100:]} {
					time.Sleep(60 * time.Millisecond)
					_, err = file.WriteString(half)
					s.must(err)
				}
			},
		} {
			label := fmt.Sprint("v", round, way)
			save(live(`"` + label + `"`))
			s.next("reloaded game.lua")
			s.shows(label)
		}
	}
}

func TestSaveThatChangesNothingReloadsNothing(t *testing.T) {
	s := startLive(t, live(`"same"`), "config.yaml", "")
	s.write("game.lua", live(`"same"`))
	s.write("notes.txt", "x")
	time.Sleep(300 * time.Millisecond)
	s.write("config.yaml", "tick_rate: 100")
	s.next("reloaded config.yaml:")
}

func TestBadSavesLeaveTheOldCodeRunning(t *testing.T) {
	s := startLive(t, live(`"old"`), "config.yaml", "timeout: 1s")
	fresh := live(`"new"`)
	for _, bad := range [][2]string{
		{fresh + "if", "game.lua:14"},
		{fresh + "error('top')", "game.lua:14: top"},
		{fresh + "while true do end", "timeout"},
		{fresh + "ncs.system('x', { after = 'y' }, print)", `unknown system "y"`},
		{strings.Replace(fresh, "age = 0", "age = ncs.enum('young')", 1), "age"},
		{strings.Replace(fresh, `"busy", {}`, `"busy", { hot_capacity = 5, enable_fallback = false }`, 1), "busy"},
		{"-- nothing yet", "no systems"},
	} {
		s.write("game.lua", bad[0])
		s.next("reload failed", bad[1])
		s.stillShows("old")
	}
	s.must(os.Remove(s.path("game.lua")))
	s.next("reload failed", "cannot read the script")
	s.write("game.lua", fresh)
	s.next("reloaded")
	s.shows("new")
}

func TestConfigRetunesInPlace(t *testing.T) {
	s := startLive(t, `local word = ncs.param("word", "plain")
`+live(`word .. " " .. 1 / ncs.dt .. " " .. busy:stats().hot`))
	s.shows("plain 60 50")
	s.write("config.yaml", "tick_rate: 128\nparams: { word: tuned }\narenas: { busy: { hot_capacity: 20 } }")
	s.next("reloaded config.yaml", "tick_rate 60 -> 128", "hot_capacity")
	s.shows("tuned 128 20")
	s.write("config.yaml", "params: { word: wrong }\ntick_rate: 1,000")
	s.next("reload failed: config.yaml:2")
	s.stillShows("tuned 128 20")
	s.write("config.yaml", "arenas: { busy: { hot_capacity: 20, enable_fallback: no } }")
	s.next("reload failed", `arena "busy"`, "50")
	s.stillShows("tuned 128 20")
	s.write("config.yaml", "params: { wrod: x }")
	s.next("warning: config.yaml:1", `"word"`)
	s.next("reloaded")
	s.shows("plain 60 50")
}

func TestFilesThatTheScriptReadsAreWatched(t *testing.T) {
	const label = `require("a") .. ncs.read("late.txt")`
	s := startLive(t, `require "a"
`+live(label), "a.lua", `return "a1"`, "late.txt", "x")
	s.write("a.lua", `return "a2"`)
	s.next("reloaded a.lua")
	s.shows("a2x")
	s.stillShows("a2x")
	s.write("a.lua", `return require "lib.b"`)
	s.next("reload failed", "lib.b")
	s.write("lib/b.lua", `return "b"`)
	s.next("reloaded", "b.lua")
	s.shows("bx")
	time.Sleep(300 * time.Millisecond)
	s.write("late.txt", "y")
	s.next("reloaded late.txt")
}

func TestFailingSystemIsSuspendedUntilTheNextSave(t *testing.T) {
	s := startLive(t, `ncs.system("bad", function() error("oops") end)
`+live(`"others go on"`))
	s.next("error: game.lua:1: oops")
	s.await(s.stderr, `  system "bad" is suspended`)
	s.stillShows("others go on")
	s.write("game.lua", `ncs.system("bad", function() print("mended") end)
`+live(`"others go on"`))
	s.next("reloaded", "resumed bad")
	s.shows("mended")
}

func TestNewStartupRunsOnceAndMayFail(t *testing.T) {
	s := startLive(t, live(`"on"`))
	s.write("game.lua", live(`"on"`)+`ncs.startup("more", function() error("oops") end)`)
	s.next("reloaded")
	s.next("error: game.lua:14: oops")
	s.stillShows("on")
	for _, label := range []string{"a", "b"} {
		s.write("game.lua", live(`"`+label+`" .. tostring(seen.more)`)+`ncs.startup("more", function() seen.more = (seen.more or 0) + 1 end)`)
		s.next("reloaded")
		s.shows(label + "1")
	}
}

func TestReloadWarnsOfTheVariablesThatItResets(t *testing.T) {
	const counter = "local kills = 0\nncs.system('fight', function() kills = kills + 1 end)\n"
	s := startLive(t, counter+live(`"a"`))
	s.write("game.lua", counter+live(`"b"`))
	s.next("warning:", "kills", "ncs.resource")
	s.next("reloaded")
}

func TestWatchingWarnsOnceOfMistakesThatNoEntityReaches(t *testing.T) {
	rare := func(label, body string) string {
		return live(label) + "ncs.system('rare', { Unit }, function(e, unit) if unit.age < 0 then " + body + " end end)"
	}
	s := startLive(t, rare(`"a"`, "unit.age = bonus"))
	s.next("warning: game.lua:14", `undefined global "bonus"`)
	s.write("game.lua", rare(`"b"`, "unit.aeg = 1"))
	s.next("warning: game.lua:14", `no field "aeg" (did you mean "age"?)`)
	s.next("reloaded")
	s.write("game.lua", rare(`"c"`, "unit.aeg = 1"))
	s.next("reloaded")
	s.shows("c")
}

func TestWatchingCanBeSetByHand(t *testing.T) {
	t.Parallel()
	// The script edits itself, and then leaves a watcher a second in which to see it.
	const selfEditing = `local last = ncs.param("last", 0)
ncs.system("edit", function()
  if ncs.tick == 1 then
    local file = io.open("game.lua", "w")
    file:write("ncs.system('new', function() ncs.stop(7) end)")
    file:close()
  end
  if ncs.tick == last then ncs.stop() end
end)`
	newProject(t, "game.lua", selfEditing).run("game.lua", "--allow-io", "--ticks", "1G", "--realtime", "--watch").exits(7, "reloaded")
	newProject(t, "game.lua", selfEditing).run("game.lua", "--allow-io", "--ticks", "60", "--realtime").exits(0, "60 ticks")
	newProject(t, "game.lua", selfEditing).run("game.lua", "--allow-io", "--watch=false", "-p", "last=60").exits(0, "60 ticks")
}

func TestReloadWarnsOfASlowerMode(t *testing.T) {
	system := func(body string) string {
		return live(`"on"`) + "ncs.system('work', { Unit }, function(e, unit) " + body + " end)"
	}
	s := startLive(t, system("unit.age = unit.age + 0"))
	s.write("game.lua", system("io.write('')"))
	s.next("reloaded")
	s.next("warning: game.lua:14", `system "work" has dropped from vector`)
}

func TestLiveDataFollowsEachKindOfEdit(t *testing.T) {
	game := func(declarations, shown string) string {
		return declarations + `
local map = ncs.grid("map", { file = "level.map" })
ncs.startup("s", function()
  state.e, state.kept, state.reset = ncs.spawn(Unit{ hp = 7, mood = "sad" }, Spare{ n = 3 }), 5, 5
  spare:register_active(state.e)
  map:set_walkable(0, 0, false)
end)
ncs.system("show", function()
  local unit = ncs.get(state.e, Unit)
  print(table.concat({ unit.mood, state.kept, state.reset, tostring(map:walkable(0, 0)), ` + shown + ` }, " "))
end)`
	}
	const spares = `local Spare, spare = ncs.component("Spare", { n = 0 }), ncs.arena("spare", {})`
	const edited = `local Unit = ncs.component("Unit", { health = ncs.u8(9), mood = ncs.enum("sad", "calm"), armour = 2 },
  { renamed = { health = "hp" }, storage = "sparse" })
local state = ncs.resource("state", { kept = 1, reset = 2 })
`
	s := startLive(t, game(`local Unit = ncs.component("Unit", { hp = 1, mood = ncs.enum("calm", "sad") })
local state = ncs.resource("state", { kept = 1, reset = 1 })
`+spares, "unit.hp"), "level.map", "..\n")
	s.shows("sad 5 5 false 7")

	s.write("game.lua", game(edited, "unit.health, unit.armour"))
	// The startup has run, but would now fail in a new world.
	s.next("warning: game.lua:7", `no field "hp"`)
	s.next("warning: game.lua:7", `undefined global "Spare"`)
	s.next("warning: game.lua:8", `undefined global "spare"`)
	s.next("reloaded game.lua", "Unit", "Spare")
	s.shows("sad 5 2 false 7 2")

	s.write("game.lua", game(edited+spares, "ncs.get(state.e, Spare).n, spare:count()"))
	s.next("reloaded game.lua")
	s.shows("sad 5 2 false 3 1")

	s.write("level.map", "...\n")
	s.next("reloaded level.map")
	s.shows("sad 5 2 true 3 1")
}

func TestAGreedyReloadDoesNotStopTheRunningSystems(t *testing.T) {
	// Always inside a call, and asking for enough at once to have the heap checked.
	const busy = `ncs.system("busy", function() for i = 1, 20 do local text = ("x"):rep(2e6) end end)` + "\n"
	s := startLive(t, live(`"on"`)+busy, "config.yaml", "memory_limit: 100MB\n")
	s.write("game.lua", live(`"off"`)+busy+`hoard = {} while true do hoard[#hoard + 1] = ("x"):rep(1e4) end`)
	s.next("reload failed", "memory_limit")
	s.stillShows("on")
	s.write("game.lua", live(`"again"`)+busy)
	s.next("reloaded")
	s.shows("again")
}

func TestAReloadNamesTheSystemsThatWereEdited(t *testing.T) {
	s := startLive(t, live(`"old"`))
	s.write("game.lua", "-- Moving down a line is no edit.\n"+live(`"new"`))
	if line, want := <-s.stderr, "reloaded game.lua: system show is edited"; line != want {
		t.Errorf("the message is %q, want %q", line, want)
	}
}

func TestAFailedFirstStartupEndsEvenAWatchedRun(t *testing.T) {
	t.Parallel()
	p := newProject(t, "game.lua", `ncs.startup("s", function() error("oops") end) ncs.system("say", function() print("tick") end)`)
	p.run("game.lua").exits(1, "game.lua:1: oops", `in startup "s"`).prints("")
}
