package luabind

import (
	"testing"
)

func TestCheckFindsMistakesWithoutRunning(t *testing.T) {
	const prelude = `local P, V = ncs.component("P", { x = 0, y = 0 }), ncs.component("V", { speed = 0 }) local E = ncs.event("E", { amount = 0 }) ` +
		`local a, q, s, kit = ncs.arena("a"), ncs.query{ V }, ncs.space("s", { P, V }), ncs.prefab(P)` + "\n"
	inStartup := func(body string) string { return `ncs.startup("s", function() ` + body + ` end)` }
	for source, want := range map[string]string{
		`ncs.system("s", { P, ncs.optional(V) }, function(e, p, v) p.x = v.sped end)`: `V has no field "sped" (did you mean "speed"?)`,
		`ncs.system("s", { event = E }, function(hit) print(hit.amont) end)`:          `"amount"`,
		`ncs.system("s", { removed = V }, function(e, old) print(old.sped) end)`:      `"speed"`,
		`ncs.system("s", { when = function() return a:cuont() end }, print)`:          `"count"`,
		`ncs.system("s", { P, compiled = true }, function(e, p) print(p.x) end)`:      "cannot be compiled",

		inStartup(`ncs.spawn(V{ sped = 1 })`):                                     `V has no field "sped" (did you mean "speed"?)`,
		inStartup(`ncs.spawn(V{ speed = 1 }, P({ z = 1 }))`):                      `P has no field "z"`,
		inStartup(`E:emit{ amont = 1 }`):                                          `"amount"`,
		inStartup(`E:emit({ amount = 1 }, { dealy = 1 })`):                        `"delay"`,
		inStartup(`ncs.query{ P, witout = V }`):                                   `"without"`,
		inStartup(`V.speed = 1`):                                                  "unlike a view",
		inStartup(`ncs.spwan(P)`):                                                 `"spawn"`,
		inStartup(`print(sped)`):                                                  "sped",
		inStartup(`ncs.get(ncs.spawn(V), V).sped = 1`):                            `"speed"`,
		inStartup(`q:each(function(e, v) v.sped = 1 end)`):                        `"speed"`,
		inStartup(`for e, v in ncs.query{ V }:iter() do v.sped = 1 end`):          `"speed"`,
		inStartup(`for e, dx, dy, v in s:near(0, 0, 1) do v.sped = 1 end`):        `"speed"`,
		inStartup(`ncs.spawn_many(1, { kit, V }, function(e, i, v) v.x = 1 end)`): `V has no field "x"`,
	} {
		g := newGame(t)
		g.must(g.commit(prelude + source))
		if faults := g.script.Check(); len(faults) != 1 || faults[0].Warning || faults[0].Source != source {
			t.Errorf("%s: %v", source, faults)
		} else {
			wantError(t, faults[0], "game.lua:2: ", want)
		}
	}
}

func TestCheckWarnsOfStateThatAReloadResets(t *testing.T) {
	const prelude = `local kills = 0 local function count() kills = kills + 1 end `
	for _, source := range []string{
		`ncs.system("s", function() kills = kills + 1 end)`,
		`local function declare(fn) ncs.system("s", fn) end declare(count)`,
		`local function timed(fn) return function() fn() end end ncs.system("s", timed(count))`,
		`for name, fn in pairs{ s = count } do ncs.system(name, fn) end`,
		`local steps = {} table.insert(steps, count) ncs.system("s", function() for _, step in ipairs(steps) do step() end end)`,
	} {
		if faults := play(t, prelude+source).script.Check(); len(faults) != 1 || !faults[0].Warning {
			t.Errorf("%s: %v", source, faults)
		} else {
			wantError(t, faults[0], "kills", "ncs.resource")
		}
	}
	const topLevelOnly = `local tools = { count = count, idle = print } tools.count() ncs.system("s", function() tools.idle() end)`
	if faults := play(t, prelude+topLevelOnly).script.Check(); len(faults) > 0 {
		t.Error(faults)
	}
}

func TestCheckPassesASoundGame(t *testing.T) {
	if faults := play(t, busyScript).script.Check(); len(faults) > 0 {
		t.Error(faults)
	}
}

func TestASystemWithoutAPassCannotBeCompiled(t *testing.T) {
	const prelude = `local P = ncs.component("P", { x = 0 }) local q, many = ncs.query{ P }, ncs.spawn_many
		local tools = {} function tools.move() q:each(function(e, p) p.x = 1 end) end `
	system := func(body string) string {
		return prelude + `ncs.system("s", { compiled = true }, function() ` + body + ` end)`
	}
	wantError(t, newGame(t).commit(system(`print(q:count())`)), "game.lua:2: ", "cannot be compiled", "starts no pass")
	play(t, system(`tools.move()`)).step(1)
	play(t, system(`many(1, { P }, function(e, i, p) p.x = i end)`)).step(1)
	g := newGame(t)
	g.options.NoCompile = true
	g.reload(system(`print(q:count())`)).step(1).printed("0")
}
