package main

import (
	"os"
	"path/filepath"
	"testing"
)

var outputFlags = []string{"--save", "--record", "--report", "--plots", "--profile", "--png"}

func (p *project) has(name string) bool {
	_, err := os.Lstat(p.path(name))
	return err == nil
}

func TestNoOutputReplacesAFileThatTheTopLevelReads(t *testing.T) {
	t.Parallel()
	p := newProject(t, "level.map", "..\n.#\n", "lib/units.csv", "a,b\n", "notes.txt", "text", "game.lua", oneDot+`
		ncs.grid("level", { file = "level.map" }) ncs.read("units.csv") io.open("notes.txt"):close()`)
	for _, flag := range outputFlags {
		for _, name := range []string{"level.map", "lib/../lib/units.csv", p.path("notes.txt")} {
			p.run("game.lua", "--ticks", "1", "--path", "lib", "--allow-io", flag, name).exits(2, flag, "a file that the script reads")
		}
	}
	left, _ := filepath.Glob(p.path("*"))
	if len(left) != 4 || p.read("level.map")+p.read("lib/units.csv")+p.read("notes.txt") != "..\n.#\na,b\ntext" {
		t.Errorf("the folder has changed: %v", left)
	}
}

func TestAnOutputGoesBesideAFileThatAFunctionReads(t *testing.T) {
	t.Parallel()
	for _, flag := range outputFlags {
		p := newProject(t, "units.csv", "a,b", "game.lua", oneDot+`ncs.system("late", function() print(ncs.read("units.csv")) end)`)
		p.run("game.lua", "--ticks", "2", flag, "units.csv").exits(2, "a file that the script reads", "units.csv.new").prints("a,b\na,b\n")
		if p.read("units.csv") != "a,b" || p.read("units.csv.new") == "" {
			t.Errorf("%s has lost the file or the output", flag)
		}
	}
}

func TestAFileThatOnlyAShutdownReadsIsNotLost(t *testing.T) {
	t.Parallel()
	p := newProject(t, "a.csv", "a", "b.csv", "b", "c.csv", "c",
		"game.lua", oneDot+`ncs.shutdown("last", function() print(ncs.read("a.csv"), ncs.read("b.csv")) ncs.read("c.csv") end)`)
	p.run("game.lua", "--ticks", "2", "--png", "a.csv", "--plots", "b.csv", "--save", "c.csv", "--save-every", "1").exits(2, "a.csv.new", "b.csv.new", "c.csv.new").prints("a\tb\n")
	if p.read("a.csv")+p.read("b.csv")+p.read("c.csv") != "abc" {
		t.Error("a file was lost")
	}
}

func TestAPeriodicSaveLeavesAFileThatIsReadLater(t *testing.T) {
	t.Parallel()
	p := newProject(t, "units.csv", "a,b", "notes", "text", "game.lua", oneDot+`
		ncs.system("late", function() if ncs.tick == 3 then print(ncs.read("units.csv")) end end)`)
	p.run("game.lua", "--ticks", "4", "--save", "units.csv", "--save-every", "1").exits(2, "a file that the script reads", "units.csv.new").prints("a,b\n")
	p.run("game.lua", "--ticks", "4", "--save", "notes", "--save-every", "1").exits(0, "kept as notes.bak", "saved notes at tick 4")
	if p.read("units.csv")+p.read("notes.bak") != "a,btext" || p.dump("units.csv.new").Tick != 4 || p.dump("notes").Tick != 4 || p.has("notes.new") {
		t.Error("a file or a world was lost")
	}
}

func TestOnlyItsOwnKindReplacesASnapshotOrRecording(t *testing.T) {
	t.Parallel()
	p := newProject(t, "game.lua", oneDot, "stale", "some text")
	p.run("game.lua", "--ticks", "1", "--save", "world", "--record", "stale").exits(0)
	world, run := p.read("world"), p.read("stale")
	for _, flag := range outputFlags {
		if flag != "--save" {
			p.run("game.lua", "--ticks", "1", flag, "world").exits(2, "would overwrite a snapshot")
		}
		if flag != "--record" {
			p.run("game.lua", "--ticks", "1", flag, "stale").exits(2, "would overwrite a recording")
		}
	}
	if p.read("world") != world || p.read("stale") != run || p.has("stale.new") {
		t.Error("the folder has changed")
	}
	p.run("game.lua", "--ticks", "2", "--record", "stale").exits(0)
	p.run("--replay", "stale").exits(0, "to tick 2")
}

func TestAWorldThatWasNotLoadedIsKept(t *testing.T) {
	t.Parallel()
	p := newWalkers(t, "")
	holds := func(ticks map[string]uint64) {
		t.Helper()
		for name, want := range ticks {
			if got := p.dump(name).Tick; got != want {
				t.Errorf("%s is at tick %d, want %d", name, got, want)
			}
		}
	}
	p.run("main.lua", "--ticks", "50", "--save", "w").exits(0)
	p.run("main.lua", "--ticks", "50", "--save", "w", "--load", "w").exits(0)
	if p.has("w.bak") {
		t.Error("a new or loaded file was copied")
	}
	p.run("main.lua", "--ticks", "3", "--save", "w", "--save-every", "1", "-q").exits(0, "w was not loaded", "w.bak")
	p.run("main.lua", "--ticks", "4", "--save", "w").exits(0, "w.bak")
	holds(map[string]uint64{"w": 4, "w.bak": 3, "w.bak2": 100})
	p.run("main.lua", "--ticks", "2", "--save", "w", "--load", "w.bak").exits(0, "kept as w.bak2")
	holds(map[string]uint64{"w": 5, "w.bak": 3, "w.bak2": 4, "w.bak3": 100})
}
