package lua51_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/ncsrun/ncs/internal/lua51/reference"
)

var (
	programCount = flag.Int("programs", 300, "how many generated programs to compare with lua5.1")
	firstProgram = flag.Int("first-program", 0, "the seed of the first generated program")
)

// statementDepth is how deeply a statement's expressions nest.
const statementDepth = 3

const prelude = `
function id(...) return ... end
function describe(v, nested)
  if type(v) == "table" and not nested then
    local parts = {}
    for _, k in ipairs{ 0, 1, 2, 3, 50, 51, 52, 101, "x", "y", "k", "j" } do parts[#parts + 1] = describe(v[k], true) end
    return "{" .. table.concat(parts, " ") .. "}"
  end
  if type(v) == "table" or type(v) == "function" then return type(v) end
  return v == 0 and "0" or tostring(v)
end
function show(...)
  for i = 1, select("#", ...) do io.write(describe((select(i, ...))), ";") end
  io.write("\n")
end
function seen(v) io.write("<", describe(v), ">") return v end
function callKept()
  if #kept > 0 and not busy then busy = true show(pcall(kept[#kept])) busy = false end
end
object = { echo = function(self, ...) return ... end }
function run(seed, program)
  A, N, T, L, R, kept = nil, 1, "g", { 5, 6 }, {}, {}
  print("program", seed)
  show(pcall(program, 1, nil, "three"))
  for _, f in ipairs(kept) do show(pcall(f)) end
  show(A, N, T, L, R)
end
`

var simpleStatements = []string{
	"$A = $a", "$A = $a", "$N = $n", "$T = $t", "$L = $l", "$R = $r", "$R.x = $a", "$R[$n % 3] = $a",
	"$A, $A = $*", "$A, $A, $A = $*", "$N, $N = $n, $n", "$A, $R.y, $N = $a, $a, $n", "$R.x, $R = $a, $r", "$N, $R[$N % 3] = $n, $a",
	"$A = $a, $*", "show($*)", "show($N, $T, $L, $R, $A)", "table.insert($L, $n)", "table.insert($L, 1, $n)", "show(table.remove($L))",
	"table.sort($L)", "callKept()",
}

// faultyStatements often fail. Their messages are compared too.
var faultyStatements = []string{"show($A.x)", "show($A + $n)", "show($t .. $A == '')", "show(#$A)", "$A()", "show($A < $n)", "error($t)", "error({ x = $a })", "show(-$A)", "$R.y.z = 1"}

func (g *generator) block(depth int) string {
	defer func(outer int) { g.variables = g.variables[:outer] }(len(g.variables))
	return g.statements(depth)
}

func (g *generator) statements(depth int) string {
	var text strings.Builder
	for range 1 + g.IntN(3+depth) {
		text.WriteString(g.statement(depth) + ";\n")
	}
	return text.String()
}

func (g *generator) statement(depth int) string {
	switch roll := g.IntN(20); {
	case roll < 4:
		return g.declaration()
	case roll < 5 && g.inLoop:
		return g.expand("if $a then break end", 1)
	case roll < 7 && depth > 0:
		return "if #kept < 12 then kept[#kept + 1] = " + g.function(0, false, "") + " end"
	case roll < 13 && depth > 0:
		return g.compound(depth - 1)
	}
	return g.expand(g.pick(simpleStatements...), statementDepth)
}

func (g *generator) declaration() string {
	if g.IntN(3) == 0 {
		values := g.expressions(1+g.IntN(3), statementDepth)
		return fmt.Sprintf("local %s, %s = %s", g.declare(anyKind, false), g.declare(anyKind, false), values)
	}
	k := kind(g.IntN(int(kinds)))
	value := g.expression(k, statementDepth)
	if g.IntN(4) == 0 {
		return fmt.Sprintf("local %s = %s", g.variable(k, true), value)
	}
	return fmt.Sprintf("local %s = %s", g.declare(k, false), value)
}

func (g *generator) function(depth int, withParameters bool, last string) string {
	defer func(outer generator) {
		g.variables, g.vararg, g.inLoop = g.variables[:len(outer.variables)], outer.vararg, outer.inLoop
	}(*g)
	g.vararg, g.inLoop = g.IntN(2) == 0, false
	var parameters []string
	if withParameters {
		parameters = []string{g.declare(anyKind, false), g.declare(anyKind, false)}
	}
	if g.vararg {
		parameters = append(parameters, "...")
	}
	return "function(" + strings.Join(parameters, ", ") + ")\n" + g.statements(depth) + g.expand(last+"\nreturn $* end", 2)
}

func (g *generator) compound(depth int) string {
	switch g.IntN(9) {
	case 0:
		return g.expand("if $a then\n", 2) + g.block(depth) + g.expand("elseif $a then\n", 2) + g.block(depth) + "else\n" + g.block(depth) + "end"
	case 1:
		return "do\n" + g.block(depth) + "end"
	case 2:
		return "show(pcall(" + g.function(depth, true, g.pick(faultyStatements...)) + g.expand(", $*))", 1)
	case 3:
		return "show(xpcall(" + g.function(depth, true, g.pick(faultyStatements...)) + ", seen))"
	case 4:
		return "do local co = coroutine.create(" + g.function(depth, true, "$A, $A = coroutine.yield($*)") +
			g.expand(") show(coroutine.resume(co, $*)) show(coroutine.resume(co, $*)) end", 1)
	}
	return g.loop(depth)
}

func (g *generator) loop(depth int) string {
	defer func(outer generator) { g.variables, g.inLoop = g.variables[:len(outer.variables)], outer.inLoop }(*g)
	g.inLoop = true
	counter := g.fresh()
	switch g.IntN(4) {
	case 0:
		bounds := g.expand(g.pick("1, 3", "3, 1, -1", "($n) % 2, ($n) % 4", "1, '2'"), 1)
		return "for " + g.declare(numberKind, true) + " = " + bounds + " do\n" + g.statements(depth) + "end"
	case 1:
		values := g.expand(g.pick("ipairs{ $n, $n }", "next, { $n, $n }", "$l and next, id({ $n })", "id(ipairs)({ $n })"), 1)
		return "for " + g.declare(numberKind, true) + ", " + g.declare(numberKind, true) + " in " + values + " do\n" + g.statements(depth) + "end"
	case 2:
		return fmt.Sprintf("do local %[1]s = 0 while %[2]s do %[1]s = %[1]s + 1 if %[1]s > 3 then break end\n%[3]send end",
			counter, g.expression(anyKind, 2), g.statements(depth))
	}
	return fmt.Sprintf("do local %[1]s = 0 repeat %[1]s = %[1]s + 1;\n%[2]suntil %[3]s or %[1]s > 2 end",
		counter, g.statements(depth), g.expression(anyKind, 2))
}

func generateProgram(seed int) string {
	g := &generator{Rand: rand.New(rand.NewPCG(uint64(seed), 51))}
	for k, name := range []string{"A", "N", "T", "L", "R"} {
		g.variables = append(g.variables, variable{name: name, kind: kind(k)})
	}
	return fmt.Sprintf("run(%d, %s)\n", seed, g.function(3, true, ""))
}

// A long batch: go test -run Generated -programs 100000 -timeout 0
func TestGeneratedProgramsAgreeWithLua(t *testing.T) {
	const batch = 50
	for first, end := *firstProgram, *firstProgram+*programCount; first < end; first += batch {
		var programs []string
		for seed := first; seed < min(first+batch, end); seed++ {
			programs = append(programs, generateProgram(seed))
		}
		if all := prelude + strings.Join(programs, ""); outputOf(t, all) == reference.Run(t, all) {
			continue
		}
		for _, program := range programs {
			if !sameLines(t, outputOf(t, prelude+program), reference.Run(t, prelude+program)) {
				t.Fatalf("in this program, after the prelude:\n%s", program)
			}
		}
		t.Fatalf("the batch from seed %d differs only as a whole", first)
	}
}
