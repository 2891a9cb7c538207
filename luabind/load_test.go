package luabind

import (
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"github.com/ncsrun/ncs/arena"
	"github.com/ncsrun/ncs/internal/api"
	"github.com/ncsrun/ncs/internal/sim"
	"github.com/ncsrun/ncs/internal/tooling"
)

func TestBadTopLevelsNameTheLineAndCause(t *testing.T) {
	const prelude = `local P = ncs.component("P", { x = 0, y = 0 }) local a = ncs.arena("a") local E = ncs.event("E") ` +
		`local g = ncs.grid("g", { width = 1, height = 1 }) local s = ncs.space("s", { P }) ncs.param("n", 1) ncs.system("m", print)` + "\n"
	for source, want := range map[string]string{
		`ncs.spawn(P)`: "ncs.startup", `ncs.count()`: "ncs.startup", `a:count()`: "ncs.startup", `E:emit()`: "ncs.startup",
		`ncs.query{ P }:count()`: "ncs.startup", `print(ncs.tick)`: "ncs.startup", `ncs.hash()`: "ncs.startup",
		`g:set_walkable(0, 0, false)`: "ncs.startup", `s:count(0, 0, 1)`: "ncs.startup", `ncs.stop()`: "ncs.startup",

		`ncs.component("P")`:     `component "P" is declared twice: at game.lua:1 and at game.lua:2`,
		`ncs.system("m", print)`: "twice", `ncs.arena("a")`: "twice", `ncs.event("E")`: "twice",
		`ncs.param("n", 2)`:                    "1 at game.lua:1 and 2 at game.lua:2",
		`ncs.arena("b", {}, { requires = P })`: "too many arguments", `ncs.resource("r", {}, {})`: "too many arguments",
		`ncs.system("x", { event = { E, E } }, print)`: "event must be one event",
		`for e in a do end`:                            "arena:iter()", `for e in ncs.query{ P } do end`: "query:iter()",
		`ncs.param("k")`: "the default must be",

		`ncs.compnent("Q")`:                                     `did you mean "component"`,
		`ncs.speed = 1`:                                         `ncs has no "speed"`,
		`ncs.component({ x = 0 })`:                              "the name must be a string",
		`ncs.component("Q", { "x", "y" })`:                      "needs a name and a default",
		`ncs.component("Q", { f = print })`:                     "field f must be a number",
		`ncs.component("Q", { f = ncs.ref })`:                   "call it",
		`ncs.component("Q", { t = { P } })`:                     "t[1] is the component P",
		`ncs.component("Q", {}, { storge = "sparse" })`:         `did you mean "storage"`,
		`ncs.component("Q", {}, { storage = "spares" })`:        `did you mean "sparse"`,
		`ncs.component("Q", { a = 0 }, { renamed = { b="a" }})`: `has no field "b"`,
		`ncs.u8(256)`: "0 to 255", `ncs.i32(0.5)`: "whole number", `ncs.enum()`: "1 to 256", `ncs.enum("a", "a")`: "twice",
		`ncs.ref{ cascde = true }`:                          `did you mean "cascade"`,
		`ncs.event("F", { r = ncs.ref{ cascade = true } })`: "cannot cascade",

		`ncs.system("x", { P, evry = 2 }, print)`:           `did you mean "every"`,
		`ncs.system("x", { P })`:                            "must be a function",
		`ncs.system("x", print, { P })`:                     "the spec comes before",
		`ncs.system("x", { every = 0 }, print)`:             "at least 1",
		`ncs.system("x", { every = 2, offset = 2 }, print)`: "never run",
		`ncs.system("x", { P, event = E }, print)`:          "instead of a query",
		`ncs.system("x", { E }, print)`:                     "not the event E",
		`ncs.system("x", { arena = "a" }, print)`:           "must be an arena",

		`ncs.arena("b", { hot_capcity = 1 })`:                           `did you mean "hot_capacity"`,
		`ncs.arena("b", { sweep = 2 })`:                                 "sweep must be",
		`ncs.arena("b", { profile = "none" })`:                          `profile "none"`,
		`ncs.arena("b", { hot_capacity = 0, enable_fallback = false })`: "enable_fallback",
		`ncs.profile("p", { requires = P })`:                            `unknown option "requires"`,
		`ncs.resource("r", { on = coroutine.wrap(function() end) })`:    "r.on is a coroutine",
		`ncs.grid("h", { width = 2 })`:                                  "exactly one of",
		`ncs.grid("h", { file = "none.map" })`:                          "none.map",
		`ncs.space("t", { ncs.component("Q", { x = 0, y = "" }) })`:     "no number field y",
		`ncs.space("t", { P, cell = 0 })`:                               "cell",
	} {
		t.Run(source, func(t *testing.T) {
			err := newGame(t).commit(prelude + source)
			wantError(t, err, "game.lua:2: ", want)
			if fault, ok := errors.AsType[*Error](err); !ok || fault.Source != source {
				t.Errorf("the error lacks its source line: %#v", err)
			}
		})
	}
}

func TestATwinFromAHelperGivesTheLinesThatCalledIt(t *testing.T) {
	err := newGame(t).commit("local function tag(name) return ncs.component(name) end\ntag('A')\ntag('A')")
	wantError(t, err, "at game.lua:2 and at game.lua:3")
}

func TestStorageAmongTheFieldsWarns(t *testing.T) {
	g := play(t, `ncs.component("Tag", { storage = "sparse" }) ncs.component("Silo", { storage = "grain" })`)
	if len(g.warnings) != 1 {
		t.Fatal(g.warnings)
	}
	wantText(t, g.warnings[0], "game.lua:1:", `ncs.component("Tag", {}, { storage = "sparse" })`)
}

func TestFilesAreListedEvenWhenMissing(t *testing.T) {
	folder := t.TempDir()
	script := filepath.Join(folder, "game.lua")
	if err := os.WriteFile(script, []byte(`ncs.grid("g", { file = "level.map" })`), 0o600); err != nil {
		t.Fatal(err)
	}
	var files []string
	_, err := Load(Options{Path: script, OnFile: func(path string) { files = append(files, path) }})
	if err == nil || !slices.Equal(files, []string{script, filepath.Join(folder, "level.map")}) {
		t.Fatal(files, err)
	}
}

func TestSettingsGiveParameters(t *testing.T) {
	g := newGame(t)
	g.options.Param = func(string, any) (any, error) { return 7.0, nil }
	g.reload(`print(ncs.param("n", 1), ncs.param("n", 1))`).printed("7 7")
	declared := sim.Declaration{Name: "n", Position: sim.Position{File: "game.lua", Line: 1}}
	if want := []api.Param{{Declaration: declared, Default: 1.0, Value: 7.0}}; !reflect.DeepEqual(tooling.Of(g.script).Params(), want) {
		t.Error(tooling.Of(g.script).Params())
	}
	bad := errors.New("not a number")
	g.options.Param = func(string, any) (any, error) { return nil, bad }
	if err := g.commit(`pcall(ncs.param, "n", 1)`); !errors.Is(err, bad) {
		t.Errorf("pcall hid a bad setting: %v", err)
	}
}

func TestEveryArenaKeyReachesTheArena(t *testing.T) {
	g := play(t, `
		ncs.profile("p", { hot_capacity = 1, warm_capacity = 2, enable_fallback = false, sweep = "manual" })
		ncs.arena("a", { profile = "p", hot_capacity = 3, enable_reverse_lookup = false, sorted = true, migrate = false, sweep = 0.5 })`)
	want := arena.Config{HotCapacity: 3, WarmCapacity: 2, Sorted: true, Sweep: 0.5}
	if got := g.world.world.Script().Arenas[0].Members.Config(); got != want {
		t.Errorf("%+v", got)
	}
}
