package frontend

import (
	"fmt"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/compiler/kernel"
	"github.com/ncsrun/ncs/internal/sim"
)

type uniform = kernel.Uniform

// reach returns the uniform at the end of a route, or nil if it cannot be read.
func (c *Compiler) reach(route kernel.Route, name string, compute func() lua.LValue) *uniform {
	if u := c.uniforms[route]; u != nil {
		return u
	}
	u := &uniform{Origin: c.newOrigin(name), Route: route, Compute: compute}
	if !u.Load(c.function.Closure) {
		return nil
	}
	if u.Like, c.uniforms[route] = kernel.LikenessOf(u.Value), u; route.Source != kernel.Fixed {
		c.Kernel.Uniforms = append(c.Kernel.Uniforms, u)
	}
	return u
}

func (c *Compiler) newOrigin(name string) kernel.Origin {
	return kernel.Origin{Name: name, Number: len(c.uniforms) + len(c.Kernel.Lookups)}
}

// pin returns the uniform that is always v.
func (c *Compiler) pin(v lua.LValue) *uniform {
	route := kernel.Route{Source: kernel.Fixed, Identity: v}
	if u := c.uniforms[route]; u != nil {
		return u
	}
	name := v.String()
	if kernel.KindOf(v) == IsObject {
		name = fmt.Sprintf("%s%d", v.Type(), len(c.uniforms))
	}
	return c.reach(route, name, nil)
}

// Computed is a value that Go code supplies before each pass. Its identity must be comparable.
func (c *Compiler) Computed(name string, identity any, compute func() lua.LValue) Value {
	return c.valueOf(c.reach(kernel.Route{Source: kernel.Computed, Identity: [2]any{name, identity}}, name, compute))
}

// Shared returns a function that gives what v is in the current pass, or nil if v
// may differ from lane to lane.
func (v Value) Shared() func() lua.LValue {
	if u := v.uniform; u != nil {
		return func() lua.LValue { return u.Value }
	}
	return nil
}

func (c *Compiler) valueOf(u *uniform) Value {
	if u.Like.Kinds == IsNil {
		return c.Nil()
	}
	pool := &c.Kernel.Pool
	v := Value{Kinds: u.Like.Kinds, Bits: c.Input(u.Name, u, func() uint64 { return u.Word(pool) }), uniform: u}
	switch v.Kinds {
	case IsObject:
		v.origins = []*kernel.Origin{&u.Origin}
	case IsString:
		v.names = []lua.LValue{u.Value}
	case IsView:
		v.view = c.viewOf(u.Like.Identity.(*sim.Component))
	}
	return v
}

// outerPlace resolves a name that the running function does not declare.
func (c *Compiler) outerPlace(name string) place {
	function := c.active.function
	if slot := slices.Index(function.Value.(*lua.LFunction).Proto.DbgUpvalues, name); slot >= 0 {
		return place{container: c.valueOf(c.reach(kernel.Route{Source: kernel.Upvalue, Parent: function, Slot: slot}, name, nil)), key: c.Nil()}
	}
	return place{container: c.valueOf(c.reach(kernel.Route{Source: kernel.Environment, Parent: function}, "_G", nil)), key: c.Literal(lua.LString(name))}
}

// pathName writes container[key] as a script would. A nil key differs from lane to lane.
func pathName(container, key *uniform) string {
	switch {
	case container.Source == kernel.Upvalue:
		return container.Name
	case container.Source == kernel.Environment && isName(key):
		return key.Name
	}
	return container.Name + suffixOf(key)
}

func isName(key *uniform) bool {
	return key != nil && key.Source == kernel.Fixed && key.Like.Kinds == IsString
}

func suffixOf(key *uniform) string {
	switch {
	case key == nil:
		return "[...]"
	case isName(key):
		return "." + key.Name
	}
	return "[" + key.Name + "]"
}

// noteUnset is for a nil or false that a foreseen kernel takes for something yet to be set.
func (c *Compiler) noteUnset(name string, value lua.LValue) {
	note := sim.Note{
		Position: c.Here(), Reason: name + " is " + value.String() + " so far, and is taken to be set before the system runs",
		Advice: "to be sure, explain it with --ticks",
	}
	if !slices.Contains(c.Kernel.Unset, note) {
		c.Kernel.Unset = append(c.Kernel.Unset, note)
	}
}

// unforeseen is such a value, or what is found in one.
func (c *Compiler) unforeseen() Value { return Value{Kinds: anyStored, Bits: c.unknown()} }
