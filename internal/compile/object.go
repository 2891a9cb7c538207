package compile

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/compile/heap"
	"github.com/ncsrun/ncs/internal/kernel"
	"github.com/ncsrun/ncs/internal/sim"
)

// readObject reads from a table, upvalue or userdata in the Lua heap.
func (c *compiler) readObject(object, key value) value {
	v := c.peek(object, key)
	read := c.noteRead(object, key)
	if v.uniform != nil || v.kinds == isNil {
		read.uniform = c.routes[route{source: indexed, parent: read.table, key: read.key}]
	}
	return v
}

func isUserdata(v lua.LValue) bool { return v.Type() == lua.LTUserData && !isCell(v) }

func isCell(v lua.LValue) bool {
	_, ok := v.(heap.Cell)
	return ok
}

// peek is a read that is not checked against the function's writes.
func (c *compiler) peek(object, key value) value {
	if object.uniform != nil && c.entity != 0 {
		if record, ok := heldBy(object.uniform.value).(*sim.Record); ok {
			return c.byField(record.Schema, key, func(field *sim.Field) value { return c.capturedField(object.uniform, field) })
		}
	}
	if object.uniform != nil && key.uniform != nil {
		name := pathName(object.uniform, key.uniform)
		u := c.reach(route{source: indexed, parent: object.uniform, key: key.uniform}, name, nil)
		if u == nil {
			c.exit("reading "+name+" calls a metamethod or fails", "use a plain table, or a table as __index")
		}
		if c.foreseen && u.value == lua.LNil {
			c.noteUnset(name)
		} else if !u.volatile {
			return c.valueOf(u)
		}
	}
	key = c.storedKey(key)
	entry := c.entryOf(object, key, c.tryCall(c.fresh(lookup), "a lookup calls a metamethod, or is made in a value that is no table", object.bits, c.word(key)))
	entry.from = object.uniform
	return entry
}

func (c *compiler) storedKey(key value) value {
	return c.require(key, anyStored, "a view or a new table is used as a key")
}

// capturedField reads the event or old copy of a system that has started this pass.
func (c *compiler) capturedField(record *uniform, field *sim.Field) value {
	engine := c.Engine
	return c.computedValue(record.name+"."+field.Name, [2]any{record, field}, func() lua.LValue {
		return heldBy(record.value).(*sim.Record).Get(engine.world, field)
	})
}

var lookup = perLane("lookup", kernel.Stable, func(w *worker, table, key uint64) (uint64, bool) {
	return w.cache.Get(table, key)
})

// fresh stops reads of the heap from being shared when the function writes it in between.
func (c *compiler) fresh(f *kernel.Function) *kernel.Function {
	if !c.serialHeap {
		return f
	}
	return &kernel.Function{Name: f.Name, Purity: kernel.Observes, Run: f.Run}
}

// storable exits unless container[key] takes a plain store, and returns the key.
func (c *compiler) storable(object, key value) value {
	key = c.storedKey(key)
	const problem = "an assignment calls a metamethod, grows an array by a leap, or fails"
	if object.uniform == nil || key.uniform == nil {
		c.tryCall(c.fresh(canSet), problem, object.bits, c.word(key))
		return key
	}
	table, name := object.uniform, key.uniform
	c.guard(func() bool { return heap.CanSet(table.value, name.value) }, problem)
	return key
}

var canSet = perLane("can_set", kernel.Stable, func(w *worker, table, key uint64) (uint64, bool) {
	return 0, w.cache.CanSet(table, key)
})

const storedOutside = "a view, or a function made here, is stored outside the call"

func (c *compiler) writeObject(object, key, v value) {
	if c.repeatsMetafield(object, key, v) {
		return
	}
	var unobserved sim.Position
	if len(v.locals) > 0 && !c.serialHeap && !c.observed[c.here()] {
		v, unobserved = c.realise(v, anyStored, storedOutside), c.here()
	} else if len(v.locals) > 0 {
		const problem = "a new table is stored by a system that reads such stores"
		if v.kinds == isLocal {
			c.exit(problem, "read them in a later system, or store numbers or entities")
		}
		c.exitIf(c.is(v, isLocal), problem)
	}
	v = c.require(v, anyStored, storedOutside)
	key = c.storable(object, key)
	write := c.noteWrite(object, key)
	write.unobserved = unobserved
	if c.serialHeap {
		c.tryCall(setNow, "a table is due to forget its removed keys", object.bits, c.word(key), c.word(v))
		return
	}
	c.record(&effect{name: "assign " + write.name(), apply: func(r *run, records []uint64) {
		for ; len(records) > 0; records = records[3:] {
			r.ledger.Set(records[0], records[1], records[2])
		}
	}}, object.bits, c.word(key), c.word(v))
}

// setNow is a store for the serial backend, which a side exit can take back.
var setNow = &kernel.Function{Name: "set", Run: func(call *kernel.Call) {
	w := workerOf(call)
	table, key := call.Args[0][0], call.Args[1][0]
	before, ok := w.cache.Before(table, key)
	if !ok {
		call.Trap(0)
		return
	}
	w.remember(call, undo{entry: before})
	w.cache.Set(table, key, call.Args[2][0])
}}
