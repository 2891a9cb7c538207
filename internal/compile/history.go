package compile

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/kernel"
)

// A history is what a local table needs beyond its values to be traversed or to
// become a real one. Few functions do either, so it is kept only once an attempt
// has asked for it.
type history struct {
	// writes counts assignments to the table.
	writes *variable
	// arrivals has, for each key, that count when the key got its place, or 0.
	arrivals []*variable
	// stored marks the lanes in which a real table has been made from it.
	stored *variable
}

func (c *compiler) newHistory(born int) *history {
	if !c.keepsHistories {
		return nil
	}
	return &history{writes: c.newVariable(born, c.zero), stored: c.newVariable(born, c.never)}
}

// historyOf abandons an attempt that keeps none, and asks for another.
func (c *compiler) historyOf(table *local) *history {
	if table.history == nil {
		c.wantsHistories = true
		panic(abandoned{})
	}
	return table.history
}

func inArray(key lua.LValue) bool {
	n, ok := key.(lua.LNumber)
	return ok && n >= 1 && n < lua.LNumber(lua.MaxArrayIndex) && n == lua.LNumber(int(n))
}

// noteArrival follows an assignment of v to a table's i-th key, in the lanes of here.
func (c *compiler) noteArrival(table *local, i int, here kernel.Value, v value) {
	h := table.history
	if h == nil {
		return
	}
	if !inArray(table.keys[i]) { // an array makes room even for nil
		here = c.Op(kernel.AndNot, here, c.is(v, isNil))
	}
	count, arrival := c.Op(kernel.Add, c.now.get(h.writes).bits, c.Number(1)), c.now.get(h.arrivals[i]).bits
	c.now.set(h.writes, number(count, plainZero))
	c.now.set(h.arrivals[i], number(c.Op(kernel.Select, c.Op(kernel.And, here, c.Op(kernel.Equal, arrival, c.False)), count, arrival), plainZero))
}

// ranks gives each key a number that ascends in the order of pairs, or 0 where it never arrived.
func (c *compiler) ranks(table *local) []kernel.Value {
	h, ranks := c.historyOf(table), make([]kernel.Value, len(table.keys))
	for i, key := range table.keys {
		arrival := c.now.get(h.arrivals[i]).bits
		rank := c.Op(kernel.Add, arrival, c.Number(float64(lua.MaxArrayIndex)))
		if inArray(key) {
			rank = c.literal(key).bits
		}
		ranks[i] = c.Op(kernel.And, c.Op(kernel.Less, c.False, arrival), rank)
	}
	return ranks
}

// requireUnstored exits where a change to a local table would have to show in a real one.
func (c *compiler) requireUnstored(table *local) {
	if table.history != nil {
		c.exitIf(c.now.get(table.history.stored).bits, "a new table is changed or stored again after it was stored")
	}
}
