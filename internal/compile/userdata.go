package compile

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/compile/heap"
	"github.com/ncsrun/ncs/internal/kernel"
	"github.com/ncsrun/ncs/internal/sim"
)

// declared compiles body for each declared thing of type T that v may be.
func declared[T any](c *compiler, v value, body func(T) []value) []value {
	holds := func(candidate lua.LValue) bool {
		_, ok := heldBy(candidate).(T)
		return ok
	}
	if v.kinds&isObject == 0 {
		c.exit("an argument is of the wrong kind", "")
	}
	return c.dispatch(v, holds, func(known value) []value { return body(heldBy(known.uniform.value).(T)) })
}

func heldBy(v lua.LValue) any {
	if userdata, ok := v.(*lua.LUserData); ok {
		return userdata.Value
	}
	return nil
}

// method makes a builtin whose first argument is a declared thing.
func method[T any](compile func(c *compiler, receiver T, args []value) []value) builtin {
	return func(c *compiler, args []value) []value {
		return declared(c, c.given(args, 0), func(receiver T) []value { return compile(c, receiver, args[1:]) })
	}
}

// receiver is for a loop, which is compiled for one declared thing only.
func receiver[T any](c *compiler, args []value) T {
	var held any
	if v := c.given(args, 0); v.uniform != nil {
		held = heldBy(v.uniform.value)
	}
	thing, ok := held.(T)
	if !ok {
		c.exit("what the loop goes through differs from entity to entity", "write one loop for each, under an if")
	}
	return thing
}

// census compiles a number, or nil, that only structural changes can alter.
func (c *compiler) census(name string, subject any, count func(*sim.World) lua.LValue) value {
	engine := c.Engine
	if c.entity != 0 {
		return c.computedValue(name, subject, func() lua.LValue { return count(engine.world) })
	}
	c.settled()
	function := &kernel.Function{Name: name, Purity: kernel.Observes, Run: func(call *kernel.Call) {
		call.Out[0] = heap.Nil
		if n, ok := count(engine.world).(lua.LNumber); ok {
			call.Out[0] = word(float64(n))
		}
	}}
	return value{kinds: isNumber | isNil, bits: c.Call(function, c.now.mask)}
}
