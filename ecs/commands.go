package ecs

// Commands is a queue of structural changes, for code that is in the middle of
// a loop over rows. It copies what it is given, and reuses its memory, so in a
// steady state it allocates nothing. It belongs to one goroutine at a time, and
// must be empty when components are redefined or the world is saved.
type Commands struct {
	world *World
	// Each command is a word of operation and count, a word for its subject,
	// and then its operands. What holds pointers waits in the lists beside.
	words []uint64
	texts []string
	anys  []any
	calls []func(Entity, uint64)

	read     struct{ word, text, any, call int }
	applying bool

	values      []Value
	assignments []Assignment
	components  []*Component
}

const (
	opSpawn = iota
	opSpawnMany
	opAdd
	opRemove
	opDespawn
	opCall
)

// NewCommands returns an empty queue.
func (w *World) NewCommands() *Commands { return &Commands{world: w} }

func (c *Commands) empty() bool { return len(c.words) == 0 }

// Spawn reserves an id and queues its spawn. The error is that of Reserve.
func (c *Commands) Spawn(values ...Value) (Entity, error) {
	e, err := c.world.Reserve()
	if err == nil {
		c.SpawnReserved(e, values...)
	}
	return e, err
}

// SpawnReserved queues the spawn of an id from World.Reserve.
func (c *Commands) SpawnReserved(e Entity, values ...Value) { c.pushValues(opSpawn, uint64(e), values) }

// SpawnMany queues World.SpawnMany. The ids are issued when it is applied.
func (c *Commands) SpawnMany(count int, values ...Value) {
	c.pushValues(opSpawnMany, uint64(count), values)
}

// Add queues World.Add.
func (c *Commands) Add(e Entity, values ...Value) { c.pushValues(opAdd, uint64(e), values) }

// Remove queues World.Remove.
func (c *Commands) Remove(e Entity, components ...*Component) {
	for _, component := range components {
		c.world.own(component)
	}
	c.words = append(c.words, pair(opRemove, len(components)), uint64(e))
	for _, component := range components {
		c.words = append(c.words, uint64(component.id))
	}
}

// Despawn queues World.Despawn.
func (c *Commands) Despawn(e Entity) { c.words = append(c.words, opDespawn, uint64(e)) }

// Call queues call(e, argument) in order with the other commands. It runs
// whether or not e is alive, and may change the world. Pass a function value
// that was made once, and queueing allocates nothing.
func (c *Commands) Call(call func(e Entity, argument uint64), e Entity, argument uint64) {
	c.words = append(c.words, opCall, uint64(e), argument)
	c.calls = append(c.calls, call)
}

func pair(low, high int) uint64 { return uint64(low) | uint64(high)<<32 }

func unpair(word uint64) (low, high int) { return int(uint32(word)), int(word >> 32) }

func (c *Commands) pushValues(operation int, subject uint64, values []Value) {
	// The queue takes the words only at the end, so a panic over a bad value
	// leaves no half of a command behind.
	words, texts, anys := append(c.words, pair(operation, len(values)), subject), c.texts, c.anys
	for i := range values {
		component, header := c.world.own(values[i].Component), len(words)
		words = append(words, 0)
		values[i].each(func(field int, datum Datum) {
			words = append(words, uint64(field), datum.Bits)
			switch component.fields[field].Kind {
			case String:
				texts = append(texts, datum.Text)
			case Any:
				anys = append(anys, datum.Any)
			default:
				component.checkDatum(field, datum.Bits)
			}
		})
		words[header] = pair(component.id, (len(words)-header)/2)
	}
	c.words, c.texts, c.anys = words, texts, anys
}

// Apply runs the commands in the order they were queued, including any that
// hooks and calls queue meanwhile, and empties the queue. A change to an entity
// that is dead by then is dropped. So is one that the growth check refuses: the
// rest still run, and the first such error is returned. After a panic, the
// commands that had not begun are still queued.
func (c *Commands) Apply() (first error) {
	if c.applying || c.empty() {
		return nil
	}
	if c.world.access.Load() != 0 {
		panic(c.world.conflict())
	}
	c.applying = true
	defer func() { c.applying = false }()
	for c.read.word < len(c.words) {
		if err := c.applyNext(); first == nil {
			first = err
		}
	}
	clear(c.texts)
	clear(c.anys)
	clear(c.calls)
	clear(c.assignments[:cap(c.assignments)])
	c.words, c.texts, c.anys, c.calls = c.words[:0], c.texts[:0], c.anys[:0], c.calls[:0]
	c.read.word, c.read.text, c.read.any, c.read.call = 0, 0, 0, 0
	return first
}

func (c *Commands) next() uint64 {
	c.read.word++
	return c.words[c.read.word-1]
}

func (c *Commands) applyNext() (err error) {
	w := c.world
	operation, count := unpair(c.next())
	subject := c.next()
	switch e := Entity(subject); operation {
	case opSpawn:
		if err = w.SpawnReserved(e, c.nextValues(count)...); err != nil {
			w.Release(e)
		}
	case opSpawnMany:
		_, err = w.SpawnMany(int(subject), c.nextValues(count)...)
	case opAdd:
		_, err = w.Add(e, c.nextValues(count)...)
	case opRemove:
		c.components = c.components[:0]
		for range count {
			c.components = append(c.components, w.components[c.next()])
		}
		_, err = w.Remove(e, c.components...)
	case opDespawn:
		w.Despawn(e)
	case opCall:
		c.read.call++
		c.calls[c.read.call-1](e, c.next())
	}
	return err
}

func (c *Commands) nextValues(count int) []Value {
	c.values, c.assignments = c.values[:0], c.assignments[:0]
	for range count {
		id, fields := unpair(c.next())
		component, start := c.world.components[id], len(c.assignments)
		for range fields {
			assignment := Assignment{Field: int(c.next())}
			assignment.Bits = c.next()
			switch component.fields[assignment.Field].Kind {
			case String:
				assignment.Text = c.texts[c.read.text]
				c.read.text++
			case Any:
				assignment.Any = c.anys[c.read.any]
				c.read.any++
			default:
			}
			c.assignments = append(c.assignments, assignment)
		}
		c.values = append(c.values, Value{Component: component, Fields: c.assignments[start:]})
	}
	return c.values
}
