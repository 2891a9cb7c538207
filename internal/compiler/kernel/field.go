package kernel

import (
	"github.com/ncsrun/ncs/ecs"
	"github.com/ncsrun/ncs/internal/compiler/ir"
	"github.com/ncsrun/ncs/internal/sim"
)

// In a lane, a field has its stored form. For the kinds listed here that is a
// number (0 or 1 for a boolean, the position for an enum), and the kernel reads and
// writes the column itself. For a string or a ref it is the value's word, and a
// write is an effect. Any other kind is left to scalar code.
var elements = map[ecs.Kind]ir.Element{
	ecs.Float64: ir.Float64, ecs.Float32: ir.Float32, ecs.Int32: ir.Int32,
	ecs.Uint8: ir.Uint8, ecs.Bool: ir.Uint8, ecs.Enum: ir.Uint8,
}

// ElementOf returns the type of a field's column, and whether it holds numbers.
// Any other column is taken as words.
func ElementOf(field *sim.Field) (element ir.Element, numeric bool) {
	element, numeric = elements[field.Kind]
	return element, numeric
}

// Datum converts a stored form that the field can hold.
func (k *Kernel) Datum(field *sim.Field, stored uint64) ecs.Datum {
	switch field.Kind {
	case ecs.Float64:
		return ecs.Datum{Bits: stored}
	case ecs.String:
		return ecs.Datum{Text: k.Pool.Value(stored).String()}
	case ecs.Ref:
		if stored == Nil {
			return ecs.Datum{}
		}
		return ecs.Datum{Bits: uint64(EntityIn(stored))}
	case ecs.Bool, ecs.Enum:
		return ecs.Datum{Bits: uint64(ir.Float(stored))}
	}
	datum, _ := field.Kind.FromNumber(ir.Float(stored))
	return datum
}
