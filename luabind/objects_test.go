package luabind

import (
	"strings"
	"testing"
)

type editor = func(*game, string) *game

// classStyles each declare Wand, with a constructor make, the method hit and an inherited one, name.
var classStyles = map[string]string{
	"its own metatable": `local Base = { name = function() return "base" end } Base.__index = Base
		local Wand = setmetatable({}, Base) Wand.__index = Wand
		local function make(n) return setmetatable({ n = n }, Wand) end`,
	"an index set by the constructor": `local Base = { name = function() return "base" end }
		function Base:new(o) self.__index = self return setmetatable(o, self) end
		Wand = Base:new{}
		local function make(n) return Wand:new{ n = n } end`,
	"a metatable in an upvalue": `local function class(mixin)
			local c = {} local instances = { __index = c }
			for name, method in pairs(mixin) do c[name] = method end
			function c.new(n) return setmetatable({ n = n }, instances) end
			return c
		end
		local Wand = class{ name = function() return "base" end } local make = Wand.new`,
	"a metatable in the class, and a count of instances": `local Wand = { made = 0, __methods = { name = function() return "base" end } }
		Wand.__methods.__index = Wand.__methods
		setmetatable(Wand, { __newindex = Wand.__methods })
		local function make(n)
			Wand.made = Wand.made + 1
			return setmetatable({ n = n, class = Wand }, Wand.__methods)
		end`,
}

func TestOldInstancesRunNewMethods(t *testing.T) {
	const rest = `
		function Wand:hit() return self.n * POWER end
		local function show(w) print(w:hit(), w:name(), (w.class or Wand) == Wand) end
		local R = ncs.resource("R")
		local C, E = ncs.component("C", { w = {} }), ncs.event("E", { w = {} })
		local t = ncs.task("t", function(w) ncs.wait() show(w) end)
		ncs.startup("s", function()
			R.w = make(1)
			ncs.spawn(C{ w = make(2) })
			ncs.get(ncs.spawn(C{ w = make(3) }), C).w.read = true
			E:emit({ w = make(4) }, { delay = 2 })
			t:start(make(5))
		end)
		ncs.system("gone", { removed = C }, function(_, old) show(old.w) end)
		ncs.system("event", { event = E }, function(event) show(event.w) end)
		ncs.system("remove", function() if ncs.tick == 1 then ncs.despawn(ncs.query{ C }:first()) end end)
		ncs.system("field", { C, every = 2 }, function(_, c) show(c.w) show(R.w) end)`
	for name, class := range classStyles {
		t.Run(name, func(t *testing.T) {
			bothWays(t, func(t *testing.T, edit editor) {
				g := edit(play(t, "POWER = 1 "+class+rest).step(1), "POWER = 10 "+class+rest)
				g.step(1).printed("50 base true 20 base true 40 base true 30 base true 10 base true")
				if warnings := strings.Join(g.warnings, "\n"); strings.Contains(warnings, "left out") {
					t.Error(warnings)
				}
			})
		})
	}
}

func TestDefaultsMayBeObjects(t *testing.T) {
	const script = `local Vec = {} Vec.__index = Vec
		local function vec(x) return setmetatable({ x = x }, Vec) end
		function Vec.__add(a, b) return vec(a.x + b.x * SCALE) end
		local function first() return "first" end local function second() return "second" end
		local R = ncs.resource("R", { at = vec(1), on = first, off = first, own = function() return SCALE end })
		local Body = ncs.component("Body", { at = vec(0), speed = vec(1) })
		ncs.startup("s", function() ncs.spawn(Body) R.at, R.on, R.off, R.alias = vec(5), second, nil, R.own end)
		ncs.system("move", { Body }, function(_, body)
			body.at = body.at + body.speed
			print(body.at.x, (R.at + R.at).x, R.on(), R.off, R.alias())
		end)`
	bothWays(t, func(t *testing.T, edit editor) {
		g := play(t, "SCALE = 1 "+script).step(1).printed("1 10 second nil 1")
		if g = edit(g, "SCALE = 10 "+script).step(1).printed("11 55 second nil 10"); len(g.warnings) > 0 {
			t.Error(g.warnings)
		}
	})
}

func TestAClassThatHasMovedAwayIsLeftOut(t *testing.T) {
	const script = `local Wand = {} Wand.__index = Wand function Wand.hit() end local KINDS = { { n = 1 } } local R = ncs.resource("R") `
	bothWays(t, func(t *testing.T, edit editor) {
		g := play(t, script+`ncs.startup("s", function() R.w, R.f, R.kind = setmetatable({ n = 2 }, Wand), Wand.hit, KINDS[1] end)`)
		g = edit(g, strings.NewReplacer("Wand", "Staff", "KINDS", "SORTS").Replace(script)+
			`ncs.startup("show", function() print(getmetatable(R.w), R.w.n, R.f, R.kind.n) end)`).printed("nil 2 nil 1")
		wantText(t, strings.Join(g.warnings, "\n"), "R.w has a metatable that is no longer at (script):Wand, which the reload left out",
			"R.f is a function that is no longer at (script):Wand.hit", "R.kind is a table that is no longer at (script):KINDS[1], so it is now a copy")
	})
}

func TestATableKeepsItsIdentityUntilItIsChanged(t *testing.T) {
	const script = `local STATES = { idle = { speed = 0 }, ["run fast"] = { speed = SPEED }, hurt = { inner = { n = 0 } } }
		local R = ncs.resource("R")
		R.state, R.other = STATES.idle, STATES.idle
		local favourite = STATES[FAVOURITE]
		ncs.startup("s", function()
			R.state, R.other, R.seen = STATES["run fast"], STATES.hurt, { [STATES.idle] = true }
			STATES.hurt.inner.n = 5
		end)
		ncs.system("show", function()
			print(R.state == STATES["run fast"], R.state.speed, R.seen[STATES.idle], R.other == STATES.hurt, R.other.inner.n, STATES.idle.speed, favourite.speed)
		end)`
	bothWays(t, func(t *testing.T, edit editor) {
		g := play(t, `SPEED, FAVOURITE = 2, "run fast" `+script).step(1).printed("true 2 true true 5 0 2")
		edit(g, `SPEED, FAVOURITE = 3, "idle" `+script).step(1).printed("true 3 true false 5 0 0")
	})
}

func TestDormantFieldsFollowTheirClass(t *testing.T) {
	const class = `local Wand = {} Wand.__index = Wand function Wand.hit() return POWER end `
	const field = `local C = ncs.component("C", { w = {} }) ncs.startup("s", function() ncs.spawn(C{ w = setmetatable({}, Wand) }) end)
		ncs.system("show", { C }, function(_, c) print(c.w.hit()) end)`
	bothWays(t, func(t *testing.T, edit editor) {
		edit(edit(play(t, "POWER = 1 "+class+field), "POWER = 2 "+class), "POWER = 3 "+class+field).step(1).printed("3")
	})
}

func TestPrivateFieldsInAWeakTableFollowTheirInstance(t *testing.T) {
	const script = `local private, Purse = setmetatable({}, { __mode = "k" }), {} Purse.__index = Purse
		local function purse(coins) local p = setmetatable({}, Purse) private[p] = { coins = coins } return p end
		function Purse:coins() return private[self].coins end
		local R = ncs.resource("R")
		ncs.startup("s", function() R.purse = purse(5) purse(6) end)
		ncs.system("show", function() local n = 0 for _ in pairs(private) do n = n + 1 end print(R.purse:coins(), n) end)`
	bothWays(t, func(t *testing.T, edit editor) { edit(edit(play(t, script), script), script).step(1).printed("5 1") })
}
