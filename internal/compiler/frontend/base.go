package frontend

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/compiler/ir"
	"github.com/ncsrun/ncs/internal/compiler/kernel"
)

func (c *Compiler) assert(args []Value) []Value {
	c.ExitIf(c.Not(c.truthy(c.Given(args, 0))), "an assertion fails")
	return args
}

func (c *Compiler) selectArguments(args []Value) []Value {
	switch selector := c.Known(c.Given(args, 0)).(type) {
	case lua.LString:
		if selector == "#" {
			return []Value{c.Literal(lua.LNumber(len(args) - 1))}
		}
	case lua.LNumber:
		if selector >= 1 && selector <= lua.LNumber(len(args)) {
			return args[int(selector):]
		} else if selector == -1 && len(args) > 1 {
			return args[len(args)-1:]
		}
	}
	position := c.Whole(args[0], 1, float64(max(len(args)-1, 1)), "select is given a position outside its arguments")
	values := make([]Value, len(args)-1)
	for i := range values {
		values[i] = c.Nil()
		for from := 1; from+i < len(args); from++ {
			values[i] = c.Choose(c.Op(ir.Equal, position, c.Number(float64(from))), args[from+i], values[i])
		}
		values[i].padded = i > 0
	}
	return values
}

// pcall can only succeed in a kernel, where every error is an exit.
func (c *Compiler) pcall(args []Value) []Value {
	return append([]Value{c.Literal(lua.LTrue)}, c.invoke(c.Given(args, 0), args[1:], c.Discarded)...)
}

func (c *Compiler) getn(args []Value) Value {
	return c.length(c.Require(c.At(args, 0), IsObject|IsLocal, noTable))
}

func (c *Compiler) unpackList(args []Value) []Value {
	const longest = 6
	if len(args) > 1 {
		c.Exit("unpack is given a range", "")
	}
	list := c.Given(args, 0)
	length := c.length(list).Bits
	c.ExitIf(c.Op(ir.Less, c.Number(longest), length), "a long list is unpacked")
	values := make([]Value, longest)
	for i := range values {
		position := c.Literal(lua.LNumber(i + 1))
		values[i] = c.Choose(c.Op(ir.LessEqual, position.Bits, length), c.rawGet(list, position), c.Nil())
		values[i].padded = true
	}
	if known, ok := c.Constant(length); ok {
		return values[:int(ir.Float(known))]
	}
	return values
}

func (c *Compiler) toNumber(args []Value) Value {
	if len(args) > 1 {
		c.Exit(makesStrings, "")
	}
	return c.Require(c.Given(args, 0), IsNumber|IsNil, "tonumber is given something other than a number or nil")
}

func (c *Compiler) typeName(args []Value) Value {
	v := c.Given(args, 0)
	c.ExitIf(c.Op(ir.And, c.Is(v, IsLocal), c.isWord(v, opaque)), "a table outlived a round of the loop that made it")
	name := c.Literal(lua.LString("userdata"))
	if v.Kinds&IsObject != 0 {
		name = c.objectType(v)
	}
	for i, text := range []string{"nil", "boolean", "number", "string"} {
		name = c.Choose(c.Is(v, IsNil<<i), c.Literal(lua.LString(text)), name)
	}
	for i, made := range v.locals {
		text := "userdata"
		if made.isTable() {
			text = "table"
		} else if made.closure != nil {
			text = "function"
		}
		if i == 0 && v.Kinds == IsLocal {
			name = c.Literal(lua.LString(text)) // so that a choice among tables is a constant
		}
		name = c.Choose(c.isWord(v, made.word), c.Literal(lua.LString(text)), name)
	}
	return c.Choose(c.Is(v, IsView), c.Literal(lua.LString("userdata")), name)
}

// objectType names the one type that all the objects which v may be have.
func (c *Compiler) objectType(v Value) Value {
	origins := v.origins
	for _, t := range []lua.LValueType{lua.LTTable, lua.LTFunction, lua.LTUserData} {
		if c.assuming(func() bool { return !anyObject(origins, func(object lua.LValue) bool { return object.Type() != t }) }) {
			return c.Literal(lua.LString(t.String()))
		}
	}
	c.ExitIf(c.Is(v, IsObject), "type is given objects of several types")
	return c.Literal(lua.LString("userdata"))
}

func (c *Compiler) ipairs(args []Value) Iteration {
	var item Value
	return Iteration{
		start: c.Literal(lua.LNumber(0)), counts: true,
		advance: func(i Value) (Value, ir.Value) {
			i = c.arithmetic("+", i, c.Literal(lua.LNumber(1)))
			item = c.rawGet(c.At(args, 0), i)
			return i, c.Not(c.Is(item, IsNil))
		},
		values: func(i Value) []Value { return []Value{i, c.Only(item, ^IsNil)} },
	}
}

// pairs goes through a table's keys and values by their positions.
func (c *Compiler) pairs(args []Value) Iteration {
	if len(c.At(args, 0).locals) > 0 {
		c.Exit("pairs is given a new table", "make the table once, at the top level, or use ipairs")
	}
	table := c.Require(c.At(args, 0), IsObject, noTable)
	c.noteRead(table, Value{Kinds: anyStored})
	var key Value
	return Iteration{
		start: c.Zero(), counts: true,
		advance: func(position Value) (Value, ir.Value) {
			position.Bits = c.Op(ir.AddInt, position.Bits, c.Bits(1))
			key = c.lookUp(table, kernel.Lookup{Selector: kernel.Keys, Raw: true}, "keys(%s)", position.Bits)
			return position, c.Not(c.Is(key, IsNil))
		},
		values: func(position Value) []Value {
			return []Value{c.Only(key, ^IsNil), c.Only(c.lookUp(table, kernel.Lookup{Selector: kernel.Values, Raw: true}, "values(%s)", position.Bits), ^IsNil)}
		},
	}
}

func (c *Compiler) rawGet(table, key Value) Value {
	return c.byTable(table,
		func(object Value) Value { c.noteRead(object, key); return c.entry(object, key, true) },
		func(made *local) Value { return c.readSlot(made, key) })
}
