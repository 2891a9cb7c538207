package luabind

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/ncsrun/ncs/internal/tooling"
)

// task is a script with one run of a task, given the argument 7.
func task(body string) string {
	return `local t = ncs.task("t", function(n) ` + body + ` end) ncs.startup("s", function() t:start(7) end)`
}

func TestARunGoesOnInTheEditedCode(t *testing.T) {
	for name, c := range map[string]struct{ before, after, printed, warning string }{
		"a number is changed": {
			`for i = 1, 2 do ncs.wait(3 / 60) print(ncs.tick, i * 10) end`, `for i = 1, 3 do ncs.wait(1 / 60) print(ncs.tick, i * 20) end`, "4 20 5 40 6 60", ""},
		"a wait is added before a labelled one": {
			`local x = n ncs.wait(3 / 60, "rest") print(x)`, `ncs.wait(9) local x = 0 ncs.wait(9, "rest") print(ncs.tick, x)`, "4 7", ""},
		"a label is added":               {`ncs.wait(3 / 60)`, `ncs.wait(9, "rest") print(ncs.tick)`, "4", ""},
		"an unused local comes into use": {`local x = n + 1 ncs.wait(3 / 60)`, `local x ncs.wait() print(x, n)`, "8 7", ""},
		"a wait is added before an unlabelled one": {
			`ncs.wait(9)`, `print(ncs.tick, n) ncs.wait(9) ncs.wait(9)`, "3 7", `task "t": a run starts again from its arguments, since the wait on line 1 has no match`},
		"a label is gone": {`ncs.wait(9, "a")`, `print(n) ncs.wait(9, "b")`, "7", `the wait "a" on line 1 has no match`},
		"a local is renamed": {
			`local old = n n = 0 ncs.wait(9) print(old)`, `local new = n ncs.wait() print(ncs.tick, new)`, "4 7", "needs the local new"},
	} {
		t.Run(name, func(t *testing.T) {
			bothWays(t, func(t *testing.T, edit editor) {
				g := edit(play(t, task(c.before)).step(2), task(c.after)).step(5).printed(c.printed)
				if wantText(t, strings.Join(g.warnings, "\n"), c.warning); c.warning == "" && len(g.warnings) > 0 {
					t.Error(g.warnings)
				}
			})
		})
	}
}

func TestATaskThatIsNoLongerDeclaredIsDormant(t *testing.T) {
	const world = `local C = ncs.component("C", { n = 5 }) local function twice(x) return 2 * x end `
	const declared = world + `local inner = ncs.task("inner", function(f, views) ncs.wait(3 / 60) return f(views[1].n) end)
		local t = ncs.task("t", function(e) print(inner:await(twice, { ncs.get(e, C) }), ncs.tick) end)
		ncs.startup("s", function() t:start_for(ncs.spawn(C)) t:start_for(ncs.spawn(C)) end)`
	bothWays(t, func(t *testing.T, edit editor) {
		g := edit(play(t, declared).step(1), world+`ncs.startup("kill", function() ncs.despawn(ncs.query{ C }:first()) end)`)
		wantText(t, strings.Join(g.changes, "\n"), "task t is dormant")
		edit(g.step(10), declared).step(5).printed("10 14")
	})
}

func TestAFailedRunResumesFromItsLastWait(t *testing.T) {
	const script = `local t = ncs.task("t", function(e, n)
			ncs.wait()
			n = n + 1
			do local n = n == 2 and BAD or { x = n } ncs.wait(n.x - n.x) end
			print(n)
		end)
		ncs.startup("s", function() for i = 0, 2 do t:start_for(ncs.spawn(), i) end end)`
	g := play(t, strings.Replace(script, "BAD", "true", 1)).step(1)
	fault, _ := errors.AsType[*Error](g.tick())
	if fault == nil || fault.System != `task "t"` || fault.Entity != g.world.World().EntityAt(1) {
		t.Fatalf("%+v", fault)
	}
	wantError(t, fault, "game.lua:4: attempt to index local 'n' (a boolean value)")
	g.reload(strings.Replace(script, "BAD", "nil", 1)).step(2).printed("1 2 3")
}

func TestWhatCannotWaitIsNamed(t *testing.T) {
	for body, want := range map[string]string{
		`local f = function() end ncs.wait() f()`:                                    "f is a function",
		`local bag = { { coroutine.create(function() end) } } ncs.wait() print(bag)`: "bag[1][1] is a coroutine",
		`local o = setmetatable({}, {}) ncs.wait() print(o)`:                         "o has a metatable",
		`for word in ("a b"):gmatch("%a") do ncs.wait() end`:                         "iterator of the loop over word",
		`ncs.wait("1")`: `must be a number, not "1"`, `ncs.wait(0 / 0)`: "must be a number",
		`local function helper() ncs.wait() end helper()`: "helper:await(...)",
		`pcall(print) missing:await()`:                    "await needs a task, not nil",
		`for i = 1, {} do ncs.wait() end`:                 "'for' limit must be a number",
	} {
		wantError(t, play(t, "\n"+task(body)).tick(), "game.lua:2: ", want)
	}
	wantError(t, play(t, `local E, t = ncs.event("E"), ncs.task("t", function(hit) end)
		ncs.system("emit", function() E:emit() end) ncs.system("s", { event = E }, function(hit) t:start(hit) end)`).tick(), "the argument hit is", "ncs.fields")
	for body, want := range map[string]string{`ncs.wait(1, n)`: "literal string", `ncs.wait(1, "a") ncs.wait(1, "a")`: `"a" is also on line 2`} {
		wantError(t, newGame(t).commit("\n"+task(body)), "game.lua:2: ", want)
	}
}

func TestAnotherTickRateKeepsTheRemainingTime(t *testing.T) {
	script := task(`ncs.wait(1) print(ncs.tick)`)
	g := play(t, script).step(31)
	g.options.TickRate = 30
	g.reload(script).step(30).printed("46")
}

func TestRunsAreListedWithTheirLinesAndLocals(t *testing.T) {
	g := play(t, `local inner = ncs.task("inner", function(name)
			ncs.wait(1, "rest")
		end) `+task(`for i = 1, n do inner:await("x") end`)).step(2)
	text, err := json.Marshal(tooling.Of(g.script).Lens().Tasks(0, 10)[1])
	g.must(err)
	wantText(t, string(text), `"count":1`, `"turns":59`, `"position":"game.lua:3"`, `{"path":["i"],"kind":"number","value":1}`,
		`"position":"game.lua:2","source":"ncs.wait(1, \"rest\")","label":"rest"`, `{"path":["name"],"kind":"string","value":"x"}`)
}

func TestACoroutineThatWouldBeLostIsWarnedOf(t *testing.T) {
	const script = `local director = coroutine.wrap(function() while true do
			coroutine.yield() end end)
		local unused, threads = coroutine.create(function() end), {}
		ncs.system("s", function()
			director()
			for _ in coroutine.wrap(function() coroutine.yield(1) end) do break end
			if not unused then table.insert(threads, coroutine.create(director)) ncs.wait() end
		end)`
	g := play(t, script)
	if g.save(); len(g.warnings) > 0 {
		t.Error("nothing has run yet, so nothing is lost:", g.warnings)
	}
	wantText(t, fmt.Sprint(g.script.Check()), `game.lua:1: a reload or a load would lose this coroutine, which "director" holds; write it as an ncs.task`,
		`game.lua:7: a reload or a load would lose this coroutine, which "threads" holds`, "game.lua:7: ncs.wait: this must stand in a task's own")
	g.step(1).save()
	if g.reload(script); len(g.warnings) != 2 {
		t.Fatal(g.warnings)
	}
	wantText(t, g.warnings[0], `game.lua:2: the snapshot loses the coroutine in "director"`, "ncs.task")
	wantText(t, g.warnings[1], `game.lua:2: the reload loses the coroutine in "director"`, "ncs.task")
}
