package kernel

import "unsafe"

// Element is the type of a column's cells. Lanes always hold them as float64.
type Element uint8

// A value stored to an integer column must be whole and in range.
const (
	Float64 Element = iota
	Float32
	Int32
	Uint8
)

// Size is the width of one cell in bytes.
func (e Element) Size() uintptr { return [...]uintptr{8, 4, 4, 1}[e&3] }

// Read returns a cell of a column, which must have that row.
func (e Element) Read(column unsafe.Pointer, row int) float64 {
	switch e {
	case Float64:
		return *(*float64)(unsafe.Add(column, row*8))
	case Float32:
		return float64(*(*float32)(unsafe.Add(column, row*4)))
	case Int32:
		return float64(*(*int32)(unsafe.Add(column, row*4)))
	}
	return float64(*(*uint8)(unsafe.Add(column, row)))
}

// Write sets a cell of a column, which must have that row.
func (e Element) Write(column unsafe.Pointer, row int, x float64) {
	switch e {
	case Float64:
		*(*float64)(unsafe.Add(column, row*8)) = x
	case Float32:
		*(*float32)(unsafe.Add(column, row*4)) = float32(x)
	case Int32:
		*(*int32)(unsafe.Add(column, row*4)) = int32(x)
	default:
		*(*uint8)(unsafe.Add(column, row)) = uint8(x)
	}
}

// Touch brings the cells at base + row*size, which must exist, into the cache.
// Its loop is so short that many misses overlap. Prefetch instructions measured
// slower, since the processor drops them when it is busy. The result means nothing.
//
//go:noinline
func Touch(base unsafe.Pointer, size uintptr, rows []uint32) (sum uint8) {
	for _, row := range rows {
		sum += *(*uint8)(unsafe.Add(base, uintptr(row)*size))
	}
	return sum
}
