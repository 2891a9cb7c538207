package compile

import (
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/kernel"
)

// The next round of a loop reuses the slots of the tables that this one made. So
// a table that outlives its round, as in "best = { x = x }" or "sum = sum + v",
// moves into a keeper: a local table that is older than the loop. Nobody can tell,
// provided that just one variable holds the table, and no other holds the keeper.
// In a lane where that is not so, the table is lost, and using it exits.

type keeperFor struct {
	holder    *variable
	metatable lua.LValue
}

// keepTables makes those moves at the end of a round.
func (c *compiler) keepTables(l *loop, end *state) {
	for _, a := range slices.Clone(end.assigned) {
		for _, made := range a.value.locals {
			if a.variable.born < l.born && made.born >= l.born && isFlat(made, end) {
				c.keep(l, a.variable, made, end)
			}
		}
	}
}

// isFlat reports whether made is a table that holds nothing else made in the function.
func isFlat(made *local, s *state) bool {
	return made.isTable() && !slices.ContainsFunc(made.slots, func(slot *variable) bool { return len(s.get(slot).locals) > 0 })
}

// shared returns the lanes in which a variable besides holder takes made into the next round.
func (c *compiler) shared(l *loop, holder *variable, made *local, end *state) kernel.Value {
	lanes := c.False
	for _, a := range end.assigned {
		if a.variable != holder && a.variable.born < l.born && slices.Contains(a.value.locals, made) {
			lanes = c.Op(kernel.Or, lanes, c.isWord(*a.value, made.word))
		}
	}
	return lanes
}

func (c *compiler) keep(l *loop, holder *variable, made *local, end *state) {
	wanted := keeperFor{holder: holder}
	if made.metatable != nil {
		wanted.metatable = made.metatable.value
	}
	keeper := l.keepers[wanted]
	if keeper == nil {
		keeper = &local{word: c.newLocalWord(), born: l.born - 1, metatable: made.metatable, history: c.newHistory(l.born - 1)}
		l.keepers[wanted] = keeper
	}
	if one, other := keeper.metatable, made.metatable; one != other {
		c.guards = append(c.guards, func() bool { return one.value == other.value })
	}
	if len(union(keeper.keys, made.keys, maxSlots)) == maxSlots {
		return
	}
	held := end.get(holder)
	here := c.Op(kernel.AndNot, c.isWord(held, made.word), c.Op(kernel.Or, c.shared(l, holder, made, end), c.shared(l, holder, keeper, end)))
	for _, key := range made.keys {
		c.slot(keeper, key)
	}
	move := func(to *variable, moved value) { end.set(to, c.choose(here, moved, end.get(to))) }
	for i, key := range keeper.keys {
		from := c.slot(made, key)
		if move(keeper.slots[i], end.get(made.slots[from])); c.keepsHistories {
			move(keeper.history.arrivals[i], end.get(made.history.arrivals[from]))
		}
	}
	if c.keepsHistories {
		move(keeper.history.writes, end.get(made.history.writes))
		move(keeper.history.stored, end.get(made.history.stored))
	}
	held.bits = c.Op(kernel.Select, here, c.Bits(keeper.word), held.bits)
	held.locals = union(held.locals, []*local{keeper}, len(held.locals)+1)
	end.set(holder, held)
}
