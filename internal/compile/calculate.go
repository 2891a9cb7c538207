package compile

import (
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/compile/heap"
	"github.com/ncsrun/ncs/internal/kernel"
	"github.com/ncsrun/ncs/internal/lua51"
)

// Library functions that are too intricate to write twice are called as they
// are, a lane at a time. That keeps the rest of the entity in the kernel.

// maxCalculated bounds the arguments of such a call.
const maxCalculated = 8

func addCalculated(table map[string]builtin) {
	for _, name := range []string{"string.format", "string.rep", "string.char", "string.reverse"} {
		table[name] = func(c *compiler, args []value) []value { return c.calculate(name, args, isString, 1) }
	}
	table["string.find"] = func(c *compiler, args []value) []value {
		return c.calculate("string.find", args, anyScalar, 2+likelyCaptures(c.at(args, 1)))
	}
	table["string.match"] = func(c *compiler, args []value) []value {
		return c.calculate("string.match", args, anyScalar, max(1, likelyCaptures(c.at(args, 1))))
	}
}

func likelyCaptures(pattern value) int {
	if pattern.uniform == nil || pattern.kinds != isString {
		return 0
	}
	return min(strings.Count(pattern.uniform.value.String(), "("), 8)
}

// calculate compiles a call with at most so many results. Each has a call of its
// own, and only the first can exit, so those that go unused are pruned.
func (c *compiler) calculate(name string, args []value, gives kinds, most int) []value {
	problem := name + " is given odd arguments, or makes a long string"
	if len(args) == 0 || len(args) > maxCalculated {
		c.exit(name+" is given no arguments, or very many", "")
	}
	words := make([]kernel.Value, len(args))
	for i, arg := range args {
		words[i] = c.word(c.require(arg, anyScalar, problem))
	}
	results := []value{{kinds: gives, bits: c.tryCall(calculation(name, 0, most), problem, words...)}}
	for i := 1; i < most; i++ {
		results = append(results, value{kinds: gives, bits: c.Call(calculation(name, i, most), c.now.mask, words...), padded: true})
	}
	return results
}

// A calculator is one worker's means to make such calls.
type calculator struct {
	*lua51.Calculator
	args []lua.LValue
	// answers spares a batch the calls that it repeats, as it does for names of kinds or cells.
	answers map[[maxCalculated]uint64]uint64
}

//go:noinline
func calculation(name string, result, most int) *kernel.Function {
	return &kernel.Function{Name: name, Purity: kernel.Stable, Run: func(call *kernel.Call) {
		w := workerOf(call)
		if w.calculator == nil {
			w.calculator = &calculator{Calculator: lua51.NewCalculator(), answers: map[[maxCalculated]uint64]uint64{}}
		}
		answers := w.calculator.answers
		clear(answers)
		for _, lane := range call.Lanes {
			var question [maxCalculated]uint64
			for i, arg := range call.Args {
				question[i] = arg[lane]
			}
			answer, known := answers[question]
			if !known {
				results, ok := w.calculate(name, question[:len(call.Args)])
				if result == 0 && (!ok || len(results) > most || !w.hasRoomFor(results...)) {
					call.Trap(lane)
					return
				}
				if answer = heap.Nil; result < len(results) {
					answer = w.words.Word(results[result])
				}
				answers[question] = answer
			}
			call.Out[lane] = answer
		}
	}}
}

func (w *worker) calculate(name string, words []uint64) (results []lua.LValue, ok bool) {
	c := w.calculator
	c.args = c.args[:0]
	for _, word := range words {
		c.args = append(c.args, w.cache.Value(word))
	}
	return c.Call(name, c.args)
}
