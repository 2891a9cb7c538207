package jit

import (
	"math/rand/v2"
	"regexp"
	"strings"
)

// A generated program is plain Lua. Its variables have a few fixed names, whose
// letter says what they hold, and inner ones shadow outer ones. So any name can be
// used anywhere, and may turn out to be a local, an upvalue or a global.
const prelude = `
local ODD = { 0, 1, -1, 0.5, 2, 3, 7, -2.5, 1e308, 1e-320, 1 / 0, -1 / 0, 0 / 0, 2 ^ 31, 2 ^ 32 + 1, 2 ^ 52, 2 ^ 53, -2 ^ 63, 2 ^ 63, 1 - 2 ^ 31 }
local KEYS = { "x", "y", "k", "alpha", "beta", "a_name_of_more_than_forty_letters_in_a_row", "", "z", "__index", "G" }
local Class, fuel, sum, round = {}, 0, 0, 0
Class.__index = Class
local function new(class, x) return setmetatable({ x = x }, class) end
function Class:get(by) return self.x + by end
function Class:set(x) self.x = x return self end
function Class.__add(p, q) return new(Class, type(p) == "number" and p + q.x or p.x + 1) end
function Class.__unm(p) return new(Class, -p.x) end
function Class.__eq(p, q) return p.x == q.x end
function Class.__lt(p, q) return p.x < q.x end
function Class.__call(self, by, ...) return self.x + by, ... end
function Class.__concat(p, q) return type(p) .. type(q) end
local Heir = setmetatable({ __eq = Class.__eq, __lt = Class.__lt, __add = Class.__add, __unm = Class.__unm, __call = Class.__call }, Class)
Heir.__index = Heir
function Heir:get(by) return Class.get(self, by) * 2 end
local function all(...) return ... end
local function count(...) return select("#", ...) end
local function upto(n) local i = 0 return function() i = i + 1 if i <= n then return i, i * i end end end
local function down(n, v) if n < 1 then return v, n end local r = down(n - 1, v) return r, n end
local function tail(n, ...) if n < 1 then return ... end return tail(n - 1, n, ...) end
local function old(...) return arg and arg.n or 0 end
local function note(n) if n == n and n > -1e9 and n < 1e9 then sum = (sum * 31 + n) % 1000003 end return n end
local rare, Rare = 1, { f = count }
local function seldom(...) return rare + Rare.f(...) + (RARE and 1 or 0) end
local function before(p, q) return p * seldom() % 5 < q * seldom() % 5 end
local BIG = {} for i = 1, 20 do BIG["k" .. i] = i end
local ANY = { 1, "x", true, false, 2.5, "10", { 1, 2 }, new(Class, 1), all, "y", coroutine.create(all), 3, BIG, 0 }
local n1, n2, s1, a1, a2, l1, t1, o1, o2, f1 = 1, 2, "x", nil, 5, { 3, 1, 2 }, {}, new(Class, 1), new(Heir, 2), all
n3, s2, a3, l2, t2, f2 = 3, "beta", "k", {}, { x = 1, y = 2, 7 }, count
local function show(...)
  for i = 1, select("#", ...) do
    local v = select(i, ...)
    if type(v) == "table" then
      io.write("#", #v, getmetatable(v) and "+" or " ")
      for k, item in next, v do io.write(tostring(k), "=", tostring(item), " ") end
    end
    io.write(tostring(v), "; ")
  end
  io.write("\n")
end
`

// A rule has the alternatives for one symbol. Those in leaves end the nesting.
type rule struct{ leaves, branches []string }

func alternatives(text string) []string {
	return regexp.MustCompile(`\s+\|\s+`).Split(strings.TrimSpace(text), -1)
}

// Capitals stand for variables. The statements of a function are $body, or $varargs if it takes "...".
var grammar = map[string][2]string{
	"N": {"n1 | n2 | n3"}, "A": {"a1 | a2 | a3"}, "S": {"s1 | s2"}, "L": {"l1 | l2"}, "T": {"t1 | t2"}, "O": {"o1 | o2"}, "F": {"f1 | f2"},
	// Fuel ends any recursion or loop. It is spent in several ways, so that all sorts of instruction come first.
	"fuelled": {`fuel = fuel - 1 if fuel < 0 then return 0 end | fuel = fuel - 1 if fuel < 0 then return 0 end | repeat fuel = fuel - 1 if fuel < 0 then return 0 end until fuel % 3 > 0`},
	"bounded": {"fuel = fuel - 1 if fuel < -40 then break end"},
	"rounds":  {"$bounded $loop | $loop $bounded"},
	"name":    {"x | y | k | z | k3 | k17"},
	"n": {
		"$N | $N | $N | round | 0 | 1 | 2 | 3 | 0.5 | (-1) | 2147483647 | 4503599627370496 | #$L | #$T | #$S | $O.x | ODD[round % 20 + 1]",
		`($n + $n) | ($n - $n) | ($n * $n) | ($n / $n) | ($n % $n) | ($n % 3) | ($n % -4) | ($n % 0.75) | ($n ^ 2) | ($n ^ $n) | (-$n) | (1 / ($n * 0)) | ($n + 1) | ($n * 65536) |
		math.floor($n) | math.ceil($n) | math.abs($n) | math.sqrt($n) | math.min($n, $n) | math.max($n, $n, $n) | math.fmod($n, $n) | math.atan2($n, $n) | math.floor($n / 2) |
		($b and $n or $n) | ($L[$i] or 0) | (tonumber($a) or 4) | (ODD[$i] or 9) | note($n) | seldom($a) | seldom() | count($many) | select("#", $many) | old($many) | ($f($n, $a, $many)) | ($F($n, $a)) |
		$o:get($n) | ($o($n)) | ($s:byte($i) or 0) | $s:len() | #$t | (down($i, $n)) | (table.remove($L) or 0) | (table.remove($L, $i) or 0) | ("1" + $n) | table.getn($l) | (BIG["k" .. $i] or 0)`,
	},
	"i": {"1 | 2 | 3 | 0 | round % 4 | round % 7 + 1 | #$L | #$L % 5 + 1", "(math.floor(math.abs(math.max(-9, math.min(9, $n)))) % 6)"},
	"s": {
		`$S | $S | ("x") | ("y") | ("") | ("10") | KEYS[round % 10 + 1]`,
		`($s .. $n):sub(-9) | ($s .. "," .. $s):sub(1, 30) | type($a) | tostring($n) | tostring($b) | ("k" .. $i) | $s:upper() | ($b and $s or $s) | (KEYS[$i] or "k") | ("%s"):format($s) | (new(Class, 1) .. $n)`,
	},
	"b": {
		"true | false | round % 2 == 0 | round % 5 == 3 | round > 6 | $N < $N | not $A",
		`($n < $n) | ($n <= $n) | ($n == $n) | ($n ~= $n) | ($n > $n) | ($s == $s) | ($s < $s) | ($s >= $s) | ($a == $a) | ($a ~= nil) | (not $a) | ($b and $b) | ($b or $b) |
		($o == $o) | ($o < $o) | ($o <= $o) | ($t == $t) | rawequal($t, $t) | ($f == $f) | (type($a) == "number") | (getmetatable($t) == Class)`,
	},
	"key": {`$i | $i | $s | "x" | "y" | round * 4096 | -1 | 1.5 | true | $O | $T`},
	"a": {
		"$A | $A | nil | $N | $S | $T | $O | true | false | ANY[round % 15 + 1] | $T.$name | BIG.$name",
		`$n | $n | $s | $b | $t | $o | $l | $f | $t[$key] | $T[$a] | ($a or $a) | ($a and $a) | ($b and $a or nil) | rawget($t, $key) | (next($t)) | (all($many)) | ANY[$i] | $o.$name | getmetatable($t) | (select($i + 1, $many))`,
	},
	"many": {
		"$A | $N, $A | $rest | $N, $rest | all()",
		`$a, $a | $a, $many | all($many) | $F($n, $a, $many) | unpack($l, 1, $i) | unpack({ $a, $a }) | unpack(ANY, 1, $i * 2) | tail($i, $a) | down($i, $a) | select(2, $a, $many) | select(-1, $a, $many) |
		next($t) | pcall($f, $n, $a) | $o($n, $a) | math.modf($n) | $s:find("x", 1, true) | $s:byte($i) | table.remove($L) | assert($n, $a) | unpack({ $a, $many })`,
	},
	"l": {"$L | $L | ({}) | ({ 1, 2 })", "({ $n }) | ({ $n, $n, $n }) | ($b and $l or $l) | ({ unpack($L, 1, math.min(#$L, 3)) })"},
	"t": {
		"$T | $T | $T | ({})",
		`({ x = $a, y = $a }) | ({ y = $n, x = $n }) | ({ $a, $a, $a }) | ({ $many }) | ({ $a, k = $t, [$key] = $a }) | ({ 1, nil, 3, $a }) | ($b and $t or $t) | setmetatable({ $name = $a }, $meta) |
		({ a = 1, b = 2, c = 3, d = 4, e = 5, f = 6, g = 7, h = 8, x = $a, y = $n })`,
	},
	"meta": {
		"nil | Class | Heir | { __index = BIG } | { __index = ANY, __newindex = BIG, __len = count }",
		`{ __index = function(t1, a1) $fuelled $body return $a end } | { __newindex = function(t1, a1, a2) $fuelled $body if a1 == 1 then rawset(t1, a1, a2) end end } |
		{ __index = $t } | { __eq = Class.__eq, __index = Class } | { __eq = o1, __lt = function(t1, t2) $fuelled $body return $a end } | { __index = rawget, __newindex = rawset }`,
	},
	"o": {"$O | $O | new(Class, $N) | new(Heir, 1)", "new(Class, $n) | new($b and Class or Heir, $n) | ($o + $o) | ($n + $o) | (-$o) | $o:set($n) | ($b and $o or $o)"},
	"f": {
		"$F | $F | all | count",
		`(function(n1, a1) $fuelled $body return $n, $many end) | (function(n2, a2, ...) $fuelled $varargs return $n end) | (function(n3) $fuelled $body return $F($n, $a) end) | (function(n1) n2 = n2 + 1 return n1 + $N end)`,
	},
	"statement": {
		`$N = $n | $N = $n | $N = $N + 1 | $A = $a | $A = $a | $S = $s | $L = $l | $T = $t | $O = $o | note($n) | note($n) | $T.$name = $a | $T[$key] = $a | $T[$i] = nil | $O.x = $n |
		local $N = $n | local $N = $n | local $A = $a | local $A, $A, $A = $many | local $S = $s | local $L = $l | local $T = $t | local $T = $t | local $O = $o |
		$N, $N = $n, $n | $A, $T.$name = $many | $T, $T = $t, $t | show($many) | print($a, $n) | $T[#$T + 1] = $a | table.insert($T, $a) | rawset($T, $key, $a) | BIG[$s] = $b and $n or nil |
		if #$L < 20 then table.insert($L, $n) end | if #l1 < 20 then l1[#l1 + 1] = $n end | if #$L < 20 then table.insert($L, 1, $n) end | $F($n, $a) | setmetatable($O, $b and Class or Heir) |
		setmetatable($T, $meta) | _G[$b and "n3" or "G"] = $n | table.sort($L) | table.sort($L, before) show($L) |
		if round % 4 == 3 then rare = round end | if round == 7 then Rare.f = old end | if round % 5 == 4 then RARE = not RARE and {} or nil end | Heir.$name = $b and $n or nil`,
		`if $b then $block end | if $b then $block else $block end | if $a then $block elseif $b then $block else $block end | do $block end |
		for $N = 1, $i do $rounds end | for $N = $i, 1, -1 do $loop end | for $N = 0.5, 2, $b and 0.75 or -1 do $loop end | for $N = $n, $n, $n do $rounds end | for $N = 2147483646, 2147483649 do $loop end |
		for $N, $N in ipairs($l) do $rounds end | for $N, $A in ipairs({ $a, $t, $a }) do $loop end | for _, $T in ipairs({ { x = $n }, $t }) do $loop end | for $A, $A in pairs($t) do $rounds end |
		for a1, a2 in next, $T do $bounded $T[a1] = $b and a2 or nil end | for $N, $N in upto($i) do $loop end | for n1 in function(_, n1) $fuelled $body if n1 < 3 then return n1 + 1 end end, nil, 0 do $rounds end |
		for $A, $A in pairs($t) do while $b do $rounds end $bounded end | for $N = $i, $i do repeat $rounds until $b $bounded end | for $A in pairs($t) do end | for _ in ipairs($t) do end | for $N = 1, $i do end | while true do $rounds end |
		while $b do $rounds end | repeat $rounds until $b | for _ = 1, 2 do if $b then goto continue end do $block end ::continue:: end | if $b then return $n, $many end |
		$F = $f | local $F = $f | local function f1(n1, a1) $fuelled $body return $b and n1 + f1($n, $a) or $n end | function Heir:get(n1) $fuelled $body return self.x - n1 end |
		show(pcall(function(...) $varargs $fault $end, $many)) | print(xpcall(function() $body $fault end, debug.traceback)) | if round % 5 == 4 then $fault end |
		table.sort($l, function(n1, n2) $fuelled $body return n1 > n2 end) | print(debug.traceback($s), debug.getinfo(1, "l").currentline) |
		do local co = coroutine.wrap(function(...) for n1 = 1, 2 do $varargs $A = coroutine.yield($many) end $end) show(co($many)) show(co($a)) end`,
	},
	"fault": {`$A = $A.x.y | $N = $A + $n | $S = $s .. $A | $N = #$A | $A($n) | $A = $a < $a | error($s) | error($t) | error($s, 2) | $N = -$A | $T[$A] = 1 | $T[0 / 0] = 1 | $O:missing($n) | $A.x = 1 |
		for n1 = $a, $a do break end | for _ in $a do break end | for _ in pairs($a) do end | assert($a, $s) | $N = math.floor($a) | table.insert($a, $n) | setmetatable($a, $a and nil) | $A = select($n, 1) | $A = next($T, $a)`},
}

// counting replaces some of the grammar, for programs of loops and whole numbers, which the compiler keeps as integers.
var counting = map[string][2]string{
	"n": {
		"$N | $N | $N | $N | 1 | 2 | (-3) | 0 | round | #$L | 1073741824 | 67108865 | ($S:byte(1) or 0)",
		`($n + $n) | ($n - $n) | ($n * $n) | ($N * $N * $N) | ($N + 1) | ($N - 1) | (-$n) | ($n % $n) | ($n % 4) | ($n % -3) | ($n / $n) | math.floor($n / 2) | math.floor($n) | math.abs($n) |
		math.min($n, $n) | math.max($n, $n) | ($L[$n] or 0) | (ODD[$n] or 1) | ($b and $n or $n) | note($n) | (down(2, $n))`,
	},
	"b": {"$N == $N | $N < $N | $N ~= 2 | $N >= 1 | $N <= round % 5", "$n == $n | $n < $n | $n >= $n | $n ~= $n | ($b and $b) | ($b or $b) | not ($b)"},
	"statement": {
		`$N = $n | $N = $N | local $N = $n | local $N = $N | note($n) | note($N) | io.write($n, " ") | $N, $N = $N, $n | $T[$n % 9 == $N and 1 or $i] = $N | $A = $N | local $T = { $N, x = $n } | $A = $T.x |
		if $b then n1 = n1 + 1 end | if $b then n2 = n2 - 0.5 end | if $b then else n3 = n3 + 1 end | if l1[n1] then l1[n1] = $n end | $F = function() return $N end | note($F(1) or 0)`,
		`for $N = 1, 3 do $loop end | for $N = 0, $i do $rounds end | for $N = $n, $n do $rounds end | for $N = n1 - 1, n1 + 1 do $rounds end | for $N = $n, $n, -1 do $rounds end |
		for $N = $i, -4, -3 do $loop end | for $N = 1073741823, 1073741824 + round % 3 do $loop end | for $N = -1073741824, 1073741824, 1073741824 do $loop end | for $N = 1, round * 400, 1000 do $loop end |
		for $N = $N, 4, $b and 1 or 2 do $rounds end | for $N = 1, #$L do $rounds end | for $N in ipairs($l) do $rounds end | while $b do $rounds end | if $b then $block else $block end`,
	},
}

func parse(grammars ...map[string][2]string) map[string]rule {
	all := map[string]rule{}
	for _, grammar := range grammars {
		for symbol, texts := range grammar {
			r := rule{leaves: alternatives(texts[0])}
			if texts[1] != "" {
				r.branches = alternatives(texts[1])
			}
			all[symbol] = r
		}
	}
	return all
}

var generalRules, countingRules = parse(grammar), parse(grammar, counting)

type generator struct {
	*rand.Rand
	// rules has only some of all the alternatives, so that those meet each other often.
	all, rules map[string]rule
	out        strings.Builder
	// budget counts down the statements that may nest.
	budget    int
	hasVararg bool
}

// generate returns a program that follows the prelude.
func generate(seed uint64) string {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 2)), all: generalRules, rules: map[string]rule{}}
	if g.IntN(3) == 0 {
		g.all = countingRules
	}
	g.budget = 1 + g.IntN(7)
	g.expand("local function work(n1, a1, ...)\n", 0)
	for _, local := range []string{"n2 = round", "f1 = count", "n3 = $n", "a2 = $a", "s1 = $s", "l1 = $l", "t1 = $t", "o1 = $o", "t2 = $t"} {
		if g.IntN(2) == 0 {
			g.expand("local "+local+"\n", 1)
		}
	}
	g.expand("$varargs $varargs return $many, $T, $A, $N end\n", 3)
	g.expand(g.pick([]string{
		"for i = 1, 12 do round, fuel = i, 30 show(pcall(work, i % 4, ANY[i])) end",
		"for i = 1, 12 do round, fuel = i, 30 show(pcall(work, ODD[i + 8], nil, i, i)) end",
		// So many arguments keep the function itself in the interpreter.
		"for i = 1, 12 do round, fuel = i, 30 show(pcall(work, i, unpack(ANY, i, i + 33))) end",
		"for i = 0, 12, 6 do print(pcall(function() for k = i, i + 5 do round, fuel = k, 30 $A, $A = work(k, $A) end end)) end",
	})+"\nshow(sum, n1, n2, n3, s1, s2, a1, a2, a3, l1, l2, t1, t2, o1, o2, BIG)\n", 0)
	return g.out.String()
}

func (g *generator) pick(choices []string) string { return choices[g.IntN(len(choices))] }

func (g *generator) rule(symbol string) rule {
	some := func(all []string) (kept []string) {
		if len(all) < 8 {
			return all
		}
		for range 3 + g.IntN(len(all)) {
			kept = append(kept, g.pick(all))
		}
		return kept
	}
	if _, chosen := g.rules[symbol]; !chosen {
		g.rules[symbol] = rule{some(g.all[symbol].leaves), some(g.all[symbol].branches)}
	}
	return g.rules[symbol]
}

func (g *generator) block() {
	for range 1 + g.IntN(3) {
		r := g.rule("statement")
		if g.budget > 0 && g.IntN(2) == 0 {
			g.budget--
			g.expand(g.pick(r.branches)+";\n", 2)
		} else {
			g.expand(g.pick(r.leaves)+";\n", g.IntN(2)+min(g.budget, 1))
		}
	}
}

func (g *generator) expand(template string, depth int) {
	defer func(outer bool) { g.hasVararg = outer }(g.hasVararg)
	for {
		text, rest, found := strings.Cut(template, "$")
		if g.out.WriteString(text); !found {
			return
		}
		template = strings.TrimLeft(rest, "abcdefghijklmnopqrstuvwxyzAFLNOST")
		g.symbol(rest[:len(rest)-len(template)], depth)
	}
}

func (g *generator) symbol(name string, depth int) {
	switch name {
	case "rest":
		g.out.WriteString(map[bool]string{true: "...", false: "nil"}[g.hasVararg])
	case "body", "varargs": // until the template ends
		g.hasVararg = name == "varargs"
		g.block()
	case "end":
		g.hasVararg = false
		g.out.WriteString("end")
	case "block":
		g.block()
	case "loop":
		if g.block(); g.IntN(4) == 0 {
			g.expand("if $b then break end\n", 1)
		}
	default:
		r := g.rule(name)
		if depth > 0 && len(r.branches) > 0 && g.IntN(3) > 0 {
			g.expand(g.pick(r.branches), depth-1)
		} else {
			g.expand(g.pick(r.leaves), max(depth-1, 0))
		}
	}
}
