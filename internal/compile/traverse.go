package compile

import (
	"math"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/compile/heap"
	"github.com/ncsrun/ncs/internal/kernel"
	"github.com/ncsrun/ncs/internal/lua51/vm"
)

func (c *compiler) ipairs(args []value) iteration {
	var item value
	return iteration{
		start: c.literal(lua.LNumber(0)),
		advance: func(i value) (value, kernel.Value) {
			i = c.arithmetic("+", i, c.literal(lua.LNumber(1)))
			item = c.rawGet(c.at(args, 0), i)
			return i, c.Not(c.is(item, isNil))
		},
		values: func(i value) []value { return []value{i, c.only(item, ^isNil)} },
	}
}

func (c *compiler) pairs(args []value) iteration {
	table := c.at(args, 0)
	return iteration{
		start: c.none(),
		advance: func(key value) (value, kernel.Value) {
			key = c.keyAfter(table, key)
			return key, c.Not(c.is(key, isNil))
		},
		values: func(key value) []value { return []value{c.only(key, ^isNil), c.only(c.rawGet(table, key), ^isNil)} },
	}
}

func (c *compiler) next(args []value) []value {
	table := c.at(args, 0)
	key := c.keyAfter(table, c.storedKey(c.at(args, 1)))
	return c.either(c.is(key, isNil), func() []value { return []value{c.none()} }, func() []value { return []value{key, c.rawGet(table, key)} })
}

func (c *compiler) rawGet(table, key value) value {
	return c.byTable(table,
		func(object value) value {
			key := c.storedKey(key)
			c.noteRead(object, key)
			return c.entryOf(object, key, c.tryCall(c.fresh(rawLookup), noTable, object.bits, c.word(key)))
		},
		func(made *local) value { return c.readSlot(made, key) })
}

var rawLookup = perLane("rawget", kernel.Stable, func(w *worker, table, key uint64) (uint64, bool) {
	if w.cache.Value(table).Type() != lua.LTTable {
		return 0, false
	}
	return w.cache.Raw(table, key), true
})

func (c *compiler) keyAfter(table, key value) value {
	return c.byTable(table,
		func(object value) value {
			c.noteRead(object, value{kinds: anyStored})
			return value{kinds: anyStored, bits: c.tryCall(c.fresh(nextKey), noTable, object.bits, c.word(key)), names: sampleKeys(object.samples)}
		},
		func(made *local) value { return c.localKeyAfter(made, key) })
}

var nextKey = perLane("next", kernel.Stable, func(w *worker, container, key uint64) (uint64, bool) {
	table, ok := w.cache.Value(container).(*lua.LTable)
	if !ok {
		return heap.Nil, false
	}
	next, _, ok := vm.Next(table, w.words.Value(key))
	return w.words.Word(next), ok
})

// localKeyAfter picks, of the keys that have a value, the first that ranks after key.
func (c *compiler) localKeyAfter(table *local, key value) value {
	c.requireTable(table)
	ranks, passed := c.ranks(table), c.False
	for i, name := range table.keys {
		passed = c.Op(kernel.Select, c.equal(key, c.literal(name)), ranks[i], passed)
	}
	c.exitIf(c.Op(kernel.AndNot, c.Op(kernel.Equal, passed, c.False), c.is(key, isNil)), "next is given a key that its table never had")
	next, lowest := c.none(), c.Number(math.Inf(1))
	for i, name := range table.keys {
		between := c.Op(kernel.And, c.Op(kernel.Less, passed, ranks[i]), c.Op(kernel.Less, ranks[i], lowest))
		better := c.Op(kernel.AndNot, between, c.is(c.now.get(table.slots[i]), isNil))
		next, lowest = c.choose(better, c.literal(name), next), c.Op(kernel.Select, better, ranks[i], lowest)
	}
	return next
}
