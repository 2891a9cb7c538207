package ecs

import (
	"math"
	"slices"

	"github.com/ncsrun/ncs/internal/slack"
)

// Commands is a queue of structural changes, for code that is in the middle of
// a loop over rows. It copies what it is given, and reuses its memory, so in a
// steady state it allocates nothing. It belongs to one goroutine at a time, and
// must be empty when components are redefined or the world is saved.
type Commands struct {
	world *World

	runs   slack.Buffer[run]
	shapes slack.Buffer[uint32]
	// Each command has a subject, and an operand for each field that it gives.
	// What holds pointers waits in the lists beside.
	subjects slack.Buffer[Entity]
	operands slack.Buffer[uint64]
	texts    slack.Buffer[string]
	anys     slack.Buffer[any]
	calls    slack.Buffer[func(Entity, uint64)]

	read     progress
	applying bool
	ticks    int // calls of Trim

	batch       batch
	values      []Value
	assignments []Assignment
	components  []*Component
}

// run is consecutive commands with the same operation and shape.
//
// The shape of a remove is the ids of its components. That of a spawn or an add
// has, for each value, the component's id, a count of fields, and their numbers.
type run struct {
	shapeStart  int
	shapeLength uint32
	count       uint16
	operation   operation
	// moves is set if the subject's row may leave its table.
	moves bool
}

type operation uint8

const (
	opSpawn operation = iota
	opSpawnMany
	opAdd
	opRemove
	opDespawn
	opCall
)

// NewCommands returns an empty queue.
func (w *World) NewCommands() *Commands { return &Commands{world: w} }

func (c *Commands) empty() bool { return len(c.runs.Items) == 0 }

func (c *Commands) shapeOf(r run) []uint32 { return c.shapes.Items[r.shapeStart:][:r.shapeLength] }

// Spawn reserves an id and queues its spawn. The error is that of Reserve.
func (c *Commands) Spawn(values ...Value) (Entity, error) {
	e, err := c.world.Reserve()
	if err == nil {
		c.SpawnReserved(e, values...)
	}
	return e, err
}

// SpawnReserved queues the spawn of an id from World.Reserve.
func (c *Commands) SpawnReserved(e Entity, values ...Value) { c.pushValues(opSpawn, e, values) }

// SpawnMany queues World.SpawnMany. The ids are issued when it is applied.
func (c *Commands) SpawnMany(count int, values ...Value) {
	c.pushValues(opSpawnMany, Entity(count), values)
}

// Add queues World.Add.
func (c *Commands) Add(e Entity, values ...Value) { c.pushValues(opAdd, e, values) }

// Remove queues World.Remove.
func (c *Commands) Remove(e Entity, components ...*Component) {
	shapes, moves := c.shapes.Items, false
	for _, component := range components {
		shapes, moves = append(shapes, uint32(c.world.own(component).id)), moves || !component.sparse
	}
	c.push(opRemove, e, shapes, moves)
}

// Despawn queues World.Despawn.
func (c *Commands) Despawn(e Entity) { c.push(opDespawn, e, c.shapes.Items, true) }

// Call queues call(e, argument) in order with the other commands. It runs
// whether or not e is alive, and may change the world. Pass a function value
// that was made once, and queueing allocates nothing.
func (c *Commands) Call(call func(e Entity, argument uint64), e Entity, argument uint64) {
	c.operands.Items, c.calls.Items = append(c.operands.Items, argument), append(c.calls.Items, call)
	c.push(opCall, e, c.shapes.Items, false)
}

// push takes c.shapes with the command's shape appended.
func (c *Commands) push(op operation, subject Entity, shapes []uint32, moves bool) {
	c.subjects.Items = append(c.subjects.Items, subject)
	start := len(c.shapes.Items)
	if runs := c.runs.Items; len(runs) > 0 {
		last := &runs[len(runs)-1]
		if last.operation == op && last.count < math.MaxUint16 && slices.Equal(shapes[last.shapeStart:start], shapes[start:]) {
			if last.count++; cap(shapes) > cap(c.shapes.Items) {
				c.shapes.Items = shapes[:start]
			}
			return
		}
	}
	c.shapes.Items = shapes
	c.runs.Items = append(c.runs.Items, run{start, uint32(len(shapes) - start), 1, op, moves})
}

func (c *Commands) pushValues(op operation, subject Entity, values []Value) {
	// A panic over a bad value must leave no half of a command behind.
	for i := range values {
		values[i].check(c.world.own(values[i].Component))
	}
	shapes, moves := c.shapes.Items, false
	for i := range values {
		v, header := &values[i], len(shapes)
		shapes, moves = append(shapes, uint32(v.Component.id), 0), moves || op == opAdd && !v.Component.sparse
		if v.binding != nil {
			for _, m := range v.binding.members {
				datum := m.read(v.source)
				shapes = append(shapes, uint32(m.field))
				c.pushOperand(m.kind, &datum)
			}
		}
		for j := range v.Fields {
			given := &v.Fields[j]
			shapes = append(shapes, uint32(given.Field))
			c.pushOperand(v.Component.fields[given.Field].Kind, &given.Datum)
		}
		shapes[header+1] = uint32(len(shapes) - header - 2)
	}
	c.push(op, subject, shapes, moves)
}

func (c *Commands) pushOperand(kind Kind, datum *Datum) {
	if c.operands.Items = append(c.operands.Items, datum.Bits); kind == String {
		c.texts.Items = append(c.texts.Items, datum.Text)
	} else if kind == Any {
		c.anys.Items = append(c.anys.Items, datum.Any)
	}
}

func (c *Commands) reset() {
	clear(c.texts.Items)
	clear(c.anys.Items)
	clear(c.calls.Items)
	clear(c.assignments[:cap(c.assignments)])
	c.runs.Reset()
	c.shapes.Reset()
	c.subjects.Reset()
	c.operands.Reset()
	c.texts.Reset()
	c.anys.Reset()
	c.calls.Reset()
	c.read = progress{}
}

// Trim is World.Trim for the queue's own memory. Call it once a tick.
func (c *Commands) Trim() {
	if c.ticks++; c.ticks < slack.Period || !c.empty() {
		return
	}
	c.ticks = 0
	c.runs.Trim()
	c.shapes.Trim()
	c.subjects.Trim()
	c.operands.Trim()
	c.texts.Trim()
	c.anys.Trim()
	c.calls.Trim()
}
