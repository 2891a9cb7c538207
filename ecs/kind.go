package ecs

import (
	"fmt"
	"math"
	"reflect"
)

// Kind is the type of a field, and so of its column.
type Kind uint8

// The kinds, each with the element type of its column. Saved worlds hold these
// numbers, so a new kind goes last.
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

// kinds describes each kind. The rest of the package goes by this table.
var kinds = [kindCount]struct {
	name string
	// size is in bytes: 1, 2, 4 or 8, or 16 for an element that holds a pointer.
	size uint8
	// element is the Go type that a column is viewed as, and that a struct's field has.
	element reflect.Kind
	// least and most are the range of a whole-number kind, and 0 for any other.
	least, most float64
}{
	Float64: {name: "float64", size: 8, element: reflect.Float64},
	Float32: {name: "float32", size: 4, element: reflect.Float32},
	Int32:   {name: "int32", size: 4, element: reflect.Int32, least: math.MinInt32, most: math.MaxInt32},
	Uint8:   {name: "uint8", size: 1, element: reflect.Uint8, most: math.MaxUint8},
	Bool:    {name: "bool", size: 1, element: reflect.Bool},
	Enum:    {name: "enum", size: 1, element: reflect.Uint8},
	String:  {name: "string", size: 16, element: reflect.String},
	Ref:     {name: "ref", size: 8, element: reflect.Uint64},
	Any:     {name: "any", size: 16, element: reflect.Interface},
}

func (k Kind) String() string {
	if k >= kindCount {
		return fmt.Sprintf("Kind(%d)", uint8(k))
	}
	return kinds[k].name
}

// Numeric reports whether the kind holds a quantity: a float or a whole number.
func (k Kind) Numeric() bool { return k == Float64 || k == Float32 || k.whole() }

func (k Kind) whole() bool { return k < kindCount && kinds[k].most > 0 }

// spareBits is how much of Datum.Bits an element of a kind without pointers leaves unused.
func (k Kind) spareBits() uint8 { return 64 - 8*kinds[k].size }

// heldBy tells whether a column of this kind can be viewed as a slice of element.
func (k Kind) heldBy(element reflect.Type) bool {
	if element.Kind() == reflect.Interface && element.NumMethod() > 0 {
		return false
	}
	return element.Kind() == kinds[k].element || k == Bool && element.Kind() == reflect.Uint8
}

// Datum is the content of one field. The field's kind says which member counts.
type Datum struct {
	// Bits holds the column's element, zero-extended, for every kind but two.
	Bits uint64
	// Text holds a String.
	Text string
	// Any holds an Any.
	Any any
}

// FromNumber encodes a number for a field of a numeric kind. Float32 rounds to
// nearest. It reports false when a whole-number kind cannot hold the number
// exactly, and for every kind that is not numeric.
func (k Kind) FromNumber(number float64) (Datum, bool) {
	switch {
	case k == Float64:
		return Datum{Bits: math.Float64bits(number)}, true
	case k == Float32:
		return Datum{Bits: uint64(math.Float32bits(float32(number)))}, true
	case k.whole() && number == math.Trunc(number) && number >= kinds[k].least && number <= kinds[k].most:
		return Datum{Bits: uint64(int64(number)) << k.spareBits() >> k.spareBits()}, true
	}
	return Datum{}, false
}

// Number decodes a datum of any kind that is held in Bits.
func (k Kind) Number(datum Datum) float64 {
	switch {
	case k == Float64:
		return math.Float64frombits(datum.Bits)
	case k == Float32:
		return float64(math.Float32frombits(uint32(datum.Bits)))
	case k.whole() && kinds[k].least < 0:
		return float64(int64(datum.Bits) << k.spareBits() >> k.spareBits())
	}
	return float64(datum.Bits)
}
