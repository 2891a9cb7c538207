package ecs

// progress is how far Apply has read each list of a Commands.
type progress struct {
	run, inRun                        int
	subject, operand, text, any, call int
	// warmed is the first subject that has not been looked up ahead of time.
	warmed int
	// batchFrom is the first subject that may start a batch.
	batchFrom int
}

// Apply runs the commands in the order they were queued, including any that
// hooks and calls queue meanwhile, and empties the queue. A change to an entity
// that is dead by then is dropped. So is one that the growth check refuses: the
// rest still run, and the first such error is returned. After a panic, the
// commands that had not begun are still queued.
//
// Consecutive commands that differ only in their entities and numbers are applied
// a column at a time, with the same result. Hooks other than those of
// World.Track prevent that.
func (c *Commands) Apply() (first error) {
	if c.applying || c.empty() {
		return nil
	}
	if c.world.busy() {
		panic(c.world.conflict())
	}
	c.applying = true
	defer func() { c.applying = false }()
	for read := &c.read; read.run < len(c.runs.Items); {
		r := c.runs.Items[read.run]
		if read.subject >= read.warmed && read.inRun < int(r.count) {
			c.lookAhead()
		}
		switch left := int(r.count) - read.inRun; {
		case left == 0:
			read.run, read.inRun = read.run+1, 0
		case left >= shortestBatch && read.subject >= read.batchFrom:
			if count := min(left, read.warmed-read.subject); c.applyBatch(r, count) < min(count, shortestBatch) {
				// What stopped it is likely to stop the next one too.
				read.batchFrom = read.subject + 4*shortestBatch
			}
		default:
			if err := c.applyOne(r); first == nil {
				first = err
			}
		}
	}
	c.reset()
	return first
}

func (c *Commands) applyOne(r run) (err error) {
	w, e, shape := c.world, c.subjects.Items[c.read.subject], c.shapeOf(r)
	c.read.subject++
	c.read.inRun++
	switch r.operation {
	case opSpawn:
		if err = w.SpawnReserved(e, c.nextValues(shape)...); err != nil {
			w.Release(e)
		}
	case opSpawnMany:
		_, err = w.SpawnMany(int(e), c.nextValues(shape)...)
	case opAdd:
		_, err = w.Add(e, c.nextValues(shape)...)
	case opRemove:
		c.components = c.components[:0]
		for _, id := range shape {
			c.components = append(c.components, w.components[id])
		}
		_, err = w.Remove(e, c.components...)
	case opDespawn:
		w.Despawn(e)
	case opCall:
		c.read.call++
		c.calls.Items[c.read.call-1](e, c.nextOperand())
	}
	return err
}

func (c *Commands) nextOperand() uint64 {
	c.read.operand++
	return c.operands.Items[c.read.operand-1]
}

func (c *Commands) nextValues(shape []uint32) []Value {
	c.values, c.assignments = c.values[:0], c.assignments[:0]
	for len(shape) > 0 {
		component, fields, start := c.world.components[shape[0]], shape[2:][:shape[1]], len(c.assignments)
		for _, field := range fields {
			assignment := Assignment{Field: int(field), Datum: Datum{Bits: c.nextOperand()}}
			switch component.fields[field].Kind {
			case String:
				assignment.Text = c.texts.Items[c.read.text]
				c.read.text++
			case Any:
				assignment.Any = c.anys.Items[c.read.any]
				c.read.any++
			default:
			}
			c.assignments = append(c.assignments, assignment)
		}
		c.values, shape = append(c.values, Value{Component: component, Fields: c.assignments[start:]}), shape[2+len(fields):]
	}
	return c.values
}
