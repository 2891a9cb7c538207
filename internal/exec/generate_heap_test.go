package exec_test

import (
	"fmt"
	"strings"
)

// heapHelpers are like helpers, for data that lasts. Each prints itself at the end.
var heapHelpers = [][2]string{
	{"MAP[", `local MAP = {}
for x = 0, 3 do MAP[x] = {} for y = 1, 4 do MAP[x][y] = (x + y) % 3 > 0 and x * y or false end end
ncs.shutdown("map", function() for x = 0, 3 do print(#MAP[x], unpack(MAP[x], 1, 6)) end end)`},
	{"queue", `local queue = { 5, 3, 8 }
ncs.shutdown("queue", function() print(#queue, unpack(queue, 1, math.min(#queue, 40))) end)`},
	{"bag", `local bag = { p = 1, [-1] = 2, [0.5] = 3 }
ncs.shutdown("bag", function() for k, v in pairs(bag) do print(k, v) end end)`},
	{"UNITS", `local Unit = {}
Unit.__index = Unit
function Unit.new(class, hp) return setmetatable({ hp = hp, hits = 0 }, class) end
function Unit:power(n) return self.hp + n end
function Unit:hit(n) self.hp, self.hits = self.hp - n, self.hits + 1 return self end
function Unit.__eq(p, q) return p.hits == q.hits end
function Unit.__lt(p, q) return p.hits < q.hits end
function Unit.__le(p, q) return p.hits <= q.hits end
function Unit.__concat(p, q) return type(p) .. type(q) end
function Unit.__call(self, n) return self.hits * n end
local Boss = setmetatable({ armour = 2, __eq = Unit.__eq, __lt = Unit.__lt, __le = Unit.__le }, Unit)
Boss.__index = Boss
function Boss:power(n) return Unit.power(self, n) * self.armour end
local UNITS = { Unit:new(3), Boss:new(9), Unit:new(1), a = Boss:new(4), b = Unit:new(2), c = Unit:new(7) }
ncs.shutdown("units", function() for k, u in pairs(UNITS) do print(k, u.hp, u.hits, u.armour) end end)`},
	{"lazy", `local behind = {}
local lazy = setmetatable({}, {
  __index = function(_, k) return behind[k] or 6 end,
  __newindex = function(t, k, v) if k == 2 then rawset(t, k, v) else behind[k] = v end end,
})
ncs.shutdown("lazy", function() print(rawget(lazy, 2), behind[0], behind[1], behind.a) end)`},
	{"chain", `local chain = { v = 1, rest = { v = 2, rest = { v = 3 } } }
ncs.shutdown("chain", function() local l, n = chain, 0 while l and n < 30 do io.write(l.v, " ") l, n = l.rest, n + 1 end end)`},
	{"tickers", `local function ticker(n) return function(by) n = n + by return n end end
local tickers = { ticker(0), ticker(5) }
ncs.shutdown("tickers", function() print(tickers[1](0), tickers[2](0)) end)`},
	{"kept", `local kept = {}
ncs.shutdown("kept", function() for i = 1, 3 do print(kept[i] and pcall(function() return kept[i].x end)) end end)`},
	{"Every", `local FIELDS = { x = 0, f = ncs.f32(0), n = ncs.i32(0), u = ncs.u8(0), on = false, kind = ncs.enum("a", "b", "c"), name = "", to = ncs.ref() }
local Every, EveryEvent = ncs.component("Every", FIELDS), ncs.event("EveryEvent", FIELDS)
local function every(r) up, text = up + r.x + r.f + r.n + r.u + (r.to or 0) % 9, r.on and r.kind or r.name end
ncs.system("hear", { event = EveryEvent }, every)
ncs.system("mourn", { removed = Every }, function(_, old) every(old) end)`},
	{"heat:", `local heat = ncs.cells("heat", { width = 4, height = 3, default = ncs.f32(1), wrap = true })`},
	{"owner:", `local owner = ncs.cells("owner", { width = 5, height = 3, default = ncs.enum("a", "b", "c") })`},
}

// loopOutsidePass opens a system without a query, and a loop in which e, a and b are an entity and its views.
func (g *generator) loopOutsidePass(number int) (closing string) {
	g.line(`local q%d = ncs.query{ A, ncs.optional(B)%s }`, number, g.of("", "", ", arena = set", ", without = Tag"))
	host := g.of("system", "system", "system", "startup", "task")
	g.line(`local host%d = ncs.%s("s%[1]d", function() local mine, ids = 0, {}`, number, host)
	g.numbers = []string{"mine"}
	views := "local a, b = ncs.get(e, A), ncs.get(e, B) if a then"
	loop := g.IntN(4)
	switch loop {
	case 0:
		g.line(`for e, a, b in q%d:iter() do do`, number)
	case 1:
		g.line(`for e in set:iter() do %s`, views)
	case 2:
		g.line(`for e in q%d:iter() do ids[#ids + 1] = e end`, number)
		g.line(`for i = #ids, 2, -1 do local j = math.random(i) ids[i], ids[j] = ids[j], ids[i] end`)
		g.line(`for _, e in ipairs(ids) do %s`, views)
	default:
		g.line(`q%d:each(function(e) table.insert(ids, e) end)`, number)
		g.line(`while #ids > 0 do local e = table.remove(ids) %s`, views)
	}
	if g.line("mine = mine + a.n"); host == "task" {
		if loop >= 2 { // only these can be saved
			g.line("if mine %% 7 == 3 then ncs.wait() end")
		}
		return fmt.Sprintf(`end end print(mine) end) ncs.system("begin%d", function() host%[1]d:start() end)`, number)
	}
	return "end end print(mine) end)"
}

// fields writes values for some of the fields of Every.
func (g *generator) fields() string {
	all := []string{"x = " + g.number(1), "f = " + g.number(0), "n = -a.n", "u = " + g.whole(), "on = " + g.boolean(0), "kind = " + g.kind(),
		"name = " + g.of(g.kind(), "a.name .. a.n"), "to = " + g.of("e", "a.to", "false")}
	g.Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
	return strings.Join(all[g.IntN(len(all)):], ", ")
}

func (g *generator) unit() string {
	return g.of("UNITS[a.kind]", "UNITS[a.n % 3 + 1]", "UNITS.a", "UNITS[1]")
}

// readHeap writes a number that comes from data that lasts.
func (g *generator) readHeap() string {
	if g.heapiness == 0 || g.IntN(2) == 0 { // these have a vector form
		return g.of("(MAP[a.n % 4][a.u % 6] or 0)", "#MAP[a.n % 4]", "(queue[a.n] or -1)", "#queue", "(queue[a.x] or 2)", g.unit()+":power(a.y)", g.unit()+".hp",
			"("+g.unit()+".armour or 0)", "("+g.unit()+" == "+g.unit()+" and 1 or 0)", "chain.rest.v", "heat:get(a.n, -a.u)", `(owner:get(a.n, a.x) == "a" and 1 or 2)`,
			"(rawget(UNITS[a.kind], a.name) or 3)", "(getmetatable("+g.unit()+").armour or 1)")
	}
	return g.of("(bag[a.x] or bag[a.kind] or 0)", "lazy[a.n]", "lazy[a.kind]", "("+g.unit()+g.of(" < ", " <= ", " > ", " ~= ")+g.unit()+" and 1 or 2)",
		"UNITS.b(a.n)", "#(UNITS.c .. a.n)", "tickers[a.n % 2 + 1](1)", "(table.remove(queue) or 0)", "(next(bag) and 1 or 0)", "math.max(0, unpack(queue, 1, math.min(#queue, 3)))",
		"(kept[1] == a and 1 or kept[a] or 2)", "(ncs.get(a.to, A) == a and 1 or 0)", "(grid:cost(a.x, a.n) or 0)", "(grid:sees(0, 0, a.x, a.n) and 1 or 0)",
		"(grid:nearest_walkable(a.x, a.n) or 0)", "heat:get(a.n * 9, a.y * 20)", "(b and #b.list or 0)", "#table.concat(KINDS, a.name:sub(1, 2))", `select("#", unpack(MAP[a.n % 4]))`)
}

// useHeap writes a statement that changes such data, or a loop through it.
func (g *generator) useHeap(depth int) {
	name, x := g.fresh(), g.number(1)
	if depth > 0 && g.IntN(5) == 0 {
		g.line(g.of(
			"for i = 1, math.min(#queue, 4) do local i%s = queue[i] or 0",
			"for _, u in ipairs(UNITS) do local i%s = u:power(1)",
			"for _, u in pairs(UNITS) do local i%s = u.hits",
			"for y = a.n %% 3, 4 do local i%s = MAP[a.n %% 4][y] or -1",
			"local l, n = chain, 0 while l and n < 4 do local i%s = l.v l, n = l.rest, n + 1"), name)
		g.loops, g.rounds = g.loops+1, g.rounds*6
		g.nested(depth, &g.numbers, "i"+name)
		g.loops, g.rounds = g.loops-1, g.rounds/6
		g.line("end")
		return
	}
	// Sorting needs an order, which NaN lacks.
	ordered := fmt.Sprintf("(%s > 0 and %s or a.n)", x, g.whole())
	g.line("%s", g.of(
		"MAP[a.n % 4][a.u % 6 + 1] = "+g.of(x, "false", "nil", "a.kind and 1"),
		"MAP[a.n % 4], MAP[0] = MAP[0], MAP[a.n % 4]",
		"if #queue < 12 then "+g.of("queue[#queue + 1] = "+ordered, "table.insert(queue, "+ordered+")", "table.insert(queue, 1, "+ordered+")")+" end",
		"a.y = "+g.of("table.remove(queue)", "table.remove(queue, 1)", "table.remove(queue, a.n + 1)")+" or 0",
		"table.sort(queue"+g.of("", ", function(p, q) return p > q end", ", function(p, q) up = up + 1 return p % 3 < q % 3 end")+")",
		"table.sort(UNITS"+g.of("", ", function(p, q) return p.hits > q.hits end")+")",
		"do local t = {} for i = 1, a.n + 2 do t[i] = { k = i * 7 % 5, i } end table.sort(t, function(p, q) return p.k < q.k end) a.x = t[1][1] + table.remove(t).k + #t end",
		"bag["+g.of("a.kind", "a.n", "-a.n", "e", "a.n * 4096", "a.on", "a.kind .. a.n")+"] = "+g.of(x, "nil", "a.n"),
		"do local k = next(bag) if k ~= nil then bag[k] = nil end end",
		"for k, v in pairs(bag) do bag[k] = v ~= a.n and v or nil end",
		g.unit()+":hit("+x+")"+g.of("", ":hit(1)"),
		g.unit()+" = "+g.of("Unit", "Boss")+":new("+x+")",
		g.of(g.unit(), "getmetatable(UNITS.a)")+".armour = "+g.of("a.n", "3", "a.n + 0.5"),
		"if a.n == 2 then setmetatable("+g.unit()+", "+g.of("Unit", "Boss")+") end",
		"if UNITS and a.n == ncs.tick then function Unit:power(n) return n - self.hits end end",
		"lazy["+g.of("a.n", "a.kind")+"] = "+x,
		"chain = "+g.of("{ v = a.n, rest = chain }", "chain.rest.rest and chain.rest or chain"),
		"tickers[a.n % 2 + 1] = "+g.of("ticker(a.n)", "function(by) return by + e % 7 end"),
		g.of("kept[a.n % 3 + 1] = "+g.of("a", "b"), "kept[a] = a.n", "if kept[1] and kept[1] ~= a then pcall(function() kept[1].y = a.n end) end"),
		g.bounded(fmt.Sprintf(g.of("ncs.spawn(Every{ %s })", "ncs.add(e, Every{ %s })", "EveryEvent:emit{ %s }", "ncs.add(e, Every{ %s }) ncs.remove(a.to, Every)"), g.fields())),
		"do local before = up tagged:each(function(_, other) up = up + other.n G = other.u end) a.y = up - before + G end",
		"if a.n == 2 then tagged:each(function(_, other) flag, res.other = other.on, STATS[other.kind].speed end) end a.on = flag == true",
		"for v in coroutine.wrap(function() for i = 1, a.n do a.y = a.y + 1 coroutine.yield(i * math.random()) end end) do a.x = v + a.y end",
		"heat:"+g.of("set", "add")+"(a.n, a.u, "+x+")", "owner:set(a.n, a.u % 3, a.kind)",
		"if b then "+g.of("table.remove(b.list, 1)", "b.list.n = (b.list.n or 0) + 1", "b.list[1], b.list[2] = b.list[2] or 1, a.n")+" end",
		"do local ok, v = pcall(function() if a.n == 1 then error({ a.u }) end return MAP[a.n][1] end) a.on = ok and v ~= false end",
	))
}
