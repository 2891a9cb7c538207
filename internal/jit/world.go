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
		"ncs.despawn":      changes(func(w *sim.Simulation, e ecs.Entity, _ *frame, _ []*value) (bool, bool) { return w.Despawn(e), true }),
		"ncs.add":          (*compiler).addValues,
		"ncs.remove":       (*compiler).removeComponents,
		"event.emit":       (*compiler).emit,

		"arena.register_active": changesArena(sim.Register), "arena.mark_inactive": changesArena(sim.MarkInactive),
		"arena.contains": single((*compiler).arenaContains),
		"arena.count": single(func(c *compiler, args []*value) *value {
			a, count := object[*sim.Arena](c, nth(args, 0)), c.newInteger()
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
	if !c.locateEntity(v, e) {
		c.mustBeIssued(e)
		return constant(lua.LNil)
	}
	e.isEntity = true
	return v
}

func (c *compiler) spawn(args []*value) *value {
	reader := c.newValueReader(args)
	world, spawned := c.world, c.newInteger()
	c.tryGo(func(f *frame, args []*value) bool {
		if !reader.read(f, args[1:]) {
			return false
		}
		e, err := world.Spawn(reader.values)
		f.setInteger(args[0], int64(e))
		return err == nil
	}, append([]*value{spawned}, args...)...)
	c.forgetRows()
	spawned.isEntity = true
	return spawned
}

// A change is made to one entity. It reports whether it did anything, and false
// for ok to leave the call to the interpreter.
type change func(w *sim.Simulation, e ecs.Entity, f *frame, rest []*value) (done, ok bool)

// changes compiles a call that takes only an entity.
func changes(apply change) intrinsic {
	return func(c *compiler, args []*value) []*value {
		arguments(args, 1, 1)
		c.expectChange(args[0])
		return c.change(apply, args)
	}
}

// expectChange declines a call on e that change cannot compile.
func (c *compiler) expectChange(e *value) {
	c.numbers(e)
	if d, _ := c.driver.(passDriver); c.wantsAll() && !d.isPass {
		panic(declined)
	}
}

// change compiles a change to the first argument. In a pass it is queued, and returns nothing.
func (c *compiler) change(apply change, args []*value) []*value {
	world := c.world
	result := c.ask(func(f *frame, args []*value) lua.LValue {
		e, ok := f.entity(args[0])
		var done bool
		if ok {
			done, ok = apply(world, e, f, args[1:])
		}
		switch {
		case !ok:
			return nil
		case world.InPass():
			return lua.LNil
		}
		return lua.LBool(done)
	}, args...)
	c.forgetRows()
	if d, _ := c.driver.(passDriver); d.isPass {
		return nil
	}
	return []*value{result}
}

func (c *compiler) addValues(args []*value) []*value {
	arguments(args, 1, maxArguments)
	c.expectChange(args[0])
	reader := c.newValueReader(args[1:])
	return c.change(func(w *sim.Simulation, e ecs.Entity, f *frame, rest []*value) (done, ok bool) {
		if !reader.read(f, rest) {
			return false, false
		}
		done, err := w.Add(e, reader.values)
		return done, err == nil
	}, args)
}

func (c *compiler) removeComponents(args []*value) []*value {
	arguments(args, 1, maxArguments)
	var components []*sim.Component
	for _, v := range args[1:] {
		c.unpin()
		components = append(components, object[*sim.Component](c, v))
	}
	return changes(func(w *sim.Simulation, e ecs.Entity, _ *frame, _ []*value) (bool, bool) {
		done, err := w.Remove(e, components)
		return done, err == nil
	})(c, args[:1])
}

func changesArena(what sim.ArenaChange) intrinsic {
	return func(c *compiler, args []*value) []*value {
		a := object[*sim.Arena](c, nth(args, 0))
		return changes(func(w *sim.Simulation, e ecs.Entity, _ *frame, _ []*value) (bool, bool) {
			return a.Change(w, what, e), true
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
	reader := c.storeFloats(newFieldReader(&event.Schema, held), held)
	c.tryGo(func(f *frame, args []*value) (fits bool) {
		if fits = reader.read(f, args[0].contents); fits {
			event.Emit(world, reader.assignments, 0)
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
	results := []*value{c.newInteger()}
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
