package exec_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/ncsrun/ncs/internal/exec"
	"github.com/ncsrun/ncs/runtime"
)

// declaring is perEntity with more at the top level.
func declaring(top, body string) string {
	return strings.Replace(strings.ReplaceAll(perEntity(body), "600", "210"), `ncs.system("tested"`, top+"\n"+`ncs.system("tested"`, 1)
}

func TestIdiomsCompileWithoutExits(t *testing.T) {
	t.Parallel()
	const teams = `local teams = { a = { score = 0 }, b = { score = 0 }, c = { score = 0 } } ncs.shutdown("teams", function() print(teams.a.score, teams.b[1], teams.c.a) end)`
	for name, c := range map[string]struct{ mode, top, body string }{
		"starting and stopping tasks": {"vector", `local T = ncs.task("T", function(...) for i = 1, select("#", ...) do res.seen.last = tostring(select(i, ...) == STATS.a) ncs.wait() end end)`,
			`if a.n == 1 then T:start_for(e, a, a.y, a.on, a.kind, a.to, STATS[a.kind]) elseif a.n == 2 then T:stop(a.to) elseif a.n == 3 then T:start(T:count()) end`},
		"a keyed sum of a lookup":   {"vector", "", `res.by[a.kind] = res.by[a.kind] + STATS[a.kind].speed`},
		"a sum in a keyed table":    {"vector", teams, `teams[a.kind].score = teams[a.kind].score + a.y`},
		"a sum through a local":     {"vector", teams, `local team = teams[a.kind] team.score = team.score + math.abs(a.y)`},
		"a sum under two keys":      {"vector", teams, `for _, v in ipairs(KINDS) do teams[a.kind][v] = (teams[a.kind][v] or 0) + math.floor(a.y) end`},
		"a sum written backward":    {"vector", "", `up = a.y + up`},
		"the largest of a call":     {"vector", "", `up = math.max(up, math.abs(a.y), both(a.n, 1)) res.seen.z = math.min(res.seen.z or 9, a.y)`},
		"a table field":             {"serial", "", `if b then a.y = b.list[a.n % #b.list + 1] end`},
		"another's table field":     {"serial", "", `local w = ncs.get(a.to, B) if w then a.y = w.list[2] end`},
		"a table field's entry":     {"serial", "", `if b then b.list[a.kind] = math.floor((b.list[a.kind] or 0) / 2) + a.n end`},
		"a list filled by a loop":   {"vector", "", `local t = {} for i = 1, a.n do t[#t + 1] = i * a.y end for _, v in ipairs(t) do a.x = a.x + v end`},
		"inserts into a new list":   {"vector", "", `local t = {} table.insert(t, 5) for i = 1, a.n do table.insert(t, i * a.y) end a.y = t[math.random(#t)]`},
		"counts by an enum":         {"vector", "", `local n = {} for _, _, _, w in space:near(a.n, 3, 2) do n[w.kind] = (n[w.kind] or 0) + 1 end a.y = n.a or 0`},
		"a list of pairs":           {"vector", "", `for _, d in ipairs({ { 1, 0 }, { 0, a.n } }) do a.y = a.y + d[1] - d[2] end`},
		"unpack":                    {"vector", "", `local p, q = unpack(STATS[a.kind].list) local r, s = unpack({ a.y, 2 }) a.y = (p or 0) + (q or 0) + r * s`},
		"next":                      {"serial", "", `a.on = next(STATS[a.kind].list) == nil for _, v in next, KINDS do a.name = v end`},
		"an iterator in Lua":        {"vector", `local function step(n, i) if i < n then return i + 1, i * i end end local function upto(n) return step, n, 0 end`, `for i, square in upto(a.n) do a.y = a.y + i + square end`},
		"a method of a class":       {"vector", `local C = {} C.__index = C function C:power(n) return self.base * n end local W = { a = setmetatable({ base = 1 }, C), b = setmetatable({ base = 2 }, C) }`, `local w = W[a.kind] if w then a.y = w:power(a.n) end`},
		"nested dispatch":           {"vector", `local S = { a = { update = function(v) v.y = 1 end }, b = { update = function(v) v.kind = "a" end }, c = {} }`, `local f = S[a.kind].update if f then f(a) end`},
		"the nearest by hand":       {"vector", "", `local best, least = nil, math.huge for o, dx, dy in space:near(a.n, 3, 2) do local d = dx * dx + dy * dy if o ~= e and d < least then best, least = o, d end end a.to = best`},
		"a view out of a loop":      {"vector", "", `local best for _, _, _, w in space:near(a.n, 3, 2) do if not best or w.n < best.n then best = w end end if best then a.y = best.n end`},
		"a result left out":         {"vector", `local function target(v) if v.on then return v.to end end`, `local w = ncs.get(target(a), B) a.on = ncs.alive(target(a)) a.y = math.max(1, w and w.y or 0)`},
		"a nearest as argument":     {"vector", "", `a.on = ncs.alive(space:nearest(a.n, 3, 1))`},
		"a table out of a loop":     {"vector", `local function free(x) for i = 0, 3 do if grid:walkable(x, i) then return { x = x, y = i } end end end`, `local cell = free(a.n) if cell then a.y = cell.y end`},
		"the best as a table":       {"vector", "", `local best for i = 1, a.n do if not best or i % 3 > best.score then best = { at = i, score = i % 3 } end end a.y = best and best.at or 0`},
		"a vector summed":           {"vector", "", `local v = vec(0, 0) for i = 1, a.n do v = v + vec(i, a.y) end a.y = v.x - v.y`},
		"options in a table":        {"vector", `local function hit(v, o) o = o or {} v.y = v.y - (o.amount or 1) end`, `hit(a) hit(a, { amount = a.n })`},
		"many spawned":              {"vector", "", `if ncs.has(e, Tag) then ncs.spawn_many(a.n, { B{ x = a.y }, PREFABS.a }) end`},
		"all of math":               {"vector", "", `a.y = math.log(a.y + 1, 2) + math.log10(a.n + 1) + math.ldexp(a.y, a.n) + math.tanh(a.y) + math.deg(math.pi) + math.atan(a.y, 2) + math.fmod(a.y, 2)`},
		"strings":                   {"serial", `local ROWS = { "ab#", "#.c" }`, `a.on = ROWS[a.n % 2 + 1]:sub(a.n, a.n) == "#" or a.kind:upper() == "A" a.u = string.byte(a.kind) + a.name:len()`},
		"the best of some scores":   {"serial", "", `local most = -1 for kind, score in pairs({ c = a.y, a = a.n, b = 2 }) do if score >= most then most, a.kind = score, kind end end`},
		"votes in order of arrival": {"serial", "", `local n = {} for _, _, _, w in space:near(a.n, 3, 3) do n[w.kind] = (n[w.kind] or 0) + 1 end for _, v in pairs(n) do a.y = a.y * 2 + v end`},
		"a list of candidates": {"vector", "", `local free = {} for dx = -1, 1 do for dy = -1, 1 do if grid:walkable(a.n + dx, 1 + dy) then free[#free + 1] = { x = dx, y = dy } end end end
			local cell = free[math.random(#free)] a.x, a.y = cell.x, select(-1, 0, cell.y)`},
		"a copied table":             {"serial", "", `local s = copy(STATS[a.kind]) s.speed = (s.speed or 0) * 2 a.y = s.speed + #s.list`},
		"keys from a list":           {"serial", "", `local t = {} for i, kind in ipairs(KINDS) do t[kind] = i * a.y end a.y = t[a.kind]`},
		"records in a list":          {"serial", "", `local hit = { who = e, at = vec(a.y, 1), { a.kind } } table.insert(res.log, hit) res.log[#res.log + 1] = {} a.y = hit.at.x`},
		"records by entity":          {"serial", "", `res.log[e] = { n = a.n, on = a.on or nil }`},
		"tables in values":           {"serial", "", `ncs.add(e, B{ list = { a.n, { k = a.kind } } })`},
		"a table for a field":        {"serial", "", `if b then b.list = { b.list[2], a.y } end`},
		"formats and patterns":       {"serial", "", `a.name = ("%s-%03d"):format(a.kind:rep(2), a.n) a.y = tonumber(a.name:match("%d+")) a.on = a.name:find("b", 1, true) ~= nil`},
		"vectors from the top level": {"vector", "", `local v = -(a.y * WIND) + WIND + Heir(a.n) a.y = v:dot(WIND) + Heir(1):dot(v)`},
		"recursion":                  {"vector", `local function gcd(p, q) if q == 0 then return p end return gcd(q, p % q) end`, `a.y = gcd(e % 50, a.n + 30)`},
		"a behaviour tree": {"vector", `local function all(...) local nodes = { ... } return function(v) for _, node in ipairs(nodes) do if not node(v) then return false end end return true end end
			local tree = all(function(v) return v.n > 0 end, all(function(v) return v.on end, function(v) v.y = 0 end))`, `tree(a)`},
		"a loop over arguments":   {"vector", `local function total(...) local n = 0 for i = 1, select("#", ...) do n = n + select(i, ...) end return n end`, `a.y = total(a.n, a.y, 3)`},
		"an iterator that counts": {"vector", "", `for i in upto(a.n) do a.y = a.y + i end`},
		"pcall":                   {"vector", "", `local ok, p, q = pcall(both, a.y, table.getn(KINDS)) a.on, a.y = ok, p - q`},
		"types":                   {"serial", `local function size(v) if type(v) == "table" then return v.n end return v end`, `a.y = size({ n = 2 }) + size(a.n) + #tostring(a.on)`},
	} {
		if got := tested(agree(t, name, declaring(c.top, c.body))); got.Mode != c.mode || got.SideExits != 0 || got.Visits < 600 {
			t.Errorf("%s: %s with %d side exits in %d visits, want %s with none", name, got.Mode, got.SideExits, got.Visits, c.mode)
		}
	}
}

func TestIdiomsOfEventsCompileWithoutExits(t *testing.T) {
	t.Parallel()
	for name, body := range map[string]string{
		"two new entities":          `local p, q = ncs.spawn(A), ncs.spawn(B) ncs.add(p, Tag) ncs.add(q, A{ to = p })`,
		"loot after a death":        `local a = ncs.get(ping.who, A) if a then local x = a.x ncs.despawn(ping.who) ncs.spawn(B{ x = x }) res.total = res.total + 1 end`,
		"a status":                  `if ncs.has(ping.who, B) then ncs.get(ping.who, B).x = 1 else ncs.add(ping.who, B) end local a = ncs.get(ping.who, A) a.y = a.y - 1`,
		"splash":                    `for o, _, _, w in space:near(ping.amount % 23, 3, 2) do w.y = w.y - 1 if w.y < -3 then ncs.despawn(o) end end`,
		"a component for a new one": `ncs.add(ncs.spawn(Owned{ by = ping.who }), Tag)`,
		"a numbered log":            `table.insert(res.log, ("%d: %s"):format(#res.log, ping.kind))`,
		"sparks":                    `for i = 1, 3 do ncs.spawn(A{ x = math.random(i) }) end ncs.spawn_many(2, { Tag })`,
	} {
		if got := tested(agree(t, name, system("event = Ping", "ping", body))); got.Mode != "serial" || got.SideExits > got.Visits/20 || got.Visits < 60 {
			t.Errorf("%s: %+v", name, got)
		}
	}
}

func TestOddConstructsAgree(t *testing.T) {
	t.Parallel()
	for name, c := range map[string][2]string{
		"a lookup that is the sum's table":     {`local T = { a = STATS.a, b = STATS.b, c = res.by }`, `res.by[a.kind] = res.by[a.kind] + 1 a.y = T[a.kind].a or 0`},
		"a lookup that becomes that table":     {`local T = { a = {}, b = {}, c = {} } ncs.system("swap", function() if ncs.tick == 2 then T.b = res.by T.c = setmetatable({}, { __index = res.by }) end end)`, `res.by[a.kind] = res.by[a.kind] + 1 a.y = T[a.kind].a or 0`},
		"a store that reaches a uniform":       {`local T, base = { a = {}, b = {}, c = {} }, { v = 1 } local heir = setmetatable({}, { __index = base }) ncs.system("swap", function() if ncs.tick == 2 then T.b = base end end)`, `a.y = heir.v T[a.kind].v = a.n`},
		"a store that changes a global":        {`local T = { a = {}, b = {}, c = {} } ncs.system("swap", function() if ncs.tick == 2 then T.b = _G end end)`, `a.y = G T[a.kind].G = a.n`},
		"two sums that meet":                   {`local T = { a = { total = 0 }, b = { total = 0 }, c = { total = 0 } } ncs.system("swap", function() if ncs.tick == 2 then T.b = res end end)`, `res.total = res.total * 0.5 T[a.kind].total = T[a.kind].total + a.y`},
		"sums that add inherited keys":         {`setmetatable(res.seen, { __index = { p = 1, q = 2 } })`, `if a.n == 3 then res.seen.p = res.seen.p + 1 end if a.n == 2 then res.seen.q = res.seen.q + 1 end`},
		"__len and __call":                     {`local M = { __len = function() return 7 end, __call = function() return 3 end }`, `local t = setmetatable({ 1 }, M) a.y = #t if a.on then a.x = t() end`},
		"a protected metatable":                {`local M = { __metatable = 1, __index = { k = 2 } }`, `a.y = setmetatable({}, M).k`},
		"closures made in a loop":              {"", `local last for i = 1, a.n do local f = function() return i end if last then a.y = a.y + last() end last = f end`},
		"tables that swap in a loop":           {"", `local p, q = { v = 1 }, { v = 2 } for i = 1, a.n do p, q = q, { v = p.v + q.v } p.v = p.v + 1 end a.y = p.v * 100 + q.v`},
		"one table under two names":            {"", `local p, q for i = 1, a.n do local t = { v = i } p = t if i == 2 then q = t end p.v = p.v + 10 end a.y = (p and p.v or 0) + (q and q.v or 0) * 100`},
		"a list of tables made in a loop":      {"", `local all = {} for i = 1, a.n do all[i] = { v = i } end for _, t in ipairs(all) do a.y = a.y * 2 + t.v end`},
		"a table that holds the last":          {"", `local l for i = 1, a.n do l = { v = i, rest = l } end while l do a.y = a.y * 2 + l.v l = l.rest end`},
		"a table out of nested loops":          {"", `local p for i = 1, a.n do for j = 1, i % 3 do local t = { v = i, w = p and p.v } if j == 1 then p = t end t.v = t.v + j end end a.y = p and p.v + (p.w or 9) * 10 or 0`},
		"a table changed after it is kept":     {"", `local p, q for i = 1, a.n do if i % 2 == 1 then p = { v = i } q = p else q.v = q.v * 3 q.late = i end end a.y = p and p.v + (p.late or 0) or 0`},
		"computed keys out of range":           {"", `local t = { [a.n] = 1, 5 } t[a.n * 5 - 1] = 2 t[a.y] = 3 a.y = (t[1] or 0) + (t[4] or 0)`},
		"odd inserts":                          {"", `local t = { 1, 2 } table.insert(t, a.on and 3 or nil) if a.n == 1 then table.insert(t, both(1, 1)) elseif a.n == 2 then table.insert(t, 1, 9) end a.y = #t + t[1]`},
		"holes":                                {"", `local t = {} t[a.n] = 1 t[1] = a.on or nil a.y = #t + select("#", unpack(t))`},
		"results counted":                      {"", `a.y = select("#", maybe(a.n)) + #{ maybe(a.n) } + sum(1, maybe(a.n)) + math.max(0, maybe(a.n))`},
		"a missing result as an argument":      {"", `if a.n == 1 then a.name = type(maybe(a.n)) else a.on = ncs.alive(select(2, maybe(a.n))) end`},
		"too many arguments":                   {"", `a.on = set:contains(e, 1) a.y = set:count(1) + space:count(1, 2, 3, 4) + tagged:count(1) + math.floor(a.y, 1) Ping:emit({}, nil) ncs.alive(e, 1)`},
		"false for an entity":                  {"", `a.to = space:nearest(1, 2, 3, a.on and e)`},
		"odd random bounds":                    {"", `a.y = math.random(-0.5, a.n + 0.5) + math.random(2 ^ 40) + math.random(1, a.on and math.huge or 2)`},
		"odd strings":                          {"", `a.name = a.kind:sub(a.x) .. ("hello"):sub(-a.n, a.x) .. tostring(("ab"):byte(a.n)) .. tostring(a.to) .. ("Ab"):lower()`},
		"a replaced string method":             {`ncs.system("swap", function() if ncs.tick == 2 then string.upper = string.lower end end)`, `a.name = ("Ab"):upper()`},
		"a test that clears what it tested":    {`local function once(v) local function clear() v = nil return true end return function() if v and clear() then return v + 1 end return 0 end end`, `a.y = once(a.on and 1 or nil)()`},
		"keys that leave and come back":        {"", `local t = { p = a.on or nil, q = 1, r = 2 } t.q = nil t.p, t[2] = 3, 4 if a.n > 1 then t.q = 5 end for k in pairs(t) do a.name = a.name:sub(-9) .. k t[k] = nil end`},
		"next with a key that never came":      {"", `local t = { p = a.n < 4 or nil, q = 1 } a.name = next(t, "p")`},
		"a stored table that changes":          {"", `local t = { v = 1 } if a.n > 1 then table.insert(res.log, t) end if a.on then t.v = 2 elseif a.n == 3 then setmetatable(t, STATS) end`},
		"a table stored twice":                 {`ncs.system("same", function() print(res.log[1] == res.log[2]) end)`, `local t = {} table.insert(res.log, t) table.insert(res.log, t)`},
		"a stored table that is read back":     {"", `local t = { v = 1 } if a.on then res.log.last = t end a.on = res.log.last == t`},
		"a stored table with holes":            {`ncs.system("cut", function() for _, t in ipairs(res.log) do t[1] = nil end end)`, `table.insert(res.log, { 1, 2, a.on or nil })`},
		"a kept table that was stored":         {"", `local p for i = 1, a.n do if p then p.v = i end p = { v = 0 } if i == 2 then table.insert(res.log, p) end end`},
		"a table that holds itself":            {"", `local t = {} t.me = a.on and t ncs.add(e, B{ list = { t.me and 1 } }) G = t G = 2`},
		"a field's table, replaced and read":   {"", `if b then if a.on then b.list = { a.y } end a.y = b.list[1] end`},
		"a replaced table that others read":    {"", `if b and a.on then b.list = { a.y } end local w = ncs.get(a.to, B) a.x = w and w.list[1] or 0`},
		"what a field cannot hold":             {"", `if b then b.list = { a.n == 4 and clamp or a.n == 3 and vec(1, 2) or a.n == 2 and KINDS } end`},
		"an append inside an append":           {`local function note(v) table.insert(res.log, v) return -v end`, `res.log[#res.log + 1] = note(a.n)`},
		"appends of nil":                       {"", `res.log[#res.log + 1] = a.on or nil table.insert(res.log, a.n > 2 or nil)`},
		"an operator with an effect in a path": {`local N = setmetatable({}, { __add = function() up = up + 1 return "log" end })`, `res[N + 1][#res[N + 1] + 1] = 1`},
		"a stock name of ncs":                  {"", `if a.n == 3 then table.insert(ncs, 1) ncs[#ncs + 1] = 2 elseif a.n == 4 then ncs.dt = 1 end a.y = ncs.dt`},
		"a metamethod that changes":            {`ncs.system("swap", function() if ncs.tick == 2 then Vec.__mul = Vec.__add elseif ncs.tick == 3 then setmetatable(WIND, nil) end end)`, `a.y = (WIND * (ncs.tick == 1 and 2 or WIND)).x`},
		"__eq with a table from outside":       {"", `a.on = vec(a.n, 0) == WIND`},
		"__eq of a table that was lost":        {"", `local p, q for i = 1, a.n do p = vec(i, 0) q = p end a.on = WIND == q`},
		"what __unm is given":                  {`local N = setmetatable({}, { __unm = function(...) return select("#", ...) end })`, `a.y = -N`},
		"an inherited metamethod":              {`local M = setmetatable({}, { __index = Vec })`, `a.y = (setmetatable({ x = 1, y = 2 }, M) + WIND).x`},
		"odd metatables":                       {"", `a.on = getmetatable(a.n == 0 and a or a.n == 1 and a.kind or a.n == 2 and STATS.c or a.n == 3 and {} or a.y) == nil`},
		"odd formats":                          {"", `a.name = ("%d %5s %q"):format(a.x, a.n < 4 and a.y, a.kind:rep(a.n * 60)) .. select("#", a.kind:find("(b)"))`},
		"errors under pcall":                   {"", `local ok, why = pcall(function() a.y = a.y + 1 a.u = a.n * 100 end) a.on, a.name = ok, why or ""`},
		"endless recursion in a few":           {`local function deep(n) if n == 0 then return 0 end return 1 + deep(n - 1) + fall(n) end`, `a.y = deep(a.n * 5)`},
		"next with a foreign key":              {"", `a.name = next(STATS, a.n == 4 and "z" or a.kind) or "end"`},
		"odd counts to spawn":                  {"", `if ncs.has(e, Tag) then ncs.spawn_many(a.n - 1, B) ncs.spawn_many(1, { A, nil, B }) end`},
		"many spawned before an id is used":    {"", `if ncs.has(e, Tag) then ncs.spawn_many(2, { B }) a.to = ncs.spawn(B) end`},
	} {
		agree(t, name, declaring(c[0], c[1]))
	}
}

func TestIDsInEventsAgree(t *testing.T) {
	for _, first := range []string{"ncs.despawn(ping.who)", "ncs.spawn(B)", "ncs.spawn_many(2, B)", "local p = ncs.spawn(Owned{ by = G > 2 and G or nil })", "ncs.add(ping.who, Owned{ by = G > 2 and G or nil })"} {
		agree(t, first, system("event = Ping", "ping", "if G == 2 then G = ping.who ncs.despawn(G) return end "+first+" res.total = res.total * 0.5 + ncs.spawn(A)"))
	}
}

func TestAFullLogLosesNoEntity(t *testing.T) {
	defer exec.LimitLog(64)()
	for rounds := range 4 {
		agree(t, "full", declaring("", fmt.Sprintf("for i = 1, %d do up = up + i end flag = a.on a.y = 7", rounds)))
	}
}

func TestANestedPassReadsTheEventThatStartedIt(t *testing.T) {
	script := system("event = Ping", "ping", `tagged:each(function(e, a) if e ~= ping.who then a.y = a.y - ping.amount a.kind = ping.kind end end)`)
	agree(t, "captured", script)
	game, _ := open(t, script, runtime.Options{})
	defer game.Close()
	if err := game.Step(); err != nil {
		t.Fatal(err)
	}
	if all := game.Explain(); !strings.Contains(all[len(all)-1].IR, "$ping.amount") {
		t.Errorf("the nested pass is not compiled: %+v", all[len(all)-1])
	}
}

func TestFunctionsThatComeLaterAreCompiledToo(t *testing.T) {
	script := declaring(`local LATE = { a = clamp }
ncs.system("fill", function() if ncs.tick == 2 then LATE.b, LATE.c = function(v) return v + 1 end, function(v) return v * 2 end end end)`,
		`local f = LATE[a.kind] if f then a.y = f(a.y, 1, 2) end`)
	if got := tested(agree(t, "late", script)); got.Mode != "vector" || got.SideExits > 5 {
		t.Errorf("%+v", got)
	}
}

func TestADispatchTableMadeEachTickStaysCompiled(t *testing.T) {
	script := strings.Replace(declaring("local all = ncs.query{ A }", `local by = ncs.tick
local STEP = { a = function(v) v.y = v.y + by end, b = function(v) v.y = v.y * by end, c = function() end }
all:each(function(_, v) STEP[v.kind](v) end)`), "{ A, ncs.optional(B) }, function(e, a, b)", "function()", 1)
	if got := tested(agree(t, "anew", script)); got.Mode != "vector" || got.SideExits > 1 {
		t.Errorf("%+v", got)
	}
}

func TestNearlyEveryEntityExitingIsInterpreted(t *testing.T) {
	if got := tested(agree(t, "nearly", perEntity(`if not ncs.has(e, Tag) then io.write() end`))); got.Mode != "interpreted" {
		t.Errorf("%+v", got)
	}
}

func TestAFunctionThatGrowsWithoutEndIsRefused(t *testing.T) {
	top := "local function f0(v) if v > 1 then return v / 2 end return v + 3 end\n"
	for i := range 14 {
		top += fmt.Sprintf("local function f%d(v) return f%d(f%[2]d(v)) end\n", i+1, i)
	}
	game, _ := open(t, declaring(top, "a.y = f14(a.y)"), runtime.Options{})
	defer game.Close()
	all := game.Explain()
	if got := all[len(all)-1]; got.Mode != "serial" || !strings.Contains(got.Notes[0].Reason, "too large") {
		t.Errorf("%s with %+v", got.Mode, got.Notes)
	}
}

func TestDeepAndLongFunctionsCompile(t *testing.T) {
	var deep, long strings.Builder
	for i := range 6 {
		fmt.Fprintf(&deep, "for i%d = 1, 1 + a.n %% 2 do local v%[1]d = a.on and STATS[a.kind].speed or a.y\n", i)
	}
	deep.WriteString(strings.Repeat("if a.y > i5 then a.y = clamp(a.y - v5, 0, v1) end\n", 10) + strings.Repeat("end ", 6))
	long.WriteString(strings.Repeat("if a.y > a.n then a.y = clamp(a.y / 2, 0, 9) else a.y = a.y + 1 end\n", 300))
	for name, body := range map[string]string{"deep": deep.String(), "long": long.String()} {
		game, _ := open(t, perEntity(body), runtime.Options{})
		if all := game.Explain(); all[len(all)-1].Mode != "vector" {
			t.Errorf("%s: %+v", name, all[len(all)-1].Notes)
		}
		game.Close()
	}
}

func TestARareStoreThatIsReadBackIsNoDependence(t *testing.T) {
	got := tested(agree(t, "memo", declaring("", `local known = res.log[a.kind] if not known then known = { n = a.n } res.log[a.kind] = known end a.y = known.n`)))
	if got.Mode != "vector" || got.SideExits > 10 {
		t.Errorf("%+v", got)
	}
}

func TestEdgesGiveTheRightValue(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ top, body, want string }{
		"a zero read back from a variable": {"", `up = (a.n - a.n) * -1 text = 1 / up`, "inf"},
		"a zero read back from a table":    {"", `res.by[a.kind] = (a.n - a.n) * -1 text = 1 / res.by[a.kind]`, "inf"},
		"__tostring on strings":            {`getmetatable("").__tostring = function(s) return s == "z" and "shown" or s end`, `text = tostring(a.on and "z" or "z")`, "shown"},
		"a hidden metatable of strings":    {`getmetatable("").__metatable = { __index = { upper = string.lower } }`, `text = ("Ab"):upper()`, "AB"},
	} {
		script := declaring(c.top+` ncs.shutdown("result", function() io.write("<", text, ">") end)`, c.body)
		for _, way := range ways {
			if out, _ := play(t, script, way.options); !strings.Contains(out, "<"+c.want+">") {
				t.Errorf("%s, %s: want <%s> in\n%s", name, way.name, c.want, out)
			}
		}
	}
}
