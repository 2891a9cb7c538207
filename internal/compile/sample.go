package compile

import (
	"iter"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/kernel"
	"github.com/ncsrun/ncs/internal/lua51/vm"
)

// The compiler looks at the heap as it is today to guess what a lookup will
// find. Lanes check each guess, so a wrong one costs only a side exit.

// maxSamples bounds how many objects, and how many names, are remembered for one value.
const maxSamples = 64

// entryOf describes the result of looking key up in object.
func (c *compiler) entryOf(object, key value, bits kernel.Value) value {
	entry := value{kinds: anyStored, bits: bits}
	add := func(_, v lua.LValue) {
		switch likenessOf(v).kinds {
		case isObject:
			entry.samples = union(entry.samples, []lua.LValue{v}, maxSamples)
		case isString:
			entry.names = union(entry.names, []lua.LValue{v}, maxSamples)
		}
	}
	name := c.constant(key)
	for _, container := range object.samples {
		switch {
		case name != nil:
			eachTable(container, name, add)
		case container.Type() != lua.LTTable:
			eachTable(container, lua.LNil, add)
		default:
			for key, v := range firstEntries(container) {
				add(key, v)
			}
		}
	}
	return entry
}

// sampleKeys returns strings that the tables have as keys.
func sampleKeys(tables []lua.LValue) (names []lua.LValue) {
	for _, table := range tables {
		for key := range firstEntries(table) {
			if key.Type() == lua.LTString {
				names = union(names, []lua.LValue{key}, maxSamples)
			}
		}
	}
	return names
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
