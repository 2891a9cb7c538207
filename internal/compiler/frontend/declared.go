package frontend

import (
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/compiler/ir"
	"github.com/ncsrun/ncs/internal/compiler/kernel"
	"github.com/ncsrun/ncs/internal/lua51/vm"
)

// Declared compiles body for each declared thing of type T that v may be.
func Declared[T any](c *Compiler, v Value, body func(T) []Value) []Value {
	holds := func(candidate lua.LValue) bool {
		_, ok := kernel.Held(candidate).(T)
		return ok
	}
	if v.Kinds&IsObject == 0 {
		c.Exit("an argument is of the wrong kind", "")
	}
	return c.dispatch(v, holds, func(known Value) []Value { return body(kernel.Held(known.uniform.Value).(T)) })
}

// Method makes an intrinsic whose first argument is a declared thing.
func Method[T any](compile func(c *Compiler, receiver T, args []Value) []Value) Intrinsic {
	return func(c *Compiler, args []Value) []Value {
		return Declared(c, c.Given(args, 0), func(receiver T) []Value { return compile(c, receiver, args[1:]) })
	}
}

// Receiver is for a loop, which is compiled for one declared thing only.
func Receiver[T any](c *Compiler, args []Value) T {
	var held any
	if v := c.Given(args, 0); v.uniform != nil {
		held = kernel.Held(v.uniform.Value)
	}
	thing, ok := held.(T)
	if !ok {
		c.Exit("what the loop goes through differs from entity to entity", "write one loop for each, under an if")
	}
	return thing
}

// dispatch compiles body once for each suitable object that v may be. The body
// gets a value with a uniform, and lanes that hold any other object exit.
func (c *Compiler) dispatch(v Value, suitable func(lua.LValue) bool, body func(known Value) []Value) []Value {
	if v.uniform != nil && suitable(v.uniform.Value) {
		return body(v)
	}
	const most = 64
	var candidates []lua.LValue
	anyObject(v.origins, func(object lua.LValue) bool {
		if suitable(object) {
			candidates = union(candidates, []lua.LValue{object}, most)
		}
		return len(candidates) == most
	})
	var from func(candidates []lua.LValue) []Value
	from = func(candidates []lua.LValue) []Value {
		if len(candidates) > 0 {
			known := c.valueOf(c.candidate(candidates[0], v))
			return c.Either(c.Op(ir.Same, v.Bits, known.Bits), func() []Value { return body(known) }, func() []Value { return from(candidates[1:]) })
		}
		if len(c.Kernel.Unset) > 0 {
			return []Value{c.unforeseen(), c.unforeseen()}
		}
		c.Trap(c.now.mask, c.newExit("a function or object is used that was not there when the system was compiled", "", kernel.Stale))
		panic(abandoned{})
	}
	return from(candidates)
}

// candidate is a uniform for one object that v may be.
func (c *Compiler) candidate(object lua.LValue, v Value) *uniform {
	for _, l := range c.Kernel.Lookups {
		if !c.function.ByName || !slices.Contains(v.origins, &l.Origin) || len(l.Containers) != 1 {
			continue
		}
		i := slices.IndexFunc(c.Kernel.Uniforms, func(u *uniform) bool { return &u.Origin == l.Containers[0] })
		if i < 0 || c.Kernel.Uniforms[i].Value.Type() != lua.LTTable {
			continue
		}
		table := c.Kernel.Uniforms[i]
		for key, entry := range vm.Entries(table.Value.(*lua.LTable)) {
			if entry == object && kernel.KindOf(key) != IsObject {
				return c.reach(kernel.Route{Source: kernel.Indexed, Parent: table, Key: c.pin(key)}, pathName(table, c.pin(key)), nil)
			}
		}
	}
	return c.pin(object)
}
