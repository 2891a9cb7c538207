package lua51_test

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
)

// kind is what a generated variable may hold. Typing keeps most of a program
// running; faulty statements add the errors.
type kind int

const (
	anyKind kind = iota
	numberKind
	textKind
	listKind   // of numbers, without holes
	recordKind // with any fields
	kinds
)

type variable struct {
	name     string
	kind     kind
	readOnly bool
}

// generator writes programs whose output Lua 5.1 defines. Functions called
// within an expression change no variable, since the order there is open.
type generator struct {
	*rand.Rand
	variables []variable
	names     int
	vararg    bool
	inLoop    bool
}

func (g *generator) pick(choices ...string) string { return choices[g.IntN(len(choices))] }

// variable returns a name in scope. The globals ensure that there is one.
func (g *generator) variable(k kind, toAssign bool) string {
	for {
		// Recent variables are the likeliest.
		i := max(g.IntN(len(g.variables)), g.IntN(len(g.variables)))
		if v := g.variables[i]; v.kind == k && (!toAssign || !v.readOnly) {
			return v.name
		}
	}
}

// forms are expression templates by kind. $a, $n, $t, $l and $r stand for an
// expression of that kind, and $* for a list of any.
var forms = [kinds][]string{
	anyKind: {
		"$n", "$t", "($a and $a)", "($a or $a)", "$a and $a or $a", "($a or $a) and $a", "not $a", "not ($a)", "($n < $n)", "$n >= $n",
		"($a) == ($a)", "($t <= $t)", "$n ~= $n", "id($*)", "(id($*))", "($r).x", "($r)[$n % 3]", "seen($a)", "($l)[$n % 4]",
		"select(2, nil, $*)", "(function(...) return ... end)($*)", "object:echo($*)", "pcall(id, $*)", "unpack($l)", "($t):byte(1, 2)",
		"($t):find('1')", "coroutine.wrap(function(...) return coroutine.yield(...) end)($*)",
	},
	numberKind: {
		"($n + $n) % 101", "($n) * ($n) % 97", "$n - 3", "(- $n)", "#($l)", "#($t)", "(($a) and $n or $n)", "select('#', $*)",
		"(seen($n))", "math.max($n, $n)", "math.floor(($n) / 2)", "(($n) % 5) ^ 2", "('12' + $n)", "(tonumber($t) or 0) % 7",
	},
	textKind: {
		"($t .. $t):sub(-6)", "($t .. ($n) % 89 .. 'k'):sub(1, 7)", "type(($a))", "(($a) and $t or $t)", "($t):upper()",
		"table.concat($l, '', 1, 0)", "(($t):gsub('%d', '<%0>', 1)):sub(2)", "('%3d'):format($n)", "($t):reverse()",
	},
	listKind:   {"{ $n, $n }", "{ $n, k = $a, $n, j = id($*) }", "{ $n, unpack($l, 1, 0) }", "{ $#$n }", "{ $#k = id($*), $n }", "{ $#id($n, $n) }", "(($a) and $l or $l)"},
	recordKind: {"{ x = $a, y = $a }", "{ [0] = $a, x = id($*) }", "{ x = $a, $* }", "($r or $r)", "setmetatable({}, { __index = { x = $a } })"},
}

var literals = [kinds][]string{
	anyKind:    {"nil", "false", "true", "0", "'s'"},
	numberKind: {"0", "1", "2", "7", "010", "0x1F", "2.5e1"},
	textKind:   {"''", "'a'", `"b1"`, "[[12]]"},
	listKind:   {"{}", "{ 3, 1, 2 }"},
	recordKind: {"{}"},
}

func (g *generator) expression(k kind, depth int) string {
	switch roll := g.IntN(10); {
	case depth > 0 && roll < 6:
		return g.expand(g.pick(forms[k]...), depth-1)
	case k == anyKind && g.vararg && roll == 6:
		return g.pick("...", "(...)")
	case roll%3 == 0:
		return g.pick(literals[k]...)
	}
	return g.variable(k, false)
}

func (g *generator) expressions(count, depth int) string {
	list := make([]string, count)
	for i := range list {
		list[i] = g.expression(anyKind, depth)
	}
	return strings.Join(list, ", ")
}

// expand fills a template. Capitals are variables to assign to, and $# is a run
// of items that ends at or near one of a constructor's batches.
func (g *generator) expand(template string, depth int) string {
	var text strings.Builder
	for i := 0; i < len(template); i++ {
		if template[i] != '$' {
			text.WriteByte(template[i])
			continue
		}
		i++
		switch code := template[i]; code {
		case '*':
			text.WriteString(g.expressions(1+g.IntN(3), depth))
		case '#':
			// Pending items take registers, so only the outermost may have many.
			if count := []int{49, 50, 51, 100}[g.IntN(4)]; depth == statementDepth-1 {
				text.WriteString(strings.Repeat(strconv.Itoa(count)+", ", count))
			}
		case 'a', 'n', 't', 'l', 'r':
			text.WriteString(g.expression(kind(strings.IndexByte("antlr", code)), depth))
		default:
			text.WriteString(g.variable(kind(strings.IndexByte("ANTLR", code)), true))
		}
	}
	return text.String()
}

func (g *generator) fresh() string {
	g.names++
	return fmt.Sprint("v", g.names)
}

func (g *generator) declare(k kind, readOnly bool) string {
	name := g.fresh()
	g.variables = append(g.variables, variable{name, k, readOnly})
	return name
}
