//go:build unix

package main

import (
	"os"
	"path/filepath"
	"testing"
)

const announce = `ncs.system("say", function() print("tick", ncs.tick) end)` + "\n"

func TestCtrlCSaves(t *testing.T) {
	p := newWalkers(t, announce)
	s := p.start("main.lua", "--save", "world")
	s.await(s.stdout, "tick\t3")
	p.must(s.process.Process.Signal(os.Interrupt))
	s.end().exits(0, "saved world")
	if got, want := p.report("main.lua", "--load", "world", "--ticks", "0"), p.dump("world"); got.Ticks < 3 || got.Ticks != want.Tick {
		t.Errorf("loaded tick %d, dumped tick %d", got.Ticks, want.Tick)
	}
}

func TestCtrlCInStuckLuaSavesOnlyAStartedWorld(t *testing.T) {
	for kind, want := range map[string]string{"system": "holds tick 1 only as far as it had run", "startup": "the startups had not finished"} {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			p := newWalkers(t, `ncs.`+kind+`("stuck", function() print("stuck") while true do end end)`)
			s := p.start("main.lua", "--save", "world", "--record", "run")
			s.await(s.stdout, "stuck")
			p.must(s.process.Process.Signal(os.Interrupt))
			s.end().exits(0, want)
			if _, err := os.Stat(p.path("world")); (err == nil) != (kind == "system") {
				t.Errorf("the snapshot: %v", err)
			}
			p.run("--replay", "run").exits(0, "to tick 0")
		})
	}
}

func TestAFullDiskLeavesTheLastSnapshot(t *testing.T) {
	p := newWalkers(t, "")
	p.run("main.lua", "--ticks", "1", "--save", "world").exits(0)
	before := p.read("world")
	limited := p.command("sh", "-c", `trap '' XFSZ; ulimit -f 8; exec "$0" "$@"`, binary, "main.lua", "--ticks", "1", "-p", "n=50K", "--save", "world")
	p.finish(limited).exits(2, "cannot save world: file too large")
	if left, _ := filepath.Glob(p.path("*.tmp")); p.read("world") != before || len(left) > 0 {
		t.Errorf("the snapshot has changed, or these are left: %v", left)
	}
}

func TestALiveSessionReplays(t *testing.T) {
	p := newWalkers(t, announce)
	s := p.start("main.lua", "--record", "run", "--report", "live.json")
	s.await(s.stdout, "tick\t2")
	p.write("main.lua", walkers+"broken(")
	s.await(s.stderr, "reload failed")
	p.write("main.lua", walkers+announce+`ncs.system("bad", function() book.bad = ncs.tick; error("boom") end)`)
	s.await(s.stderr, "error:")
	p.write("late.lua", "return 5")
	p.write("main.lua", walkers+announce+`ncs.system("late", function() book.late = require "late"; print("late") end)`)
	s.await(s.stdout, "late")
	p.write("config.yaml", "seed: 8\ntick_rate: 500")
	s.await(s.stderr, "reloaded config.yaml")
	p.must(s.process.Process.Signal(os.Interrupt))
	s.end().exits(0)

	p.write("late.lua", "return 6")
	p.run("--replay", "run").exits(0, "reloaded as recorded", "boom", "seed 1 -> 8", "no difference")
	contains(t, p.read("live.json"), p.report("main.lua", "--replay", "run").Hash)
}

func TestAKilledRunReplaysAsFarAsItWasWritten(t *testing.T) {
	p := newWalkers(t, announce)
	s := p.start("main.lua", "--record", "run")
	s.await(s.stdout, "tick\t60")
	p.must(s.process.Process.Kill())
	s.end()
	contains(t, p.run("--replay", "run").exits(2, "cut short").stdout, "tick\t1\n")
}
