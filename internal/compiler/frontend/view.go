package frontend

import (
	"github.com/ncsrun/ncs/ecs"
	"github.com/ncsrun/ncs/internal/compiler/helper"
	"github.com/ncsrun/ncs/internal/compiler/ir"
	"github.com/ncsrun/ncs/internal/compiler/kernel"
	"github.com/ncsrun/ncs/internal/sim"
)

// viewOf says what a view shows. There are two for each component.
type viewOf struct {
	component *sim.Component
	// foreign is nil for a view of any entity. For one that is sure to show the
	// visited entity, it is the other of the two.
	foreign, own *viewOf
}

func (c *Compiler) viewOf(component *sim.Component) *viewOf {
	if c.views[component] == nil {
		foreign := &viewOf{component: component}
		foreign.own, c.views[component] = &viewOf{component: component, foreign: foreign}, foreign
	}
	return c.views[component]
}

// joinViews returns nil for views of different components.
func joinViews(a, b *viewOf) *viewOf {
	switch {
	case a == nil:
		return b
	case b == nil || a == b:
		return a
	case a.foreign == b:
		return b
	case b.foreign == a:
		return a
	}
	return nil
}

// A componentUse is what the function does with one of the visited entity's components.
type componentUse struct {
	kernel.Component
	wrote *variable
}

func (c *Compiler) componentUse(component *sim.Component) *componentUse {
	for _, use := range c.components {
		if use.Component.Component == component {
			return use
		}
	}
	c.components = append(c.components, &componentUse{kernel.Component{Component: component, Present: -1, Written: -1}, c.newVariable(0, c.never)})
	return c.components[len(c.components)-1]
}

// presence returns the lanes whose entity has the component.
func (c *Compiler) presence(component *sim.Component) ir.Value {
	use := c.componentUse(component)
	if use.Required {
		return c.True
	}
	if use.Present < 0 {
		use.Present = c.NewColumn(ir.Column{Name: "has(" + component.Name + ")"})
	}
	return c.Load(use.Present)
}

// OwnView is a view of the visited entity, or nil where it lacks the component.
func (c *Compiler) OwnView(component *sim.Component) Value {
	return c.Choose(c.presence(component), Value{Kinds: IsView, Bits: c.Visited, view: c.viewOf(component).own}, c.Nil())
}

// A fieldUse is what the function does with one field.
type fieldUse struct {
	field     *sim.Field
	read      bool
	writtenAt sim.Position
	// foreignAt is where it is used through a view that may show another entity.
	foreignAt sim.Position
	// variable holds the visited entity's stored form, which starts as that in column.
	variable *variable
	column   int
}

func (c *Compiler) fieldUse(field *sim.Field) *fieldUse {
	for _, use := range c.fields {
		if use.field == field {
			return use
		}
	}
	c.fields = append(c.fields, &fieldUse{field: field})
	return c.fields[len(c.fields)-1]
}

// ownField returns the variable for a field of the visited entity, or nil if the
// view may show another.
func (c *Compiler) ownField(view Value, use *fieldUse) *variable {
	field := use.field
	element, numeric := kernel.ElementOf(field)
	if !numeric && field.Kind != ecs.String && field.Kind != ecs.Ref {
		c.refuseField(field)
	}
	if view.view.foreign == nil {
		use.foreignAt = c.Here()
		return nil
	}
	if use.variable == nil {
		component := c.componentUse(view.view.component)
		use.column = c.NewColumn(ir.Column{Name: field.String(), Element: element})
		component.Columns = append(component.Columns, kernel.Column{Field: field, Index: use.column, Size: element.Size()})
		use.variable = c.newVariable(0, func() Value {
			if field.Kind == ecs.Ref {
				return Number(c.ToFloat(c.Load(use.column)), PlainZero)
			}
			return Number(c.Load(use.column), PlainZero)
		})
	}
	return use.variable
}

func (c *Compiler) readView(view, key Value) Value {
	component := view.view.component
	return c.byField(&component.Schema, key, func(field *sim.Field) Value {
		use := c.fieldUse(field)
		use.read = true
		var stored ir.Value
		if own := c.ownField(view, use); own != nil {
			stored = c.now.get(own).Bits
		} else {
			stored = c.Invoke(c.Helper(field, func(*kernel.Kernel) *ir.Helper { return helper.Field(c.stored(component), field) }), view.Bits)
		}
		if field.Kind != ecs.Ref {
			return c.decode(field, stored)
		}
		target := c.decode(field, c.Invoke(c.Helper("resolve", helper.Resolve), stored))
		target.unresolved = stored
		return target
	})
}

func (c *Compiler) writeView(view, key, v Value) {
	component := view.view.component
	c.byField(&component.Schema, key, func(field *sim.Field) Value {
		use := c.fieldUse(field)
		use.writtenAt = c.Here()
		own := c.ownField(view, use)
		stored := c.encode(field, v)
		if own == nil {
			return v // findDependences refuses the function, and the walk goes on only to describe it
		}
		c.now.set(own, Number(stored, PlainZero))
		if _, numeric := kernel.ElementOf(field); numeric {
			c.now.set(c.componentUse(component).wrote, Boolean(c.True))
			return v
		}
		k := c.Kernel
		c.Change("set "+field.String(), func(record []uint64) error {
			return sim.View{Component: component, Entity: kernel.EntityIn(record[0])}.SetDatum(k.World, field, k.Datum(field, record[1]))
		}, c.Visited, stored)
		return v
	})
}

func (c *Compiler) storeFields(stores *storeList) {
	for _, use := range c.fields {
		if _, numeric := kernel.ElementOf(use.field); use.variable != nil && numeric {
			if stored := c.now.get(use.variable).Bits; stored != c.Load(use.column) {
				stores.add(use.column, stored)
			}
		}
	}
	for _, use := range c.components {
		wrote := c.now.get(use.wrote).Bits
		if use.Writes = wrote != c.False; use.Writes && (wrote != c.True || !use.Required) {
			use.Written = c.storeFlags(stores, "write "+use.Name, wrote)
		}
	}
}

func (c *Compiler) listFields() {
	for _, use := range c.fields {
		if use.read {
			c.Kernel.Reads = append(c.Kernel.Reads, use.field.String())
		}
		if use.writtenAt.Line != 0 {
			c.Kernel.Writes = append(c.Kernel.Writes, use.field.String())
		}
	}
}
