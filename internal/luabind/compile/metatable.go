package compile

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/luabind/compile/heap"
)

// setMetatable lets small classes, such as vectors, work on local tables. The
// metatable is no variable, so every lane that has the table must get it.
func (c *compiler) setMetatable(args []value) []value {
	table, metatable := c.at(args, 0), c.at(args, 1)
	if len(table.locals) != 1 || c.isWord(table, table.locals[0].word) != c.True ||
		table.locals[0].madeUnder != c.now.mask || table.locals[0].metatable != nil ||
		metatable.uniform == nil || metatable.uniform.value.Type() != lua.LTTable {
		c.exit("setmetatable is compiled only for a table that was just made, and a metatable that all entities share", "")
	}
	c.requireTable(table.locals[0])
	// With a metatable of its own, a read of the metatable would not be raw.
	shared := metatable.uniform
	c.guard(func() bool { return heap.Metamethod(shared.value, "__index") == lua.LNil }, "the metatable inherits from another")
	table.locals[0].metatable = shared
	return []value{table}
}

func (c *compiler) metamethod(table *local, name string) value {
	return c.index(c.valueOf(table.metatable), c.literal(lua.LString(name)))
}

var metamethodNames = map[string]string{
	"+": "__add", "-": "__sub", "*": "__mul", "/": "__div", "%": "__mod", "^": "__pow", "neg": "__unm",
}

// overloaded compiles arithmetic in which an operand may be a local table.
func (c *compiler) overloaded(operator string, a, b value) value {
	const problem = "arithmetic on a value that is no number"
	owner := a
	if len(a.locals) == 0 {
		a, owner = c.operand(a), b
	}
	refuse := func(value) value { c.exit(problem, ""); return value{} }
	return c.byContainer(owner, refuse, refuse, func(made *local) value {
		if made.metatable == nil {
			c.exit(problem, "")
		}
		return c.at(c.invoke(c.metamethod(made, metamethodNames[operator]), []value{a, b}, false), 0)
	})
}
