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
	faults := play(t, `local kills = 0 ncs.system("s", function() kills = kills + 1 end)`).script.Check()
	if len(faults) != 1 || !faults[0].Warning {
		t.Fatal(faults)
	}
	wantError(t, faults[0], "kills", "ncs.resource")
}

func TestCheckPassesASoundGame(t *testing.T) {
	if faults := play(t, busyScript).script.Check(); len(faults) > 0 {
		t.Error(faults)
	}
}
