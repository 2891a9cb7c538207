package compile

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/kernel"
	"github.com/ncsrun/ncs/internal/sim"
)

func (c *compiler) spawn(args []value) []value {
	return c.withValues(valueList{}, args, func(list valueList) []value {
		e := c.False
		if !c.discarded && c.entity != 0 {
			c.usesSpawned = true
			c.becauseOf(c.here(), "the new entity's id depends on how many were spawned before it",
				"leave the result of ncs.spawn unused, and give it all its values in the call")
		}
		if !c.discarded || c.reservesAll {
			c.exitIf(c.now.get(c.unsettledIDs).bits, looksAtPending)
			e = c.tryCall(reserve, "the world cannot grow")
		}
		if e != c.False {
			c.pend(e)
		}
		if e == c.False || len(list.components) > 0 && partsOf(list) == nil {
			c.pendIDs()
		}
		c.change("ncs.spawn", func(r *run, record []uint64) {
			values := r.values.read(r, list, record[1:])
			if record[0] != 0 {
				r.fail(r.world.SpawnReserved(entityIn(record[0]), values))
				return
			}
			_, err := r.world.Spawn(values)
			r.fail(err)
		}, append([]kernel.Value{e}, list.words...)...)
		return []value{{kinds: isNumber, bits: e, entity: true}}
	})
}

func (c *compiler) spawnMany(args []value) []value {
	if c.reservesAll {
		c.exit("ncs.spawn_many is called, and the result of an ncs.spawn is used", "call ncs.spawn in a loop")
	}
	count := c.encodeWhole(c.at(args, 0), 0, 1<<16, "ncs.spawn_many is given an odd or very large count")
	values := []value{c.given(args, 1)}
	if locals := values[0].locals; len(locals) > 0 && locals[0].isTable() {
		table := c.certainTable(values[0])
		values = nil
		for i := range table.keys {
			values = append(values, c.readSlot(table, c.literal(lua.LNumber(i+1))))
		}
	}
	return c.withValues(valueList{}, values, func(list valueList) []value {
		c.pendIDs()
		c.change("ncs.spawn_many", func(r *run, record []uint64) {
			r.fail(r.world.SpawnMany(int(float(record[0])), r.values.read(r, list, record[1:])))
		}, append([]kernel.Value{count}, list.words...)...)
		return nil
	})
}

// reserve issues an id at once, for the serial backend.
var reserve = &kernel.Function{Name: "reserve", Run: func(call *kernel.Call) {
	w := workerOf(call)
	e, err := w.run.store.Reserve()
	if err != nil {
		call.Trap(call.Lanes[0])
		return
	}
	w.remember(call, undo{view: sim.View{Entity: e}})
	call.Out[0] = entityWord(e)
}}
