package compile

import (
	"github.com/ncsrun/ncs/ecs"
	"github.com/ncsrun/ncs/internal/kernel"
	"github.com/ncsrun/ncs/internal/sim"
)

// viewOf says what a view shows. There are two for each component.
type viewOf struct {
	component *sim.Component
	// foreign is nil for a view of any entity. For one that is sure to show the
	// visited entity, it is the other of the two.
	foreign, own *viewOf
}

func (c *compiler) viewOf(component *sim.Component) *viewOf {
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

// A fieldUse is what the function does with one field.
type fieldUse struct {
	field     *sim.Field
	read      bool
	writtenAt sim.Position
	// foreignAt is where it is used through a view that may show another entity.
	foreignAt sim.Position
	// variable holds the visited entity's stored form while the field is not shared.
	variable *variable
	column   int
	// replaced marks the lanes that have assigned to their own table field.
	replaced *variable
}

func (c *compiler) fieldUse(field *sim.Field) *fieldUse {
	for _, use := range c.fields {
		if use.field == field {
			return use
		}
	}
	c.fields = append(c.fields, &fieldUse{field: field, replaced: c.newVariable(0, c.never)})
	return c.fields[len(c.fields)-1]
}

// ownField returns the variable for a field of the visited entity, or nil if
// the access must go to the store.
func (c *compiler) ownField(view value, use *fieldUse) *variable {
	component, field := view.view.component, use.field
	if view.view.foreign == nil {
		use.foreignAt = c.here()
		c.noteLookahead(view, field)
		return nil
	}
	if c.sharedFields[field] || field.Kind == ecs.Any {
		return nil
	}
	if use.variable == nil {
		if field.Kind != ecs.String {
			use.column = c.feed(component).addField(c, field)
		}
		use.variable = c.newVariable(0, func() value { return number(c.initialField(component, use), plainZero) })
	}
	return use.variable
}

// initialField is a stored form as the batch found it. A merge may ask for it
// in lanes that lack an optional component.
func (c *compiler) initialField(component *sim.Component, use *fieldUse) kernel.Value {
	switch use.field.Kind {
	case ecs.String:
		now := c.now
		c.now = &state{mask: c.feed(component).presence(c)}
		defer func() { c.now = now }()
		return c.Call(c.loader(component, use.field), c.now.mask, c.locate(value{kinds: isNumber, bits: c.visited, entity: true}, component))
	case ecs.Ref:
		return c.idNumber(c.Load(use.column))
	}
	return c.Load(use.column)
}

// idNumber converts raw ids by way of making them the fraction of 2^52.
func (c *compiler) idNumber(ids kernel.Value) kernel.Value {
	return c.Op(kernel.Sub, c.Op(kernel.Or, ids, c.Number(1<<52)), c.Number(1<<52))
}

func (c *compiler) readView(view, key value) value {
	component := view.view.component
	return c.byField(&component.Schema, key, func(field *sim.Field) value {
		use := c.fieldUse(field)
		use.read = true
		c.exitIf(c.now.get(use.replaced).bits, field.String()+" is read after a new table was assigned to it")
		own := c.ownField(view, use)
		if own == nil {
			c.settledFor(view.bits, component)
			const problem = "a view is used whose component is gone"
			return c.decode(field, c.settledRef(field, c.tryCall(c.loader(component, field), problem, c.claimed(view, field))))
		}
		stored := c.now.get(own).bits
		if field.Kind != ecs.Ref {
			return c.decode(field, stored)
		}
		target := c.decode(field, c.Call(resolve, c.now.mask, stored))
		if !c.now.has(own) {
			target.source = &refSource{use.column, stored}
		}
		return target
	})
}

func (c *compiler) writeView(view, key, v value) {
	component := view.view.component
	c.byField(&component.Schema, key, func(field *sim.Field) value {
		if field.Kind == ecs.Any && (view.view.foreign == nil || c.observed[c.here()]) {
			c.exit("a table is assigned to "+field.String()+", which is used through a ref, a neighbour or ncs.get", "change the table in place")
		}
		stored := c.encode(field, v)
		use := c.fieldUse(field)
		if use.writtenAt = c.here(); field.Kind == ecs.Any {
			c.now.set(use.replaced, boolean(c.True))
			c.setLater(view, field, stored)
			return v
		}
		own := c.ownField(view, use)
		if own == nil {
			c.settledFor(view.bits, component)
			problem := "a view is used whose component is gone, or a cascading ref is given a dead target"
			if field.Cascade {
				c.settled() // it could change whom a recorded despawn takes along
			}
			c.tryCall(storer(component, field), problem, c.claimed(view, field), c.settledRef(field, stored))
			return v
		}
		c.now.set(own, number(stored, plainZero))
		if isNumeric(field) {
			c.now.set(c.feed(component).wrote, boolean(c.True))
		} else {
			c.setLater(view, field, stored)
		}
		return v
	})
}

// setLater writes a field of the visited entity that has no column of numbers.
func (c *compiler) setLater(view value, field *sim.Field, stored kernel.Value) {
	component := view.view.component
	c.record(&effect{name: "set " + field.String(), apply: func(r *run, records []uint64) {
		for ; len(records) > 0; records = records[2:] {
			r.fail(sim.View{Component: component, Entity: entityIn(records[0])}.SetDatum(r.world, field, datumOf(r.words, field, records[1])))
		}
	}}, view.bits, stored)
}

// resolve gives nil for a ref whose target is dead.
var resolve = perLane("resolve", kernel.Stable, func(w *worker, ref, _ uint64) (uint64, bool) {
	return entityWord(w.run.store.Resolve(entityIn(ref))), true
})
