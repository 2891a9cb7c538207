package exec_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/ncsrun/ncs/runtime"
)

const layers = `
local function layer(name, default, wrap) return ncs.cells(name, { width = 5, height = 4, default = default, wrap = wrap }) end
local num, ring, narrow, whole = layer("num", 1), layer("ring", 0, true), layer("narrow", ncs.f32(0.1), true), layer("whole", ncs.i32(0), true)
local byte, lit, kinds, who = layer("byte", ncs.u8(2), true), layer("lit", false), layer("kinds", ncs.enum("c", "a", "b"), true), layer("who", ncs.ref(), true)
local LAYERS = { a = num, b = ring, c = narrow }
ncs.startup("paint", function()
  for e, a in ncs.query{ A }:iter() do
    num:set(a.n, a.y, a.y) ring:add(a.n, a.y, 1) kinds:set(a.n, e, a.kind) lit:set(a.n, a.y, a.on) who:set(a.n, a.y, a.to)
  end
  whole:set(0, 0, 2 ^ 31 - 50) grid:set_cost(1, 0, 3)
end)`

func TestCellsAndTerrainCompileWithoutExits(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ mode, body string }{
		"reads":               {"vector", `a.y, a.on, a.kind, a.to = (num:get(a.x, a.y) or 0) % 4 + ring:get(-a.n, 9), lit:get(a.n, 1), kinds:get(e, -1), who:get(a.n, a.u)`},
		"writes":              {"vector", `ring:add(a.n, a.y, a.y) narrow:add(e, 0, a.y) lit:set(a.n, a.y, a.on) kinds:set(a.n, 0, a.kind) who:set(e, 1, a.to) byte:set(e, e, a.n)`},
		"counts":              {"vector", `whole:add(a.n, 1, a.u)`},
		"one layer from next": {"vector", `for i = -1, 1 do narrow:set(a.n + i, a.y, ring:get(a.n, a.y + i)) lit:set(a.n, i + 1, true) end`},
		"terrain":             {"vector", `local x, y = grid:nearest_walkable(a.x, a.y) a.on = x and grid:sees(x, y, a.n, 3) or false grid:set_cost(a.n, 0, (grid:cost(a.n, a.y) or 2) % 7 + 0.5)`},
		"reads its writes":    {"serial", `ring:set(a.n, a.y, ring:get(a.n + 1, a.y) + 1)`},
	} {
		if got := tested(agree(t, name, declaring(layers, c.body))); got.Mode != c.mode || got.SideExits != 0 || got.Visits < 600 {
			t.Errorf("%s: %s with %d side exits in %d visits, want %s with none", name, got.Mode, got.SideExits, got.Visits, c.mode)
		}
	}
}

func TestGeneratedUsesOfCellsAgreeInEveryMode(t *testing.T) {
	t.Parallel()
	for seed := *firstSeed; seed < *firstSeed+*programs/8; seed++ {
		random := rand.New(rand.NewPCG(seed, 1))
		of := func(choices ...string) string { return choices[random.IntN(len(choices))] }
		at := func() string {
			return of("a.n", "a.n", "a.n", "e % 5", "a.x", "2") + ", " + of("a.y", "a.n % 4", "0", "-a.y * (a.n - 4) / 4")
		}
		numbers := func() string { return of("num", "ring", "narrow", "whole", "byte", "LAYERS[a.kind]") }
		var body strings.Builder
		for range 1 + random.IntN(4) {
			number := of("a.n", "a.n", "a.y", "1", "a.x", "("+numbers()+":get("+at()+") or 0)")
			fmt.Fprintf(&body, of("%s", "%s", "if a.on then %s end", "for _ = 1, a.n do %s end", "if e %% 64 == 0 then %s end")+"\n", of(
				numbers()+":set("+at()+", "+number+")", numbers()+":add("+at()+", "+number+")", numbers()+":add("+at()+", "+number+")", "a.f = "+number,
				"lit:set("+at()+", a.n > 1)", "a.on = lit:get("+at()+") or false", "kinds:set("+at()+", a.kind)", "a.kind = kinds:get("+at()+")",
				"who:set("+at()+", a.to)", "a.to = who:get("+at()+")", numbers()+":fill(a.n)", "print(a.f)", "ncs.despawn(a.to or e)"))
		}
		agree(t, fmt.Sprint("cells-", seed), declaring(layers, body.String()))
	}
}

// movers checks a space against brute force after each system, however that moved its members.
const movers = `
local P, Q = ncs.component("P", { x = 0, y = 0, hp = 0 }, { storage = STORAGE }), ncs.component("Q", { to = ncs.ref() })
local some, space, all = ncs.arena("some"), ncs.space("space", { P, cell = 4 }), ncs.query{ P }
ncs.startup("fill", function()
  ncs.spawn_many(1500, { P, Q }, function(e, i, p, q)
    p.x, p.y, q.to = i % 40, i / 40, e
    if i % 5 == 0 then some:register_active(e) end
  end)
end)
local function check()
  local sum = 0
  all:each(function(e, p) sum = sum + p.x * 3 + p.y + 1 end)
  for e, dx, dy in space:near(0, 0, 1e6) do sum = sum - dx * 3 - dy - 1 end
  assert(math.abs(sum) < 1e-6, "the space is out of date")
end
ncs.system("before", check)
ncs.system("move", { P, Q, arena = ARENA }, function(e, p, q) BODY end)
ncs.system("after", check)`

func TestASpaceFollowsEveryKindOfMove(t *testing.T) {
	t.Parallel()
	for i, body := range []string{
		`p.x = p.x + 1`,
		`if e % 31 == 0 then p.y = p.y + 5 end p.hp = 1`,
		`if e % 31 == 0 then p.x = p.x + space:count(p.x, p.y, 2) end`,
		`if e % 31 == 0 then p.x = p.x + 3 end if e % 499 == 0 then print(space:count(5, 5, 6)) end`,
		`if e % 31 == 0 then ncs.add(e, P{ y = p.x }) elseif e % 67 == 0 then ncs.spawn(P{ x = p.y }) ncs.remove(e, P) end p.hp = space:count(3, 3, 3)`,
		`if e % 31 == 0 then local other = ncs.get(q.to, P) other.x = other.x + p.y end`,
		`if e % 499 == 0 then all:each(function(f, other) if f % 101 == 0 then other.x = other.x + 2 end end) p.hp = space:count(5, 5, 6) end`,
	} {
		for _, form := range [][2]string{{`"table"`, "false"}, {`"table"`, "some"}, {`"sparse"`, "some"}} {
			script := strings.NewReplacer("STORAGE", form[0], "ARENA", form[1], "BODY", body).Replace(movers)
			agree(t, fmt.Sprint("movers-", i), script)
			if out, _ := play(t, script, runtime.Options{}); strings.Contains(out, "main.lua:") {
				t.Errorf("%s with %v: %.300s", body, form, out)
			}
		}
	}
}
