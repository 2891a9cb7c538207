// Package portable is the vector back end that runs anywhere: one Go loop over
// the lanes for each instruction. Machine code also leaves to it the lanes that
// do not fill a vector register, and those that trap.
package portable

import (
	"unsafe"

	"github.com/ncsrun/ncs/internal/compiler/ir"
)

// floats views words as the float64s they hold. Both types are 8 plain bytes.
func floats(words []uint64) []float64 {
	return unsafe.Slice((*float64)(unsafe.Pointer(unsafe.SliceData(words))), len(words))
}

func convert[To, From float64 | float32 | int32 | uint8](to []To, from []From) {
	for i, x := range from[:len(to)] {
		to[i] = To(x)
	}
}

// Load fills out from cells, of which there must be as many.
func Load(out []uint64, cells unsafe.Pointer, element ir.Element) {
	switch n := len(out); element {
	case ir.Float64:
		copy(out, unsafe.Slice((*uint64)(cells), n))
	case ir.Float32:
		convert(floats(out), unsafe.Slice((*float32)(cells), n))
	case ir.Int32:
		convert(floats(out), unsafe.Slice((*int32)(cells), n))
	case ir.Uint8:
		convert(floats(out), unsafe.Slice((*uint8)(cells), n))
	}
}

// Store writes values to cells, of which there must be as many.
func Store(values []uint64, cells unsafe.Pointer, element ir.Element) {
	switch n := len(values); element {
	case ir.Float64:
		copy(unsafe.Slice((*uint64)(cells), n), values)
	case ir.Float32:
		convert(unsafe.Slice((*float32)(cells), n), floats(values))
	case ir.Int32:
		convert(unsafe.Slice((*int32)(cells), n), floats(values))
	case ir.Uint8:
		convert(unsafe.Slice((*uint8)(cells), n), floats(values))
	}
}

// Fetch reads the cell at each address.
func Fetch(out, addresses []uint64, element ir.Element) {
	for i, address := range addresses[:len(out)] {
		out[i] = element.Fetch(address)
	}
}

// FirstOn returns the first lane in which a mask is on, or -1.
func FirstOn(mask []uint64) int {
	i := 0
	for ; i+8 <= len(mask); i += 8 {
		if m := mask[i : i+8 : i+8]; m[0]|m[1]|m[2]|m[3]|m[4]|m[5]|m[6]|m[7] != 0 {
			break
		}
	}
	for ; i < len(mask); i++ {
		if mask[i] != 0 {
			return i
		}
	}
	return -1
}
