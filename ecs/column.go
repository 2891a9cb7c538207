package ecs

import (
	"math"
	"unsafe"

	"github.com/ncsrun/ncs/internal/hugepage"
)

// column is an array of one kind. Its table knows the length.
//
// Every use of unsafe in this file holds for one reason: data was allocated by
// newColumn as an array of the type that size and kind select, and callers pass
// only rows below the table's capacity.
type column struct {
	data unsafe.Pointer
	kind Kind
	size uint8
	// capacity is above the table's only while World.Trim is shrinking that.
	capacity uint32
}

func newColumn(kind Kind, capacity int) column {
	c := column{kind: kind, size: kinds[kind].size, capacity: uint32(min(capacity, math.MaxUint32))}
	switch kind {
	case String:
		c.data = allocate[string](capacity)
	case Any:
		c.data = allocate[any](capacity)
	default:
		c.data = unsafe.Pointer(unsafe.SliceData(hugepage.Staggered((capacity*int(c.size) + 7) / 8)))
	}
	return c
}

func allocate[T any](length int) unsafe.Pointer {
	return unsafe.Pointer(unsafe.SliceData(hugepage.Make[T](length)))
}

func elements[T any](c *column, length int) []T { return unsafe.Slice((*T)(c.data), length) }

func (c *column) at(row int) unsafe.Pointer { return unsafe.Add(c.data, row*int(c.size)) }

// boxed tells whether the elements hold pointers.
func (c *column) boxed() bool { return c.size > 8 }

// bytes is the memory of the first rows of a column that is not boxed.
func (c *column) bytes(rows int) []byte { return elements[byte](c, rows*int(c.size)) }

func (c *column) resize(length, capacity int) {
	next := newColumn(c.kind, capacity)
	switch c.kind {
	case String:
		copy(elements[string](&next, length), elements[string](c, length))
	case Any:
		copy(elements[any](&next, length), elements[any](c, length))
	default:
		copy(next.bytes(length), c.bytes(length))
	}
	*c = next
}

// copyCells copies a row of each column of from to its like in to.
func copyCells(to []column, toRow int, from []column, fromRow int) {
	from = from[:len(to)]
	for i := range to {
		if c := &to[i]; c.size == 8 {
			*wordAt(c.data, toRow) = *wordAt(from[i].data, fromRow) // the common case, spared a call
		} else {
			c.copyElement(c.at(toRow), from[i].at(fromRow))
		}
	}
}

// copyElement copies one element of this column's kind.
func (c *column) copyElement(to, from unsafe.Pointer) {
	switch c.size {
	case 8:
		*(*uint64)(to) = *(*uint64)(from)
	case 4:
		*(*uint32)(to) = *(*uint32)(from)
	case 1:
		*(*uint8)(to) = *(*uint8)(from)
	case 2:
		*(*uint16)(to) = *(*uint16)(from)
	default:
		// A string and an interface differ in which words are pointers.
		c.copyBoxed(to, from)
	}
}

func (c *column) copyBoxed(to, from unsafe.Pointer) {
	if c.kind == String {
		*(*string)(to) = *(*string)(from)
	} else {
		*(*any)(to) = *(*any)(from)
	}
}

func (c *column) get(row int) Datum { return readDatum(c.kind, c.at(row)) }

func readDatum(kind Kind, element unsafe.Pointer) Datum {
	switch size := kinds[kind].size; {
	case size == 8:
		return Datum{Bits: *(*uint64)(element)}
	case size == 4:
		return Datum{Bits: uint64(*(*uint32)(element))}
	case size == 1:
		return Datum{Bits: uint64(*(*uint8)(element))}
	case size == 2:
		return Datum{Bits: uint64(*(*uint16)(element))}
	case kind == String:
		return Datum{Text: *(*string)(element)}
	default:
		return Datum{Any: *(*any)(element)}
	}
}

func (c *column) set(row int, datum *Datum) {
	switch element := c.at(row); {
	case c.size == 8:
		*(*uint64)(element) = datum.Bits
	case c.size == 4:
		*(*uint32)(element) = uint32(datum.Bits)
	case c.size == 1:
		*(*uint8)(element) = uint8(datum.Bits)
	case c.size == 2:
		*(*uint16)(element) = uint16(datum.Bits)
	case c.kind == String:
		*(*string)(element) = datum.Text
	default:
		*(*any)(element) = datum.Any
	}
}

// fill sets rows start to end. Rows from fresh on have never been written, so
// a zero is not stored there.
func (c *column) fill(start, end, fresh int, datum *Datum) {
	if datum.Bits == 0 && datum.Text == "" && datum.Any == nil {
		end = min(end, fresh)
	}
	if start >= end {
		return
	}
	switch {
	case c.size == 8:
		fillSlice(elements[uint64](c, end)[start:], datum.Bits)
	case c.size == 4:
		fillSlice(elements[uint32](c, end)[start:], uint32(datum.Bits))
	case c.size == 1:
		fillSlice(elements[uint8](c, end)[start:], uint8(datum.Bits))
	case c.size == 2:
		fillSlice(elements[uint16](c, end)[start:], uint16(datum.Bits))
	case c.kind == String:
		fillSlice(elements[string](c, end)[start:], datum.Text)
	default:
		fillSlice(elements[any](c, end)[start:], datum.Any)
	}
}

func fillSlice[T any](slice []T, value T) {
	for i := range slice {
		slice[i] = value
	}
}

// resized returns a copy of slice with exactly the given capacity.
func resized[T any](slice []T, capacity int) []T {
	next := hugepage.Make[T](capacity)
	return next[:copy(next, slice)]
}
