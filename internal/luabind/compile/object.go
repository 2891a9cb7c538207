package compile

import (
	"iter"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/luabind/compile/heap"
	"github.com/ncsrun/ncs/internal/luabind/kernel"
	"github.com/ncsrun/ncs/internal/luabind/lua51/vm"
	"github.com/ncsrun/ncs/internal/luabind/sim"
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
	key = c.require(key, anyStored, "a view or a new table is used as a key")
	bits := c.tryCall(c.fresh(lookup), "a lookup calls a metamethod, or is made in a value that is no table", object.bits, c.word(key))
	return value{kinds: anyStored, bits: bits, samples: sampleEntries(object.samples, c.constant(key)), from: object.uniform}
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

// sampleEntries returns objects found in the tables, under key or, if that is nil, under any.
func sampleEntries(tables []lua.LValue, key lua.LValue) []lua.LValue {
	var samples []lua.LValue
	add := func(_, v lua.LValue) {
		if likenessOf(v).kinds == isObject {
			samples = union(samples, []lua.LValue{v}, maxSamples)
		}
	}
	for _, container := range tables {
		if key != nil || container.Type() != lua.LTTable {
			eachTable(container, orNil(key), add)
			continue
		}
		for key, v := range firstEntries(container) {
			add(key, v)
		}
	}
	return samples
}

// firstEntries yields a bounded number of entries, or none if container is no table.
func firstEntries(container lua.LValue) iter.Seq2[lua.LValue, lua.LValue] {
	return func(yield func(key, v lua.LValue) bool) {
		table, ok := container.(*lua.LTable)
		if !ok {
			return
		}
		key, v, _ := vm.Next(table, lua.LNil)
		for seen := 0; key != lua.LNil && seen < 4*maxSamples && yield(key, v); seen++ {
			key, v, _ = vm.Next(table, key)
		}
	}
}

func orNil(v lua.LValue) lua.LValue {
	if v == nil {
		return lua.LNil
	}
	return v
}

// dispatch compiles body once for each suitable object that v may be. The body
// gets a value with a uniform, and lanes that hold any other object exit.
func (c *compiler) dispatch(v value, suitable func(lua.LValue) bool, body func(known value) []value) []value {
	if v.uniform != nil && suitable(v.uniform.value) {
		return body(v)
	}
	i := slices.IndexFunc(v.samples, suitable)
	if i < 0 && c.foreseen && len(c.unset) > 0 {
		unknown := value{kinds: anyStored, bits: c.Call(lookup, c.now.mask, v.bits, v.bits)}
		return []value{unknown, unknown}
	}
	if i < 0 {
		exit := c.newExit("a function or object is used that was not there when the system was compiled", "", true)
		c.exits[exit].stale = true
		c.Trap(c.now.mask, exit)
		panic(abandoned{})
	}
	known, rest := c.valueOf(c.candidate(v.samples[i], v.from)), v
	rest.samples = v.samples[i+1:]
	return c.either(c.Op(kernel.Same, v.bits, known.bits),
		func() []value { return body(known) },
		func() []value { return c.dispatch(rest, suitable, body) })
}

// candidate is a uniform for one sample. If samples have gone stale before, it
// goes by the sample's key, so that it follows a table that is made anew each tick.
func (c *compiler) candidate(sample lua.LValue, from *uniform) *uniform {
	if from == nil || c.entry.staleWait == 0 {
		return c.pin(sample)
	}
	for key, v := range firstEntries(from.value) {
		if v == sample && key.Type() == lua.LTString {
			name := c.pin(key)
			if u := c.reach(route{source: indexed, parent: from, key: name}, pathName(from, name), nil); !u.volatile {
				return u
			}
		}
	}
	return c.pin(sample)
}

// storable exits unless container[key] takes a plain store, and returns the key.
func (c *compiler) storable(object, key value) value {
	key = c.require(key, anyStored, "a view or a new table is used as a key")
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

func (c *compiler) writeObject(object, key, v value) {
	if v.kinds&anyStored == 0 {
		c.exit("a view, or a table or function made here, is stored outside the call", "store numbers or entities instead")
	}
	v = c.require(v, anyStored, "a view, or a table or function made here, is stored outside the call")
	key = c.storable(object, key)
	write := c.noteWrite(object, key)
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
