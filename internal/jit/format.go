package jit

import (
	"math"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/ecs"
	"github.com/ncsrun/ncs/internal/backend"
	"github.com/ncsrun/ncs/internal/sim"
)

// A format is how one kind of field is stored.
type format struct {
	width backend.Width
	shift uint8
	// least and most bound a whole number.
	least, most int64
}

var formats = map[ecs.Kind]format{
	ecs.Float64: {width: backend.Bits64, shift: 3},
	ecs.Float32: {width: backend.Bits32, shift: 2},
	ecs.Int32:   {backend.Signed32, 2, math.MinInt32, math.MaxInt32},
	ecs.Uint8:   {backend.Bits8, 0, 0, math.MaxUint8},
	ecs.Bool:    {width: backend.Bits8},
	ecs.Enum:    {width: backend.Bits8},
	ecs.String:  {shift: 4},
	ecs.Ref:     {width: backend.Bits64, shift: 3},
	ecs.Any:     {shift: 4},
}

// formatOf declines a kind that has no format, which leaves the access to Go.
func formatOf(k ecs.Kind) format {
	found, known := formats[k]
	if !known {
		panic(declined)
	}
	return found
}

func isFloat(k ecs.Kind) bool { return k == ecs.Float64 || k == ecs.Float32 }

// decode loads a field of any kind but Any. The address may use scratch registers.
func (c *compiler) decode(f *sim.Field, from backend.Address, sample ecs.Datum) *value {
	width := formatOf(f.Kind).width
	switch f.Kind {
	case ecs.Float64, ecs.Float32:
		v, register := c.newNumber(lua.LNumber(f.Kind.Number(sample)))
		c.asm.LoadFloat(width, register, from)
		return v
	case ecs.String:
		v := &value{kind: text, sample: lua.LString(sample.Text)}
		c.fetch(c.define(v, mainWord, pointers), from)
		from.Offset += lengthField
		c.fetch(c.define(v, extraWord, integers), from)
		return v
	case ecs.Bool:
		c.asm.Load(width, backend.Scratch0, from)
		return constant(lua.LBool(c.expect(sample.Bits != 0, backend.NotEqual, backend.Scratch0, 0)))
	case ecs.Enum:
		isValid := sample.Bits < uint64(len(f.Names))
		v := c.loadName(f, from, ecs.Datum{Bits: min(sample.Bits, uint64(len(f.Names)-1))})
		if !c.expect(isValid, backend.Below, c.load(v, extraWord), int64(len(f.Names))) {
			return constant(lua.LNil)
		}
		return v
	}
	v := &value{kind: number, sample: lua.LNumber(sample.Bits)}
	c.asm.Load(width, c.define(v, extraWord, integers), from)
	if f.Kind == ecs.Ref {
		return c.resolve(v)
	}
	v.sample, v.bounds = lua.LNumber(f.Kind.Number(sample)), between(formatOf(f.Kind).least, formatOf(f.Kind).most)
	return v
}

// encode guards that a field can hold v, and returns the number to store. It
// returns nil for what only Go can check or store.
func (c *compiler) encode(f *sim.Field, v *value) *value {
	switch c.kindOf(v); {
	case isFloat(f.Kind) && v.kind == number:
		return v
	case f.Kind.Numeric() && v.kind == number:
		format, sample := formatOf(f.Kind), sampleOf[lua.LNumber](v)
		if between(format.least, format.most).contains(rangeOf(v)) {
			return v
		}
		if register, isWhole := c.whole(v); isWhole {
			c.asm.OpConstant(backend.Subtract, backend.Scratch0, register, format.least)
			if c.expect(sample >= lua.LNumber(format.least) && sample <= lua.LNumber(format.most), backend.Below, backend.Scratch0, format.most-format.least+1) {
				return v
			}
		}
	case f.Kind == ecs.Bool && v.kind == boolean:
		return numberConstant(float64(sim.BoolDatum(v.constant == lua.LTrue).Bits))
	case f.Kind == ecs.Enum && v.isString() && c.identifyString(v):
		if position := slices.Index(f.Names, v.constant.String()); position >= 0 {
			return numberConstant(float64(position))
		}
	case f.Kind == ecs.Ref:
		e := c.entityNumber(v)
		if e == nil {
			return numberConstant(0)
		}
		if !e.isEntity && !c.isAlive(e) {
			c.mustBeIssued(e)
		}
		return e
	}
	return nil
}

// storeEncoded stores what encode returned. The address may use scratch registers.
func (c *compiler) storeEncoded(f *sim.Field, to backend.Address, encoded *value) {
	if width := formatOf(f.Kind).width; isFloat(f.Kind) {
		c.asm.StoreFloat(width, to, c.withoutNegativeZero(c.float(encoded)))
	} else {
		register, _ := c.whole(encoded) // which needs no test by now
		c.asm.Store(width, to, register)
	}
}
