package compile

import (
	"strings"

	lua "github.com/yuin/gopher-lua"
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
		"getmetatable": single((*compiler).getMetatable),
		"pcall":        (*compiler).pcall,
		"table.getn":   single((*compiler).getn),
		"table.insert": (*compiler).insert,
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
	addCalculated(builtins)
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
	case name == "table.remove", name == "table.sort", name == "table.concat":
		advice = "do it in a system without a query, or keep the few values that matter in locals or fields"
	case name == "require":
		advice = "require it once, at the top level"
	case strings.HasPrefix(name, "coroutine."), name == "xpcall":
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

// builtinName returns the name of the Go function that v is sure to be, or "".
func (c *compiler) builtinName(v value) string {
	if v.uniform != nil {
		if function, ok := v.uniform.value.(*lua.LFunction); ok && function.IsG {
			return c.nameOf(function)
		}
	}
	return ""
}
