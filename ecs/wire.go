package ecs

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"unsafe"
)

// ErrDamaged is wrapped by the error of Load when the data is cut short, is not
// a saved world, or contradicts itself.
var ErrDamaged = errors.New("the saved world is damaged")

const (
	formatMagic   = "ncs-ecs\n"
	formatVersion = 1
	// chunkBytes is the size at which a block of strings or Any values is cut,
	// and the most that Load allocates on the word of a length alone.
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

// encoder writes raw arrays, and blocks of small items behind their length. It
// keeps its first error, and writes nothing after it.
type encoder struct {
	out     io.Writer
	anys    AnyHandler
	block   []byte
	scratch []byte
	err     error
}

func (e *encoder) fail(err error) {
	if e.err == nil {
		e.err = err
	}
}

func (e *encoder) raw(data []byte) {
	if e.err == nil && len(data) > 0 {
		_, e.err = e.out.Write(data)
	}
}

func (e *encoder) number(number uint64) { e.block = binary.AppendUvarint(e.block, number) }
func (e *encoder) count(count int)      { e.number(uint64(count)) }

func (e *encoder) flags(flags ...bool) {
	for _, flag := range flags {
		if flag {
			e.number(1)
		} else {
			e.number(0)
		}
	}
}

func (e *encoder) text(text string) {
	e.count(len(text))
	e.block = append(e.block, text...)
}

func (e *encoder) opaque(value any) (err error) {
	if e.flags(value != nil); value != nil {
		e.scratch, err = e.anys.Encode(e.scratch[:0], value)
		e.count(len(e.scratch))
		e.block = append(e.block, e.scratch...)
	}
	return err
}

func (e *encoder) endBlock() {
	e.raw(binary.LittleEndian.AppendUint64(e.scratch[:0], uint64(len(e.block))))
	e.raw(e.block)
	e.block = e.block[:0]
}

// decoder undoes an encoder, reading not one byte more than that wrote. After
// its first error it returns zeros.
type decoder struct {
	in    io.Reader
	anys  AnyHandler
	block []byte // what is left of the current one
	err   error
}

func (d *decoder) damaged(format string, arguments ...any) {
	if d.err == nil {
		d.err = fmt.Errorf("%w: %w", ErrDamaged, fmt.Errorf(format, arguments...))
	}
}

func (d *decoder) raw(data []byte) {
	if d.err != nil {
		return
	}
	if _, err := io.ReadFull(d.in, data); errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		d.damaged("it ends too soon")
	} else {
		d.err = err
	}
}

// readArray reads length elements into a slice with the given spare capacity.
// The length is believed only as data arrives: no allocation is more than
// sixteen times what has been read.
func readArray[T slot | Entity | uint32 | byte](d *decoder, length, spare int) []T {
	var array []T
	for len(array) < length && d.err == nil {
		next := length
		for next > max(16*len(array), chunkBytes/8) {
			next = (next + 15) / 16
		}
		capacity, have := next, len(array)
		if next == length {
			capacity += spare
		}
		array = resized(array, capacity)[:next]
		d.raw(rawBytes(array[have:]))
	}
	if d.err != nil {
		return nil
	}
	return array
}

func (d *decoder) beginBlock() {
	var prefix [8]byte
	d.raw(prefix[:])
	length := binary.LittleEndian.Uint64(prefix[:])
	if length == 0 || length > maxSlots {
		d.damaged("a block claims %d bytes", length)
	}
	d.block = readArray[byte](d, int(length), 0)
}

func (d *decoder) endBlock() {
	if len(d.block) > 0 {
		d.damaged("a block has %d bytes too many", len(d.block))
	}
}

func (d *decoder) number(limit uint64) uint64 {
	number, size := binary.Uvarint(d.block)
	if size <= 0 || number > limit {
		d.damaged("a number is missing or out of range")
	}
	if d.err != nil {
		return 0
	}
	d.block = d.block[size:]
	return number
}

func (d *decoder) count(limit int) int { return int(d.number(uint64(limit))) }
func (d *decoder) flag() bool          { return d.number(1) == 1 }

// items reads the length of a list within the block, where an item is at least a byte.
func (d *decoder) items() int { return d.count(max(0, len(d.block)-1)) }

func (d *decoder) bytes() []byte {
	length := d.items()
	if length > len(d.block) {
		d.damaged("a string is longer than its block")
		return nil
	}
	data := d.block[:length:length]
	d.block = d.block[length:]
	return data
}

func (d *decoder) text() string { return string(d.bytes()) }

func (d *decoder) opaque() any {
	if !d.flag() {
		return nil
	}
	data := d.bytes()
	if d.err != nil {
		return nil
	}
	value, err := d.anys.Decode(data)
	if err != nil {
		d.damaged("%w", err)
	}
	return value
}
