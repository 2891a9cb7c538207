package frontend

import (
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/compiler/ir"
)

// The next round of a loop reuses the slots of the tables that this one made. So
// a table that outlives its round, as in "best = { x = x }" or "sum = sum + v",
// moves into a carrier: a local table that is older than the loop. Nobody can tell,
// provided that just one variable holds the table, and no other holds the carrier.
// In a lane where that is not so, the table is lost, and using it exits.

type carrierFor struct {
	holder    *variable
	metatable lua.LValue
}

// carryTables makes those moves at the end of a round.
func (c *Compiler) carryTables(l *loop, end *state) {
	for _, a := range slices.Clone(end.assigned) {
		for _, made := range a.Value.locals {
			if a.variable.born < l.born && made.born >= l.born && isFlat(made, end) {
				c.carry(l, a.variable, made, end)
			}
		}
	}
}

// isFlat reports whether made is a table that holds nothing else made in the function.
func isFlat(made *local, s *state) bool {
	return made.isTable() && !slices.ContainsFunc(made.slots, func(slot *variable) bool { return len(s.get(slot).locals) > 0 })
}

// shared returns the lanes in which a variable besides holder takes made into the next round.
func (c *Compiler) shared(l *loop, holder *variable, made *local, end *state) ir.Value {
	lanes := c.False
	for _, a := range end.assigned {
		if a.variable != holder && a.variable.born < l.born && slices.Contains(a.Value.locals, made) {
			lanes = c.Op(ir.Or, lanes, c.isWord(*a.Value, made.word))
		}
	}
	return lanes
}

func (c *Compiler) carry(l *loop, holder *variable, made *local, end *state) {
	wanted := carrierFor{holder: holder}
	if made.metatable != nil {
		wanted.metatable = made.metatable.Value
	}
	carrier := l.carriers[wanted]
	if carrier == nil {
		carrier = &local{word: c.newLocalWord(), born: l.born - 1, metatable: made.metatable, site: made.site}
		l.carriers[wanted] = carrier
	}
	if one, other := carrier.metatable, made.metatable; one != other {
		c.Kernel.Guards = append(c.Kernel.Guards, func() bool { return one.Value == other.Value })
	}
	if len(union(carrier.keys, made.keys, maxSlots)) == maxSlots {
		return
	}
	held := end.get(holder)
	here := c.Op(ir.AndNot, c.isWord(held, made.word), c.Op(ir.Or, c.shared(l, holder, made, end), c.shared(l, holder, carrier, end)))
	for _, key := range made.keys {
		c.slot(carrier, key)
	}
	for i, key := range carrier.keys {
		to, from := carrier.slots[i], c.slot(made, key)
		end.set(to, c.Choose(here, end.get(made.slots[from]), end.get(to)))
	}
	held.Bits = c.Op(ir.Select, here, c.Bits(carrier.word), held.Bits)
	held.locals = union(held.locals, []*local{carrier}, len(held.locals)+1)
	end.set(holder, held)
}
