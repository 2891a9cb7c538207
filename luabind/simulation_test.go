package luabind

import (
	"errors"
	"reflect"
	"runtime"
	"testing"

	"github.com/ncsrun/ncs/ecs"
)

func TestGoReadsResourcesAndEmitsEvents(t *testing.T) {
	g := play(t, `local score = ncs.resource("score", { names = {} })
		ncs.system("read", { event = ncs.event("Join", { name = "", by = ncs.ref() }) }, function(join)
			table.insert(score.names, join.name .. tostring(join.by))
		end)`)
	g.must(g.world.Emit("Join", map[string]any{"name": "late"}, 2))
	g.must(g.world.Emit("Join", map[string]any{"name": "now", "by": ecs.Entity(0)}, 0))
	got, err := g.step(2).world.Resource("score")
	if want := map[string]any{"names": []any{"nownil", "latenil"}}; err != nil || !reflect.DeepEqual(got, want) {
		t.Error(got, err)
	}
	wantError(t, g.world.Emit("Jion", nil, 0), `did you mean "Join"`)
	wantError(t, g.world.Emit("Join", map[string]any{"name": 1}, 0), "holds a string")
	_, err = g.world.Resource("scroe")
	wantError(t, err, `did you mean "score"`)
}

func TestLuaCallsGoFunctions(t *testing.T) {
	g := newGame(t)
	g.options.Functions = map[string]Function{
		"echo":  func(arguments ...any) (any, error) { return arguments, nil },
		"fail":  func(...any) (any, error) { return nil, errors.New("boom") },
		"panic": func(...any) (any, error) { panic("ouch") },
	}
	g.reload(`local got = ncs.host.echo(1, { a = { true } }) print(got[1], got[2].a[1])`).printed("1 true")
	wantError(t, g.commit(`ncs.host.fail()`), "game.lua:1: ncs.host.fail: boom")
	wantError(t, g.commit(`ncs.host.panic()`), "ouch")
	wantError(t, g.commit(`ncs.host.ehco()`), `did you mean "echo"`)
}

func TestAGoComponentIsSharedByName(t *testing.T) {
	g := newGame(t)
	speed, err := g.world.World().Define(ecs.Definition{Name: "Speed", Fields: []ecs.Field{{Name: "top"}}})
	g.must(err)
	e, err := g.world.World().Spawn(speed.Value())
	g.must(err)
	g.reload(`ncs.system("s", { ncs.component("Speed", { top = 0 }) }, function(e, speed) speed.top = speed.top + 2 end)`).step(2)
	if store, row := speed.Locate(e); ecs.Column[float64](store, 0)[row] != 4 {
		t.Error("the writes went elsewhere")
	}
}

func TestAGoStructIsSharedBothWays(t *testing.T) {
	type Unit struct {
		MaxHP  int32
		State  uint8 `ecs:",enum=idle|walk"`
		Leader ecs.Entity
		OnlyGo float64
	}
	const source = `local Unit = ncs.component("Unit", { only_lua = 7, state = ncs.enum("idle", "walk"), leader = ncs.ref(), max_hp = ncs.i32(5) })
		ncs.system("s", { Unit, changed = Unit }, function(e, unit)
			print(unit.max_hp, unit.state, unit.only_go, unit.only_lua)
			unit.max_hp, unit.state, unit.leader = unit.max_hp + 1, "walk", e
		end)`
	for _, goFirst := range []bool{true, false} {
		g := newGame(t)
		if !goFirst {
			g.reload(source)
		}
		units, err := ecs.Register[Unit](g.world.World())
		g.must(err)
		if goFirst {
			g.reload(source)
		}
		e, err := g.world.World().Spawn(units.Value(Unit{MaxHP: 10, OnlyGo: 0.5}))
		g.must(err)
		g.step(2).printed("10 idle 0.5 7")
		if got, _ := units.Get(e); got != (Unit{11, 1, e, 0.5}) {
			t.Errorf("Go reads %+v", got)
		}
		units.Set(e, Unit{MaxHP: 20, OnlyGo: 2})
		g.reload(source).step(2).printed("20 idle 2 7")
		wantError(t, g.commit(`ncs.component("Unit", { max_hp = "many" })`), "max_hp")
	}
}

func TestTheHashIgnoresStorageAndFieldOrder(t *testing.T) {
	hash := func(declaration string) string {
		return play(t, declaration+` ncs.startup("s", function() ncs.spawn(C{ a = 2, b = "y" }); ncs.spawn(C) end)`).world.Hash()
	}
	if hash(`C = ncs.component("C", { a = 1, b = "x" })`) != hash(`C = ncs.component("C", { b = ncs.enum("x", "y"), a = ncs.u8(1) }, { storage = "sparse" })`) {
		t.Error("the hashes differ")
	}
}

func heapInUse() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

func TestWhatPassesThroughDoesNotPileUp(t *testing.T) {
	g := play(t, `local owners = ncs.resource("owners", { by_id = {} })
		local C, Read, Unread = ncs.component("C", { n = 0 }), ncs.event("Read", { n = 0 }), ncs.event("Unread", { n = 0 })
		ncs.system("churn", function()
			for _ = 1, 500 do
				local e = ncs.spawn(C)
				owners.by_id[e] = true
				owners.by_id[e] = nil
				Read:emit(); Unread:emit(); ncs.despawn(e)
			end
		end)
		ncs.system("events", { event = Read, every = 2 }, function() end)
		ncs.system("removals", { removed = C }, function() end)`).step(4)
	before := heapInUse()
	if g.step(150); heapInUse()-before > 500_000 {
		t.Errorf("the heap grew by %d bytes", heapInUse()-before)
	}
	runtime.KeepAlive(g)
}

func TestAnEmptiedResourceGivesItsMemoryBack(t *testing.T) {
	g := play(t, `local owners = ncs.resource("owners", { by_id = {}, bulk = {} })
		for i = 1, 1e5 do owners.bulk[i] = i end
		ncs.system("fill and empty", { every = 100, offset = 3 }, function()
			for id = 2^27, 2^27 + 5e4 do owners.by_id[id] = true end
			for id in pairs(owners.by_id) do owners.by_id[id] = nil end
		end)`).step(2)
	before := heapInUse()
	if g.step(1); heapInUse()-before > 500_000 {
		t.Errorf("the heap grew by %d bytes", heapInUse()-before)
	}
	runtime.KeepAlive(g)
}

func TestSearchesThatBreakEarlyShareOneListOfMatches(t *testing.T) {
	g := play(t, `local C, a = ncs.component("C"), ncs.arena("a")
		local q = ncs.query{ C, arena = a }
		ncs.startup("s", function() ncs.spawn_many(20000, { C }, function(e) a:register_active(e) end) end)
		ncs.system("search", function() for _ = 1, 100 do for _ in q:iter() do break end end end)`)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	g.step(1)
	runtime.ReadMemStats(&after)
	if lists := (after.TotalAlloc - before.TotalAlloc) / (20000 * 8); lists > 5 {
		t.Errorf("the searches allocated as much as %d lists", lists)
	}
}

func TestALoopSeesWhatGoDidToAnArena(t *testing.T) {
	g := newGame(t)
	join := func(index uint32) { g.world.world.Script().Arenas[0].Members.Register(g.world.World().EntityAt(index)) }
	g.options.Functions = map[string]Function{"join": func(...any) (any, error) { join(0); return nil, nil }}
	g.reload(`local q = ncs.query{ arena = ncs.arena("a") }
		local function count() local n = 0 for _ in q:iter() do n = n + 1 end print(n) end
		ncs.startup("s", function() ncs.spawn_many(2, {}) count() ncs.host.join() count() end)
		ncs.system("s", count)`).printed("0 1")
	join(1)
	g.step(1).printed("2")
}
