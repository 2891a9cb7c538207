//go:build unix

package main

import (
	"flag"
	"math/rand/v2"
	"net"
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"time"
)

var long = flag.Bool("long", false, "run the stress tests at full length")

const noise = `local Noise = ncs.component("Noise", { a = 0, b = 0 })
ncs.startup("fill", function()
  ncs.spawn_many(300000, { Noise }, function(e, i, noise) noise.a, noise.b = math.random(), math.random() end)
end)
ncs.system("say", function() print("tick") end)
`

func TestStressAKilledSaveLeavesTheOldWorldOrTheNew(t *testing.T) {
	t.Parallel()
	rounds := 6
	if *long {
		rounds = 200
	}
	p := newProject(t, "main.lua", noise)
	// The save follows the tick's line, so the time from there to the end is the window to aim at.
	s := p.start("main.lua", "--ticks", "1", "--save", "world")
	s.await(s.stdout, "tick")
	began := time.Now()
	s.end().exits(0)
	window, random := time.Since(began), rand.New(rand.NewPCG(1, 2))

	tick, kept := uint64(1), 0
	for range rounds {
		s := p.start("main.lua", "--load", "world", "--ticks", "1", "--save", "world")
		s.await(s.stdout, "tick")
		time.Sleep(time.Duration(random.Float64() * 1.2 * float64(window)))
		p.must(s.process.Process.Kill())
		s.end()
		loaded := p.report("main.lua", "--load", "world", "--ticks", "0")
		if loaded.Entities != 300000 || loaded.Ticks != tick && loaded.Ticks != tick+1 {
			t.Fatalf("after tick %d the file holds %d entities at tick %d", tick, loaded.Entities, loaded.Ticks)
		}
		if loaded.Ticks == tick {
			kept++
		}
		tick = loaded.Ticks
	}
	left, _ := filepath.Glob(p.path("*.tmp"))
	t.Logf("%d of %d kills left the old file, and %d left a temporary one", kept, rounds, len(left))
}

func TestStressAReadOnlyFolderRunsButRefusesOutputs(t *testing.T) {
	t.Parallel()
	p := newProject(t, "game.lua", chatty)
	p.must(os.Chmod(p.folder, 0o555))
	t.Cleanup(func() { p.must(os.Chmod(p.folder, 0o755)) })
	run := p.run
	if os.Getuid() == 0 {
		// Permissions do not bind root, so the command runs as a user who owns nothing.
		p.must(os.Chmod(filepath.Dir(p.folder), 0o755))
		p.must(os.Chmod(filepath.Dir(binary), 0o755))
		run = func(args ...string) outcome {
			command := p.command(binary, args...)
			command.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: 65534, Gid: 65534}}
			return p.finish(command)
		}
	}
	contains(t, run("game.lua", "--ticks", "2", "--watch").exits(0).stdout, "tick 2")
	for _, output := range []string{"--save", "--record", "--report", "--png", "--profile"} {
		run("game.lua", "--ticks", "2", output, "out").exits(2, output, "permission denied").prints("")
	}
	run("init", "new").exits(2, "permission denied")
}

func TestStressAPortInUseIsRefusedBeforeTheRun(t *testing.T) {
	t.Parallel()
	p := newProject(t, "game.lua", chatty)
	taken, err := net.Listen("tcp", "127.0.0.1:0")
	p.must(err)
	defer taken.Close()
	p.run("game.lua", "--ui="+taken.Addr().String()).exits(2, taken.Addr().String(), "already in use").prints("")
}
