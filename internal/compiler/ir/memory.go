package ir

import (
	"sync/atomic"
	"unsafe"
)

// Element is the type of an array's cells. Lanes hold them as float64, except
// that the bits of a Float64 pass unchanged and so may be any word.
type Element uint8

// A value stored to an integer column must be whole and in range.
const (
	Float64 Element = iota
	Float32
	Int32
	Uint8
)

func (e Element) String() string { return [...]string{"f64", "f32", "i32", "u8"}[e&3] }

// Shift is the base-2 logarithm of Size.
func (e Element) Shift() int { return [...]int{3, 2, 2, 0}[e&3] }

// Size is the width of one cell in bytes.
func (e Element) Size() uintptr { return 1 << e.Shift() }

// Read returns the word for a cell of an array, which must have that index.
func (e Element) Read(array unsafe.Pointer, index int) uint64 {
	switch e {
	case Float64:
		return *(*uint64)(unsafe.Add(array, index*8))
	case Float32:
		return Word(float64(*(*float32)(unsafe.Add(array, index*4))))
	case Int32:
		return Word(float64(*(*int32)(unsafe.Add(array, index*4))))
	}
	return Word(float64(*(*uint8)(unsafe.Add(array, index))))
}

// Fetch defines the operation of that name. The address came from Address, and
// Go's collector never moves what is on the heap.
func (e Element) Fetch(address uint64) uint64 {
	cell := *(*unsafe.Pointer)(unsafe.Pointer(&address))
	if e == Float64 {
		return atomic.LoadUint64((*uint64)(cell)) // a helper may fill a cache while other threads read it
	}
	return e.Read(cell, 0)
}

// zeros is what an empty array points to, since Gather reads cell 0 of any array.
var zeros [8]uint64

// Address returns where a slice starts, as a word. That hides it from the
// collector, so the caller must keep the slice on the heap while a program may read it.
func Address[T any](cells []T) uint64 {
	if len(cells) == 0 {
		return uint64(uintptr(unsafe.Pointer(&zeros)))
	}
	return uint64(uintptr(unsafe.Pointer(&cells[0])))
}

// An Array is memory that a program may read at any index.
type Array struct {
	Element Element
	// Address is from [Address], and Length is a whole number.
	Address, Length Value
}

// InputArray declares a slice that stays as it is during a pass. Key identifies
// it, and cells must keep what it returns alive until it is called again.
func InputArray[T any](b *Builder, name string, key any, element Element, cells func() []T) Array {
	return Array{
		element,
		b.Input(name, [2]any{key, "address"}, func() uint64 { return Address(cells()) }),
		b.Input("#"+name, [2]any{key, "length"}, func() uint64 { return uint64(len(cells())) }),
	}
}

// Gather reads each lane's cell of an array, by an index that is a whole number.
// It is safe for any index: outside the array, inside is off and the cell is garbage.
func (b *Builder) Gather(array Array, index Value) (cell, inside Value) {
	inside = b.Op(AndNot, b.Op(LessInt, index, array.Length), b.Op(LessInt, index, b.False))
	return b.Fetch(array.Element, array.Address, b.Op(And, index, inside)), inside
}

// Fetch is Gather without the check. The index must be valid in every lane, even
// in those whose mask is off and whose values are garbage.
func (b *Builder) Fetch(element Element, address, index Value) Value {
	address = b.Op(AddInt, address, b.ShiftLeft(index, element.Shift()))
	return b.reuse(Instruction{Op: Fetch, Args: []Value{address}, Immediate: uint64(element), Uniform: b.Code[address].Uniform})
}

// wholeOffset is the float whose last bit counts 1, so that adding it to a small
// whole number leaves that number in the low bits.
const wholeOffset = 3 << 51

// ToInt converts a float that is whole and within ±2^51. Any other gives garbage.
func (b *Builder) ToInt(x Value) Value {
	offset := b.Number(wholeOffset)
	if in := b.Code[x]; in.Op == Sub && in.Args[1] == offset && !b.closed[x] {
		if sum := b.Code[in.Args[0]]; sum.Op == AddInt && sum.Args[1] == offset {
			return sum.Args[0] // x is from ToFloat
		}
	}
	return b.Op(SubInt, b.Op(Add, x, b.Number(wholeOffset)), b.Number(wholeOffset))
}

// ToFloat converts a whole number within ±2^51.
func (b *Builder) ToFloat(n Value) Value {
	return b.Op(Sub, b.Op(AddInt, n, b.Number(wholeOffset)), b.Number(wholeOffset))
}
