package frontend

import (
	"slices"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"

	"github.com/ncsrun/ncs/internal/compiler/ir"
	"github.com/ncsrun/ncs/internal/compiler/kernel"
	"github.com/ncsrun/ncs/internal/sim"
)

// maxSlots bounds a local table, each of whose slots costs a variable.
const maxSlots = 64

// shortList is how long a local list may grow by computed keys.
const shortList = 12

// A local is a table, closure or component value made inside the function, or
// its event. It is never allocated: each slot of a table is a variable, which
// compilers call scalar replacement. A lane that would store it elsewhere exits.
type local struct {
	word uint64
	born int

	keys  []lua.LValue
	slots []*variable
	site  site

	closure *closure
	bundle  *Bundle
	record  *sim.Schema
	// metatable is set once, straight after the table is made.
	metatable *uniform
	madeUnder ir.Value
}

// A closure is a function written inside the one being compiled.
type closure struct {
	maker      *activation
	expression *ast.FunctionExpr
	scope      *scope
}

func (l *local) isTable() bool { return l.closure == nil && l.bundle == nil && l.record == nil }

func (c *Compiler) newLocalWord() uint64 {
	c.locals++
	return kernel.Local | uint64(c.locals)
}

func (c *Compiler) newLocal(made *local) Value {
	made.word, made.born, made.madeUnder = c.newLocalWord(), c.clock, c.now.mask
	return Value{Kinds: IsLocal, Bits: c.Bits(made.word), locals: []*local{made}}
}

// byLocal compiles inside for each local that v may be, and otherwise for the rest of v.
func (c *Compiler) byLocal(v Value, inside func(*local) []Value, otherwise func(rest Value) []Value) []Value {
	if len(v.locals) == 0 {
		return otherwise(v)
	}
	made, rest := v.locals[0], v
	rest.locals = rest.locals[1:]
	return c.Either(c.isWord(v, made.word), func() []Value { return inside(made) }, func() []Value { return c.byLocal(rest, inside, otherwise) })
}

func (c *Compiler) constructor(e *ast.TableExpr) Value {
	table, position := &local{site: c.siteOf(e)}, 0
	result := c.newLocal(table)
	var listed []Value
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
			c.Exit("a constructor gives the same key twice", "")
		}
		c.writeLocal(table, c.Literal(lua.LNumber(position)), v)
	}
	return result
}

func (c *Compiler) requireTable(made *local) {
	if !made.isTable() {
		c.Exit("a value that is no table is used as one", "")
	}
}

func (c *Compiler) readLocal(table *local, key Value) Value {
	if table.record != nil {
		return c.byField(table.record, key, func(field *sim.Field) Value {
			c.fieldUse(field).read = true
			return c.decode(field, c.unknown())
		})
	}
	v := c.readSlot(table, key)
	if table.metatable == nil {
		return v
	}
	return c.EitherValue(c.Is(v, IsNil), func() Value {
		next := c.metamethod(table.metatable, "__index")
		switch {
		case next.Kinds == IsNil:
			return next
		case next.uniform == nil || next.uniform.Value.Type() != lua.LTTable:
			c.Exit("a new table has a function as __index", "use a table as __index")
		}
		return c.index(next, key)
	}, func() Value { return c.Only(v, ^IsNil) })
}

func (c *Compiler) readSlot(table *local, key Value) Value {
	c.requireTable(table)
	if name := c.Known(key); name != nil {
		if i := slices.Index(table.keys, name); i >= 0 {
			return c.now.get(table.slots[i])
		}
		return c.Nil()
	}
	result := c.Nil()
	for i, name := range table.keys {
		result = c.Choose(c.rawEqual(key, c.Literal(name)), c.now.get(table.slots[i]), result)
	}
	return result
}

func (c *Compiler) writeLocal(table *local, key, v Value) {
	c.requireTable(table)
	if c.metamethod(table.metatable, "__newindex").Kinds != IsNil {
		c.Exit("a new table has a __newindex metamethod", "")
	}
	name := c.Known(key)
	if name == nil {
		c.expectKeys(table, key)
		found := c.False
		for i, name := range table.keys {
			here := c.rawEqual(key, c.Literal(name))
			c.writeSlot(table, i, here, v)
			found = c.Op(ir.Or, found, here)
		}
		if found == c.False {
			c.Exit("a new table is filled by computed keys", "keep running totals in locals, or use a table made at the top level")
		}
		c.ExitIf(c.Not(found), "a new table grows past 12 items, or gets a key that could not be foreseen")
		return
	}
	c.writeSlot(table, c.slot(table, name), c.True, v)
}

// writeSlot assigns to a table's i-th key, in the lanes of here.
func (c *Compiler) writeSlot(table *local, i int, here ir.Value, v Value) {
	c.now.set(table.slots[i], c.Choose(here, v, c.now.get(table.slots[i])))
}

// expectKeys makes room for what a computed key is likely to be.
func (c *Compiler) expectKeys(table *local, key Value) {
	for i := 1; i <= shortList && key.Kinds&IsNumber != 0 && !key.Entity && len(key.names) == 0; i++ {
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
func (c *Compiler) slot(table *local, name lua.LValue) int {
	if i := slices.Index(table.keys, name); i >= 0 {
		return i
	}
	if len(table.keys) == maxSlots || kernel.KindOf(name) == IsObject || !plainKey(name) {
		c.Exit("a new table has over 64 keys, a metamethod or an unusual key", "make it once, at the top level")
	}
	table.keys, table.slots = append(table.keys, name), append(table.slots, c.newVariable(table.born, c.Nil))
	table.slots[len(table.slots)-1].site = site{table.site.call, table.site.statement, [2]any{table.site.name, name}}
	return len(table.keys) - 1
}

// localLength counts from 1, and exits on a hole, where the length is not defined.
func (c *Compiler) localLength(table *local) Value {
	c.requireTable(table)
	length, filled := c.False, c.False
	for i, key := range table.keys {
		if n, _ := key.(lua.LNumber); n >= 1 && n < 1<<26 && n == lua.LNumber(int(n)) {
			present := c.Not(c.Is(c.now.get(table.slots[i]), IsNil))
			length = c.Op(ir.Max, length, c.Op(ir.And, present, c.Number(float64(n))))
			filled = c.Op(ir.Add, filled, c.Op(ir.And, present, c.Number(1)))
		}
	}
	c.ExitIf(c.Op(ir.Less, filled, length), "the length of a table with holes")
	return Number(length, PlainZero)
}
