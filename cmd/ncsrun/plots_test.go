package main

import (
	"fmt"
	"reflect"
	"strings"
	"testing"
)

func TestPlotsHoldEveryPointAndKeepNamesAsText(t *testing.T) {
	t.Parallel()
	p := newProject(t, "game.lua", `
		ncs.startup("first", function() ncs.plot("=1+1", -0.1) end)
		ncs.system("chart", function()
			ncs.plot('a, "b"', ncs.tick * 1e6)
			if ncs.tick == 2 then ncs.plot("tick", 1 / 3) ncs.plot("@x", 0 / 0) ncs.plot(" -é", 1e-9) end
		end)`)
	p.run("game.lua", "--ticks", "5000", "--plots", "plots.csv").exits(0)
	lines := strings.Split(p.read("plots.csv"), "\n")
	want := []string{`tick,'=1+1,"a, ""b""",tick_,'@x,' -é`, "0,-0.1,,,,", "1,,1000000,,,", "2,,2000000,0.3333333333333333,,1e-09"}
	if len(lines) != 5003 || !reflect.DeepEqual(lines[:4], want) || lines[5001] != "5000,,5000000000,,," {
		t.Errorf("%d lines, which begin %q", len(lines), lines[:4])
	}

	p.write("many.lua", `ncs.system("chart", function() for i = 1, 300 do ncs.plot("s" .. i, i) end end)`)
	if report := p.report("many.lua", "--ticks", "1", "--plots", "plots.csv"); report.Plots["s300"] != 300 || !strings.HasSuffix(p.read("plots.csv"), ",300\n") {
		t.Error("a series was dropped")
	}
}

func TestTheReportSaysWhichRunItWas(t *testing.T) {
	t.Parallel()
	p := newProject(t, "game.lua", `
		ncs.param("Units", 1) ncs.param("name", "red") ncs.param("fast", false) ncs.param("range", math.huge)
		ncs.system("chart", function() ncs.plot("twice", ncs.tick * 2) end)
		ncs.shutdown("show", function() local stats = ncs.stats() print(stats.seed, stats.params.Units, stats.plots.twice) end)`)
	p.run("game.lua", "--ticks", "3", "--seed", "7", "-p", "units=2K", "--save", "world").exits(0).prints("7\t2000\t6\n")
	report := p.report("game.lua", "--ticks", "1", "--load", "world", "-p", "fast=yes")
	const want = "7 map[Units:1 fast:true name:red range:inf] map[twice:8]"
	if got := fmt.Sprint(report.Seed, report.Params, report.Plots); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
