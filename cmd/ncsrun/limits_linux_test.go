package main

import (
	"syscall"
	"testing"
)

// The default limit is three quarters of a container, so the process must stay under four thirds of it.
func TestTheProcessStaysNearItsMemoryLimit(t *testing.T) {
	p := newProject(t, "game.lua", `local Position = ncs.component("Position", { x = 0, y = 0, z = 0, w = 0 })
		ncs.system("grow", function() ncs.spawn_many(100000, { Position }) end)`)
	p.environ = []string{"GOMEMLIMIT="}
	command := p.command(binary, "game.lua", "--ticks", "100K", "--set", "memory_limit=375MB")
	p.finish(command).exits(1, "memory_limit")
	if peak := command.ProcessState.SysUsage().(*syscall.Rusage).Maxrss * 1024; peak > 500e6 {
		t.Errorf("the process took %d MB", peak/1e6)
	}
}
