package compile

import (
	"math"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/compile/heap"
	"github.com/ncsrun/ncs/internal/kernel"
	"github.com/ncsrun/ncs/internal/lua51"
)

const oddString = "a string function is given odd arguments, or makes a long string"

// addStrings adds what reading a map's rows or comparing names takes.
func addStrings(table map[string]builtin) {
	table["string.len"] = single(func(c *compiler, args []value) value { return c.length(c.textArgument(args)) })
	table["string.sub"] = single(func(c *compiler, args []value) value {
		return c.substring(args, c.positionArgument(c.at(args, 1), nil), c.positionArgument(c.at(args, 2), lua.LNumber(-1)))
	})
	table["string.byte"] = func(c *compiler, args []value) []value {
		position := c.positionArgument(c.at(args, 1), lua.LNumber(1))
		code := c.Call(firstByte, c.now.mask, c.substring(args, position, position).bits)
		return []value{{kinds: isNumber | isNil, bits: code, padded: true}}
	}
	for name, first := range map[string]byte{"string.upper": 'a', "string.lower": 'A'} {
		flip := perLane(name, kernel.Stable, func(w *worker, text, _ uint64) (uint64, bool) {
			letters := []byte(w.text(text))
			for i, letter := range letters {
				if letter-first < 26 {
					letters[i] ^= 'a' - 'A'
				}
			}
			return w.newString(string(letters))
		})
		table[name] = single(func(c *compiler, args []value) value {
			return value{kinds: isString, bits: c.tryCall(flip, oddString, c.textArgument(args).bits)}
		})
	}
}

// stringMetafield reads the real metatable of strings, which __metatable may hide from getmetatable.
func (c *compiler) stringMetafield(name string) value {
	l := c.lua.L
	return c.computedValue(`getmetatable("").`+name, nil, func() lua.LValue { return l.GetMetaField(lua.LString(""), name) })
}

// stringMethods is the table in which indexing a string looks.
func (c *compiler) stringMethods() value {
	methods := c.stringMetafield("__index")
	if methods.uniform == nil || methods.uniform.value.Type() != lua.LTTable {
		c.exit("the metatable of strings has been changed", "")
	}
	return methods
}

func (c *compiler) textArgument(args []value) value {
	return c.require(c.at(args, 0), isString, oddString)
}

func (c *compiler) positionArgument(v value, otherwise lua.LValue) kernel.Value {
	if v.kinds == isNil && otherwise != nil {
		v = c.literal(otherwise)
	}
	return c.encodeWhole(v, math.MinInt32+1, math.MaxInt32-1, oddString)
}

func (c *compiler) substring(args []value, first, last kernel.Value) value {
	return value{kinds: isString, bits: c.tryCall(substring, oddString, c.textArgument(args).bits, first, last)}
}

var substring = &kernel.Function{Name: "sub", Purity: kernel.Stable, Run: func(call *kernel.Call) {
	w := workerOf(call)
	for _, lane := range call.Lanes {
		text, ok := w.cache.Value(call.Args[0][lane]).String(), false
		position := func(argument int) int {
			n := int(float(call.Args[argument][lane]))
			if n < 0 {
				n += len(text) + 1
			}
			return max(n, 0)
		}
		last := min(position(2), len(text))
		if call.Out[lane], ok = w.newString(text[min(max(position(1), 1)-1, last):last]); !ok {
			call.Trap(lane)
			return
		}
	}
}}

var firstByte = perLane("byte", kernel.Stable, func(w *worker, text, _ uint64) (uint64, bool) {
	if letters := w.text(text); letters != "" {
		return word(float64(letters[0])), true
	}
	return heap.Nil, true
})

// maxJoined keeps strings that grow without end in the interpreter, which guards memory.
const maxJoined = 128

func (c *compiler) concatenate(a, b value) value {
	const problem = "a long string is built, or .. is given neither string nor number"
	a, b = c.require(a, isString|isNumber, problem), c.require(b, isString|isNumber, problem)
	return value{kinds: isString, bits: c.tryCall(joined, problem, a.bits, b.bits)}
}

var joined = perLane("..", kernel.Stable, func(w *worker, a, b uint64) (uint64, bool) {
	return w.newString(w.text(a) + w.text(b))
})

// text converts a string or a number.
func (w *worker) text(v uint64) string {
	if heap.IsNumber(v) {
		return lua51.FormatNumber(float(v))
	}
	return w.words.Value(v).String()
}

// newString returns the word for a string that a kernel has made, or false to exit.
func (w *worker) newString(text string) (uint64, bool) {
	made := lua.LValue(lua.LString(text))
	if !w.hasRoomFor(made) {
		return 0, false
	}
	return w.words.Word(made), true
}

func (w *worker) hasRoomFor(made ...lua.LValue) bool {
	for _, v := range made {
		if text, ok := v.(lua.LString); ok && len(text) > maxJoined {
			return false
		}
	}
	return !w.words.Full()
}
