package frontend

import (
	"cmp"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/api/calls"
	"github.com/ncsrun/ncs/internal/compiler/kernel"
)

// An Intrinsic compiles a call of a Go function, and returns its results.
type Intrinsic func(c *Compiler, args []Value) []Value

// An Iterator compiles the call in a for statement.
type Iterator func(c *Compiler, args []Value) Iteration

// Single makes an intrinsic that has one result.
func Single(compile func(*Compiler, []Value) Value) Intrinsic {
	return func(c *Compiler, args []Value) []Value { return []Value{compile(c, args)} }
}

// A Library has the Go functions that compile, by Dialect.Name. A call of any other is an exit.
type Library struct {
	Intrinsics map[string]Intrinsic
	Iterators  map[string]Iterator
}

// NewLibrary returns one that holds Lua's base library.
func NewLibrary() *Library {
	return &Library{
		Intrinsics: map[string]Intrinsic{
			"assert":       (*Compiler).assert,
			"getmetatable": Single((*Compiler).getMetatable),
			"pcall":        (*Compiler).pcall,
			"rawequal":     Single(func(c *Compiler, args []Value) Value { return Boolean(c.rawEqual(c.Given(args, 0), c.Given(args, 1))) }),
			"rawget":       Single(func(c *Compiler, args []Value) Value { return c.rawGet(c.Given(args, 0), c.Given(args, 1)) }),
			"select":       (*Compiler).selectArguments,
			"setmetatable": (*Compiler).setMetatable,
			"table.getn":   Single((*Compiler).getn),
			"table.insert": (*Compiler).insert,
			"tonumber":     Single((*Compiler).toNumber),
			"type":         Single((*Compiler).typeName),
			"unpack":       (*Compiler).unpackList,
		},
		Iterators: map[string]Iterator{"ipairs": (*Compiler).ipairs, "pairs": (*Compiler).pairs},
	}
}

// Interpreted reports whether a function of Lua's library is compiled in neither tier.
func Interpreted(name string) bool {
	library, _, _ := strings.Cut(name, ".")
	return slices.Contains([]string{
		"print", "io", "os", "debug", "coroutine", "load", "loadstring", "loadfile", "dofile", "require", "module",
		"collectgarbage", "getfenv", "setfenv",
	}, library)
}

func (c *Compiler) callIntrinsic(function *lua.LFunction, path string, args []Value, isStatement bool) []Value {
	name := c.dialect.Name(function)
	compile, described := c.library.Intrinsics[name], calls.Find(name)
	if compile == nil {
		c.refuseCall(function, path)
	}
	if described != nil && !described.Accepts(len(args)) {
		c.Exit(name+" is given too many arguments", "")
	}
	for _, arg := range args {
		if arg.padded && (described == nil || !described.MissingIsNil()) {
			c.ExitIf(c.Is(arg, IsNil), "a function's missing result is passed on")
		}
	}
	c.Discarded = isStatement
	return compile(c, args)
}

func (c *Compiler) refuseCall(function *lua.LFunction, path string) {
	name := c.dialect.Name(function)
	if Interpreted(name) {
		c.abandon(name+" is not compiled", InterpretedAdvice(name), kernel.Interpreted)
	}
	var advice string
	switch {
	case name == "error":
		advice = "none is needed: it costs nothing until the error is raised"
	case name == "query.each":
		advice = "write a for loop over the query's iter(), or over a space's near()"
	case c.library.Iterators[name] != nil:
		advice = "write the call in the for statement itself"
	}
	c.Exit(cmp.Or(name, path)+" has no vector form", advice)
}

// InterpretedAdvice says what to do about a call that is [Interpreted].
func InterpretedAdvice(name string) string {
	switch {
	case name == "require":
		return "require it once, at the top level"
	case strings.HasPrefix(name, "coroutine."):
		return "call the function directly"
	}
	return "call it under a condition that few entities meet, or from a system without a query"
}

// Given returns an argument that may be nil, but not left out.
func (c *Compiler) Given(args []Value, i int) Value {
	if i >= len(args) {
		c.Exit("an argument is missing", "")
	}
	return args[i]
}

// NumberArgument exits unless an argument is a number.
func (c *Compiler) NumberArgument(args []Value, i int) Value {
	return c.Require(c.At(args, i), IsNumber, "an argument is no number")
}

// intrinsicName returns the name of the Go function that v is sure to be, or "".
func (c *Compiler) intrinsicName(v Value) string {
	if v.uniform != nil {
		if function, ok := v.uniform.Value.(*lua.LFunction); ok && function.IsG {
			return c.dialect.Name(function)
		}
	}
	return ""
}
