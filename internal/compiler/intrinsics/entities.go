package intrinsics

import (
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/compiler/frontend"
	"github.com/ncsrun/ncs/internal/compiler/helper"
	"github.com/ncsrun/ncs/internal/compiler/ir"
	"github.com/ncsrun/ncs/internal/compiler/kernel"
	"github.com/ncsrun/ncs/internal/sim"
)

var _ = define(map[string]frontend.Intrinsic{
	"ncs.alive": alive, "ncs.has": has, "ncs.get": get, "ncs.count": countEntities,
	"ncs.spawn": spawn, "ncs.spawn_many": spawnMany, "ncs.despawn": despawn, "ncs.add": add, "ncs.remove": remove,
	"event.emit": frontend.Method(emit),
})

func alive(c *compiler, args []value) []value {
	return one(frontend.Boolean(c.Invoke(c.Helper("alive", helper.Alive), c.EntityOrNil(c.At(args, 0)).Bits)))
}

func has(c *compiler, args []value) []value {
	return frontend.Declared(c, c.Given(args, 1), func(component *sim.Component) []value { return one(frontend.Boolean(c.Has(args[0], component))) })
}

func get(c *compiler, args []value) []value {
	return frontend.Declared(c, c.Given(args, 1), func(component *sim.Component) []value { return one(c.Get(args[0], component)) })
}

func countEntities(c *compiler, _ []value) []value {
	return count(c, "ncs.count()", nil, func(w *sim.Simulation) int { return w.Store.Len() })
}

// count compiles a number that only structural changes can alter, and so holds for a pass.
func count(c *compiler, name string, subject any, of func(*sim.Simulation) int) []value {
	k := c.Kernel
	return one(c.Computed(name, subject, func() lua.LValue { return k.World.Number(float64(of(k.World))) }))
}

func spawn(c *compiler, args []value) []value {
	if !c.Discarded {
		c.Depends(c.Here(), "the new entity's id depends on how many were spawned before it",
			"leave the result of ncs.spawn unused, and give it all its values in the call")
	}
	k, buffer := c.Kernel, new(frontend.ValueBuffer)
	return c.WithValues(frontend.ValueList{}, args, func(list frontend.ValueList) []value {
		c.Change("ncs.spawn", func(record []uint64) error {
			_, err := k.World.Spawn(buffer.Values(k, list, record[1:]))
			return err
		}, append([]ir.Value{c.False}, list.Words...)...) // a record may not be empty
		return one(frontend.Entity(c.False))
	})
}

func spawnMany(c *compiler, args []value) []value {
	if len(args) > 2 {
		c.Exit("ncs.spawn_many is given a function", "")
	}
	count := c.Whole(c.At(args, 0), 0, 1<<16, "ncs.spawn_many is given an odd or very large count")
	values := one(c.Given(args, 1))
	if values[0].IsNewTable() {
		entries := c.Entries(values[0])
		values = make([]value, len(entries))
		for i := range values {
			if values[i] = entries[lua.LNumber(i+1)]; values[i].Kinds == 0 {
				values[i] = c.Nil()
			}
		}
	}
	k, buffer := c.Kernel, new(frontend.ValueBuffer)
	return c.WithValues(frontend.ValueList{}, values, func(list frontend.ValueList) []value {
		c.Change("ncs.spawn_many", func(record []uint64) error {
			return k.World.SpawnMany(int(ir.Float(record[0])), buffer.Values(k, list, record[1:]))
		}, append([]ir.Value{count}, list.Words...)...)
		return nil
	})
}

func despawn(c *compiler, args []value) []value {
	k := c.Kernel
	c.Record("ncs.despawn", func(records []uint64) error {
		for _, e := range records {
			k.World.Despawn(kernel.EntityIn(e))
		}
		return nil
	}, c.EntityArgument(c.At(args, 0)).Bits)
	return nil
}

func add(c *compiler, args []value) []value {
	e := c.EntityArgument(c.At(args, 0))
	c.Given(args, 1)
	k, buffer := c.Kernel, new(frontend.ValueBuffer)
	return c.WithValues(frontend.ValueList{}, args[1:], func(list frontend.ValueList) []value {
		c.Change("ncs.add", func(record []uint64) error {
			_, err := k.World.Add(kernel.EntityIn(record[0]), buffer.Values(k, list, record[1:]))
			return err
		}, append([]ir.Value{e.Bits}, list.Words...)...)
		return nil
	})
}

func remove(c *compiler, args []value) []value {
	c.Given(args, 1)
	return removeListed(c, c.EntityArgument(args[0]), nil, args[1:])
}

// removeListed moves arguments from rest to components, until all are known.
func removeListed(c *compiler, e value, components []*sim.Component, rest []value) []value {
	if len(rest) > 0 {
		return frontend.Declared(c, rest[0], func(component *sim.Component) []value {
			return removeListed(c, e, append(slices.Clip(components), component), rest[1:])
		})
	}
	k := c.Kernel
	c.Change("ncs.remove", func(record []uint64) error {
		_, err := k.World.Remove(kernel.EntityIn(record[0]), components)
		return err
	}, e.Bits)
	return nil
}

func emit(c *compiler, event *sim.Event, args []value) []value {
	fields, delay := &frontend.Bundle{}, c.False
	if c.At(args, 0).Kinds != frontend.IsNil {
		fields = c.BundleOf(&event.Schema, args[0])
	}
	if c.At(args, 1).Kinds != frontend.IsNil {
		options := c.Entries(args[1])
		given, ok := options[lua.LString("delay")]
		if !ok || len(options) != 1 {
			c.Exit("emit is given an option other than delay", "")
		}
		delay = c.Whole(given, 0, 1<<30, "a delay is no whole number of ticks")
	}
	c.Record("emit "+event.Name, fields.Emitter(c.Kernel, event), append([]ir.Value{delay}, fields.Words...)...).Event = event
	return nil
}
