package exec_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// prelude is the world that generated systems run in.
const prelude = `
local A = ncs.component("A", { x = 0, y = 1, f = ncs.f32(0), n = ncs.i32(0), u = ncs.u8(3), on = false,
  kind = ncs.enum("a", "b", "c"), name = "a", to = ncs.ref() })
local B = ncs.component("B", { x = 2, y = 3, list = { 4, 5 } }, { storage = STORAGE })
local Owned = ncs.component("Owned", { by = ncs.ref{ cascade = true } })
local Tag = ncs.component("Tag", nil, { storage = "sparse" })
local Ping = ncs.event("Ping", { who = ncs.ref(), amount = 1, kind = ncs.enum("a", "b", "c") })
local set, others = ncs.arena("set", { hot_capacity = 100, clustered = CLUSTERED }), ncs.arena("others", { clustered = CLUSTERED and MIXED })
local grid = ncs.grid("grid", { rows = { "....#", ".##.#", "...#.", "#...." } })
local space = ncs.space("space", { B, A, cell = 2 })
local tagged = ncs.query{ A, ncs.optional(B), with = Tag }
local res = ncs.resource("res", { total = 0, other = 1, by = { a = 0, b = 0, c = 0 }, seen = {}, log = {} })
local alias, up, flag, text, population = res, 0, false, "b", 0
G = 2
local ODD = { 0, 1, -1, 0.5, 2, 3, 7, -2.5, 1e308, 1e-320, 1 / 0, -1 / 0, 0 / 0, 2 ^ 31, 255, 256 }
local STATS = { a = { speed = 1, other = 0, list = { 1, 2 } }, b = { speed = 2.5, list = {} }, c = setmetatable({ list = { 9 } }, { __index = { speed = 7 } }) }
local BY = { a = STATS.a, b = { other = 2 }, c = res }
local KINDS, PREFABS = { "a", "b", "c" }, { a = ncs.prefab(A{ x = 5 }), b = ncs.prefab(A, B), c = ncs.prefab(Tag) }

ncs.startup("fill", function()
  local all, last = {}
  for i = 1, COUNT do
    local e = ncs.spawn(A{ x = i % 11 == 0 and ODD[math.random(#ODD)] or math.random(-3, 6), y = math.random() * 4,
      n = i % 5, on = i % 3 == 0, kind = KINDS[i % 3 + 1], to = i % 4 > 0 and last or nil })
    if MIXED == false or i % 5 > 1 then ncs.add(e, B{ x = i % 23, y = i % 19 }) end
    if i % 97 == 2 then ncs.add(e, Tag) end
    if i % 3 > 0 then set:register_active(e) end
    if i % 50 == 1 then others:register_active(e) end
    if i % 7 == 0 then ncs.add(e, Owned{ by = last }) end
    if i % 4 == 0 then Ping:emit{ who = last, amount = i } end
    last, all[i] = e, e
  end
  for i = 1, SCATTER and COUNT or 0 do ncs.get(all[i], A).to = all[math.random(COUNT)] end
end)
ncs.system("watch", { changed = A }, function(e) res.seen.a = (res.seen.a or 0) + e % 1000 end)
ncs.system("watch_b", { changed = B, every = 2 }, function(e) res.seen.b = (res.seen.b or 0) + e % 1000 end)
ncs.shutdown("show", function()
  print(up, flag, text, G, res.total, res.other, BY.a.other, BY.b.other, STATS.b.speed)
  for key, v in pairs(res.seen) do print(key, v) end
  local function show(v)
    if type(v) ~= "table" then return io.write(tostring(v), " ") end
    io.write("{", #v, getmetatable(v) and "+" or " ")
    for key, item in pairs(v) do io.write(tostring(key), "=") show(item) end
    io.write("}")
  end
  show(res.log)
  for _, b in ncs.query{ B, with = Tag }:iter() do show(b.list) end
  for e in set:iter() do io.write(e % 9973, " ") end
end)
`

// helpers are defined only in the scripts that use them, which saves loading time.
var helpers = [][2]string{
	{"clamp(", `local function clamp(v, low, high) if v < low then return low elseif v > high then return high end return v end`},
	{"both(", `local function both(p, q) return q, p + 1 end`},
	{"maybe(", `local function maybe(v) if v > 1 then return v, 2 end end`},
	{"sum(", `local function sum(...) local first, second = ... return select("#", ...) + first + (second or 0) end`},
	{"bump(", `local function bump(view, by) view.y = view.y + by end`},
	{"count(", `local function count(by) up = up + by return by end`},
	{"find(", `local function find(list, v) for i, item in ipairs(list) do if item >= v then return i end end return 0 end`},
	{"fall(", `local function fall(v) if v > 0 and v < 4 then return fall(v - 1) end return v end`},
	{"ACT[", `local ACT = { a = function(view) view.x = view.x + 1 end, b = function(view, v) view.kind = "c" return v end, c = function() return nil end }`},
	{"vec(", `local Vec = {}
Vec.__index = Vec
local function vec(x, y) return setmetatable({ x = x, y = y }, Vec) end
function Vec.__add(p, q) return vec(p.x + q.x, p.y + q.y) end
function Vec:dot(q) return self.x * q.x + self.y * q.y end
function Vec.__mul(p, q) if getmetatable(p) ~= Vec then p, q = q, p end return vec(p.x * q, p.y * q) end
function Vec.__eq(p, q) return p.x == q.x end
function Vec.__unm(p) return p * -1 end
local Heir = setmetatable({ __add = Vec.__add }, { __index = Vec, __call = function(self, x) self.__index = self return setmetatable({ x = x, y = 1 }, self) end })
local WIND, WINDS = vec(1, 2), { a = vec(3, 4), b = 5, c = Heir(6) }`},
	{"copy(", `local function copy(t) local made = {} for k, v in pairs(t) do made[k] = v end return made end`},
	{"nth(", `local function nth(i, ...) return select(i, ...) end`},
	{"upto(", `local function upto(n) local i = 0 return function() i = i + 1 if i <= n then return i end end end`},
}

// A generator writes one random script. The lower its wildness, the fewer of
// its choices lead to errors, side exits and shared state.
type generator struct {
	*rand.Rand
	wildness float64
	// heapiness is the share of statements that work on tables which outlive the call.
	heapiness float64
	// immediate is set outside a pass, where changes happen at once.
	immediate bool
	// visits is Lua for how often a pass calls the function, and rounds is how
	// often a call may come to the current line.
	visits string
	rounds int
	// The names in scope, by what they hold.
	numbers, anything, entities, views, tables []string
	names, loops, indent                       int
	out                                        strings.Builder
}

func generate(seed uint64) string {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 1))}
	g.wildness = []float64{0, 0.02, 0.1, 0.3}[g.IntN(4)]
	count := []int{1, 3, 5, 9, 9, 20, 20, 20, 41, 41}[g.IntN(10)]
	if g.IntN(8) == 0 {
		count = []int{255, 256, 257, 530, 800}[g.IntN(5)]
	}
	script := strings.NewReplacer("COUNT", fmt.Sprint(count), "STORAGE", g.of(`"table"`, `"table"`, `"sparse"`),
		"MIXED", g.of("true", "false"), "SCATTER", g.of("true", "false"), "CLUSTERED", g.of("true", "false")).Replace(prelude)
	for i := range 1 + g.IntN(2) {
		g.system(i)
	}
	for _, helper := range slices.Concat(helpers, heapHelpers) {
		if strings.Contains(g.out.String(), helper[0]) {
			script += helper[1] + "\n"
		}
	}
	return script + g.out.String()
}

func (g *generator) of(choices ...string) string { return choices[g.IntN(len(choices))] }
func (g *generator) wild() bool                  { return g.Float64() < g.wildness }

func (g *generator) line(format string, arguments ...any) {
	fmt.Fprintf(&g.out, strings.Repeat("  ", g.indent)+format+"\n", arguments...)
}

func (g *generator) system(number int) {
	g.numbers, g.anything, g.entities, g.views = nil, nil, []string{"e"}, []string{"a"}
	closing := "end)"
	kind := g.IntN(15)
	g.heapiness = []float64{0, 0, 0.05, 0.4}[g.IntN(4)]
	g.immediate, g.visits, g.rounds = kind < 2 || kind >= 10 && kind <= 12, "population", 1
	g.line(`ncs.system("census%d", function() population = ncs.count() end)`, number)
	switch kind {
	case 0, 10:
		g.line(`ncs.system("s%d", { event = Ping }, function(ping)`, number)
		g.line(`local e = ping.who local a, b = ncs.get(e, A), ncs.get(e, B) if not a or ping.kind == "c" then return end`)
		g.numbers = []string{"ping.amount"}
	case 1:
		g.line(`ncs.system("cull%d", { A }, function(e, a) if a.n == 1 then ncs.despawn(e) end end)`, number)
		g.line(`ncs.system("s%d", { removed = A }, function(gone, old, despawned)`, number)
		g.line(`local e = old.to local a, b = ncs.get(e, A), ncs.get(e, B) if not (a and despawned) then return end`)
		g.numbers, g.entities = []string{"old.x", "old.u"}, []string{"e", "gone"}
	case 2:
		g.line(`local q%d = ncs.query{ A, ncs.optional(B) }`, number)
		g.line(`ncs.system("s%d", function() local k, mine = ncs.tick, 0 q%d:each(function(e, a, b) mine = mine + a.n`, number, number)
		g.numbers, closing = []string{"k"}, "end) print(mine) end)"
	case 11, 12:
		closing = g.loopOutsidePass(number)
	case 3:
		g.line(`ncs.system("s%d", function() ncs.spawn_many(%d, { A, B }, function(e, i, a, b)`, number, 1+g.IntN(9))
		g.numbers, closing = []string{"i"}, "end) end)"
	case 4:
		// The sample keeps the work small when a script tags every entity.
		g.line(`ncs.system("s%d", { A, with = Tag, sample = 12 }, function(_, outer) ncs.query{ A, ncs.optional(B) }:each(function(e, a, b)`, number)
		g.views, g.visits, closing = append(g.views, "outer"), "population ^ 2", "end) end)"
	default:
		g.line(`ncs.system("s%d", { A, %s%s }, function(e, a, b)`, number, g.of("B", "ncs.optional(B)"),
			g.of("", "", "", ", arena = set", ", arena = set", ", arena = others", ", arena = set, without = Tag", ", sample = 17", ", changed = A", ", without = Tag"))
	}
	g.block(3, 1+g.IntN(6))
	g.line("%s", closing)
}

// bounded guards a statement that adds entities or events, so that no world grows
// until a call times out. Rounds count twice, since an event may meet a second loop.
func (g *generator) bounded(statement string) string {
	if !strings.Contains(statement, "ncs.spawn") && !strings.Contains(statement, ":emit") {
		return statement
	}
	return fmt.Sprintf("if %s * %d < 4000 then %s end", g.visits, g.rounds*g.rounds, statement)
}

func (g *generator) fresh() string {
	g.names++
	return fmt.Sprintf("v%d", g.names)
}

func (g *generator) block(depth, statements int) {
	numbers, anything, entities, views := g.numbers, g.anything, g.entities, g.views
	defer func(tables []string) { g.tables = tables }(g.tables)
	g.indent++
	for range statements {
		g.statement(depth)
	}
	g.indent--
	g.numbers, g.anything, g.entities, g.views = numbers, anything, entities, views
}

// nested writes a block in which one more name is in scope.
func (g *generator) nested(depth int, list *[]string, names ...string) {
	outer := *list
	*list = append(outer[:len(outer):len(outer)], names...)
	g.block(depth-1, 1+g.IntN(3))
	*list = outer
}

func (g *generator) statement(depth int) {
	switch roll := g.IntN(20); {
	case g.wild():
		g.shared()
	case g.Float64() < g.heapiness:
		g.useHeap(depth)
	case roll == 19 && g.IntN(2) == 0:
		g.line("do local w = ncs.get(a.to, %s) if w and %s then w.%s = w.x - %s end end", g.of("A", "B"), g.boolean(0), g.of("x", "y"), g.number(1))
	case (roll == 18 || roll == 17 && len(g.tables) > 0) && (g.heapiness > 0 || g.IntN(3) == 0):
		g.useTable()
	case roll < 6 && depth > 0:
		g.control(depth)
	case roll < 9:
		g.local()
	case roll < 11 || roll < 14 && g.immediate:
		g.change()
	default:
		g.assign()
	}
}

func (g *generator) local() {
	name, other := g.fresh(), g.fresh()
	switch g.IntN(10) {
	case 7:
		g.line("local %s, %s = { k = %s }, { k = 1 }", name, other, g.number(1))
		g.numbers, g.tables = append(g.numbers, name+".k", other+".k"), append(g.tables, name, other)
	case 8:
		g.line("local %s = {} for i = 1, a.n %% 4 do %[1]s[%s] = %s end", name, g.of("i", "#"+name+" + 1", "a.u % 14", "a.kind"), g.number(1))
		g.anything = append(g.anything, name+"[1]", name+"[a.n]", name+".b")
	case 9:
		g.line("local %s, %s = %s", name, other, g.of("unpack(STATS[a.kind].list)", "next(STATS[a.kind].list)", "a.name:byte(a.n), a.kind:upper():sub(-a.n)",
			"next("+g.table()+") and 1", `a.name:find("[ab]")`, `(a.kind .. a.x):match("(%a)(%d+)")`, `("%5.2f %s"):format(`+g.number(1)+", a.kind:rep(a.n))",
			"pcall(clamp, "+g.any(1)+", 0, 1)", "nth(a.n + 1, a.x, nil, a.kind, 4, 5)"))
		g.anything = append(g.anything, name, other)
	case 0:
		g.line("local %s = %s", name, g.any(2))
		g.anything = append(g.anything, name)
	case 1:
		g.line("local %s, %s = %s(%s, 1)", name, other, g.of("both", "both", "math.modf", "math.frexp"), g.number(2))
		g.numbers = append(g.numbers, name, other)
	case 2:
		g.line("local %s = { %s, k = %s }", name, g.number(1), g.number(1))
		g.numbers = append(g.numbers, name+"[1]", name+".k")
	case 3:
		g.line("local %s, %s = %s", name, other, g.of("maybe("+g.number(1)+")", "grid:direction(a.x, a.y, 0, 0)", "space:nearest(a.x, a.y, 3, e)", "tagged:first()"))
		g.anything = append(g.anything, name, other)
	case 4:
		g.line("local %s = 0 local function %s(by) %[1]s = %[1]s + by end %[2]s(%s)", name, other, g.number(1))
		g.numbers = append(g.numbers, name)
	default:
		g.line("local %s = %s", name, g.number(3))
		g.numbers = append(g.numbers, name)
	}
}

// table writes a local table, or makes one.
func (g *generator) table() string {
	if len(g.tables) > 0 && g.IntN(2) == 0 {
		return g.of(g.tables...)
	}
	return fmt.Sprintf(g.of("{ %s, %s }", "{ %s, { k = %s } }", "{ k = %s, j = a.on and %s or nil, [0] = e }", "{ [a.kind] = %s, b = %s, 7 }"), g.number(0), g.number(0))
}

// useTable writes what depends on the order of a local table's keys, or lets it out of the function.
func (g *generator) useTable() {
	switch g.IntN(10) {
	case 5:
		name := g.fresh()
		g.line("local %s = { { k = 0 } } for i = 1, a.n do local t = { k = i * %s } %s end", name, g.number(0), strings.ReplaceAll(
			g.of("L[#L + 1] = t", "if i ~= 2 then table.insert(L, t) end", "L[i % 2 + 1], L[2] = t, t", "L[2], L[1] = L[1], t", "L[i] = t L[1].k = L[1].k + 1"), "L", name))
		g.numbers, g.tables = append(g.numbers, name+"[1].k", name+"[#"+name+"].k"), append(g.tables, name+"[1]", name+"[#"+name+"]")
	case 0, 1:
		g.line("%s", fmt.Sprintf(g.of("table.insert(res.log, %s)", "res.log[#res.log + 1] = %s", "res.log[a.kind] = %s"),
			g.of(g.table(), g.table(), g.any(1), "vec(a.x, 1)", "count(1)")))
	case 2:
		g.line("if b then %s end", g.of("b.list = { "+g.number(0)+", 1 }", "b.list = "+g.table(), "ncs.add(e, B{ list = "+g.table()+" })"))
	case 6:
		if g.loops == 0 { // a loop over that list would never end
			g.line("if b then table.insert(b.list, a.n) end")
		}
	case 3:
		name := g.fresh()
		g.line("local %s = %s", name, g.of("{ k = 1 }", "{ j = a.on or nil, k = 2, 3 }", "copy({ k = a.y, a.n })", "copy(STATS[a.kind]) "+name+".k = 4"))
		g.numbers, g.tables = append(g.numbers, name+".k"), append(g.tables, name)
	case 4:
		g.line("for k, v in pairs(%s) do a.name = a.name:sub(-9) .. k .. type(v) end", g.table())
	default:
		if len(g.tables) > 0 {
			g.line("%s[%s] = %s", g.of(g.tables...), g.of(`"j"`, `"c"`, "1", "2", "a.kind", "a.n + 1"), g.of(g.any(1), g.number(0), "nil"))
		}
	}
}

func (g *generator) target() string {
	var own []string
	for _, name := range g.numbers {
		if name[0] == 'v' {
			own = append(own, name, name)
		}
	}
	return g.of(append(own, "a.x", "a.y", "a.f")...)
}

func (g *generator) assign() {
	if len(g.tables) > 0 && g.IntN(3) == 0 {
		g.line("%s = %s", g.of(g.tables...), g.of(g.of(g.tables...), "{ k = "+g.number(1)+" }", "{ k = "+g.of(g.tables...)+".k + 1 }"))
		return
	}
	switch g.IntN(14) {
	case 0:
		g.line("%s, %s = %s, %s", g.target(), g.target(), g.number(1), g.number(1))
	case 1:
		g.line("a.on = %s", g.boolean(2))
	case 2:
		g.line("a.%s = %s", g.of("kind", "name"), g.kind())
	case 3:
		g.line("a.%s = %s", g.of("n", "u"), g.whole())
	case 4:
		g.line("if b then b.%s = %s end", g.of("x", "y"), g.number(2))
	case 5:
		g.line("a.to = %s", g.of(g.entity(), "nil", g.boolean(1)+" and e"))
	case 6:
		g.line("%s", g.of("bump(a, 0.5)", "ACT[a.kind](a, 1)", `a[a.on and "x" or "y"] = 4`))
	case 7, 8:
		sum := g.of("up", "G", "res.total", "alias.total", "res.by[a.kind]", "res.other", "BY[a.kind].other", "STATS[a.kind].speed")
		g.line("%s = "+g.of("%[1]s + %s", "%[1]s - %s + 0.1", "math.max(%[1]s, %s)", "(%[1]s or 0) + %s", "%[1]s * %s", "a.y + %[1]s - %s", "math.min(%[1]s + 1, math.abs(%s))"), sum, g.number(1))
	case 10:
		g.line("%s, %s = %[1]s + %[3]s, %[2]s + 1", g.of("up", "res.total"), g.of("G", "alias.total", "res.by[a.kind]"), g.number(1))
	case 9:
		if len(g.anything) > 0 {
			g.line("%s = %s", g.of(g.anything...), g.any(2))
		}
	default:
		g.line("%s = %s", g.target(), g.number(3))
	}
}

func (g *generator) change() {
	e := g.of(g.entity(), "a.to or e")
	g.line("if %s then %s end", g.boolean(1), g.bounded(g.of(
		"set:mark_inactive("+e+")", "set:register_active("+e+")", "others:register_active("+e+")", "ncs.despawn("+e+")",
		"ncs.add("+e+", Tag)", "flag = "+g.of("ncs.despawn("+e+")", "ncs.remove("+e+", B)", "set:mark_inactive("+e+")"), "ncs.remove("+e+", "+g.of("Tag", "B, Tag")+")", "ncs.add("+e+", B{ y = "+g.number(1)+" }, Owned{ by = a.to })",
		"ncs.spawn(PREFABS[a.kind], B{ x = "+g.number(1)+" })", "ncs.spawn(a.on and A{ kind = "+g.kind()+", to = false } or B{ x = a.on and 1 or nil })",
		"ncs.spawn_many(a.n % 3, { B{ y = "+g.number(1)+" } })", "Ping:emit{ who = "+e+", amount = "+g.number(1)+", kind = "+g.kind()+" }", "Ping:emit({ who = a.to }, { delay = 1 })",
		"res.seen[a.n] = (res.seen[a.n] or 0) + 1", "flag = "+g.boolean(1), `res.seen[a.kind .. a.n] = `+g.of("a.x", "a.on or nil"))))
}

// shared writes what makes entities depend on each other, or leaves the kernel.
func (g *generator) shared() {
	switch g.IntN(4) {
	case 0:
		g.line("if %s then %s end", g.boolean(2), g.of("print(e, "+g.any(1)+")", "table.insert(res.seen, a.n)", `error("stop " .. e)`,
			"a.n = "+g.number(1), "a.x = "+g.any(1), "a.missing = 1", "text = "+g.any(1), "rawset(_G, 'G', G + 1)", "res.by = { a = 1, b = 2, c = 3 }",
			"print(space:count(3, 3, 4))"))
	case 1:
		g.line("%s", g.of("if a.x > up then up, text = a.x, a.kind end", "res.seen[#res.seen + 1] = a.n", g.bounded("a.to = ncs.spawn(A{ x = 1 })"),
			"up = up + count(1)", "res.other = alias.total", "STATS[a.kind].speed = a.y", "if b then b.list[1] = a.n end"))
	default:
		g.line("do local w = ncs.get(%s, A) if w then w.%s end end", g.of("a.to", "a.to", "e"),
			g.of("x = w.x - "+g.number(1), "y = w.y + a.x", "on = not w.on", "kind = "+g.kind(), "to = e", "n = "+g.whole(), "name = a.kind"))
	}
}

func (g *generator) control(depth int) {
	name, other := g.fresh(), g.fresh()
	loop := func(rounds int, list *[]string, names ...string) {
		g.loops, g.rounds = g.loops+1, g.rounds*rounds
		g.nested(depth, list, names...)
		g.loops, g.rounds = g.loops-1, g.rounds/rounds
	}
	// A loop over entities is cut short, since spawned ones pile up in one place.
	const most = 8
	overEntities := func(format string, arguments ...any) {
		g.line("local n%s = 0 %s", name, fmt.Sprintf(format, arguments...))
		g.line("n%s = n%[1]s + 1 if n%[1]s > %d then break end", name, most)
	}
	switch g.IntN(16) {
	case 0:
		g.line("for %s = %s do", "i"+name, g.of("1, a.n % 4", "1, 3", "2, 0, -1", "0.1, 0.4, 0.1"))
		loop(4, &g.numbers, "i"+name)
	case 1:
		g.line("local %s = a.n %% 3 while %[1]s > 0 do %[1]s = %[1]s - 1", name)
		loop(2, &g.numbers)
	case 2:
		g.line("local %s = 0 repeat %[1]s = %[1]s + 1 local %s = %[1]s >= 2", name, other)
		loop(2, &g.numbers)
		g.line("until %s or %s", other, g.boolean(1))
		return
	case 3:
		g.line("for i%s, i%s in ipairs(%s) do", name, other, g.of("STATS[a.kind].list", "{ a.x, 2 }", "b and b.list or ODD"))
		loop(16, &g.numbers, "i"+name, "i"+other)
	case 4:
		overEntities("for _, i%s, _, %s in space:near(a.x, a.y, 1.5) do", name, other)
		g.numbers = append(g.numbers, "i"+name)
		loop(most, &g.views, other)
		g.numbers = g.numbers[:len(g.numbers)-1]
	case 5:
		overEntities("for %s in %s:iter() do", name, g.of("tagged", "tagged", "others"))
		g.line("if %s %% 3 == 0 then break end", name)
		loop(most, &g.entities, name)
	case 6:
		g.line("local %s = ncs.get(a.to, A) if %[1]s then", name)
		g.nested(depth, &g.views, name)
	case 7:
		g.line("if %s then do %s end", g.boolean(1), map[bool]string{true: g.of("break", "break", "return"), false: "return"}[g.loops > 0])
	case 9:
		g.line("for i%s in upto(a.n %% 6) do", name)
		loop(5, &g.numbers, "i"+name)
	case 8:
		g.line("for _, i%s in pairs(STATS) do if a.x > i%[1]s.speed then goto continue end do", name)
		loop(3, &g.numbers, "i"+name+".speed")
		g.line("end ::continue::")
	default:
		g.line("if %s then", g.of(g.boolean(2), g.any(1)))
		g.nested(depth, &g.numbers)
		if g.IntN(2) == 0 {
			g.line("%s", g.of("else", "elseif "+g.boolean(1)+" then"))
			g.nested(depth, &g.numbers)
		}
	}
	g.line("end")
}

func (g *generator) entity() string { return g.of(append([]string{"a.to or e"}, g.entities...)...) }
func (g *generator) view() string   { return g.of(g.views...) }

func (g *generator) kind() string {
	return g.of(`"a"`, `"c"`, g.view()+".kind", "a.name", "KINDS[a.n % 3 + 1]", "KINDS[math.random(3)]", `(a.on and "a" or "b")`)
}

func (g *generator) whole() string {
	return g.of("a.n % 7", "math.random(0, 9)", "(a.u + 1) % 256", "#STATS[a.kind].list", "find(ODD, a.x)")
}

func (g *generator) number(depth int) string {
	if g.wild() {
		return g.of("up", "G", "res.total", "res.by[a.kind]", "("+g.any(0)+" or 0)", "#res.log", "#table.concat(KINDS)", "count(2)")
	}
	if g.IntN(16) == 0 || g.Float64() < g.heapiness/2 {
		return g.readHeap()
	}
	if depth == 0 || g.IntN(5) == 0 {
		if len(g.numbers) > 0 && g.IntN(2) == 0 {
			return g.of(g.numbers...)
		}
		return g.of(g.view()+"."+g.of("x", "y", "f", "n", "u"), "a.x", "a.y", "(b and b.x or 1)", "0", "1", "2", "0.1", "(-3)", "1e300", "ncs.dt", "ncs.tick",
			"ODD[a.u % 16 + 1]", "STATS[a.kind].speed", "math.random()", "math.huge", "e % 64", g.whole(), "set:count()", "ncs.count()", "grid.width")
	}
	x, y := g.number(depth-1), g.number(depth-1)
	switch g.IntN(12) {
	case 0:
		return "math." + g.of("abs", "floor", "ceil", "sqrt", "sin", "cos", "exp", "log", "atan", "rad") + "(" + x + ")"
	case 1:
		return "math." + g.of("min", "max", "atan2", "fmod", "pow") + "(" + x + ", " + y + ")"
	case 2:
		return "(" + g.boolean(depth-1) + " and " + x + " or " + y + ")"
	case 3:
		return g.of("(-("+x+"))", "(("+x+") ^ "+g.of("2", "2", "3", "0.5", "1.5", "-1", y)+")", "clamp("+x+", -1, "+y+")", "sum("+x+")", "sum(both("+x+", "+y+"))", "(maybe("+x+") or 5)")
	case 4:
		return g.of("(vec("+x+", 1) + vec(2, "+y+")):dot(vec(1, 2))", "(-("+x+" * WIND) + Heir("+y+")):dot(vec(1, 2))", "(WINDS[a.on and 'a' or a.kind] * 2 == 10 and 1 or vec(1, 2).x)", "fall("+x+")",
			"(tonumber(a.n .. '.5') + (tonumber(a.name) or "+x+"))", "(grid:distance("+x+", 0, 2, 3) or 9)", "space:count("+x+", "+y+", 2)", "(ACT[a.kind](a, "+x+") or 0)")
	}
	return "(" + x + g.of(" + ", " - ", " * ", " / ", " + ", " * ", " % ") + y + ")"
}

func (g *generator) boolean(depth int) string {
	switch roll := g.IntN(10); {
	case roll < 2 && depth > 0:
		return "(" + g.boolean(depth-1) + g.of(" and ", " or ", " == ", " ~= ") + g.boolean(depth-1) + ")"
	case roll < 3 && depth > 0:
		return g.of("(not "+g.any(depth-1)+")", "("+g.any(depth-1)+" == "+g.any(depth-1)+")", `(type(`+g.any(depth-1)+`) == "number")`)
	case roll < 4:
		return "(" + g.kind() + g.of(" == ", " ~= ", " < ") + g.kind() + ")"
	case roll < 6:
		return g.of(g.view()+".on", "ncs.alive(a.to)", "ncs.has("+g.entity()+", "+g.of("Tag", "B")+")", "set:contains("+g.entity()+")", "grid:walkable(a.x, a.y)", "(b ~= nil)",
			"(vec(a.n, 0) == WIND)", "(WINDS[a.kind] ~= vec(3, a.n))", "({ x = 1 } == STATS[a.kind])")
	}
	return "(" + g.number(depth) + g.of(" < ", " <= ", " > ", " >= ", " == ", " ~= ") + g.number(0) + ")"
}

func (g *generator) any(depth int) string {
	if len(g.anything) > 0 && g.IntN(3) == 0 {
		return g.of(g.anything...)
	}
	if depth > 0 && g.IntN(3) == 0 {
		return "(" + g.any(depth-1) + g.of(" and ", " or ") + g.any(depth-1) + ")"
	}
	if depth == 0 {
		return g.of("nil", "false", "a.on", "a.to", "a.x", "STATS[a.kind].list[2]", "STATS.a[a.name]")
	}
	return g.of(g.number(depth-1), g.boolean(depth-1), g.kind(), "nil", "a.to", "grid:char(a.x, 1)")
}
