package main

import "testing"

func TestPathOpensMoreFolders(t *testing.T) {
	t.Parallel()
	p := newProject(t, "game/main.lua", `print(require "greeting", ncs.read "name.txt")`, "lib/greeting.lua", `return "hello"`, "data/name.txt", "world")
	p.run("game/main.lua").exits(1, "greeting")
	p.run("--path", "lib", "game/main.lua", "--path", "data").exits(0).prints("hello\tworld\n")
}

func TestRealtimeCanBeTurnedOffAlone(t *testing.T) {
	t.Parallel()
	// In real time this would outlast the test's patience.
	p := newProject(t, "game.lua", `ncs.system("end", function() if ncs.tick == 1000 then print(ncs.time) ncs.stop() end end)`)
	p.run("game.lua", "--realtime=false", "--set", "tick_rate=1").exits(0).prints("1000\n")
}

func TestStartupsAndTestsGetThirtyTimesTheTimeout(t *testing.T) {
	t.Parallel()
	p := newProject(t, "game.lua", `local function spin() while true do end end
		ncs.startup("slow", spin)
		ncs.test("slow", spin)`)
	p.run("game.lua", "--set", "timeout=100ms").exits(1, "timeout", "more than 3s", `in startup "slow"`)
	p.run("test", "game.lua", "--set", "timeout=100ms").exits(1, "timeout", "more than 3s", `in test "slow"`)
}

func TestOnlyChangesOfTableComponentsAreArchetypeMoves(t *testing.T) {
	t.Parallel()
	p := newProject(t, "game.lua", movers+`local Tag, Sparse = ncs.component("Tag"), ncs.component("Sparse", {}, { storage = "sparse" })
		ncs.startup("changes", function()
		  local e = ncs.spawn(Position)
		  ncs.add(e, Tag) ncs.remove(e, Tag) ncs.add(e, Sparse) moving:register_active(e) ncs.despawn(e)
		end)`)
	if moves := p.report("game.lua", "--ticks", "1").ArchetypeMoves; moves != 2 {
		t.Errorf("%d moves, want 2", moves)
	}
}

func TestSideExitsAreReported(t *testing.T) {
	t.Parallel()
	p := newProject(t, "game.lua", movers+`local Loud = ncs.component("Loud", { on = false })
		ncs.startup("loud", function() ncs.spawn_many(1000, { Loud }, function(e, i, loud) loud.on = i == 500 end) end)
		ncs.system("rare", { Loud }, function(e, loud) if loud.on then print("loud") end end)`)
	if rare := p.report("game.lua", "--ticks", "3").Systems[1]; rare.SideExits != 3 || rare.Visits != 3000 {
		t.Errorf("%+v", rare)
	}
}

func TestSwitchesTakeTheSpellingsOfTheConfig(t *testing.T) {
	t.Parallel()
	p := newProject(t, "game.lua", chatty)
	if run := p.run("game.lua", "--ticks", "1", "--watch=no", "--realtime=OFF", "--ui=off", "--quiet=Yes", "--allow-io=0").exits(0); run.stderr != "" {
		t.Errorf("stderr %q", run.stderr)
	}
	p.run("game.lua", "--watch=maybe").exits(2, "--watch", "not true or false")
	p.run("game.lua", "--watch", "no").exits(2, "--watch=no")
}

func TestAnotherCommandsFlagIsNotTakenForAMisspelling(t *testing.T) {
	t.Parallel()
	p := newProject(t, "game.lua", chatty)
	p.run("check", "game.lua", "--ticks", "1").exits(2, "--ticks; `ncsrun check --help` lists")
	p.run("init", "-x").exits(2, "-x; `ncsrun init --help` lists")
	p.run("explain", "game.lua", "-ticks", "1").exits(2, `did you mean "--ticks"`)
}

func TestTheReportShowsTheModeAndKernelsInUse(t *testing.T) {
	t.Parallel()
	p := newProject(t, "game.lua", movers+`local state = ncs.resource("state", { last = 0 })
		ncs.system("chain", { Position }, function(e, pos) pos.x, state.last = state.last, pos.x end)`)
	modes := func(flags ...string) string {
		report := p.report(append(flags, "game.lua", "--ticks", "1")...)
		return report.Systems[0].Mode + " " + report.Systems[1].Mode + " " + report.SIMD
	}
	for flag, want := range map[string]string{"--no-simd": "vector serial none", "--no-compile": "interpreted interpreted none"} {
		if got := modes(flag); got != want {
			t.Errorf("%s gives %q, want %q", flag, got, want)
		}
	}
}

func TestFilesAreClosedToAScriptWithoutAllowIO(t *testing.T) {
	t.Parallel()
	p := newProject(t, "game.lua", `io.write(io.open("note"):read("*a"))`, "note", "hello")
	p.run("game.lua").exits(1, "--allow-io").prints("")
	p.run("game.lua", "--allow-io").exits(0).prints("hello")
}

func TestFlagsBeatTheEnvironmentWhichBeatsTheFile(t *testing.T) {
	t.Parallel()
	p := newProject(t, "game/main.lua", "print(1 / ncs.dt)", "config.yaml", "tick_rate: 2", "other.yaml", "tick_rate: 8")
	p.run("game/main.lua").exits(0).prints("2\n")
	p.write("game/config.yaml", "tick_rate: 4")
	p.run("game/main.lua").exits(0).prints("4\n")
	p.run("game/main.lua", "--config", "other.yaml").exits(0).prints("8\n")
	p.environ = []string{"NCS_TICK_RATE=16"}
	p.run("game/main.lua", "--config", "other.yaml").exits(0).prints("16\n")
	p.run("game/main.lua", "--set", "tick_rate=32").exits(0).prints("32\n")
}
