package ecs

import (
	"encoding/binary"
	"errors"
	"unsafe"

	"github.com/ncsrun/ncs/internal/wire"
)

// ErrDamaged is wrapped by the error of Load when the data is cut short, is not
// a saved world, or contradicts itself.
var ErrDamaged = errors.New("the saved world is damaged")

const (
	formatMagic = "ncs-ecs\n"
	// chunkBytes is the size at which a block of strings or Any values is cut,
	// and the most that Load allocates for an array on the word of a length alone.
	chunkBytes = 1 << 18
	// maxCounter leaves a loaded clock or position room never to wrap.
	maxCounter = 1 << 62
)

// checkByteOrder refuses machines on which raw columns would not be portable.
func checkByteOrder() error {
	if binary.NativeEndian.Uint16([]byte{1, 0}) != 1 {
		return errors.New("saving and loading need a little-endian machine")
	}
	return nil
}

// rawBytes views a slice as its memory. It is only given element types without
// pointers or padding, for which any bytes are a value.
func rawBytes[T slot | Entity | Tick | uint32 | byte](slice []T) []byte {
	var element T
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(slice))), len(slice)*int(unsafe.Sizeof(element)))
}

// readArray reads length elements into a slice with the given spare capacity.
// The length is believed only as data arrives: no allocation is more than
// sixteen times what has been read.
func readArray[T slot | Entity | uint32 | byte](in *wire.Reader, length, spare int) []T {
	var array []T
	for len(array) < length && in.Err() == nil {
		next := length
		for next > max(16*len(array), chunkBytes/8) {
			next = (next + 15) / 16
		}
		capacity, have := next, len(array)
		if next == length {
			capacity += spare
		}
		array = resized(array, capacity)[:next]
		in.Raw(rawBytes(array[have:]))
	}
	if in.Err() != nil {
		return nil
	}
	return array
}
