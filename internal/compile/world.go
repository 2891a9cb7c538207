package compile

import (
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/ecs"
	"github.com/ncsrun/ncs/internal/compile/heap"
	"github.com/ncsrun/ncs/internal/kernel"
	"github.com/ncsrun/ncs/internal/sim"
)

const neverAnEntity = "a value that never was an entity is used as one"

func addWorld(table map[string]builtin) {
	table["ncs.alive"] = single((*compiler).alive)
	table["ncs.has"], table["ncs.get"] = (*compiler).has, (*compiler).get
	table["ncs.spawn"], table["ncs.despawn"] = (*compiler).spawn, (*compiler).despawn
	table["ncs.spawn_many"] = (*compiler).spawnMany
	table["ncs.add"], table["ncs.remove"] = (*compiler).add, (*compiler).remove
	table["ncs.count"] = single(func(c *compiler, _ []value) value {
		return c.census("ncs.count()", nil, func(w *sim.World) lua.LValue { return lua.LNumber(w.Store.Len()) })
	})
	table["event.emit"] = method((*compiler).emit)
	addSets(table)
}

// entityArgument exits unless v is an entity, live or not.
func (c *compiler) entityArgument(v value) value {
	if v = c.require(v, isNumber, neverAnEntity); !v.entity {
		c.tryCall(issued, neverAnEntity, v.bits)
	}
	return v
}

var issued = perLane("issued", kernel.Stable, func(w *worker, x, _ uint64) (uint64, bool) {
	_, ok := w.run.world.EntityNumber(float(x))
	return 0, ok || x == heap.Nil
})

// ask puts a question about a part of an entity, or about nil, of which the answer is no.
func (c *compiler) ask(verb, subject string, part any, v value, holds func(*ecs.World, ecs.Entity) bool) kernel.Value {
	if v = c.require(v, isNumber|isNil, neverAnEntity); !v.entity {
		c.tryCall(issued, neverAnEntity, v.bits)
	}
	c.settledFor(v.bits, part)
	return c.Call(c.once(verb, subject, func() *kernel.Function {
		return perLane("", kernel.Stable, func(w *worker, e, _ uint64) (uint64, bool) {
			return kernel.Mask(e != heap.Nil && holds(w.run.store, entityIn(e))), true
		})
	}), c.now.mask, v.bits)
}

func (c *compiler) alive(args []value) value {
	return boolean(c.ask("alive", "entity", existence{}, c.at(args, 0), (*ecs.World).Alive))
}

func (c *compiler) holds(e value, component *sim.Component) kernel.Value {
	if c.isVisited(e) {
		return c.feed(component).presence(c)
	}
	e = c.require(e, isNumber|isNil, neverAnEntity)
	c.settledFor(e.bits, component)
	return c.Not(c.Op(kernel.Same, c.locate(e, component), c.False))
}

func (c *compiler) isVisited(e value) bool {
	return c.entity != 0 && e.kinds == isNumber && e.bits == c.visited
}

// viewAt is a view of any entity, in the lanes of present.
func (c *compiler) viewAt(e value, component *sim.Component, present kernel.Value) value {
	location := c.locate(e, component)
	if e.source != nil {
		e.bits = e.source.unresolved
	}
	view := c.choose(present, value{kinds: isView, bits: e.bits, view: c.viewOf(component)}, c.none())
	view.location, view.source = location, e.source
	return view
}

func (c *compiler) has(args []value) []value {
	return declared(c, c.given(args, 1), func(component *sim.Component) []value { return []value{boolean(c.holds(args[0], component))} })
}

func (c *compiler) get(args []value) []value {
	return declared(c, c.given(args, 1), func(component *sim.Component) []value {
		if c.isVisited(args[0]) {
			return []value{c.ownView(component)}
		}
		e := c.require(args[0], isNumber|isNil, neverAnEntity)
		return []value{c.viewAt(e, component, c.holds(e, component))}
	})
}

// change records a structural change, which apply makes for one lane's words.
func (c *compiler) change(name string, apply func(r *run, record []uint64), words ...kernel.Value) {
	at := c.here()
	c.record(&effect{name: name, apply: func(r *run, records []uint64) {
		for ; len(records) > 0 && r.failure == nil; records = records[len(words):] {
			if apply(r, records); r.failure != nil {
				r.failure = r.placed(r.failure, at)
			}
		}
	}}, words...)
}

// outcome is what a structural change returns: nothing in a pass, and otherwise
// whether it will do anything. Without a way to foretell that, using it exits.
func (c *compiler) outcome(name string, foretell func() kernel.Value) []value {
	switch {
	case c.entity != 0 || c.discarded:
		return nil
	case foretell == nil:
		c.exit("the result of "+name+" is used in an event or removed system", "test with ncs.alive, ncs.has or contains instead")
	}
	return []value{boolean(foretell())}
}

func (c *compiler) despawn(args []value) []value {
	e := c.entityArgument(c.at(args, 0))
	results := c.outcome("ncs.despawn", func() kernel.Value { return c.alive([]value{e}).bits })
	c.pend(e.bits)
	c.pendIDs()
	c.change("ncs.despawn", func(r *run, record []uint64) { r.world.Despawn(entityIn(record[0])) }, e.bits)
	return results
}

func (c *compiler) add(args []value) []value {
	e := c.entityArgument(c.at(args, 0))
	c.given(args, 1)
	c.outcome("ncs.add", nil)
	return c.withValues(valueList{}, args[1:], func(list valueList) []value {
		if parts := partsOf(list); parts != nil {
			c.pend(e.bits, parts...)
		} else {
			c.pend(c.False) // a cascading ref may tie it to any other entity's fate
			c.pendIDs()
		}
		c.change("ncs.add", func(r *run, record []uint64) {
			_, err := r.world.Add(entityIn(record[0]), r.values.read(r, list, record[1:]))
			r.fail(err)
		}, append([]kernel.Value{e.bits}, list.words...)...)
		return nil
	})
}

func (c *compiler) remove(args []value) []value {
	c.given(args, 1)
	return c.removeListed(c.entityArgument(args[0]), nil, args[1:])
}

// removeListed moves arguments from rest to components, until all are known.
func (c *compiler) removeListed(e value, components []*sim.Component, rest []value) []value {
	if len(rest) > 0 {
		return declared(c, rest[0], func(component *sim.Component) []value {
			return c.removeListed(e, append(slices.Clip(components), component), rest[1:])
		})
	}
	results := c.outcome("ncs.remove", func() kernel.Value {
		had := c.False
		for _, component := range components {
			had = c.Op(kernel.Or, had, c.holds(e, component))
		}
		return had
	})
	for _, component := range components {
		c.pend(e.bits, component)
	}
	c.change("ncs.remove", func(r *run, record []uint64) {
		_, err := r.world.Remove(entityIn(record[0]), components)
		r.fail(err)
	}, e.bits)
	return results
}

func (c *compiler) emit(event *sim.Event, args []value) []value {
	fields, delay := &bundle{}, c.False
	if c.at(args, 0).kinds != isNil {
		fields = c.bundleOf(&event.Schema, args[0])
	}
	if c.at(args, 1).kinds != isNil {
		options := c.certainTable(args[1])
		if len(options.keys) != 1 || options.keys[0] != lua.LString("delay") {
			c.exit("emit is given an option other than delay", "")
		}
		delay = c.encodeWhole(c.now.get(options.slots[0]), 0, 1<<30, "a delay is no whole number of ticks")
	}
	c.change("emit "+event.Name, func(r *run, record []uint64) {
		r.values.assignments = r.values.assignments[:0]
		event.Emit(r.world, r.values.assign(r, fields, record[1:]), uint64(float(record[0])))
	}, append([]kernel.Value{delay}, fields.stored...)...)
	return nil
}
