package frontend

import (
	"fmt"
	"math"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/ecs"
	"github.com/ncsrun/ncs/internal/compiler/ir"
	"github.com/ncsrun/ncs/internal/compiler/kernel"
	"github.com/ncsrun/ncs/internal/sim"
)

// byField compiles body for each field that key may name.
func (c *Compiler) byField(schema *sim.Schema, key Value, body func(*sim.Field) Value) Value {
	if name := c.Known(key); name != nil {
		field, err := schema.Field(name)
		if err != nil {
			c.Exit(err.Error(), "")
		}
		return body(field)
	}
	var from func(fields []*sim.Field) Value
	from = func(fields []*sim.Field) Value {
		if len(fields) == 0 {
			c.fail("a computed name is no field of " + schema.Name)
		}
		return c.EitherValue(c.rawEqual(key, c.Literal(lua.LString(fields[0].Name))),
			func() Value { return body(fields[0]) }, func() Value { return from(fields[1:]) })
	}
	return from(schema.Fields)
}

// decode turns a stored form into the value that scripts see.
func (c *Compiler) decode(field *sim.Field, stored ir.Value) Value {
	switch field.Kind {
	case ecs.Float64, ecs.Float32:
		return Number(stored, StoredZero)
	case ecs.Bool:
		return Boolean(c.Op(ir.Less, c.False, stored))
	case ecs.Enum:
		return Value{Kinds: IsString, Bits: c.enumName(field, stored), enum: field, code: stored}
	case ecs.String:
		return Value{Kinds: IsString, Bits: stored}
	case ecs.Ref:
		return Value{Kinds: IsNumber | IsNil, Bits: stored, Entity: true}
	case ecs.Int32, ecs.Uint8:
		return Number(stored, PlainZero)
	}
	c.refuseField(field)
	return Value{}
}

func (c *Compiler) refuseField(field *sim.Field) {
	c.Exit(fmt.Sprintf("%s is a field of a kind that lanes cannot hold", field), "keep what every entity works on in fields of numbers, booleans, enums and refs")
}

// enumName gathers the word of each lane's name.
func (c *Compiler) enumName(field *sim.Field, code ir.Value) ir.Value {
	names := slices.Repeat([]uint64{kernel.Nil}, 256) // only Go code can store a number that has none
	for i, name := range field.Names {
		names[i] = c.Kernel.Pool.Constant(lua.LString(name))
	}
	array := ir.InputArray(c.Builder, "names("+field.String()+")", field, ir.Float64, func() []uint64 { return names })
	return c.Fetch(ir.Float64, array.Address, c.Op(ir.And, c.ToInt(code), c.Bits(255)))
}

// encode turns a value into a field's stored form, and exits where it does not fit.
func (c *Compiler) encode(field *sim.Field, v Value) ir.Value {
	problem := field.String() + " is given a value that it cannot hold"
	switch field.Kind {
	case ecs.Float64:
		return c.unsigned(c.Require(v, IsNumber, problem), StoredZero)
	case ecs.Float32:
		return c.unsigned(Number(c.Op(ir.Narrow, c.Require(v, IsNumber, problem).Bits), SignedZero), StoredZero)
	case ecs.Int32:
		return c.Whole(v, math.MinInt32, math.MaxInt32, problem)
	case ecs.Uint8:
		return c.Whole(v, 0, math.MaxUint8, problem)
	case ecs.Bool:
		return c.Op(ir.And, c.Require(v, IsBoolean, problem).Bits, c.Number(1))
	case ecs.Enum:
		return c.encodeEnum(field, c.Require(v, IsString, problem), problem)
	case ecs.String:
		return c.Require(v, IsString, problem).Bits
	case ecs.Ref:
		v = c.Require(v, IsNumber|IsNil|IsBoolean, problem)
		v = c.EitherValue(c.truthy(v), func() Value { return c.EntityArgument(v) }, c.Nil)
		return v.Bits
	}
	c.refuseField(field)
	return 0
}

// Whole exits unless v is a whole number from low to high.
func (c *Compiler) Whole(v Value, low, high float64, problem string) ir.Value {
	x := c.unsigned(c.Require(v, IsNumber, problem), PlainZero)
	nearest := c.Op(ir.Min, c.Op(ir.Max, c.Op(ir.Floor, x), c.Number(low)), c.Number(high))
	c.ExitIf(c.Not(c.Op(ir.Equal, x, nearest)), problem)
	return x
}

func (c *Compiler) encodeEnum(field *sim.Field, v Value, problem string) ir.Value {
	if v.enum != nil && slices.Equal(v.enum.Names, field.Names) {
		return v.code
	}
	if name := c.Known(v); name != nil {
		if !slices.Contains(field.Names, name.String()) {
			c.Exit(problem, "")
		}
		return c.Number(float64(slices.Index(field.Names, name.String())))
	}
	code, found := c.False, c.False
	for i, name := range field.Names {
		here := c.Op(ir.Same, v.Bits, c.Literal(lua.LString(name)).Bits)
		code, found = c.Op(ir.Select, here, c.Number(float64(i)), code), c.Op(ir.Or, found, here)
	}
	c.ExitIf(c.Not(found), problem)
	return code
}
