package frontend

import (
	"cmp"

	"github.com/ncsrun/ncs/internal/compiler/helper"
	"github.com/ncsrun/ncs/internal/compiler/ir"
	"github.com/ncsrun/ncs/internal/compiler/kernel"
	"github.com/ncsrun/ncs/internal/sim"
)

const neverAnEntity = "a value that never was an entity is used as one"

// EntityArgument exits unless v is an entity, live or not.
func (c *Compiler) EntityArgument(v Value) Value {
	return c.EntityOrNil(c.Require(v, IsNumber, neverAnEntity))
}

// EntityOrNil exits unless v is an entity or nil.
func (c *Compiler) EntityOrNil(v Value) Value {
	if v = c.Require(v, IsNumber|IsNil, neverAnEntity); !v.Entity && v.Kinds != IsNil {
		c.ExitIf(c.Op(ir.AndNot, c.Is(v, IsNumber), c.Invoke(c.Helper("issued", helper.Issued), v.Bits)), neverAnEntity)
	}
	v.Entity = true
	return v
}

func (c *Compiler) isVisited(e Value) bool { return e.Kinds == IsNumber && e.Bits == c.Visited }

// Has returns the lanes in which e, an entity or nil, has a component.
func (c *Compiler) Has(e Value, component *sim.Component) ir.Value {
	if c.isVisited(e) {
		return c.presence(component)
	}
	has := c.Helper(component, func(*kernel.Kernel) *ir.Helper { return helper.Has(c.stored(component)) })
	return c.Invoke(has, c.EntityOrNil(e).target())
}

// target skips the resolving of a ref, where a dead entity would do as well as nil.
func (v Value) target() ir.Value { return cmp.Or(v.unresolved, v.Bits) }

// Get is ncs.get.
func (c *Compiler) Get(e Value, component *sim.Component) Value {
	if c.isVisited(e) {
		return c.OwnView(component)
	}
	return c.Choose(c.Has(e, component), c.View(e, component), c.Nil())
}

// View is a view of an entity that is known to have the component.
func (c *Compiler) View(e Value, component *sim.Component) Value {
	return Value{Kinds: IsView, Bits: e.target(), view: c.viewOf(component)}
}

// stored says where other entities' rows of a component are. Mostly one table has
// them all, and a kernel that assumes so needs fewer loads to find them.
func (c *Compiler) stored(component *sim.Component) helper.Stored {
	stored := helper.Stored{Kernel: c.Kernel, Component: component}
	stored.OneTable = c.assuming(func() bool { return stored.OnlyStore() != nil })
	return stored
}
