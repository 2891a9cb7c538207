package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestAnEditThatWouldEmptyAnArenaIsRefused(t *testing.T) {
	version := func(requires string) string {
		return `local Path, Patrol = ncs.component("Path", { x = 0 }), ncs.component("Patrol")
			local walking = ncs.arena("walking", { requires = ` + requires + ` })
			ncs.startup("i", function() ncs.spawn_many(1000, { Path }, function(e) walking:register_active(e) end) end)
			ncs.system("show", function() print(walking:count() == 1000 and "all" or "lost") end)`
	}
	s := startLive(t, version("Path"), "patrol.lua", version("Patrol"), "new.lua", version(`ncs.component("New")`), "none.lua", version("nil"), "path.lua", version("Path"))
	s.write("game.lua", version("Patrol"))
	s.next("reload failed", `arena "walking"`, "1000 of its 1000 members lack Patrol", "134217728")
	s.stillShows("all")

	s.run("none.lua", "--ticks", "1", "--save", "world").exits(0)
	s.run("patrol.lua", "--ticks", "1", "--load", "world", "--save", "world").exits(1, "patrol.lua:2", "lack Patrol")
	s.run("new.lua", "--ticks", "1", "--load", "world").exits(1, "lack New")
	// Members still have a component that is dormant.
	s.write("bare.lua", `ncs.arena("walking")`)
	s.run("bare.lua", "--ticks", "1", "--load", "world", "--save", "world").exits(0, "Path is dormant")
	s.run("path.lua", "--ticks", "1", "--load", "world").exits(0).prints("all\n")
}

func TestUndoingARenameKeepsTheData(t *testing.T) {
	version := func(field, options string) string {
		return `local Unit = ncs.component("Unit", { ` + field + ` = 0 }, ` + options + `)
			ncs.startup("i", function() ncs.spawn(Unit{ ` + field + ` = 77 }) end)
			ncs.system("show", { Unit }, function(e, unit) print(unit.` + field + ` == 77 and "` + field + `" or "lost") end)`
	}
	before, after := version("hp", "{}"), version("health", `{ renamed = { health = "hp" } }`)
	s := startLive(t, before)
	for range 2 {
		s.write("game.lua", after)
		s.next("reloaded", "Unit.health was hp")
		s.shows("health")
		s.write("game.lua", before)
		s.next("reloaded", "Unit.hp was health")
		s.shows("hp")
	}
}

func TestNilsInDeclarationsAreWarnedOf(t *testing.T) {
	t.Parallel()
	const script = `local C, none = require "parts"
local function nothing() end
ncs.system("a", { when = C.playnig }, nothing) --! C.playnig is nil here (did you mean "playing"?)
ncs.system("b", { C.Pos, C.Enemey }, nothing) --! C.Enemey is nil here (did you mean "Enemy"?)
ncs.system("c", { C.Pos, with = C.Enemey }, nothing) --! C.Enemey is nil
ncs.system("d", { C.Pos,
  without = { C.Enemy, C.deep.Deadd } }, nothing) --! C.deep.Deadd is nil here (did you mean "Dead"?)
ncs.system("e", { C.Pos, with = C.Boss or nil, without = none and C.Boss, when = none or nil }, nothing)
ncs.system("f", { C.Pos, with = none }, nothing) --! none is nil here; if that is meant, add ` + "`or nil`" + `
ncs.system("g", { C.Pos, with = C.Pos and C.Enemi }, nothing) --! C.Enemi is nil
ncs.query{ C.Pos, without = require("parts").Enemi } --! (...).Enemi is nil
for _, kind in ipairs{ "Enemy", "Enmy" } do ncs.system(kind, { C.Pos, C[kind] }, nothing) end --! C[kind] is nil here (did you mean "Enemy"?)
local spec = { C.Pos, with = C.Enemu } --! C.Enemu is nil
spec.when = C.plying --! C.plying is nil
ncs.system("h", spec, nothing)
local function declare(name, query) query.note = nil ncs.system(name, query, nothing) end
declare("i", { C.Pos, note = C.Pos, with = C.Enem }) --! C.Enem is nil
ncs.component("Speed", { x = 0, top = C.limits }) --! C.limits is nil here;
ncs.prefab(C.Pos{ x = C.deep.starrt }) --! C.deep.starrt is nil here (did you mean "start"?)
ncs.system("j", { C.Pos, with = Enemey }, nothing) --! undefined global "Enemey"
local specs = { { C.Pos, with = C.Enemyy }, --! C.Enemyy is nil here (did you mean "Enemy"?)
  { C.Enemy, with = C.Boss or nil }, { C.Enemy, without = { C.deep.Dad } } } --! C.deep.Dad is nil
table.insert(specs, { when = C.playin }) --! C.playin is nil
for i, listed in ipairs(specs) do ncs.system("k" .. i, listed, nothing) end
for name, system in pairs(require "systems") do ncs.system(name, system.spec, system.run) end
local unrelated = { C.Pos, C.Enemy, with = C.nothing }, { C.nothing }`
	p := newProject(t, "game.lua", script, "parts.lua", `return { Pos = ncs.component("Pos", { x = 0 }), Enemy = ncs.component("Enemy"),
		deep = { Dead = ncs.component("Dead"), start = 1 }, playing = function() return false end }`,
		"systems.lua", `local parts = require "parts"
		return { cull = { spec = { parts.Pos, every = 2, without = parts.Ghost }, run = function() end } }`)
	for _, command := range [][]string{{"game.lua", "--ticks", "1"}, {"check", "game.lua"}} {
		warnings := p.run(command...).exits(0).stderr
		for i, line := range strings.Split(script, "\n") {
			if _, want, expected := strings.Cut(line, "--! "); expected {
				contains(t, warnings, fmt.Sprintf("warning: game.lua:%d: %s", i+1, want))
			}
		}
		contains(t, warnings, "warning: systems.lua:2: parts.Ghost is nil")
		if strings.Count(warnings, "warning:") != strings.Count(script, "--! ")+1 {
			t.Errorf("the warnings are not one for each mistake:\n%s", warnings)
		}
	}
}

func TestOnlyACloseNameIsSuggested(t *testing.T) {
	t.Parallel()
	p := newProject(t, "far.lua", "ncs.mount_all()", "near.lua", "ncs.cuont()")
	if message := p.run("far.lua").exits(1, `ncs has no "mount_all"`).stderr; strings.Contains(message, "did you mean") {
		t.Error(message)
	}
	p.run("near.lua").exits(1, `did you mean "count"`)
}

func TestStatsHoldTheHashHoweverTheyAreCalled(t *testing.T) {
	t.Parallel()
	newProject(t, "game.lua", `ncs.startup("show", function()
		local stats, hash = ncs.stats, ncs.hash()
		print(ncs.stats().ticks, stats().hash == hash)
		print(ncs.stats().ticks, select(2, pcall(stats)).hash == hash)
	end)`).run("game.lua").exits(0).prints("0\ttrue\n0\ttrue\n")
}

func TestDatesAreThoseOfLua(t *testing.T) {
	t.Parallel()
	newProject(t, "game.lua", `local t = 86400 * 45 + 3600 * 15
		print(os.date("!%a|%x|%j|%c", t), os.date("!*t", t).yday, (pcall(os.date, nil)))`,
	).run("game.lua", "--allow-io").exits(0).prints("Sun|02/15/70|046|Sun Feb 15 15:00:00 1970\t46\ttrue\n")
}

func TestTheAdviceForAFileOutOfReachWorks(t *testing.T) {
	t.Parallel()
	p := newProject(t, "shared/seven.lua", "return 7", "game/inner/eight.lua", "return 8")
	p.write("game/absolute.lua", "print(dofile[["+p.path("shared/seven.lua")+"]])")
	p.write("game/linked.lua", `print(require "eight", require "seven")`)
	for link, target := range map[string]string{"game/eight.lua": p.path("game/inner/eight.lua"), "game/seven.lua": filepath.Join("..", "shared", "seven.lua")} {
		if err := os.Symlink(target, p.path(link)); err != nil {
			t.Skip(err)
		}
	}
	for script, want := range map[string]string{"game/absolute.lua": "7\n", "game/linked.lua": "8\t7\n"} {
		p.run(script).exits(1, "outside the script's folder", "--path")
		p.run(script, "--allow-io").exits(0).prints(want)
		p.run(script, "--path", "shared", "--record", "run").exits(0).prints(want)
		p.run("--replay", "run").exits(0).prints(want)
	}
}

func TestBlanksThatSizeAMapAreWarnedOf(t *testing.T) {
	t.Parallel()
	p := newProject(t, "game.lua", `local g = ncs.grid("g", { file = "level.map" }) print(g.width, g.height)`)
	for _, c := range []struct{ text, size, warning string }{
		{"#.#\r\n#.#  \r\n", "5\t2\n", "level.map: spaces at the end of row 2 make the map 5 by 2, not 3 by 2"},
		{"#.#\n#.#\n \n\n", "3\t3\n", "a last row of spaces makes the map 3 by 3, not 3 by 2"},
		{"#.#\n#  \n\n#.█\n\n", "3\t4\n", ""},
		{"height 1\nwidth 3\nmap\n#.#  \n \n", "3\t1\n", ""},
	} {
		p.write("level.map", c.text)
		run := p.run("game.lua").exits(0, c.warning)
		if run.prints(c.size); c.warning == "" && run.stderr != "" {
			t.Errorf("%q: %s", c.text, run.stderr)
		}
	}
	p.write("inline.lua", "ncs.grid('g', { rows = [[\n#.#\n#.#\n  ]] })")
	p.run("inline.lua").exits(0, "inline.lua:1: a last row of spaces")
}

func TestAConfigMayNameItsSchema(t *testing.T) {
	t.Parallel()
	p := newProject(t, "game.lua", "print(1 / ncs.dt)", "c.yaml", "$schema: s.json\ntick_rate: 4",
		"c.json", `{"$schema": "s.json", "tick_rate": 4}`, "c.toml", "\"$schema\" = \"s.json\"\ntick_rate = 4")
	for _, name := range []string{"c.yaml", "c.json", "c.toml"} {
		p.run("game.lua", "--config", name).exits(0).prints("4\n")
	}
}
