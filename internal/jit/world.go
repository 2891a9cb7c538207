package jit

import (
	"slices"
	"unsafe"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/ecs"
	"github.com/ncsrun/ncs/internal/backend"
	"github.com/ncsrun/ncs/internal/sim"
)

func init() {
	register(map[string]intrinsic{
		"ncs.get": single((*compiler).getView),
		"ncs.has": single(func(c *compiler, args []*value) *value { return constant(lua.LBool(c.getView(args).kind == view)) }),
		"ncs.alive": single(func(c *compiler, args []*value) *value {
			e := c.entityNumber(nth(args, 0))
			alive := e != nil && c.isAlive(e)
			if e != nil && !alive {
				c.mustBeIssued(e)
			}
			return constant(lua.LBool(alive))
		}),
		"component.__call": single((*compiler).newComponentValue),
		"ncs.spawn":        single((*compiler).spawn),
		"ncs.despawn":      changes(1, func(w *sim.Simulation, e ecs.Entity, _ *frame, _ []*value) (bool, bool) { return w.Despawn(e), true }),
		"ncs.add": changes(maxArguments, func(w *sim.Simulation, e ecs.Entity, f *frame, args []*value) (done, ok bool) {
			if values, ok := f.readValues(args); ok {
				done, err := w.Add(e, values)
				return done, err == nil
			}
			return false, false
		}),
		"ncs.remove": (*compiler).removeComponents,
		"event.emit": (*compiler).emit,

		"arena.register_active": changesArena(sim.Register), "arena.mark_inactive": changesArena(sim.MarkInactive),
		"arena.contains": single((*compiler).arenaContains),
		"arena.count": single(func(c *compiler, args []*value) *value {
			a, count := object[*sim.Arena](c, nth(args, 0)), c.newInteger(nil)
			c.callGo(func(f *frame, args []*value) bool {
				f.setInteger(args[0], int64(a.Members.Count()))
				return true
			}, count)
			return count
		}),
	})
}

func (c *compiler) getView(args []*value) *value {
	component, e := object[*sim.Component](c, nth(args, 1)), c.entityNumber(nth(args, 0))
	if e == nil {
		return constant(lua.LNil)
	}
	v := c.newView(component, e)
	if !c.locate(v) {
		c.mustBeIssued(e)
		return constant(lua.LNil)
	}
	e.isEntity = true
	return v
}

// fieldsOf returns the contents of a constructor that has only names of a schema's fields.
func (c *compiler) fieldsOf(schema *sim.Schema, given *value) *contents {
	if c.kindOf(given) == null {
		given = newVirtualTable(0, 0)
	}
	if given.kind != newTable || len(given.contents.items()) > 0 ||
		slices.ContainsFunc(given.contents.names, func(name lua.LValue) bool { return schema.Find(name.String()) == nil }) {
		panic(declined)
	}
	return given.contents.with(append([]*value{constant(lua.LNil)}, given.contents.fields()...))
}

// newComponentValue is Position{ x = 1 }. It checks the fields now, as the interpreter does.
func (c *compiler) newComponentValue(args []*value) *value {
	arguments(args, 1, 2)
	if c.world == nil {
		panic(declined)
	}
	component := object[*sim.Component](c, args[0])
	held := c.fieldsOf(&component.Schema, nth(args, 1))
	for i, v := range held.fields() {
		c.unpin()
		if f := component.Find(held.names[i].String()); c.encode(f, v) == nil && (f.Kind != ecs.String || !v.isString()) {
			panic(declined)
		}
	}
	return &value{kind: newComponentValue, subject: component, contents: held}
}

// assign appends the fields of a virtual value, and reports whether they fit.
func (f *frame) assign(list []ecs.Assignment, schema *sim.Schema, held *contents) ([]ecs.Assignment, bool) {
	for i, v := range held.fields() {
		field := schema.Find(string(held.names[i].(lua.LString)))
		assignment, err := ecs.Assignment{Field: field.Number}, error(nil)
		if v.kind == number && field.Kind.Numeric() {
			assignment.Datum, err = field.EncodeNumber(f.number(v))
		} else {
			assignment.Datum, err = field.Encode(f.module.World(), f.read(v))
		}
		if list = append(list, assignment); err != nil {
			return list, false
		}
	}
	return list, true
}

func (f *frame) componentValue(v *value) sim.Value {
	component := v.subject.(*sim.Component)
	fields, _ := f.assign(nil, &component.Schema, v.contents) // they were checked when it was made
	return sim.Value{Component: component, Fields: fields}
}

// readValues returns what components, values and prefabs stand for, until its next call.
func (f *frame) readValues(args []*value) ([]sim.Value, bool) {
	values, fields := f.componentValues[:0], f.assignments[:0]
	for _, v := range args {
		if v.kind == newComponentValue {
			component, start := v.subject.(*sim.Component), len(fields)
			fields, _ = f.assign(fields, &component.Schema, v.contents)
			values = append(values, sim.Value{Component: component, Fields: fields[start:]})
			continue
		}
		data, _ := f.read(v).(*lua.LUserData)
		if data == nil {
			return nil, false
		}
		switch held := data.Value.(type) {
		case *sim.Component:
			values = append(values, sim.Value{Component: held})
		case *sim.Value:
			values = append(values, *held)
		case *sim.Prefab:
			values = append(values, held.Values...)
		default:
			return nil, false
		}
	}
	f.componentValues, f.assignments = values, fields
	return values, true
}

// escapeAllButValues readies arguments for readValues.
func (c *compiler) escapeAllButValues(args []*value) {
	for _, v := range args {
		if v.kind != newComponentValue {
			c.escape(v)
		}
	}
}

func (c *compiler) spawn(args []*value) *value {
	c.escapeAllButValues(args)
	world, spawned := c.world, c.newInteger(nil)
	c.tryGo(func(f *frame, args []*value) bool {
		values, ok := f.readValues(args[1:])
		if !ok {
			return false
		}
		e, err := world.Spawn(values)
		f.setInteger(args[0], int64(e))
		return err == nil
	}, append([]*value{spawned}, args...)...)
	c.forgetRows()
	spawned.isEntity = true
	return spawned
}

// changes compiles a call that takes an entity and changes it, or in a pass queues that and returns nothing.
func changes(most int, change func(w *sim.Simulation, e ecs.Entity, f *frame, rest []*value) (done, ok bool)) intrinsic {
	return func(c *compiler, args []*value) []*value {
		arguments(args, 1, most)
		c.numbers(args[0])
		d, _ := c.driver.(passDriver)
		if c.wantsAll() && !d.isPass {
			panic(declined)
		}
		c.escapeAllButValues(args[1:])
		world := c.world
		result := c.ask(func(f *frame, args []*value) lua.LValue {
			e, ok := f.entity(args[0])
			var done bool
			if ok {
				done, ok = change(world, e, f, args[1:])
			}
			switch {
			case !ok:
				return nil
			case world.InPass():
				return lua.LNil
			}
			return lua.LBool(done)
		}, args...)
		if c.forgetRows(); d.isPass {
			return nil
		}
		return []*value{result}
	}
}

func (c *compiler) removeComponents(args []*value) []*value {
	arguments(args, 1, maxArguments)
	var components []*sim.Component
	for _, v := range args[1:] {
		c.unpin()
		components = append(components, object[*sim.Component](c, v))
	}
	return changes(1, func(w *sim.Simulation, e ecs.Entity, _ *frame, _ []*value) (bool, bool) {
		done, err := w.Remove(e, components)
		return done, err == nil
	})(c, args[:1])
}

func changesArena(change sim.ArenaChange) intrinsic {
	return func(c *compiler, args []*value) []*value {
		a := object[*sim.Arena](c, nth(args, 0))
		return changes(1, func(w *sim.Simulation, e ecs.Entity, _ *frame, _ []*value) (bool, bool) {
			return a.Change(w, change, e), true
		})(c, args[1:])
	}
}

func (c *compiler) arenaContains(args []*value) *value {
	a, e := object[*sim.Arena](c, nth(args, 0)), c.entityNumber(nth(args, 1))
	if e == nil {
		return constant(lua.LFalse)
	}
	return c.ask(func(f *frame, args []*value) lua.LValue {
		if e, issued := f.entity(args[0]); issued {
			return lua.LBool(a.Members.Contains(e))
		}
		return nil
	}, e)
}

func (c *compiler) emit(args []*value) []*value {
	arguments(args, 1, 2)
	event, world := object[*sim.Event](c, args[0]), c.world
	held := c.fieldsOf(&event.Schema, nth(args, 1))
	for _, v := range held.fields() {
		if v.kind != text {
			c.escape(v)
		}
	}
	c.tryGo(func(f *frame, args []*value) (fits bool) {
		if f.assignments, fits = f.assign(f.assignments[:0], &event.Schema, args[0].contents); fits {
			event.Emit(world, f.assignments, 0)
		}
		return fits
	}, &value{kind: newTable, contents: held})
	return nil
}

// iterateCursor compiles a round of a loop over matches, members or neighbours,
// and reports whether the iterator is one of those.
func (c *compiler) iterateCursor(iterator *value) bool {
	const bets = 8
	if proto, _ := subjectOf(iterator).(*lua.FunctionProto); proto != nil {
		return false
	}
	sample := sim.CursorOf(sampleOf[*lua.LFunction](iterator))
	if sample == nil || c.misses >= bets || slices.ContainsFunc(sample.Views(), func(p sim.Parameter) bool { return p.Role != sim.ViewRole }) {
		return false
	}
	mark := c.fetch(backend.Scratch0, c.member(iterator, int64(unsafe.Offsetof(sample.Upvalues))))
	c.expect(true, backend.Equal, mark, c.addressOf(unsafe.Pointer(unsafe.SliceData(sample.Upvalues))))
	query := c.fetch(backend.Scratch0, c.member(iterator, int64(unsafe.Offsetof(sample.Query))))
	c.bet(c.asm.BranchConstant(backend.NotEqual, query, c.addressOf(unsafe.Pointer(sample.Query))))
	results := []*value{c.newInteger(nil)}
	if sample.HasOffsets {
		results = append(results, c.newResult(number, nil), c.newResult(number, nil))
	}
	c.callGo(func(f *frame, args []*value) bool {
		cursor := (*sim.Cursor)(f.pointer(args[0])) // the guards have shown it to be one
		if f.setInteger(args[1], int64(cursor.Next(cursor))); len(args) > 2 {
			f.setNumber(args[2], cursor.DX)
			f.setNumber(args[3], cursor.DY)
		}
		return true
	}, append([]*value{iterator}, results...)...)
	e := results[0]
	c.fork((*state).advance, c.asm.BranchConstant(backend.Equal, c.load(e, extraWord), 0))
	e.isEntity = true
	for _, parameter := range sample.Views() {
		c.unpin()
		results = append(results, c.newView(parameter.Component, e))
	}
	c.iterate(results...)
	c.pause()
	return true
}
