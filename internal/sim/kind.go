package sim

import (
	"math"
	"reflect"

	"github.com/ncsrun/ncs/ecs"
	"github.com/ncsrun/ncs/internal/keyed"
	"github.com/ncsrun/ncs/internal/plain"
)

// FieldKind is what scripts know of one kind of field.
type FieldKind struct {
	// Constructor is the ncs function that declares it from a default, such as "u8", or "".
	Constructor string
	// Holds completes "it holds ...".
	Holds string

	numbers numberColumn // of a numeric kind
}

// FieldKinds describes each ecs.Kind.
var FieldKinds = [...]FieldKind{
	ecs.Float64: {"", "a number", columnOf[float64]{}},
	ecs.Float32: {"f32", "a number", columnOf[float32]{}},
	ecs.Int32:   {"i32", "a whole number from -2147483648 to 2147483647", columnOf[int32]{}},
	ecs.Uint8:   {"u8", "a whole number from 0 to 255", columnOf[uint8]{}},
	ecs.Bool:    {Holds: "true or false"},
	ecs.Enum:    {Holds: "one of its names"},
	ecs.String:  {Holds: "a string"},
	ecs.Ref:     {Holds: "an entity or nil"},
	ecs.Any:     {Holds: "a table"},
}

// A numberColumn does the work that depends on the Go type of a numeric column.
type numberColumn interface {
	// size is that of an element, in bytes.
	size() int
	// fold hashes the rows from start on into their keys, each as a float64.
	fold(store *ecs.Store, field, start int, keys []keyed.Key)
	// swap stores number without marking a change, and returns what was there.
	swap(store *ecs.Store, field, row int, number float64) float64
}

type columnOf[T float64 | float32 | int32 | uint32 | int16 | uint16 | int8 | uint8] struct{}

func (columnOf[T]) size() int { return int(reflect.TypeFor[T]().Size()) }

func (columnOf[T]) fold(store *ecs.Store, field, start int, keys []keyed.Key) {
	for i, value := range ecs.Column[T](store, field)[start:][:len(keys)] {
		keys[i] = fold(keys[i], math.Float64bits(plain.Number(float64(value))))
	}
}

func (columnOf[T]) swap(store *ecs.Store, field, row int, number float64) float64 {
	element := &ecs.Column[T](store, field)[row]
	*element, number = T(number), float64(*element)
	return number
}
