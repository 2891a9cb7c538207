package compile

import (
	"slices"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"

	"github.com/ncsrun/ncs/internal/compile/heap"
	"github.com/ncsrun/ncs/internal/kernel"
	"github.com/ncsrun/ncs/internal/sim"
)

// maxSlots bounds a local table, each of whose slots costs a variable.
const maxSlots = 64

// shortList is how long a local list may grow by computed keys.
const shortList = 12

// A local is a table, closure or component value made inside the function, or
// its event. It costs nothing at run time, unless it is stored (realise.go).
type local struct {
	word uint64
	born int

	keys    []lua.LValue
	slots   []*variable
	history *history

	closure *closure
	bundle  *bundle
	record  *sim.Schema
	// metatable is set once, straight after the table is made.
	metatable *uniform
	madeUnder kernel.Value
}

// A closure is a function written inside the one being compiled.
type closure struct {
	maker      *activation
	expression *ast.FunctionExpr
	scope      *scope
}

func (l *local) isTable() bool { return l.closure == nil && l.bundle == nil && l.record == nil }

func (c *compiler) newLocalWord() uint64 {
	c.locals++
	return heap.Local | uint64(c.locals)
}

func (c *compiler) newLocal(made *local) value {
	made.word, made.born, made.madeUnder = c.newLocalWord(), c.clock, c.now.mask
	return value{kinds: isLocal, bits: c.Bits(made.word), locals: []*local{made}}
}

// byLocal compiles inside for each local that v may be, and otherwise for the rest of v.
func (c *compiler) byLocal(v value, inside func(*local) []value, otherwise func(rest value) []value) []value {
	if len(v.locals) == 0 {
		return otherwise(v)
	}
	made, rest := v.locals[0], v
	rest.locals = rest.locals[1:]
	return c.either(c.isWord(v, made.word), func() []value { return inside(made) }, func() []value { return c.byLocal(rest, inside, otherwise) })
}

func (c *compiler) constructor(e *ast.TableExpr) value {
	table, position := &local{history: c.newHistory(c.clock)}, 0
	result := c.newLocal(table)
	var listed []value
	for i, item := range e.Fields {
		switch {
		case item.Key != nil:
			c.writeLocal(table, c.expression(item.Key), c.expression(item.Value))
		case i == len(e.Fields)-1:
			listed = append(listed, c.expressions([]ast.Expr{item.Value})...)
		default:
			listed = append(listed, c.expression(item.Value))
		}
	}
	for _, v := range listed {
		if position++; slices.Contains(table.keys, lua.LValue(lua.LNumber(position))) {
			c.exit("a constructor gives the same key twice", "")
		}
		c.writeLocal(table, c.literal(lua.LNumber(position)), v)
	}
	return result
}

func (c *compiler) requireTable(made *local) {
	if !made.isTable() {
		c.exit("a value that is no table is used as one", "")
	}
}

func (c *compiler) readLocal(table *local, key value) value {
	if table.record != nil {
		return c.byField(table.record, key, c.readRecord)
	}
	v := c.readSlot(table, key)
	if table.metatable == nil {
		return v
	}
	return c.eitherValue(c.is(v, isNil), func() value {
		next := c.metamethod(table.metatable, "__index")
		switch {
		case next.kinds == isNil:
			return next
		case next.uniform == nil || next.uniform.value.Type() != lua.LTTable:
			c.exit("a new table has a function as __index", "use a table as __index")
		}
		return c.index(next, key)
	}, func() value { return c.only(v, ^isNil) })
}

func (c *compiler) readSlot(table *local, key value) value {
	c.requireTable(table)
	if name := c.constant(key); name != nil {
		if i := slices.Index(table.keys, name); i >= 0 {
			return c.now.get(table.slots[i])
		}
		return c.none()
	}
	result := c.none()
	for i, name := range table.keys {
		result = c.choose(c.equal(key, c.literal(name)), c.now.get(table.slots[i]), result)
	}
	return result
}

func (c *compiler) writeLocal(table *local, key, v value) {
	c.requireTable(table)
	c.requireUnstored(table)
	if c.metamethod(table.metatable, "__newindex").kinds != isNil {
		c.exit("a new table has a __newindex metamethod", "")
	}
	name := c.constant(key)
	if name == nil {
		c.expectKeys(table, key)
		found := c.False
		for i, name := range table.keys {
			here := c.equal(key, c.literal(name))
			c.writeSlot(table, i, here, v)
			found = c.Op(kernel.Or, found, here)
		}
		if found == c.False {
			c.exit("a new table is filled by computed keys", "keep running totals in locals, or use a table made at the top level")
		}
		c.exitIf(c.Not(found), "a new table grows past 12 items, or gets a key that could not be foreseen")
		return
	}
	c.writeSlot(table, c.slot(table, name), c.True, v)
}

// writeSlot assigns to a table's i-th key, in the lanes of here.
func (c *compiler) writeSlot(table *local, i int, here kernel.Value, v value) {
	c.now.set(table.slots[i], c.choose(here, v, c.now.get(table.slots[i])))
	c.noteArrival(table, i, here, v)
}

// expectKeys makes room for what a computed key is likely to be.
func (c *compiler) expectKeys(table *local, key value) {
	for i := 1; i <= shortList && key.kinds&isNumber != 0 && !key.entity && len(key.names) == 0; i++ {
		c.slot(table, lua.LNumber(i))
	}
	if key.enum != nil {
		for _, name := range key.enum.Names {
			c.slot(table, lua.LString(name))
		}
	}
	for _, name := range key.names {
		c.slot(table, name)
	}
}

// slot returns the position of a key, which it adds if need be.
func (c *compiler) slot(table *local, name lua.LValue) int {
	if i := slices.Index(table.keys, name); i >= 0 {
		return i
	}
	if len(table.keys) == maxSlots || kindOf(name) == isObject || !heap.CanSet(&lua.LTable{}, name) {
		c.exit("a new table has over 64 keys, a metamethod or an unusual key", "make it once, at the top level")
	}
	table.keys, table.slots = append(table.keys, name), append(table.slots, c.newVariable(table.born, c.none))
	if h := table.history; h != nil {
		h.arrivals = append(h.arrivals, c.newVariable(table.born, c.zero))
	}
	return len(table.keys) - 1
}

// localLength counts from 1, and exits on a hole, where the length is not defined.
func (c *compiler) localLength(table *local) value {
	c.requireTable(table)
	length, filled := c.False, c.False
	for i, key := range table.keys {
		if n, _ := key.(lua.LNumber); inArray(key) {
			present := c.Not(c.is(c.now.get(table.slots[i]), isNil))
			length = c.Op(kernel.Max, length, c.Op(kernel.And, present, c.Number(float64(n))))
			filled = c.Op(kernel.Add, filled, c.Op(kernel.And, present, c.Number(1)))
		}
	}
	c.exitIf(c.Op(kernel.Less, filled, length), "the length of a table with holes")
	return number(length, plainZero)
}
