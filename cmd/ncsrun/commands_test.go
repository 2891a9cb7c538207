package main

import (
	"regexp"
	"strings"
	"testing"
)

var runsOfSpaces = regexp.MustCompile(` +`)

func TestConfigShowsValuesAndSources(t *testing.T) {
	t.Parallel()
	p := newProject(t, "game.lua", "print('noise')\n"+movers,
		"config.yaml", "tick_rate: 30\nparams: { unit: 1 }\nscripts:\n  game:\n    params: { units: 2K }\n")
	p.environ = []string{"NCS_ARENAS_MOVING_SORTED=Yes"}
	shown := p.run("config", "game.lua", "--seed", "9").exits(0, `warning: config.yaml:2: the script declares no parameter "unit" (did you mean "units"?)`)
	contains(t, runsOfSpaces.ReplaceAllString(shown.stdout, " "),
		"tick_rate 30 config.yaml:1", "seed 9 --set seed=9", "timeout 10s default", "params.units 2000 config.yaml:5",
		"arenas.moving.hot_capacity 10 game.lua:3", "arenas.moving.sorted true NCS_ARENAS_MOVING_SORTED")
	if strings.Contains(shown.stdout, "noise") {
		t.Error("the script's output is mixed into the table")
	}
}

func TestFlagsCountInAnyOrder(t *testing.T) {
	t.Parallel()
	p := newProject(t, "game.lua", movers)
	flags := []string{"--seed=9", "--threads=3", "--set=tick_rate=30", "--param=units=7", "--set=timeout=2s"}
	for range flags {
		flags = append(flags[1:], flags[0])
		shown := p.run(append([]string{"config", "game.lua"}, flags...)...).exits(0)
		contains(t, runsOfSpaces.ReplaceAllString(shown.stdout, " "), "seed 9 ", "threads 3 ", "tick_rate 30 ", "params.units 7 ", "timeout 2s ")
	}
}

func TestANilInADeclarationIsAWarningInEveryRun(t *testing.T) {
	t.Parallel()
	p := newProject(t, "game.lua", movers+"ncs.system('a', { Position, arena = movng }, function() end)")
	const warning = `warning: game.lua:13: undefined global "movng" is nil here (did you mean "moving"?)`
	p.run("game.lua", "--ticks", "1").exits(0, warning)
	p.run("check", "--strict", "game.lua").exits(1, warning, "0 errors, 1 warning")
}

func TestCheck(t *testing.T) {
	t.Parallel()
	p := newProject(t, "good.lua", movers+`ncs.startup("never", function() error("ran") end)`,
		"typos.lua", movers+"ncs.system('a', { Position }, function(e, pos)\n pos.xx = 1\n pos.x = sped\nend)",
		"state.lua", "local total = 0\nncs.system('a', function() total = total + 1 end)")
	p.run("check", "good.lua").exits(0, "good.lua: ok")
	p.run("check", "good.lua", "typos.lua").exits(1, "typos.lua:14:", "xx", "typos.lua:15:", "sped")
	p.run("check", "state.lua").exits(0, "warning: state.lua:", "total", "ncs.resource")
	p.run("check", "state.lua", "--strict").exits(1)
	p.run("check", "good.lua", "--set", "seed=x").exits(2)
}

func TestExplain(t *testing.T) {
	t.Parallel()
	p := newProject(t, "game.lua", movers)
	contains(t, p.run("explain", "game.lua", "--no-compile").exits(0).stdout, "move: interpreted  game.lua:10")
	contains(t, p.run("explain", "game.lua", "--ticks", "4", "--ir").exits(0).stdout, "4 times, 100 visits")
}

func TestExplainNamesFieldsAndSlowLines(t *testing.T) {
	t.Parallel()
	p := newProject(t, "game.lua", movers+`local Unit = ncs.component("Unit", { hp = 1, loud = false })
ncs.system("heal", { Unit }, function(e, unit)
  unit.hp = 2
  if unit.loud then print("ow") end
end)`)
	shown := p.run("explain", "game.lua").exits(0).stdout
	contains(t, shown, "heal: vector  game.lua:14\n  reads   Unit.loud\n  writes  Unit.hp\n")
	if reasonThenAdvice := regexp.MustCompile(`game.lua:16: side exit: .*print.*\n    \w`); !reasonThenAdvice.MatchString(shown) || strings.Contains(shown, "--ticks") {
		t.Error(shown)
	}
}

func TestExplainSaysWhenAModeNeedsARun(t *testing.T) {
	t.Parallel()
	p := newProject(t, "game.lua", movers+`local all = ncs.query{ Position }
ncs.system("drift", function() all:each(function(e, pos) pos.x = math.exp(math.sin(pos.x)) ^ 0.3 end) end)`)
	contains(t, p.run("explain", "game.lua").exits(0).stdout, "query:each", "add --ticks 1")
	// The mode goes by time, so the pass must outlast any stall in the line that starts it.
	if shown := p.run("explain", "game.lua", "--ticks", "1", "-p", "units=4M").exits(0).stdout; !strings.Contains(shown, "drift: vector") || strings.Contains(shown, "--ticks") {
		t.Error(shown)
	}
}

func TestTest(t *testing.T) {
	t.Parallel()
	p := newProject(t, "games/game.lua", "print('top')\n"+movers+`
ncs.test("steps", function() ncs.start() ncs.step(3) assert(ncs.tick == 3 and ncs.count() == 100 and ncs.stats().ticks == 3) end)
ncs.test("fails", function() assert(false, "no luck") end)
ncs.test("is fresh", function() print("inside") assert(ncs.tick == 0 and ncs.count() == 0) end)`,
		"games/module.lua", "error('not a script')", "games/.hidden/a.lua", "ncs.test()", "empty/a.lua", "", "broken.lua", "ncs.test(")
	p.run("test", "games").exits(1, "FAIL  ", "game.lua: fails", "game.lua:16: no luck", "2 passed, 1 failed").prints("top\ninside\n")
	p.run("test", "games/game.lua", "--run", "steps|fresh").exits(0, "2 passed, 0 failed")
	p.run("test", "--run", "steps").exits(1, "broken.lua did not load", "1 passed, 1 failed")
	p.run("test", "empty").exits(1, "no tests")
	p.run("test", "missing.lua").exits(2, "cannot read")
}

func TestTune(t *testing.T) {
	t.Parallel()
	const config = "# my notes\n\narenas:\n  moving:\n    hot_capacity: 1M   # plenty\n"
	p := newProject(t, "game.lua", movers, "config.yaml", config, "none.lua", chatty, "c.json", "{}")
	flags := []string{"tune", "game.lua", "--ticks", "3", "--rounds", "3", "-p", "units=40K"}
	contains(t, p.run(flags...).exits(0, "tuning: ").stdout, "peak 10,000 members", "hot_capacity: 13K", "arenas:\n  moving:\n", "    sweep: ")
	if p.read("config.yaml") != config {
		t.Fatal("the config changed without --write")
	}
	// Only the bitset is this small.
	contains(t, p.run(append(flags, "--budget", "20kB", "--write")...).exits(0, "updated config.yaml").stdout, "over budget")
	if got, want := p.read("config.yaml"), strings.Replace(config, "1M", "0", 1); got != want {
		t.Errorf("the config is %q, want %q", got, want)
	}
	contains(t, p.run("tune", "none.lua").exits(0).stdout, "no arenas")
	p.run("tune", "game.lua", "--write", "--config", "c.json").exits(2, "only YAML")
}

func TestTuneFlagsSettingsThatChangeTheWorld(t *testing.T) {
	t.Parallel()
	p := newProject(t, "game.lua", `local Rank = ncs.component("Rank", { n = 0 })
local queue, state = ncs.arena("queue", {}), ncs.resource("state", { n = 0 })
ncs.startup("s", function()
  local a, b = ncs.spawn(Rank), ncs.spawn(Rank)
  queue:register_active(b)
  queue:register_active(a)
end)
ncs.system("rank", { Rank, arena = queue }, function(e, rank) state.n = state.n + 1 rank.n = state.n end)`)
	if table := p.run("tune", "game.lua", "--ticks", "2").exits(0).stdout; !regexp.MustCompile(`(?m)^sorted: true .*  world hash differs$`).MatchString(table) {
		t.Error(table)
	}
}

func TestVersionHelpAndCompletion(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	contains(t, p.run("version").exits(0).stdout, "ncsrun ", "SIMD ")
	contains(t, p.run("help").exits(0).stdout, "--ticks", "explain")
	contains(t, p.run("completion", "bash").exits(0).stdout, "ncsrun")
	p.run("completion", "tcsh").exits(2, "bash, ").prints("")
	p.run("help", "explian").exits(2, `did you mean "explain"`).prints("")
	contains(t, p.run("help", "explain").exits(0).stdout, "ncsrun explain")
}
