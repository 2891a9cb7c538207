package compile

import (
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/luabind/kernel"
)

// A builtin compiles a call of a Go function.
type builtin func(c *compiler, args []value) []value

func single(compile func(*compiler, []value) value) builtin {
	return func(c *compiler, args []value) []value { return []value{compile(c, args)} }
}

// builtins and iterators are keyed by nameOf. A function that is in neither is a side exit.
var (
	builtins  map[string]builtin
	iterators map[string]func(c *compiler, args []value) iteration
)

// mostArguments has the builtins that may refuse further arguments. A method's receiver counts.
var mostArguments = map[string]int{
	"math.random": 2, "unpack": 1, "ncs.spawn_many": 2, "string.byte": 2, "tonumber": 1, "ncs.count": 0, "ncs.despawn": 1, "ncs.get": 2, "ncs.has": 2, "event.emit": 3,
	"arena.register_active": 2, "arena.mark_inactive": 2, "arena.sweep_inactive": 1, "arena.clear": 1,
}

// nilIfMissing has the builtins that cannot tell a missing argument from nil.
var nilIfMissing = map[string]bool{"ncs.alive": true, "arena.contains": true, "space.nearest": true}

func init() {
	builtins = map[string]builtin{
		"assert":       (*compiler).assert,
		"next":         (*compiler).next,
		"unpack":       (*compiler).unpackList,
		"rawget":       single(func(c *compiler, args []value) value { return c.rawGet(c.given(args, 0), c.given(args, 1)) }),
		"select":       (*compiler).selectArguments,
		"setmetatable": (*compiler).setMetatable,
		"tonumber":     single((*compiler).toNumber),
		"tostring":     single((*compiler).toString),
		"type":         single((*compiler).typeName),
	}
	iterators = map[string]func(*compiler, []value) iteration{"ipairs": (*compiler).ipairs, "pairs": (*compiler).pairs}
	addMath(builtins)
	addWorld(builtins)
	addStrings(builtins)
	addGrids(builtins)
	addInput(builtins)
	addSpaces(builtins)
}

func (c *compiler) callBuiltin(function *lua.LFunction, path string, args []value, isStatement bool) []value {
	compile := builtins[c.nameOf(function)]
	if compile == nil {
		c.refuseCall(function, path)
	}
	if most, limited := mostArguments[c.nameOf(function)]; limited && len(args) > most {
		c.exit(c.nameOf(function)+" is given too many arguments", "")
	}
	for _, arg := range args {
		if arg.padded && !nilIfMissing[c.nameOf(function)] {
			c.exitIf(c.is(arg, isNil), "a function's missing result is passed on")
		}
	}
	c.discarded = isStatement
	return compile(c, args)
}

func (c *compiler) refuseCall(function *lua.LFunction, path string) {
	name := c.nameOf(function)
	if name == "" {
		name = path
	}
	advice := "call it under a condition that few entities meet, or from a system without a query"
	switch {
	case name == "error":
		advice = "none is needed: it costs nothing until the error is raised"
	case name == "query.each":
		advice = "write a for loop over the query's iter(), or over a space's near()"
	case iterators[name] != nil:
		advice = "write the call in the for statement itself"
	case name == "table.insert":
		advice = "collect entities in an arena or emit an event, or write list[#list + 1] = value"
	case strings.HasPrefix(name, "coroutine."), name == "pcall", name == "xpcall":
		advice = "call the function directly"
	}
	c.exit(name+" is not compiled", advice)
}

// given returns an argument that may be nil, but not left out.
func (c *compiler) given(args []value, i int) value {
	if i >= len(args) {
		c.exit("an argument is missing", "")
	}
	return args[i]
}

func (c *compiler) assert(args []value) []value {
	c.exitIf(c.Not(c.truthy(c.given(args, 0))), "an assertion fails")
	return args
}

func (c *compiler) selectArguments(args []value) []value {
	switch selector := c.constant(c.given(args, 0)).(type) {
	case lua.LString:
		if selector == "#" {
			return []value{c.literal(lua.LNumber(len(args) - 1))}
		}
	case lua.LNumber:
		if selector >= 1 && selector <= lua.LNumber(len(args)) {
			return args[int(selector):]
		}
	}
	c.exit("select is compiled only with \"#\" or a fixed position", "")
	return nil
}

func (c *compiler) unpackList(args []value) []value {
	const longest = 6
	list := c.given(args, 0)
	length := c.length(list).bits
	c.exitIf(c.Op(kernel.Less, c.Number(longest), length), "a long list is unpacked")
	values := make([]value, longest)
	for i := range values {
		position := c.literal(lua.LNumber(i + 1))
		values[i] = c.choose(c.Op(kernel.LessEqual, position.bits, length), c.rawGet(list, position), c.none())
		values[i].padded = true
	}
	if known, ok := c.Constant(length); ok {
		return values[:int(float(known))]
	}
	return values
}

func (c *compiler) toNumber(args []value) value {
	return c.require(c.given(args, 0), isNumber|isNil, "tonumber is given a string or an object")
}

func (c *compiler) toString(args []value) value {
	v := c.given(args, 0)
	return c.eitherValue(c.Op(kernel.Or, c.is(v, isNil), c.is(v, isBoolean)), func() value {
		truth := c.choose(c.truthy(v), c.literal(lua.LString("true")), c.literal(lua.LString("false")))
		return c.choose(c.is(v, isNil), c.literal(lua.LString("nil")), truth)
	}, func() value { return c.concatenate(c.literal(lua.LString("")), c.only(v, ^(isNil|isBoolean))) })
}

func (c *compiler) typeName(args []value) value {
	v := c.given(args, 0)
	c.exitIf(c.Op(kernel.And, c.is(v, isLocal), c.isWord(v, opaque)), "a table outlived a round of the loop that made it")
	name := c.literal(lua.LString("userdata"))
	if v.kinds&isObject != 0 {
		name = value{kinds: isString, bits: c.Call(objectType, c.Op(kernel.And, c.now.mask, c.is(v, isObject)), v.bits)}
	}
	for i, text := range []string{"nil", "boolean", "number", "string"} {
		name = c.choose(c.is(v, isNil<<i), c.literal(lua.LString(text)), name)
	}
	for _, made := range v.locals {
		text := "userdata"
		if made.isTable() {
			text = "table"
		} else if made.closure != nil {
			text = "function"
		}
		name = c.choose(c.isWord(v, made.word), c.literal(lua.LString(text)), name)
	}
	return c.choose(c.is(v, isView), c.literal(lua.LString("userdata")), name)
}

var objectType = perLane("type", kernel.Stable, func(w *worker, object, _ uint64) (uint64, bool) {
	return w.words.Word(lua.LString(w.cache.Value(object).Type().String())), true
})
