package exec_test

import (
	"strings"
	"testing"

	"github.com/ncsrun/ncs/runtime"
)

// system wraps a function body in the generator's world of 600 entities.
func system(spec, parameters, body string) string {
	script := strings.NewReplacer("COUNT", "600", "STORAGE", `"table"`, "MIXED", "true", "SCATTER", "true", "CLUSTERED", "false").Replace(prelude)
	for _, helper := range helpers {
		script += helper[1] + "\n"
	}
	return script + `ncs.system("tested", { ` + spec + ` }, function(` + parameters + ")\n" + body + "\nend)"
}

func perEntity(body string) string { return system("A, ncs.optional(B)", "e, a, b", body) }

func tested(report runtime.Report) runtime.SystemReport { return report.Systems[len(report.Systems)-1] }

func TestConstructsCompileWithoutExits(t *testing.T) {
	t.Parallel()
	for mode, bodies := range map[string]map[string]string{
		"vector": {
			"branches":            `if a.y > 2 and not a.on then return elseif a.kind == "b" then a.kind = "c" else a.on = a.n > 1 end a.f = -a.y ^ 2`,
			"swap":                `a.x, a.y = a.y, a.x`,
			"helpers":             `local p, q = both(a.y, clamp(a.y, 1, 2)) bump(a, sum(p, q))`,
			"dispatch":            `a.y = ACT[a.kind](a, 4) or 0`,
			"loops":               `local n = 0 for i = 1, a.n do while n < i do n = n + 1 end if n == 3 then break end end repeat n = n - 1 until n < 0 a.y = n`,
			"goto":                `for i = 1, 3 do if i == a.n then goto continue end a.y = a.y + i ::continue:: end`,
			"lists":               `a.y = find(ODD, a.y) for _, stats in pairs(STATS) do a.y = a.y + #stats.list end`,
			"nested lookups":      `a.y = STATS[a.kind].speed + (STATS[a.kind].list[2] or 0)`,
			"local tables":        `local v = vec(a.y, 1) + vec(2, 3) local t = { v:dot(v), k = 1 } a.y = t[1] + t.k + #t`,
			"other entities":      `local other = ncs.get(a.to, A) if other and ncs.has(a.to, B) and set:contains(a.to) then a.y = other.n end`,
			"own optional":        `if b then b.x = 1 end local again = ncs.get(e, B) if again then again.y = again.x end`,
			"changes":             `if a.n == 1 then ncs.spawn(PREFABS[a.kind], B{ x = a.y }) ncs.add(e, Tag) ncs.remove(e, B) set:mark_inactive(e) elseif a.n == 2 then ncs.despawn(e) end`,
			"events":              `Ping:emit({ who = e, kind = a.kind }, { delay = a.n })`,
			"sums":                `G = G + a.y res.total = math.max(res.total, a.y) res.by[a.kind] = res.by[a.kind] - a.y flag = a.on`,
			"two sums at once":    `res.total, G = res.total + a.y, G + 1`,
			"appends":             `res.seen[#res.seen + 1] = a.n if a.on then table.insert(res.seen, e) end`,
			"keyed sums":          `res.seen[a.n] = (res.seen[a.n] or 0) + 1`,
			"random":              `if a.on then a.y = math.random() end a.n = math.random(a.u + 1) + math.random(-3, 3)`,
			"grids":               `local dx, dy = grid:direction(a.y, 0, 2, 3) if dx and grid:walkable(dx, dy) then a.y = grid:distance(dx, dy, 0, 0) or 0 end`,
			"neighbours":          `if b then for _, dx, dy, other in space:near(b.x, b.y, 2) do b.x = b.x + dx * dy * other.n end a.to = space:nearest(b.x, b.y, 3, e) end`,
			"input":               `local x, y = ncs.input.mouse() if ncs.input.down(text) or not ncs.input.pressed("space") then a.y = x + y end`,
			"queries":             `for other, view in tagged:iter() do a.y = a.y + view.n end local first = tagged:first() a.to = first`,
			"a print never taken": `if flag then print(e) end a.y = 1`,
		},
		"serial": {
			"strings":              `if a.name < a.kind then a.name = a.kind .. a.n end`,
			"a key by an enum":     `local x, y = ncs.input.mouse() if ncs.input.down(a.kind) or not ncs.input.pressed("space") then a.y = x + y end`,
			"writes through a ref": `local other = ncs.get(a.to, A) if other then other.y = other.y - a.n end`,
			"reads a neighbour":    `local other = ncs.get(a.to, A) a.y = other and other.y or 0`,
			"reads a running sum":  `up = up + 1 a.y = up`,
			"through an alias":     `res.total = res.total + 1 a.y = alias.total`,
			"keeps the best":       `if a.y > up then up, text = a.y, a.kind end`,
			"a key that moves":     `G, res.by[a.kind] = G + (ACT[a.kind](a, 1) or 0), res.by[a.kind] + 1`,
			"deals damage":         `local other = ncs.get(a.to, B) if other then other.y = other.y - a.n if other.y < 0 then other.y, a.on = 9, true end end`,
			"appends and counts":   `res.seen[#res.seen + 1] = a.n a.y = #res.seen`,
			"inserts in series":    `up = up + 1 table.insert(res.seen, up)`,
			"uses a new id":        `if a.n == 0 then ncs.spawn(B) a.to = ncs.spawn(A, Owned{ by = e }) end`,
		},
	} {
		for name, body := range bodies {
			if got := tested(agree(t, name, perEntity(body))); got.Mode != mode || got.SideExits != 0 || got.Visits < 600 {
				t.Errorf("%s: %s with %d side exits in %d visits, want %s with none", name, got.Mode, got.SideExits, got.Visits, mode)
			}
		}
	}
}

func TestEventsAndRemovalsAreSerial(t *testing.T) {
	for name, script := range map[string]string{
		"event": system("event = Ping", "ping", `local a = ncs.get(ping.who, A) a.y = a.y - ping.amount * math.random() if a.y < -9 then ncs.despawn(ping.who) end`),
		"removed": strings.Replace(system("removed = A", "e, old, despawned", `if despawned then res.total = res.total + old.y end`),
			`ncs.system("tested"`, `ncs.system("cull", { A, sample = 20 }, function(e) ncs.despawn(e) end) ncs.system("tested"`, 1),
	} {
		if got := tested(agree(t, name, script)); got.Mode != "serial" || got.SideExits != 0 || got.Visits < 60 {
			t.Errorf("%s: %+v", name, got)
		}
	}
}

func TestARareBranchCostsOnlyItsEntities(t *testing.T) {
	got := tested(agree(t, "rare", perEntity(`a.y = a.y + G if ncs.has(e, Tag) then print(a.y) rawset(_G, "G", G + 1) end`)))
	if got.Mode != "vector" || got.SideExits != 3*7 {
		t.Errorf("%+v, want vector with 7 side exits a tick", got)
	}
}

func TestAnErrorStopsAtItsEntity(t *testing.T) {
	for name, body := range map[string]string{
		"overflow":       `a.y = 5 set:mark_inactive(e) up = up + 1 a.u = a.u + (ncs.has(e, Tag) and a.n * 100 or 0)`,
		"nil":            `local other = ncs.get(a.to, A) if other then other.y = 9 end a.to = ncs.spawn(B) a.y = STATS[a.kind].list[1] + 1`,
		"never entity":   `a.on = ncs.alive(a.n == 4 and 12 or e)`,
		"empty interval": `a.y = math.random(3 - a.n)`,
	} {
		out, _ := play(t, perEntity(body), runtime.Options{})
		if agree(t, name, perEntity(body)); !strings.Contains(out, "main.lua:") {
			t.Errorf("%s: no error in %q", name, out)
		}
	}
}

func TestANewClosureEachTickReusesItsKernel(t *testing.T) {
	game, _ := open(t, `
local P = ncs.component("P", { x = 0 })
local all = ncs.query{ P }
ncs.startup("fill", function() ncs.spawn_many(5000, { P }) end)
ncs.system("each", function()
  local step = { by = ncs.tick }
  local function moved(x) return x + step.by end
  all:each(function(_, p) p.x = moved(p.x) end)
end)`, runtime.Options{})
	defer game.Close()
	// A compilation allocates hundreds of times, and the closures a few.
	if allocations := testing.AllocsPerRun(50, func() { _ = game.Step() }); allocations > 40 {
		t.Errorf("%v allocations a tick", allocations)
	}
	if got := tested(game.Report()); got.Mode != "vector" || got.SideExits != 0 || got.Visits != 51*5000 {
		t.Errorf("%+v", got)
	}
}

func TestAPassAllocatesNothingPerEntity(t *testing.T) {
	for _, spec := range []string{"A", "A, arena = set", "A, sample = 300"} {
		game, _ := open(t, system(spec, "e, a", `a.y = a.y + STATS[a.kind].speed * math.random() set:register_active(e) Ping:emit{ who = e }`),
			runtime.Options{Set: []string{"threads=1"}})
		for range 4 {
			_ = game.Step() // compiles, and grows the buffers
		}
		if allocations := testing.AllocsPerRun(20, func() { _ = game.Step() }); allocations > 20 {
			t.Errorf("%s: %v allocations a tick", spec, allocations)
		}
		game.Close()
	}
}

func TestAnEndlessLoopMeetsTheTimeout(t *testing.T) {
	for _, loop := range []string{`while a.n == 3 do a.y = a.y + 1 end`, `while a.n == 3 do up = up + 1 a.y = up end`, `while a.n == 3 do ncs.add(e, Tag) end`} {
		game, _ := open(t, perEntity("a.f = 1\n"+loop), runtime.Options{Set: []string{"timeout=100ms"}})
		err := game.Step()
		if text := runtime.Describe(err); !strings.Contains(text, "timeout") || !strings.Contains(text, loop) || !strings.Contains(text, "entity") {
			t.Errorf("%s: %s", loop, text)
		}
		game.Close()
	}
}

func TestExplainNamesTheLine(t *testing.T) {
	for body, want := range map[string][2]string{
		"a.y = a.x\nprint(e)":                                     {"interpreted", "print is not compiled"},
		"a.y = a.x\nif a.on then table.remove(ODD, 1) end":        {"vector", "table.remove has no vector form"},
		"a.y = a.x\nfor i = 1, a.n + 1 do a.y = 1 end print(e)":   {"interpreted", "print is not compiled"},
		"if a.on then table.insert(ODD, 1) end\na.y = a.x + #ODD": {"serial", "ODD[...] is used here"},
		"a.y = a.x\nif a.on then a.z = 1 end":                     {"vector", `no field "z"`},
		"a.y = a.x\nlocal w = ncs.get(a.to, A) a.x = w and w.y":   {"serial", "A.y of another entity"},
		"a.y = a.x\na.y = LAZY[a.kind]":                           {"serial", "LAZY[...] calls a metamethod"},
		"up = up + a.x\na.y = up":                                 {"serial", "up is used here"},
	} {
		script := "LAZY = setmetatable({}, { __index = function() return 1 end })" + perEntity(body)
		game, _ := open(t, script, runtime.Options{})
		all := game.Explain()
		got, line := all[len(all)-1], strings.Count(script, "\n")
		if got.Mode != want[0] || len(got.Notes) != 1 || got.Notes[0].Position.Line != line || !strings.Contains(got.Notes[0].Reason, want[1]) {
			t.Errorf("%q: %s with %+v, want %v at line %d", body, got.Mode, got.Notes, want, line)
		}
		if got.Reads[0] != "A.x" && got.Reads[1] != "A.x" {
			t.Errorf("%q reads %v", body, got.Reads)
		}
		game.Close()
	}
}

func TestCompiledTrueIsEnforced(t *testing.T) {
	game, _ := open(t, system("A, compiled = true", "e, a", "print(e)"), runtime.Options{})
	defer game.Close()
	if err := game.Step(); err == nil || !strings.Contains(err.Error(), "print is not compiled") {
		t.Errorf("got %v", err)
	}
}

func TestWhatAStartupSetsDoesNotLookInterpreted(t *testing.T) {
	game, _ := open(t, `
local P = ncs.component("P", { x = 0 })
local res, move = ncs.resource("res", {})
ncs.system("late", { P, compiled = true }, function(e, p) p.x = p.x + res.wind.x move(p) end)
ncs.system("begin", function() res.wind, move = { x = 1 }, function(p) p.x = 0 end ncs.spawn(P) end)`, runtime.Options{})
	defer game.Close()
	if got := game.Explain()[0]; got.Mode != "vector" || len(got.Notes) != 2 {
		t.Errorf("%s with %+v, want vector with a note for each nil", got.Mode, got.Notes)
	}
	for range 2 {
		if err := game.Step(); err != nil {
			t.Fatal(err)
		}
	}
	if got := game.Report().Systems[0]; got.Mode != "vector" || got.Visits != 1 || got.SideExits != 0 {
		t.Errorf("%+v", got)
	}
}

func TestAnEntityThatIsFalseSoFarDoesNotLookSerial(t *testing.T) {
	game, _ := open(t, `
local P, V = ncs.component("P", { x = 0 }), ncs.component("V", { x = 0 })
local res = ncs.resource("res", { hero = false })
ncs.startup("begin", function() res.hero = ncs.spawn(P) end)
ncs.system("chase", { V }, function(_, v) v.x = ncs.get(res.hero, P).x end)`, runtime.Options{})
	defer game.Close()
	if got := game.Explain()[0]; got.Mode != "vector" || len(got.Notes) != 1 || !strings.Contains(got.Notes[0].Reason, "res.hero is false so far") {
		t.Errorf("%s with %+v", got.Mode, got.Notes)
	}
}

func TestASleepingTaskIsNotInterpreted(t *testing.T) {
	if _, report := play(t, `ncs.task("idle", function() ncs.wait(5) end)`, oneThread); tested(report).Runs != 3 || tested(report).Interpreted != 0 {
		t.Errorf("%+v", tested(report))
	}
}

func TestALimitNamesTheLineThatMetIt(t *testing.T) {
	for _, spec := range []string{"A", "event = Ping"} {
		game, _ := open(t, system(spec, "", "ncs.spawn(B)"), runtime.Options{Set: []string{"max_entities=650"}})
		if text := runtime.Describe(game.Step()); !strings.Contains(text, "max_entities") || !strings.Contains(text, "| ncs.spawn(B)") {
			t.Errorf("%s: %s", spec, text)
		}
		game.Close()
	}
}

func TestStoresLeaveTablesAsTheInterpreterDoes(t *testing.T) {
	for name, body := range map[string]string{
		"holes after an exit": `res.seen[#res.seen + 1] = 1 if a.n == 2 then rawset(res.seen, #res.seen + 3, 1) end a.y = #res.seen
			if a.n == 3 then res.seen[#res.seen - 1] = nil res.seen[#res.seen + 1] = 2 rawset(_G, "G", #res.seen) end a.x = G`,
		"removed keys, in a vector": `for i = 1, 3 do res.seen[e + i * ncs.tick] = 1 res.seen[e + i * ncs.tick] = a.n == ncs.tick or nil end`,
		"removed keys, in series":   `for i = 1, 3 do res.seen[e + i * ncs.tick] = 1 res.seen[e + i * ncs.tick] = a.n == ncs.tick and res.seen[e] or a.on or nil end`,
	} {
		if got := tested(agree(t, name, perEntity(body))); got.Mode == "interpreted" {
			t.Errorf("%s was not compiled", name)
		}
	}
}

func TestLongTablesStream(t *testing.T) {
	agree(t, "stream", `
local P, Other = ncs.component("P", { x = 0, n = ncs.f32(0) }), ncs.component("Other")
local seen = ncs.resource("seen", { count = 0 })
ncs.startup("fill", function()
  for _, values in ipairs{ { P }, { P, Other } } do ncs.spawn_many(9001, values, function(_, i, p) p.x = i end) end
end)
ncs.system("grow", { P }, function(e, p) p.x, p.n = p.x * 1.5 + e, p.x end)
ncs.system("watch", { changed = P }, function() seen.count = seen.count + 1 end)`)
}
