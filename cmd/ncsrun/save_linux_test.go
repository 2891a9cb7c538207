package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// Windows cannot replace an open file.
func TestTheLoadedFileIsClosedBeforeItIsSaved(t *testing.T) {
	t.Parallel()
	p := newWalkers(t, announce)
	p.run("main.lua", "--ticks", "1", "--save", "world").exits(0)
	s := p.start("main.lua", "--load", "world", "--save", "world")
	s.await(s.stdout, "tick")
	descriptors, _ := filepath.Glob(fmt.Sprintf("/proc/%d/fd/*", s.process.Process.Pid))
	for _, descriptor := range descriptors {
		if target, _ := os.Readlink(descriptor); filepath.Base(target) == "world" {
			t.Error("the snapshot is still open")
		}
	}
	p.must(s.process.Process.Signal(os.Interrupt))
	if s.end().exits(0, "saved world"); len(descriptors) == 0 {
		t.Error("no open files were listed")
	}
}

func TestASaveOverAMountedFileIsKept(t *testing.T) {
	t.Parallel()
	p := newWalkers(t, "")
	p.run("main.lua", "--ticks", "1", "--save", "world").exits(0)
	mounted := func(args ...string) outcome {
		const script = `mount --bind world world && exec "$@"`
		return p.finish(p.command("sh", append([]string{"-c", `exec unshare -rm sh -c '` + script + `' sh "$@"`, "sh"}, args...)...))
	}
	if trial := mounted("true"); trial.code != 0 {
		t.Skip("a file cannot be mounted here:", trial.stderr)
	}
	mounted(binary, "main.lua", "--ticks", "8", "--load", "world", "--save", "world", "--save-every", "2").exits(2, "cannot replace world", "saved in world.new")
	if p.dump("world").Tick != 1 || p.dump("world.new").Tick != 9 || p.has("world.new2") {
		t.Error("the files are not the old world and the new one")
	}
}

func TestAKilledRunLeavesItsLatestSaveAndPlots(t *testing.T) {
	t.Parallel()
	p := newWalkers(t, announce+`ncs.system("chart", function() book.f = print ncs.plot("tick count", ncs.tick) end)`)
	p.run("main.lua", "--save-every", "5").exits(2, "needs --save")
	p.run("main.lua", "--save-every", "0", "--save", "world").exits(2, "at least 1")
	s := p.start("main.lua", "--save", "world", "--save-every", "5", "--plots", "plots.csv")
	s.await(s.stdout, "tick\t12")
	p.must(s.process.Process.Kill())
	if warnings := s.end().stderr; strings.Count(warnings, "book.f") > 1 {
		t.Errorf("each save warned again:\n%s", warnings)
	}
	saved := p.dump("world")
	if saved.Tick < 10 || saved.Tick%5 != 0 || p.has("world.bak") {
		t.Errorf("saved at tick %d", saved.Tick)
	}
	contains(t, p.read("plots.csv"), "\n5,5\n")
}

func TestCtrlCStopsADrawing(t *testing.T) {
	t.Parallel()
	// Every mark covers the picture, in layer after layer: minutes of work.
	p := newProject(t, "game.lua", `local P = ncs.component("P", { x = 0, y = 0 })
		ncs.startup("s", function() ncs.spawn_many(20000, { P }) end)
		for i = 1, 50 do ncs.draw("layer" .. i, { P, size = 100, color = "#f008" }) end
		ncs.shutdown("end", function() print("shut down") end)`)
	s := p.start("game.lua", "--ticks", "1", "--save", "world", "--png", "out.png")
	s.await(s.stderr, "saved world")
	p.must(s.process.Process.Signal(os.Interrupt))
	if s.end().exits(0, "out.png was not written").prints("shut down\n"); p.has("out.png") {
		t.Error("half a picture was written")
	}
}
