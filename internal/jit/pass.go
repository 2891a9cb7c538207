package jit

import (
	"unsafe"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/ecs"
	"github.com/ncsrun/ncs/internal/backend"
	"github.com/ncsrun/ncs/internal/lua51"
	"github.com/ncsrun/ncs/internal/lua51/vm"
	"github.com/ncsrun/ncs/internal/sim"
)

const (
	maxParameters = 12
	// visitsPerPoll is how many entities are visited before Go gets a turn.
	visitsPerPoll = 256
)

// visits is the part of a frame that says what a driver's calls are about.
type visits struct {
	callee *lua.LFunction
	pass   *sim.Pass
	item   *sim.Item
	// entities[position] is being visited, and the run ends before stop.
	entities       []ecs.Entity
	position, stop int
	firstIndex     int
	// If the entities are adjacent rows, stores has each view's, and firstRow the row of the first.
	stores   [maxParameters]*ecs.Store
	firstRow int
	// begun is the position for which beginVisit last ran.
	begun int
}

func inVisits(offset uintptr) backend.Address {
	return inFrame(unsafe.Offsetof(frame{}.visits) + offset)
}

// beginVisit gives the visit under way its own timeout and random stream. Most
// visits never notice either, so this waits for the first thing that might.
func (f *frame) beginVisit() {
	if f.begun != f.position {
		f.begun = f.position
		if f.lua.Renew(); f.item == nil {
			f.pass.Begin(f.entities[f.position])
		}
	}
}

// beginVisit emits a call of frame.beginVisit, where that may have something to do.
func (c *compiler) beginVisit() {
	if _, isPass := c.driver.(passDriver); !isPass || c.isSubroutine {
		return
	}
	begun := c.fetch(backend.Scratch0, inVisits(unsafe.Offsetof(visits{}.begun)))
	position := c.fetch(backend.Scratch1, inVisits(unsafe.Offsetof(visits{}.position)))
	c.rarely(c.asm.Branch(backend.NotEqual, begun, position), func(f *frame, _ []*value) bool {
		f.beginVisit()
		return true
	}).resume = c.hot.Here()
}

// beginDraws is beginVisit for math.random. Events and removals have no streams of their own.
func (c *compiler) beginDraws() {
	if d, _ := c.driver.(passDriver); !d.hasItems {
		c.beginVisit()
	}
}

// A passDriver loops over entities. It is also the key of its entry.
type passDriver struct {
	parameters [maxParameters]sim.Parameter
	count      int
	// inPlace marks the views whose rows are adjacent, and isPass says that structure cannot change.
	inPlace  [maxParameters]bool
	isPass   bool
	hasItems bool
	// callee is set unless the function is made anew each time, so that visits need not test for it.
	callee *lua.LFunction
}

// startCall enters the function of a driver.
func (c *compiler) startCall(args []*value) {
	callee := &value{kind: function, subject: c.visit.callee.Proto, sample: c.visit.callee}
	c.unpin()
	if d, _ := c.driver.(passDriver); d.callee != nil {
		callee = constant(d.callee)
	} else {
		c.fetch(c.define(callee, mainWord, pointers), inVisits(unsafe.Offsetof(visits{}.callee)))
	}
	c.enter(callee, c.profileOf(c.visit.callee.Proto).analysed(), 0, args, 1)
}

// canDrive reports whether a driver can make a function's frame.
func (e *Engine) canDrive(function *lua.LFunction) bool {
	return !function.IsG && !needsArgTable(e.profileOf(function.Proto).analysed())
}

func (d passDriver) begin(c *compiler) {
	visit := &c.visit
	e, position := visit.entities[visit.position], &value{}
	entity := &value{kind: number, isEntity: true, sample: lua.LNumber(e)}
	c.fetch(c.define(position, extraWord, integers), inVisits(unsafe.Offsetof(visit.position)))
	list := c.fetch(backend.Scratch0, inVisits(unsafe.Offsetof(visit.entities)))
	c.fetch(c.define(entity, extraWord, integers), element(list, c.load(position, extraWord), 3))
	// offset makes a word the position plus a field of visits.
	offset := func(v *value, part int, by uintptr) {
		from := c.load(position, extraWord)
		c.asm.Op(backend.Add, c.define(v, part, integers), from, c.fetch(backend.Scratch0, inVisits(by)))
	}
	live := c.profileOf(visit.callee.Proto).analysed().code[0].live
	args := make([]*value, d.count)
	for i, parameter := range d.parameters[:d.count] {
		c.unpin()
		switch {
		case !live.has(i) && i < int(visit.callee.Proto.NumParameters):
			args[i] = constant(lua.LNil)
		case parameter.Role == sim.EntityRole:
			args[i] = entity
		case parameter.Role == sim.IndexRole:
			args[i] = &value{kind: number, sample: lua.LNumber(visit.firstIndex + visit.position)}
			offset(args[i], extraWord, unsafe.Offsetof(visit.firstIndex))
		case parameter.Role == sim.DespawnedRole:
			item := c.fetch(backend.Scratch0, inVisits(unsafe.Offsetof(visit.item)))
			c.asm.Load(backend.Bits8, item, field(item, int64(unsafe.Offsetof(visit.item.Despawned))))
			args[i] = constant(lua.LBool(c.expect(visit.item.Despawned, backend.NotEqual, item, 0)))
		case parameter.Role == sim.RecordRole:
			args[i] = &value{kind: record, subject: parameter.Schema, sample: &visit.item.Record}
			item := c.fetch(backend.Scratch0, inVisits(unsafe.Offsetof(visit.item)))
			c.asm.LoadAddress(c.define(args[i], storeWord, pointers), field(item, int64(unsafe.Offsetof(visit.item.Record))))
		case d.inPlace[i]:
			args[i] = c.newView(parameter.Component, entity)
			c.fetch(c.define(args[i], storeWord, pointers), inVisits(unsafe.Offsetof(visit.stores)+8*uintptr(i)))
			offset(args[i], rowWord, unsafe.Offsetof(visit.firstRow))
		default:
			if args[i] = c.newView(parameter.Component, entity); parameter.Role == sim.OptionalRole && !c.locate(args[i]) {
				args[i] = constant(lua.LNil)
			}
		}
	}
	c.startCall(args)
}

func (passDriver) end(c *compiler, _ []*value) {
	position := inVisits(unsafe.Offsetof(visits{}.position))
	c.asm.OpConstant(backend.Add, backend.Scratch0, c.fetch(backend.Scratch0, position), 1)
	c.asm.Store(backend.Bits64, position, backend.Scratch0)
	c.asm.Link(c.asm.Branch(backend.Less, backend.Scratch0, c.fetch(backend.Scratch1, inVisits(unsafe.Offsetof(visits{}.stop)))), 0)
	c.finish()
}

// finish ends a driver's run.
func (c *compiler) finish() {
	c.rebuild(&state{})
	c.emitExit(c.asm, &exit{ends: true})
	c.done = true
}

// passEntry returns nil if the pass is one for the interpreter.
func (e *Engine) passEntry(p *sim.Pass, v *visits) *entry {
	if len(p.Parameters) > maxParameters || !e.canDrive(p.Function) || !hasRoom(e.lua.L.G.CurrentThread) {
		return nil
	}
	v.callee, v.pass, v.begun = p.Function, p, -1
	d := passDriver{count: len(p.Parameters), isPass: p.World.InPass(), hasItems: p.Kind == sim.Events || p.Kind == sim.Removals}
	if e.isLasting(p.Function) {
		d.callee = p.Function
	}
	for i, parameter := range p.Parameters {
		if d.parameters[i] = parameter; parameter.Component == nil || len(v.entities) == 0 {
			continue
		}
		// A pass over rows is given the table's own list of entities.
		store, row := parameter.Component.Stored.Locate(v.entities[0])
		if d.inPlace[i] = store != nil && &store.Table().Entities()[row] == &v.entities[0]; d.inPlace[i] {
			v.stores[i], v.firstRow = store, row
		}
	}
	return e.profileOf(p.Function.Proto).entryFor(entryKey{driver: d})
}

// Visit implements sim.Scalar.
func (e *Engine) Visit(p *sim.Pass, entities []ecs.Entity, firstIndex int) (outcome sim.Outcome, err error) {
	v := visits{entities: entities, firstIndex: firstIndex}
	en := e.passEntry(p, &v)
	if en == nil {
		return p.Interpret(entities, firstIndex)
	}
	outcome.Mode = sim.Serial
	err = e.lua.Protect(1, func(l *lua.LState) {
		var memory frame
		f := onStack(&memory)
		defer e.end(e.begin(f, l, vm.Top(l)))
		defer func() { v.position = f.position }()
		e.loop.Epoch++
		for f.visits = v; f.position < len(entities); {
			f.stop = min(f.position+visitsPerPoll, len(entities))
			e.drive(f, en, &outcome)
		}
	})
	if outcome.Visits = uint64(v.position); err != nil && v.position < len(entities) {
		outcome.Visits++
		err = sim.Blame(entities[v.position], err)
	}
	return outcome, err
}

// VisitItems implements sim.Scalar.
func (e *Engine) VisitItems(p *sim.Pass) (outcome sim.Outcome, err error) {
	var v visits
	en := e.passEntry(p, &v)
	if en == nil {
		return p.InterpretItems()
	}
	outcome.Mode = sim.Serial
	var visited ecs.Entity
	err = e.lua.Protect(1, func(l *lua.LState) {
		var memory frame
		f := onStack(&memory)
		defer e.end(e.begin(f, l, vm.Top(l)))
		e.loop.Epoch++
		f.visits = v
		p.Items(func(item *sim.Item) bool {
			outcome.Visits, visited = outcome.Visits+1, item.Entity
			f.item, f.entities, f.position, f.stop, f.begun = item, unsafe.Slice(&item.Entity, 1), 0, 1, -1
			if e.drive(f, en, &outcome); outcome.Visits%visitsPerPoll == 0 {
				e.lua.Renew()
			}
			return true
		})
	})
	return outcome, sim.Blame(visited, err)
}

// drive makes at least one visit, and at most those up to the frame's stop.
func (e *Engine) drive(f *frame, en *entry, outcome *sim.Outcome) {
	if e.loop.Alerted() {
		e.lua.Poll()
	}
	var x *exit
	u := e.unitOf(e.profileOf(f.callee.Proto), en)
	if u != nil {
		x = u.run(f)
	}
	if x == nil || !x.ends {
		if x == nil || len(x.state.calls) == 0 {
			f.beginVisit()
			if err := f.pass.Call(f.entities[f.position], f.firstIndex+f.position, f.item); err != nil {
				lua51.Raise(err)
			}
		}
		if f.position++; u == nil || !u.discarded {
			outcome.SideExits++
		}
	}
	if vm.SetTop(f.thread, f.origin); f.item == nil {
		e.lua.Renew()
	}
}
