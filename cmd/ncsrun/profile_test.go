package main

import (
	"testing"

	"github.com/google/pprof/profile"
)

func TestProfileHasEachSystemAtItsLine(t *testing.T) {
	p := newProject(t, "game.lua", `local P = ncs.component("P", { x = 0 })
ncs.startup("fill", function() ncs.spawn_many(10, { P }) end)
ncs.system("move", { P }, function(_, p) p.x = p.x + 1 end)`)
	p.run("game.lua", "--ticks", "3", "--profile", "out.pprof").exits(0)
	got, err := profile.ParseData([]byte(p.read("out.pprof")))
	p.must(err)
	sample := got.Sample[0]
	if at := sample.Location[0].Line[0]; at.Function.Name != "move" || at.Line != 3 || sample.Value[1] != 30 {
		t.Errorf("got %v", got)
	}
	p.run("game.lua", "--ticks", "3", "--profile", "missing/out.pprof").exits(2, "--profile")
}
