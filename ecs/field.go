package ecs

import (
	"fmt"
	"math"
	"slices"

	"github.com/ncsrun/ncs/internal/spell"
)

// Kind is the type of a field, and so of its column.
type Kind uint8

// The kinds, each with the element type of its column.
const (
	Float64 Kind = iota // float64
	Float32             // float32
	Int32               // int32
	Uint8               // uint8
	Bool                // one byte, 0 or 1
	Enum                // uint8, an index into Field.Names
	String              // string
	Ref                 // Entity; read it through World.Resolve
	Any                 // any; nil stands for a copy of the default
	kindCount
)

const maxEnumNames = 256

var (
	kindNames = [kindCount]string{"float64", "float32", "int32", "uint8", "bool", "enum", "string", "ref", "any"}
	kindSizes = [kindCount]uint8{8, 4, 4, 1, 1, 1, 16, 8, 16}
)

func (k Kind) String() string {
	if k >= kindCount {
		return fmt.Sprintf("Kind(%d)", uint8(k))
	}
	return kindNames[k]
}

func (k Kind) numeric() bool { return k <= Uint8 }

// Datum is the content of one field. The field's kind says which member counts.
type Datum struct {
	// Bits holds the column's element, zero-extended, for every kind but two.
	Bits uint64
	// Text holds a String.
	Text string
	// Any holds an Any.
	Any any
}

// FromNumber encodes a number for a Float64, Float32, Int32 or Uint8 field.
// Float32 rounds to nearest. It reports false when an integer kind cannot hold
// the number exactly, and for every other kind.
func (k Kind) FromNumber(number float64) (Datum, bool) {
	whole := number == math.Trunc(number)
	switch {
	case k == Float64:
		return Datum{Bits: math.Float64bits(number)}, true
	case k == Float32:
		return Datum{Bits: uint64(math.Float32bits(float32(number)))}, true
	case k == Int32 && whole && number >= math.MinInt32 && number <= math.MaxInt32:
		return Datum{Bits: uint64(uint32(int32(number)))}, true
	case k == Uint8 && whole && number >= 0 && number <= math.MaxUint8:
		return Datum{Bits: uint64(number)}, true
	}
	return Datum{}, false
}

// Number decodes a datum of any kind that is held in Bits.
func (k Kind) Number(datum Datum) float64 {
	switch k {
	case Float64:
		return math.Float64frombits(datum.Bits)
	case Float32:
		return float64(math.Float32frombits(uint32(datum.Bits)))
	case Int32:
		return float64(int32(datum.Bits))
	default:
		return float64(datum.Bits)
	}
}

// Field describes one column of a component.
type Field struct {
	Name    string
	Kind    Kind
	Default Datum
	// Names lists the values of an Enum.
	Names []string
	// Cascade makes a Ref despawn its holder when its target is dead.
	Cascade bool
	// RenamedFrom is a former name, whose data a redefinition hands to this field.
	RenamedFrom string
}

// limit is the greatest Bits that the field can hold.
func (f *Field) limit() uint64 {
	switch f.Kind {
	case Bool:
		return 1
	case Enum:
		return uint64(len(f.Names) - 1)
	case String, Any:
		return 0
	default:
		return math.MaxUint64 >> (64 - 8*kindSizes[f.Kind])
	}
}

func (f *Field) validate() error {
	switch {
	case f.Name == "":
		return fmt.Errorf("a field needs a name")
	case f.Kind >= kindCount:
		return fmt.Errorf("field %q has the unknown type %v", f.Name, f.Kind)
	case f.Cascade && f.Kind != Ref:
		return fmt.Errorf("field %q is a %v, and only a ref can cascade", f.Name, f.Kind)
	case f.Kind == Enum && (len(f.Names) == 0 || len(f.Names) > maxEnumNames):
		return fmt.Errorf("enum field %q has %d names, and needs 1 to %d", f.Name, len(f.Names), maxEnumNames)
	case f.Kind != Enum && len(f.Names) > 0:
		return fmt.Errorf("field %q is a %v, and only an enum has names", f.Name, f.Kind)
	case f.Default.Bits > f.limit(), f.Kind == Ref && f.Default.Bits != 0:
		return fmt.Errorf("%v field %q cannot have the default %d", f.Kind, f.Name, f.Default.Bits)
	}
	for i, name := range f.Names {
		if slices.Contains(f.Names[:i], name) {
			return fmt.Errorf("enum field %q lists %q twice", f.Name, name)
		}
	}
	return nil
}

func findField(fields []Field, name string) int {
	for i := range fields {
		if fields[i].Name == name {
			return i
		}
	}
	return -1
}

func (c *Component) unknownField(name string) error {
	names := make([]string, c.declared)
	for i := range names {
		names[i] = c.fields[i].Name
	}
	return fmt.Errorf("component %q has no field %q%s", c.name, name, spell.Hint(name, names))
}
