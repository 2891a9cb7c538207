package jit

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/api/calls"
)

// An intrinsic compiles a call of a Go function, and returns its results. It
// declines whatever would be an error, and any form that it does not know.
type intrinsic func(c *compiler, args []*value) []*value

// intrinsics are keyed by Engine.nameOf. Any other Go function is called by a step.
var intrinsics = map[string]intrinsic{}

func register(more map[string]intrinsic) {
	for name, compile := range more {
		intrinsics[name] = compile
	}
}

// single makes an intrinsic that has one result.
func single(compile func(*compiler, []*value) *value) intrinsic {
	return func(c *compiler, args []*value) []*value { return []*value{compile(c, args)} }
}

func (c *compiler) callIntrinsic(callee *value, args []*value, wanted int) {
	known, _ := callee.constant.(*lua.LFunction)
	name := c.nameOf(known)
	compile := intrinsics[name]
	if description := calls.Find(name); compile == nil || description != nil && (c.world == nil || !description.Accepts(len(args))) {
		panic(declined)
	}
	results := compile(c, args)
	now := c.current()
	c.putResults(now.locals+now.instruction().a, wanted, results)
	c.advance()
}

// arguments declines a call that has too few or too many.
func arguments(args []*value, least, most int) {
	if len(args) < least || len(args) > most {
		panic(declined)
	}
}

// wantsAll reports whether the call at hand can tell a nil result from none.
func (c *compiler) wantsAll() bool {
	in := c.current().instruction()
	return in.c == 0 || in.op == lua.OP_TAILCALL
}

// ask has Go compute a result of any type. It declines by returning Go's nil.
func (c *compiler) ask(question func(f *frame, args []*value) lua.LValue, args ...*value) *value {
	result := c.newResult(dynamic, nil)
	c.tryGo(func(f *frame, args []*value) bool {
		answer := question(f, args[1:])
		f.setDynamic(args[0], answer)
		return answer != nil
	}, append([]*value{result}, args...)...)
	return result
}

// object returns what a userdata holds, having made sure that it is always the same one.
func object[T any](c *compiler, v *value) T {
	const bets = 8
	if c.kindOf(v) == userdata && c.identify(v, bets) {
		if held, ok := v.constant.(*lua.LUserData).Value.(T); ok {
			return held
		}
	}
	panic(declined)
}
