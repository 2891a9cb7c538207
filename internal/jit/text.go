package jit

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/backend"
	"github.com/ncsrun/ncs/internal/lua51/stdlib"
)

func init() {
	for name, function := range stdlib.FramelessFunctions {
		hasMoreResults := name == "string.find" || name == "string.match" || name == "string.gsub"
		register(map[string]intrinsic{name: single(func(c *compiler, args []*value) *value {
			if hasMoreResults && (c.wantsAll() || c.current().instruction().c > 2) {
				panic(declined)
			}
			if c.stringArgument(args); name == "string.find" && len(args) == 4 && c.isTrue(args[3]) {
				args = []*value{args[0], args[1], args[2], numberConstant(1)}
			}
			return c.callFrameless(function, args)
		})})
	}
}

// callFrameless passes strings and numbers to a library function without boxing them.
func (c *compiler) callFrameless(function stdlib.Frameless, args []*value) *value {
	for _, argument := range args {
		if c.unpin(); c.kindOf(argument) != number && !argument.isString() {
			panic(declined)
		}
	}
	scalars := make([]stdlib.Scalar, len(args))
	return c.ask(func(f *frame, args []*value) lua.LValue {
		for i, argument := range args {
			if argument.kind == number {
				scalars[i] = stdlib.Scalar{Number: f.number(argument), IsNumber: true}
			} else {
				scalars[i].Text = f.text(argument)
			}
		}
		result := function(f.lua.Library(), scalars)
		clear(scalars)
		return result
	}, args...)
}

// iterateMatches compiles a round of a loop over string.gmatch that has one variable.
func (c *compiler) iterateMatches(iterator *value) bool {
	if c.current().instruction().c != 1 || !stdlib.IsMatchIterator(sampleOf[*lua.LFunction](iterator)) {
		return false
	}
	found := c.ask(func(f *frame, args []*value) lua.LValue {
		return stdlib.NextMatch(f.read(args[0]).(*lua.LFunction))
	}, iterator)
	c.fork((*state).advance, c.asm.BranchConstant(backend.Equal, c.load(found, extraWord), int64(tags[null])))
	c.iterate(found)
	c.pause()
	return true
}
