package jit

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/ncsrun/ncs/internal/lua51"
)

// repeated numbers the copies of a pattern, where it has a #.
func repeated(count int, pattern, separator string) string {
	copies := make([]string, count)
	for i := range copies {
		copies[i] = strings.ReplaceAll(pattern, "#", strconv.Itoa(i+1))
	}
	return strings.Join(copies, separator)
}

// corners are programs that pass one of the compiler's bounds, or break what it took for granted.
var corners = map[string]string{
	"more values than slots": "local function f(n) local " + repeated(150, "v#", ",") + " = " + repeated(40, "n + #", ",") + " " + repeated(150, "v# = (v# or n) * 2", " ") +
		" for i = 1, 3 do n = n + " + repeated(150, "v#", "+") + " end return n end for i = 1, 5 do print(f(i)) end",
	"more constants than operands": "local function f(n, t) local s = 0 " + repeated(300, "s = s + n * #.5", " ") + " return -s, -t, t.last end " +
		"for i = 1, 5 do print(f(i, setmetatable({ last = i }, { __unm = function(t) return 'minus' end, __sub = error }))) end",
	"a long constructor": "for i = 1, 6 do local t = {" + repeated(120, "i + #", ",") + "} print(#t, t[120]) end",
	"many arguments":     "local function f(...) return select('#', ...), (select(40, ...)) end for i = 1, 5 do print(f(" + repeated(40, "i", ",") + ")) end",
	"many results": `local function f(n, ...) if n == 0 then return ... end return 1, f(n - 1, n, ...) end
		for i = 1, 140, 7 do print(select("#", f(i)), (select(-1, f(i)))) end`,
	"every count of arguments": `local function f(...) local s = 0 for i = 1, select("#", ...) do s = s + select(i, ...) end return s end
		local t = {} for i = 1, 40 do t[i] = i print(f(unpack(t)), pcall(f, unpack(t))) end`,
	"many kinds at a join": `local kinds = { 1, "s", true, false, {}, print, 2.5, coroutine.create(function() end) }
		local function pick(i) local v = kinds[i % 9] return type(v) ~= "nil" and v or nil end
		for i = 1, 700 do local a, b, c = pick(i), pick(math.floor(i / 9)), pick(math.floor(i / 81))
		  local t = i % 2 == 0 and { a } or { x = b, c } for _ = 1, 2 do a, b, c = b, c, a end io.write(type(a), type(b), type(c), #t) end`,
	"chains of tail calls": `local odd local function even(n, t) if n == 0 then return select(2, debug.traceback():gsub("tail call", "")), t end return odd(n - 1, { t, n }) end
		function odd(n, t) if n == 0 then error("odd", 2) end return even(n - 1, t) end
		local function a(m, n) if m == 0 then return n + 1 elseif n == 0 then return a(m - 1, 1) end return a(m - 1, a(m, n - 1)) end
		for i = 0, 40, 2 do local text, t = even(i) print(text, t and t[2], a(2, i), pcall(function() return (even(i + 1)) end)) end`,
	"remainders of every size": `local xs = { 0, 1, -1, 2.5, -2.5, 299.99999999999994, -1e-20, 5e-324, -5e-324, 2^52, -2^53 - 2, 3e18, 1e300, 1/0, 0/0, 7, -300, 0.1 }
		for _, a in ipairs(xs) do io.write(("%.17g "):rep(4):format(a % 300, a % 4, a % -8, a % 1)) for _, b in ipairs(xs) do io.write(("%.17g "):format(a % b)) end end`,
	"pairs over lists with holes": `for n = 0, 12 do local t = { [0] = "zero", [-1] = "minus", [2.5] = "half", x = n } for i = 1, n do t[i] = i % 5 > 0 and i or nil end
		  for k, v in pairs(t) do io.write(k, "=", v, " ") if k == 2 then t[3] = nil end end end`,
	"a stack that shrinks": `local t = {} for round = 1, 3 do for i = 1, 3000 do t[i] = i end t[3000] = nil local s = 0
		  for i = 1, 3002 do s = s + (table.remove(t) or 0.5) + #t end print(s, next(t)) t.x = round end`,
	"many functions at a call": "local fs = {" + repeated(40, "function(n) return n + # end", ",") + "} local s = 0 for i = 1, 200 do s = fs[i % 40 + 1](s) end print(s)",
	"many metatables": `local ts = {} for i = 1, 30 do ts[i] = setmetatable({}, i % 7 > 0 and { __index = { v = i } } or nil) end
		for i = 1, 90 do io.write(ts[i % 30 + 1].v or "-", " ") end`,
	"a long chain of classes": `local t = { v = 1 } for i = 1, 20 do t = setmetatable({}, { __index = t, __newindex = t }) for k = 1, 2 do t.v = t.v + 1 t.w = k end print(t.v, rawget(t, "w")) end`,
	"names in maps of every size": `local t = {} for i = 1, 2100 do t["k" .. i] = i if i % 3 == 0 then t.k2, t.k1 = t.k1, t.k2 t.k5 = not t.k5 and i or nil end
		  if i < 70 or i % 100 == 0 then print(t.k1, t.k2, t.k5, t.k40, t.none) end end`,

	"a global changed by every means": `F = function() return 0 end
		local function to(n) return function() return n end end
		local means = { function(f) F = f end, function(f) rawset(_G, "F", f) end, function(f) _G["f" and ("f"):upper()] = f end, function(f) pcall(rawset, _G, "F", f) end,
		  function(f) coroutine.wrap(function() F = f end)() end, function(f) table.sort({ 1, 2 }, function() F = f end) end, function(f) ("a"):gsub(".", function() F = f end) end,
		  function(f) loadstring("F = ...")(f) end, function(f) setmetatable({}, { __newindex = _G }).F = f end, function(f) tostring(setmetatable({}, { __tostring = function() F = f return "" end })) end,
		  function(f) table.foreach({ F = f }, function(k, v) _G[k] = v end) end }
		for m = 1, #means do
		  loadstring("local change, to = ... for i = 1, 9 do if i % 4 == 0 then change(to(i)) end io.write(F()) end")(means[m], to)
		end`,
	"a field changed by a Go metamethod": `local t = setmetatable({}, { __call = rawset, __newindex = rawset, __index = function() return print end })
		for i = 1, 9 do if i == 4 then t("f", type) elseif i == 7 then t.g = type end print(t.f == type, t.g == type) end`,
	"a field changed by a Go iterator": `local t = { f = print } for i = 1, 6 do if i == 4 then for _ in setmetatable, t, { __index = { g = type } } do break end end print(t.g) end`,
	"an upvalue changed by its owner": `local n = 1 local function get() return n end
		local function sum() local s = 0 for i = 1, 4 do s = s + get() end return s end
		for i = 1, 6 do print(sum()) n = n * 2 end local a a, n = 1, 7 print(sum())`,
	"an upvalue of a suspended coroutine": `local get local co = coroutine.wrap(function() local n = 0 get = function() return n end while true do coroutine.yield() n = n + 1 end end)
		co() for i = 1, 9 do if i % 3 == 0 then co() end print(get()) end`,
	"an upvalue changed between two sorts": `local t, by = {}, "x" for i = 1, 9 do t[i] = { x = i, y = -i } end KEY = {}
		local function before(p, q) return KEY and p[by] < q[by] or not KEY and p[by] > q[by] end
		local function sorts(...) -- so many arguments keep it interpreted
		  table.sort(t, before) local first = t[1].x by = "y" table.sort(t, before) local second = t[1].x KEY = nil table.sort(t, before) print(first, second, t[1].x)
		end
		sorts(` + repeated(40, "#", ",") + `)`,
	"an environment": `X = 1 local function f() return X end for i = 1, 9 do if i % 3 == 0 then setfenv(f, { X = i }) end print(f()) end
		local function g() for i = 1, 9 do if i == 5 then setfenv(1, { X = 5, print = print }) end print(X) end end g()`,
	"the metatable of strings": `local s = "a" for i = 1, 9 do if i == 3 then string.len = string.upper elseif i == 6 then getmetatable("").__index = { len = type } end print(s:len()) end`,
	"a protected metatable":    `local t = setmetatable({}, { __metatable = "no" }) for i = 1, 4 do print(getmetatable(t), pcall(function() setmetatable(t, nil) end)) end`,
	"callable metamethods": `local call = setmetatable({}, { __call = function() return true end })
		local meta = { __eq = call, __lt = call, __add = call, __call = call } local p, q = setmetatable({}, meta), setmetatable({}, meta)
		for i = 1, 4 do print(pcall(function() return p == q end)) print(pcall(function() return p < q end)) print(pcall(function() return p + q end)) print(pcall(function() return p() end)) end`,
	"userdata": `local u = newproxy(true) local v = newproxy(u) local meta = getmetatable(u)
		for i = 1, 9 do if i == 4 then meta.__eq, meta.__len, meta.__index = function() return true end, function() return 3 end, { x = 1 } elseif i == 7 then debug.setmetatable(u, nil) end
		  print(u == v, pcall(function() return #u + u.x end)) end`,
	"leaving from inside metamethods": `local F = print local meta = {}
		local function upset(v) if v % 3 == 0 then rawset(_G, "G", function() return v end) end return G() end G = function() return 0 end
		function meta.__lt(p, q) return upset(p.v) > 4 end function meta.__newindex(t, k, v) upset(v) end function meta.__index(t, k) return upset(t.v) end
		local function step(_, i) if upset(i) and i < 7 then return i + 1, i end end
		for _, body in ipairs{ "print(t < t)", "t.k = i", "print(t.k)", "for a, b in step, nil, i do print(a, b) end" } do
		  G = function() return 0 end
		  loadstring("local meta, step = ... for i = 1, 7 do local t = setmetatable({ v = i }, meta) " .. body .. " end")(meta, step) end`,
	"a table that exists only at an error": `for i = 1, 5 do print(pcall(function() local t = { x = i } local pair = { t, t } local function get() return pair end
		  if i > 3 then error(pair[1] == get()[2] and t.x) end return t.x end)) end`,
	"a loop whose bounds change kind": `for _, b in ipairs{ { 1, 3, 1 }, { 1, 2.5, 1 }, { "1", "2", "1" }, { 2 ^ 30 - 1, 2 ^ 30 + 1, 1 }, { 2 ^ 53 - 2, 2 ^ 53 - 1, 1 }, { 3, 1, -1 }, { 0 / 0, 1, 1 }, { 1, 0 / 0, 1 }, { 1, {}, 1 } } do
		  print(pcall(function() for i = b[1], b[2] do io.write(i * i * i, " ", -i % 7, " ", 1 / (i * 0), " ") end for i = b[1], b[2], b[3] do io.write(i, " ") end end)) end`,
	"a loop that starts with a loop": `local function f(t) for _ in pairs(t) do end for _, v in pairs(t) do while v > 0 do v = v - 1 io.write(v) end end end
		for _, t in ipairs{ { 1 }, { x = 2 }, { 3, y = 1 }, {} } do pcall(f, t) end`,
	"holes": `for i = 1, 64 do local t = { 1, 2, 3, 4 } for k = 1, 6 do if math.floor(i / 2 ^ (k - 1)) % 2 == 1 then t[k] = k > 4 and k or nil end end
		  local u = { 1, nil, 3, nil } u[5] = nil u[4] = i % 2 == 0 and 4 or nil u[3] = nil print(#t, #u, unpack(t)) table.insert(t, 9) print(#t, table.remove(t), #t) end`,
	"far items": `local t = {} for i = 1, 300 do t[i * 37 % 301] = i if i % 3 == 0 then t[#t + 1] = 0 end io.write(#t, " ", t[150] or "-", " ") end for k, v in pairs(t) do io.write(k, "=", v, " ") end`,
	"sorting": `local t = {} for i = 1, 50 do t[i] = i * 37 % 50 end
		for n = 1, 4 do local calls = 0 print(pcall(table.sort, t, function(p, q) calls = calls + 1 if calls == n * 60 then error("at " .. p) end if calls == 20 then rawset(_G, "type", type) end return p > q end)) print(unpack(t)) end
		table.sort(t, function(...) return arg[1] < arg[2] end) table.sort(t, function(p, q) return (function() return p % 7 < q % 7 end)() end) print(unpack(t))`,
	"yields from inlined calls": `local function wait(n) for i = 1, n do coroutine.yield(i) end return n end local function deep(n) if n == 0 then return wait(2) end return 1 + deep(n - 1) end
		local co = coroutine.create(function() local t = { n = 0 } for i = 1, 6 do t.n = t.n + deep(i) end return t.n end)
		repeat print(coroutine.resume(co)) print(debug.traceback(co)) until coroutine.status(co) == "dead"`,
	"tracebacks": `local function leaf(n) if n > 4 then print(debug.traceback("here"), debug.getinfo(2, "nl").name, debug.getinfo(3, "l").currentline) end return n end
		local t = setmetatable({}, { __index = function(_, n) return leaf(n) + 1 end })
		local function tail(n) return leaf(n) end local function deep(d, n) if d == 0 then return t[n] + tail(n) end return 1 + deep(d - 1, n) end
		for i = 1, 6 do deep(i * 5, i) end local function fail(n) return t[n].x end for i = 1, 3 do t[i] = {} end for i = 1, 4 do fail(i) end`,
	"long recursion that ends": `local function sum(n) if n == 0 then return 0 end return n + sum(n - 1) end local function loop(n) if n > 0 then return loop(n - 1) end return "done" end
		print(sum(15000), loop(100000), coroutine.wrap(sum)(3000))`,
	"code without end": `local s = 0 for i = 1, 9000 do s = s + loadstring("return " .. i)() end print(s)`,
}

func TestCornersAgreeWithTheInterpreter(t *testing.T) {
	for name, program := range corners {
		t.Run(name, func(t *testing.T) {
			hotAfter := []int{0, 3}
			if name == "code without end" {
				hotAfter = []int{3}
			}
			if out := agree(t, "corner", program, hotAfter...); strings.Contains(out, "stack traceback") != (name == "tracebacks" || name == "yields from inlined calls") {
				t.Errorf("it printed %.500q", out[max(0, len(out)-500):])
			}
		})
	}
}

// An overflow ends the script, and must do so at the interpreter's depth and with its traceback.
func TestTheStackOverflowsWhereTheInterpretersDoes(t *testing.T) {
	for name, recursion := range map[string]string{
		"plain":        `local function f(n) return 1 + f(seen(n)) end f(1)`,
		"mutual":       `local function even(n) return (odd(seen(n))) end function odd(n) return (even(n + 1)) end even(1)`,
		"wide frames":  `local function f(n, ...) local a = n return 1 + f(seen(n), ` + repeated(30, "a", ",") + `) end f(1)`,
		"under pcall":  `local function f(n) return select(2, pcall(f, seen(n))) end f(1)`,
		"a metamethod": `local t = setmetatable({}, { __index = function(t, n) return t[seen(n)] + 1 end }) print(t[1])`,
		"coroutines":   `local function f(n) return (coroutine.wrap(f)(seen(n))) end f(1)`,
		"in coroutine": `local function f(n) return 1 + f(seen(n)) end coroutine.wrap(f)(1)`,
		"an order":     `local function f(n) table.sort({ 1, 2 }, function() f(seen(n)) end) end f(1)`,
	} {
		var results []string
		for _, hotAfter := range []int{never, 0, usualHotAfter} {
			m := start(t, hotAfter, lua51.Options{})
			failure, _ := errors.AsType[*lua51.Error](m.run(t, "local function seen(n) DEEPEST = n return n + 1 end\n"+recursion))
			if failure == nil {
				t.Fatalf("%s ended", name)
			}
			results = append(results, fmt.Sprintln(m.L.GetGlobal("DEEPEST"), failure, failure.Traceback))
			if m.Close(); !strings.Contains(failure.Message, "stack overflow") || results[len(results)-1] != results[0] {
				t.Errorf("%s, hot after %d: %s", name, hotAfter, firstDifference(results[len(results)-1], results[0]))
			}
		}
	}
}
