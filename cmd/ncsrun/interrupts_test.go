//go:build unix

package main

import (
	"os"
	"os/signal"
	"syscall"
	"testing"
)

func TestSignalsStopTheRunAndRunTheShutdowns(t *testing.T) {
	t.Parallel()
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // or the child would inherit that
		signals = append(signals, syscall.SIGHUP)
	}
	for _, signal := range signals {
		s := newProject(t, "game.lua", chatty).start("game.lua", "--report", "report.json")
		s.await(s.stdout, "tick 2")
		s.must(s.process.Process.Signal(signal))
		contains(t, s.end().exits(0).stdout, "bye\n")
		contains(t, s.read("report.json"), `"hash"`)
	}
}

func TestCtrlCStopsStuckLua(t *testing.T) {
	const stuck, bye = "print('stuck') while true do pcall(function() while true do end end) end", "\nncs.shutdown('bye', function() print('bye') end)"
	for name, c := range map[string]struct{ script, prints string }{
		"top level": {stuck, ""},
		"startup":   {"ncs.startup('s', function() " + stuck + " end)" + bye, "bye\n"},
		"system":    {"ncs.system('s', function() " + stuck + " end)" + bye, "bye\n"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newProject(t, "game.lua", c.script).start("game.lua", "--set", "timeout=0")
			s.await(s.stdout, "stuck")
			s.must(s.process.Process.Signal(os.Interrupt))
			s.end().exits(0, "interrupted").prints(c.prints)
		})
	}
}

func TestSecondCtrlCEndsAStuckShutdown(t *testing.T) {
	t.Parallel()
	s := newProject(t, "game.lua", chatty+"ncs.shutdown('s', function() print('stuck') while true do end end)").start("game.lua", "--set", "timeout=0")
	s.await(s.stdout, "tick 1")
	s.must(s.process.Process.Signal(os.Interrupt))
	s.await(s.stdout, "stuck")
	s.await(s.stderr, "still shutting down")
	s.must(s.process.Process.Signal(os.Interrupt))
	s.end().exits(130, "stopped at once")
}

func TestCtrlCEndsAShutdownThatWasAlreadyStuck(t *testing.T) {
	t.Parallel()
	s := newProject(t, "game.lua", "ncs.shutdown('s', function() print('stuck') while true do end end)").start("game.lua", "--set", "timeout=0")
	s.await(s.stdout, "stuck")
	s.must(s.process.Process.Signal(os.Interrupt))
	s.end().exits(130, "stopped at once")
}

func TestClosedStandardOutputEndsTheRunCleanly(t *testing.T) {
	t.Parallel()
	s := newProject(t, "game.lua", chatty+"ncs.shutdown('mark', function() io.open('ended', 'w'):close() end)").start("game.lua", "--allow-io")
	s.await(s.stdout, "tick 1")
	s.must(s.pipe.Close())
	s.end().exits(0, "standard output was closed")
	s.read("ended")
}

func TestUnwritableStandardOutputIsAnError(t *testing.T) {
	t.Parallel()
	p := newProject(t, "game.lua", chatty)
	p.finish(p.command("sh", "-c", `exec "$0" game.lua --ticks 3 1<game.lua`, binary)).exits(1, "cannot write the script's output")
}
