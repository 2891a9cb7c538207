package luabind

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/ncsrun/ncs/ecs"
)

func TestAnErrorNamesLineSystemAndEntity(t *testing.T) {
	g := play(t, `local C = ncs.component("C", { n = ncs.u8(0) })
		ncs.startup("s", function() ncs.spawn(C); ncs.spawn(C{ n = 255 }) end)
		local function raise(c) c.n = c.n + 1 end
		ncs.system("count", { C }, function(e, c) raise(c) end)`)
	fault, ok := errors.AsType[*Error](g.tick())
	if !ok || fault.Position != (Position{File: "game.lua", Line: 3}) || fault.System != `system "count"` || fault.Entity != g.world.World().EntityAt(1) {
		t.Fatalf("%+v", fault)
	}
	wantText(t, fault.Message+fault.Source+fault.Traceback, "C.n holds", "not 256", "local function raise", "game.lua:4")
}

func TestLimitsCannotBeCaught(t *testing.T) {
	for body, want := range map[string]string{
		`ncs.spawn_many(1e12, { C })`:                                    "max_entities",
		`ncs.spawn_many(1e300, { C }, print)`:                            "max_entities",
		`ncs.spawn_many(1, {}, function() ncs.spawn_many(1e12, {}) end)`: "max_entities",
		`ncs.spawn_many(4e7, { C })`:                                     "memory_limit",
		`ncs.spawn_many(1, {}, function() while true do end end)`:        "timeout",
		`local function f() ncs.query{}:each(f) end ncs.spawn() f()`:     "stack overflow",
	} {
		g := newGame(t)
		g.options.MaxEntities, g.options.MemoryLimit = 50e6, 500e6
		if want == "timeout" {
			g.options.Timeout = 50 * time.Millisecond
		}
		g.reload(`local C = ncs.component("C", { x = 0, y = 0 }) ncs.system("s", function() pcall(function() ` + body + ` end) end)`)
		wantError(t, g.tick(), "game.lua:1:", want)
	}
}

func TestALimitAtTheEndOfAPassIsReported(t *testing.T) {
	g := newGame(t)
	g.options.MaxEntities = 10
	g.reload(`ncs.startup("s", function() ncs.spawn_many(3, {}) end)
		ncs.system("grow", { without = {} }, function() ncs.spawn_many(3, {}) end)`)
	wantError(t, g.tick(), "game.lua:2:", "max_entities")
}

func TestShutdownsRunAfterAnInterrupt(t *testing.T) {
	g := newGame(t)
	ctx, cancel := context.WithCancel(t.Context())
	g.options.Context = ctx
	g.options.Functions = map[string]Function{"cancel": func(...any) (any, error) { cancel(); return nil, nil }}
	g.reload(`ncs.system("stuck", function() ncs.host.cancel() while true do end end)
		ncs.shutdown("fails", function() error("boom") end)
		ncs.shutdown("says", function() print("bye") end)`)
	if err := g.tick(); !errors.Is(err, context.Canceled) {
		t.Fatal(err)
	}
	wantError(t, g.script.Shutdown(), "boom")
	g.printed("bye")
}

func TestAFailedStartupRunsAgainOnceFixed(t *testing.T) {
	g := newGame(t)
	const first = `ncs.startup("a", function() print("a") end) `
	g.must(g.commit(first + `ncs.startup("b", error)`))
	wantError(t, g.script.Start(), "game.lua:1")
	g.reload(first + `ncs.startup("b", function() print("b") end)`).printed("a b")
}

func TestOnlyTheFirstRefusalWarns(t *testing.T) {
	g := play(t, `local a = ncs.arena("tiny", { hot_capacity = 1, enable_fallback = false })
		ncs.startup("s", function() ncs.spawn_many(5, {}, function(e) a:register_active(e) end) print(a:stats().rejected) end)`).printed("4")
	if len(g.warnings) != 1 {
		t.Fatal(g.warnings)
	}
	wantText(t, g.warnings[0], `"tiny"`, "hot_capacity")
}

func TestASuspendedSystemPassesOverItsBacklog(t *testing.T) {
	g := play(t, `ncs.system("read", { event = ncs.event("E", { n = 0 }) }, function(event) print(event.n) end)`)
	g.must(g.world.Emit("E", map[string]any{"n": 1}, 0))
	g.script.Systems()[0].Skip()
	g.must(g.world.Emit("E", map[string]any{"n": 2}, 0))
	g.step(1).printed("2")
	if stats := g.script.Systems()[0].stats(); stats.Runs != 1 || stats.Visits != 1 {
		t.Error(stats)
	}
}

func TestASuspendedSystemKeepsCountingChanges(t *testing.T) {
	g := play(t, `local C = ncs.component("C")
		ncs.system("read", { added = C }, function() print("seen") end)
		ncs.system("spawn", function() ncs.spawn(C) end)`).step(1)
	g.script.Systems()[0].Skip()
	g.step(1).printed("seen")
}

func TestDrawsFollowTheSeedAndTheNameAlone(t *testing.T) {
	const draws = `ncs.system("a", function() print(math.random()) end)`
	output := func(seed uint64, source string) string {
		g := newGame(t)
		g.world = NewSimulation(ecs.NewWorld(), seed)
		return g.reload(source).step(2).output.String()
	}
	want := output(1, draws)
	if output(1, `math.random() ncs.startup("a", math.random) ncs.system("b", math.random) `+draws) != want {
		t.Error("the draws of others changed a system's")
	}
	if output(2, draws) == want || output(1, strings.Replace(draws, `"a"`, `"b"`, 1)) == want {
		t.Error("another seed or name gave the same draws")
	}
}
