package luabind

import (
	"runtime"
	"slices"
	"strings"
	"testing"
)

// bothWays runs a test of an edit as a reload, and as a save and a load.
func bothWays(t *testing.T, test func(t *testing.T, edit func(*game, string) *game)) {
	t.Run("reload", func(t *testing.T) { test(t, (*game).reload) })
	t.Run("snapshot", func(t *testing.T) {
		test(t, func(g *game, source string) *game {
			next := restore(t, g.save())
			next.warnings = g.warnings
			return next.reload(source)
		})
	})
}

func TestFieldsMigrate(t *testing.T) {
	script := func(declaration, spawn string) string {
		return `local C = ncs.component("C", ` + declaration + `)
			ncs.startup("` + spawn + `", function() ncs.spawn(` + spawn + `) end)
			ncs.system("show", { C }, function(e, c) print(c) end)`
	}
	for name, c := range map[string]struct{ before, value, after, want string }{
		"new field":       {`{ a = 1 }`, `C{ a = 5 }`, `{ a = 1, b = "x" }`, `C{ a = 5, b = "x" } C{ a = 1, b = "x" }`},
		"changed default": {`{ a = 1, t = { 1 } }`, `C{}`, `{ a = 2, t = { 2 } }`, `C{ a = 1, t = { 1 } } C{ a = 2, t = { 2 } }`},
		"renamed":         {`{ a = 1 }`, `C{ a = 5 }`, `{ b = 1 }, { renamed = { b = "a" } }`, `C{ b = 5 } C{ b = 1 }`},
		"storage":         {`{ a = 1 }`, `C{ a = 5 }`, `{ a = 1 }, { storage = "sparse" }`, `C{ a = 5 } C{ a = 1 }`},
		"reordered enum":  {`{ a = ncs.enum("x", "y") }`, `C{}`, `{ a = ncs.enum("y", "x") }`, `C{ a = "x" } C{ a = "y" }`},
		"f32 rounds":      {`{ a = 1 }`, `C{ a = 2^24 + 1 }`, `{ a = ncs.f32(1) }`, `C{ a = 16777216 } C{ a = 1 }`},
		"string to enum":  {`{ a = "" }`, `C{ a = 'y' }`, `{ a = ncs.enum("x", "y") }`, `C{ a = "y" } C{ a = "x" }`},
		"another type":    {`{ a = 1 }`, `C{ a = 5 }`, `{ a = ncs.u8(1) }`, `C{ a = 5 } C{ a = 1 }`},
	} {
		t.Run(name, func(t *testing.T) {
			bothWays(t, func(t *testing.T, edit func(*game, string) *game) {
				edit(play(t, script(c.before, c.value)), script(c.after, "C")).step(1).printed(c.want)
			})
		})
	}
}

const fullScript = `
	local C, a = ncs.component("C", { n = 0, extra = 0 }), ncs.arena("a")
	local E, r, g = ncs.event("E", { n = 0 }), ncs.resource("r", { n = 0 }), ncs.grid("g", { width = 2, height = 1 })
	ncs.startup("fill", function()
		ncs.spawn_many(2, { C{ n = 1.5, extra = 7 } }, function(e) a:register_active(e) end)
		r.n = 3; g:set_walkable(0, 0, false); E:emit{ n = 0.5 }
	end)
	ncs.system("show", { event = E }, function()
		local _, c = ncs.query{ C }:first()
		print(c.n, c.extra, a:count(), r.n, g:walkable(0, 0))
	end)`

func TestARefusedReloadTouchesNothing(t *testing.T) {
	for source, want := range map[string]string{
		`ncs.component("C", { n = ncs.i32(0) })`:                        "C.n cannot become type int32: entity 134217728 holds 1.5",
		`ncs.arena("a", { hot_capacity = 1, enable_fallback = false })`: `arena "a"`,
		`ncs.event("E", { n = "" })`:                                    "E.n holds a string, not 0.5",
		`error("boom")`:                                                 "boom",
	} {
		g := play(t, fullScript)
		before := g.save()
		wantError(t, g.commit(`ncs.component("New") ncs.resource("r", { n = 1 }).n = 2 math.randomseed(9)`+"\n"+source), "game.lua:2:", want)
		if !slices.Equal(g.save(), before) {
			t.Errorf("%s changed the world", source)
		}
		g.step(1).printed("1.5 7 2 3 false")
	}
}

func TestWhatIsNoLongerDeclaredIsDormant(t *testing.T) {
	bothWays(t, func(t *testing.T, edit func(*game, string) *game) {
		const reader = `ncs.system("show", { event = ncs.event("E", { n = 0 }) }, print) `
		g := play(t, fullScript)
		hash := g.world.Hash()
		g = edit(g, reader+`ncs.component("C", { n = 0 })`)
		wantText(t, strings.Join(g.changes, "; "), "C.extra is dormant", "arena a is dormant", "resource r is dormant")
		if g = edit(g, reader); g.world.Hash() != play(t, `ncs.startup("s", function() ncs.spawn_many(2, {}) end)`).world.Hash() {
			t.Error("dormant data is hashed")
		}
		if g = edit(g, fullScript); g.world.Hash() != hash {
			t.Error("the data came back changed")
		}
		g.step(1).printed("1.5 7 2 3 false")
	})
}

func TestADormantArenaStillLosesTheDespawned(t *testing.T) {
	bothWays(t, func(t *testing.T, edit func(*game, string) *game) {
		g := edit(play(t, fullScript), `ncs.startup("thin", function() ncs.despawn(ncs.query{}:first()); ncs.spawn() end)`)
		edit(g, `local a = ncs.arena("a", { hot_capacity = 0 }) ncs.startup("ask", function() print(a:count(), a:stats().fallback) end)`).printed("1 1")
	})
}

func TestADormantArenaStillLosesThoseWithoutWhatItRequires(t *testing.T) {
	const component = `local C = ncs.component("C") `
	bothWays(t, func(t *testing.T, edit func(*game, string) *game) {
		g := play(t, component+`local a = ncs.arena("a", { requires = C })
			ncs.startup("fill", function() ncs.spawn_many(2, { C }, function(e) a:register_active(e) end) end)`)
		g = edit(edit(g, ""), component+`ncs.startup("thin", function() local e = ncs.query{ C }:first() ncs.remove(e, C) ncs.add(e, C) end)`)
		edit(g, component+`local a = ncs.arena("a", { requires = C }) ncs.startup("ask", function() print(a:count()) end)`).printed("1")
	})
}

func TestResourcesKeepLiveValuesButForChangedDefaults(t *testing.T) {
	bothWays(t, func(t *testing.T, edit func(*game, string) *game) {
		g := play(t, `local r = ncs.resource("r", { same = 1, edited = 1, deleted = 1, dropped = 1, list = { 1 }, tuning = { a = 1 } })
			ncs.startup("s", function() r.same, r.edited, r.deleted, r.dropped, r.made, r.list[2], r.tuning.b = 5, 5, nil, 5, 5, 2, 5 end)`)
		edit(g, `local r = ncs.resource("r", { same = 1, edited = 2, deleted = 1, new = 3, made = 0, list = { 1 }, tuning = { a = 2 } })
			local list = r.list
			ncs.startup("show", function() print(r.same, r.edited, r.deleted, r.dropped, r.made, r.new, #list, list == r.list, r.tuning.a, r.tuning.b) end)`,
		).printed("5 2 nil 5 5 3 2 true 2 nil")
	})
}

func TestSharingAndCyclesCarryOver(t *testing.T) {
	const declarations = `local a, b, C = ncs.resource("a"), ncs.resource("b"), ncs.component("C", { t = {} }) `
	bothWays(t, func(t *testing.T, edit func(*game, string) *game) {
		g := play(t, declarations+`ncs.startup("s", function()
			local c = ncs.get(ncs.spawn(C), C)
			a.self, a.b, a.one, b[a], c.t.back, a.field = a, b, {}, true, a, c.t
			b.two = a.one
		end)`)
		edit(g, declarations+`ncs.startup("show", function()
			local _, c = ncs.query{ C }:first()
			print(a.self == a, a.b == b, a.one == b.two, b[a], c.t.back == a, a.field == c.t)
		end)`).printed("true true true true true true")
	})
}

func TestWhatIsNotPlainIsLeftOutWithAWarning(t *testing.T) {
	const declarations = `local r, C = ncs.resource("r"), ncs.component("C", { t = {} }) setmetatable(r, { __index = { fresh = true } }) `
	bothWays(t, func(t *testing.T, edit func(*game, string) *game) {
		g := play(t, declarations+`ncs.startup("s", function()
			r.hooks, r.object = { function() end, kept = 1 }, setmetatable({ n = 2 }, {})
			r.view = ncs.get(ncs.spawn(C), C)
			r.view.t.f = function() end
		end)`)
		g = edit(g, declarations+`ncs.startup("show", function()
			print(r.hooks[1], r.hooks.kept, getmetatable(r.object), r.object.n, r.view, select(2, ncs.query{ C }:first()).t.f, r.fresh)
		end)`).printed("nil 1 nil 2 nil nil true")
		wantText(t, strings.Join(g.warnings, "\n"), "r.hooks[1] is a function", "r.object has a metatable", "r.view is a view of C", ".f is a function")
	})
}

func TestAReloadNamesStartupsResourcesAndGrids(t *testing.T) {
	const first = `ncs.startup("a", function() print(1) end) ncs.resource("r") ncs.grid("g", { width = 1, height = 1 })`
	g := play(t, first).printed("1")
	for _, edit := range []struct{ source, changes, printed string }{
		{first, "", ""},
		{`ncs.startup("a", function() print(2) end) ncs.startup("b", function() print(3) end) ncs.resource("s")`,
			"resource s is new; grid g is dormant; resource r is dormant; startup a is edited, but has run already; startup b will run", "3"},
		{``, "resource s is dormant", ""},
		{first, "grid g is back; resource r is back", ""},
	} {
		if changes := strings.Join(g.reload(edit.source).printed(edit.printed).changes, "; "); changes != edit.changes {
			t.Errorf("got %q, want %q", changes, edit.changes)
		}
	}
}

func TestReadersKeepTheirPlaceByName(t *testing.T) {
	script := func(fields string, extra string) string {
		return `local C, E = ncs.component("C", ` + fields + `), ncs.event("E", ` + fields + `)
			ncs.system("events", { event = E }, print)
			ncs.system("removals", { removed = C }, function(e, old) print("lost", old) end)
			ncs.system("changes", { C, changed = C }, function(e, c) print("changed", c.n) end)
			ncs.system("act", { every = 100, offset = 1 }, function()
				E:emit{ n = 1 }; E:emit({ n = 2 }, { delay = 2 }); ncs.despawn(ncs.spawn(C{ n = 3 })); ncs.spawn(C{ n = 4 })
			end)
			ncs.startup("s", function() E:emit(); ncs.spawn(C) end) ` + extra
	}
	bothWays(t, func(t *testing.T, edit func(*game, string) *game) {
		g := play(t, script(`{ n = 0 }`, "")).step(1).printed("E{ n = 0 } changed 0")
		g = edit(g, script(`{ m = 9, n = ncs.u8(0) }`, `ncs.system("new", { changed = C }, function() print("new") end)`))
		g.step(1).printed("E{ m = 9, n = 1 } lost C{ m = 9, n = 3 } changed 4 new new")
		g.step(2).printed("E{ m = 9, n = 2 }")
	})
}

func TestGridEditsGoWithTheirSource(t *testing.T) {
	script := func(row string) string {
		return `local g = ncs.grid("g", { rows = { "` + row + `" } }) local top = g:walkable(0, 0)
			ncs.startup("edit", function() g:set_walkable(0, 0, false) end)
			ncs.system("show", function() print(top, g:walkable(0, 0)) end)`
	}
	bothWays(t, func(t *testing.T, edit func(*game, string) *game) {
		g := edit(play(t, script("..")), script("..")).step(1).printed("true false")
		edit(g, script(".#")).step(1).printed("true true")
	})
}

func TestAReloadRestartsQueriesAndShowsTheTopLevelTheGridsSource(t *testing.T) {
	const source = `local C, g = ncs.component("C"), ncs.grid("g", { rows = { ".." } })
		local added, atTopLevel = ncs.query{ added = C }, g:walkable(0, 0)
		ncs.startup("s", function() ncs.spawn(C) g:set_walkable(0, 0, false) end)
		ncs.system("s", function() print(added:count(), atTopLevel, g:walkable(0, 0)) added:each(function() end) end)`
	play(t, source).step(2).printed("1 true false 0 true false").reload(source).step(1).printed("1 true false")
}

func TestVariablesStartAfreshAndTheTickGoesOn(t *testing.T) {
	const source = `local n = 0 ncs.system("s", function() n, Global = n + 1, (Global or 0) + 1 print(n, Global, ncs.tick) end)`
	bothWays(t, func(t *testing.T, edit func(*game, string) *game) {
		edit(play(t, source).step(2).printed("1 1 1 2 2 2"), source).step(1).printed("1 1 3")
	})
}

func TestChangesWaitThroughAChangeOfStorage(t *testing.T) {
	script := func(storage string) string {
		return `local C = ncs.component("C", { n = 0 }, { storage = "` + storage + `" })
			ncs.startup("s", function() ncs.spawn_many(2, { C }) end)
			ncs.system("added", { C, added = C }, function(e, c) print("added", c.n) end)
			ncs.system("changed", { C, changed = C }, function(e, c) print("changed", c.n) end)
			ncs.system("write", function() select(2, ncs.query{ C }:first()).n = ncs.tick end)`
	}
	bothWays(t, func(t *testing.T, edit func(*game, string) *game) {
		g := play(t, script("table")).step(1).printed("added 0 added 0 changed 0 changed 0")
		g = edit(g, script("sparse")).step(1).printed("changed 1")
		edit(g, script("table")).step(1).printed("changed 2")
	})
}

func TestATopLevelSeedCountsOnlyWhenItIsEdited(t *testing.T) {
	bothWays(t, func(t *testing.T, edit func(*game, string) *game) {
		const startup = ` ncs.startup("s", function() math.randomseed(7) end)`
		if seed := play(t, `math.randomseed(3)`).world.world.Seed; seed != 3 {
			t.Error(seed)
		}
		g := edit(play(t, `math.randomseed(3)`+startup), `math.randomseed(3)`+startup)
		if kept := g.world.world.Seed; kept != 7 || edit(g, `math.randomseed(4)`+startup).world.world.Seed != 4 {
			t.Error(kept, g.world.world.Seed)
		}
	})
}

func TestAReloadWarnsOfVariablesThatItResets(t *testing.T) {
	const source = `local count, fixed, cache, r = 0, 0 / 0, {}, ncs.resource("r", { list = {} })
		local list, holder = r.list, { r }
		local function helper() cache[1] = fixed end
		ncs.system("s", function() count, total, r.n, list[1] = count + 1, 1, #holder, 1; helper() end)`
	g := play(t, source).reload(source)
	if len(g.warnings) > 0 {
		t.Fatal(g.warnings)
	}
	wantText(t, strings.Join(g.step(1).reload(source).warnings, "\n"), ": cache, count, total;", "ncs.resource")
}

func TestReloadsLeaveMemoryAndGoroutinesFlat(t *testing.T) {
	const source = fullScript + `
		local P = ncs.component("P", { x = 0, y = 0, t = {} }) local s = ncs.space("s", { P })
		ncs.system("look", { P, changed = P }, function() s:count(0, 0, 1) end)
		ncs.system("lose", { removed = P }, function() end)
		ncs.system("keep", function() r.callback = function() return P end; ncs.despawn(ncs.spawn(P)) end)`
	g := newGame(t)
	g.options.Timeout, g.options.Context = 1e10, t.Context()
	cycle := func(times int) {
		for range times {
			g.reload(source).step(1).warnings = nil
		}
	}
	cycle(5)
	heap, goroutines := heapInUse(), runtime.NumGoroutine()
	if cycle(200); heapInUse()-heap > 100_000 || runtime.NumGoroutine() > goroutines {
		t.Errorf("%d more bytes, %d more goroutines", heapInUse()-heap, runtime.NumGoroutine()-goroutines)
	}
	runtime.KeepAlive(g)
}
