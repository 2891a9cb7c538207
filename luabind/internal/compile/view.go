package compile

import (
	"unsafe"

	"github.com/ncsrun/ncs/ecs"
	"github.com/ncsrun/ncs/luabind/internal/compile/heap"
	"github.com/ncsrun/ncs/luabind/internal/kernel"
	"github.com/ncsrun/ncs/luabind/internal/sim"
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
}

func (c *compiler) fieldUse(field *sim.Field) *fieldUse {
	for _, use := range c.fields {
		if use.field == field {
			return use
		}
	}
	c.fields = append(c.fields, &fieldUse{field: field})
	return c.fields[len(c.fields)-1]
}

// ownField returns the variable for a field of the visited entity, or nil if
// the access must go to the store.
func (c *compiler) ownField(view value, use *fieldUse) *variable {
	component := view.view.component
	if view.view.foreign == nil {
		use.foreignAt = c.here()
		return nil
	}
	if c.sharedFields[use.field] || use.field.Kind == ecs.Any {
		return nil
	}
	if use.variable == nil && isNumeric(use.field) {
		use.column = c.feed(component).addField(c, use.field)
		use.variable = c.newVariable(0, func() value { return number(c.Load(use.column), plainZero) })
	} else if use.variable == nil {
		// A merge may ask in lanes that lack an optional component.
		use.variable = c.newVariable(0, func() value {
			return number(c.Call(c.loader(component, use.field), c.feed(component).presence(c), c.visited), plainZero)
		})
	}
	return use.variable
}

func (c *compiler) readView(view, key value) value {
	component := view.view.component
	return c.byField(&component.Schema, key, func(field *sim.Field) value {
		use := c.fieldUse(field)
		use.read = true
		own := c.ownField(view, use)
		if own == nil {
			c.settledFor(view.bits, component)
			problem := "a view is used whose component is gone, or a table field is read for the first time"
			return c.decode(field, c.settledRef(field, c.tryCall(c.loader(component, field), problem, view.bits)))
		}
		stored := c.now.get(own).bits
		if field.Kind == ecs.Ref && c.now.has(own) {
			stored = c.Call(resolve, c.now.mask, stored)
		}
		return c.decode(field, stored)
	})
}

func (c *compiler) writeView(view, key, v value) {
	component := view.view.component
	c.byField(&component.Schema, key, func(field *sim.Field) value {
		stored := c.encode(field, v)
		use := c.fieldUse(field)
		use.writtenAt = c.here()
		own := c.ownField(view, use)
		if own == nil {
			c.settledFor(view.bits, component)
			problem := "a view is used whose component is gone, or a cascading ref is given a dead target"
			if field.Cascade {
				c.settled() // it could change whom a recorded despawn takes along
			}
			c.tryCall(storer(component, field), problem, view.bits, c.settledRef(field, stored))
			return v
		}
		c.now.set(own, number(stored, plainZero))
		if isNumeric(field) {
			c.now.set(c.feed(component).wrote, boolean(c.True))
			return v
		}
		c.record(&effect{name: "set " + field.String(), apply: func(r *run, records []uint64) {
			for ; len(records) > 0; records = records[2:] {
				r.fail(sim.View{Component: component, Entity: entityIn(records[0])}.SetDatum(r.world, field, datumOf(r.words, field, records[1])))
			}
		}}, view.bits, stored)
		return v
	})
}

// resolve gives nil for a ref whose target is dead.
var resolve = perLane("resolve", kernel.Stable, func(w *worker, ref, _ uint64) (uint64, bool) {
	if ref == heap.Nil {
		return ref, true
	}
	return entityWord(w.run.store.Resolve(entityIn(ref))), true
})

// loader reads a field of any entity.
func (c *compiler) loader(component *sim.Component, field *sim.Field) *kernel.Function {
	return c.once("get", field.String(), func() *kernel.Function {
		purity, element := kernel.Stable, elements[field.Kind]
		if c.sharedFields[field] {
			purity = kernel.Observes
		}
		return &kernel.Function{Purity: purity, Run: func(call *kernel.Call) {
			stored, entities, out := component.Stored, call.Args[0], call.Out
			for _, lane := range call.Lanes {
				store, row := stored.Locate(entityIn(entities[lane]))
				ok := store != nil
				if ok && isNumeric(field) {
					out[lane] = word(element.Read(store.Base(field.Number), row))
				} else if ok {
					out[lane], ok = workerOf(call).storedForm(field, store.Get(field.Number, row))
				}
				if !ok {
					call.Trap(lane)
					return
				}
			}
		}}
	})
}

// storer writes a field of any entity at once, for the serial backend.
func storer(component *sim.Component, field *sim.Field) *kernel.Function {
	return &kernel.Function{Name: "set " + field.String(), Run: func(call *kernel.Call) {
		w, e, stored := workerOf(call), entityIn(call.Args[0][0]), call.Args[1][0]
		store, row := component.Stored.Locate(e)
		switch {
		case store == nil:
			call.Trap(0)
		case field.Kind == ecs.Float64 && !field.Coordinate():
			// Locate gave the row, and the kind gives the size.
			cell := (*uint64)(unsafe.Add(store.Base(field.Number), row*8))
			w.remember(call, undo{cell: cell, old: *cell})
			*cell = stored
			store.MarkChanged(row)
		default:
			datum, view := datumOf(w.words, field, stored), sim.View{Component: component, Entity: e}
			if field.Cascade && datum.Bits != 0 && w.run.store.Resolve(ecs.Entity(datum.Bits)) == 0 {
				call.Trap(0)
				return
			}
			old, _ := w.storedForm(field, store.Get(field.Number, row))
			w.remember(call, undo{view: view, field: field, old: old})
			w.run.fail(view.SetDatum(w.run.world, field, datum))
		}
	}}
}
