package wire

import (
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
)

// Reader decodes values. It takes no byte from its input that it was not asked
// for, so give it a bufio.Reader where many values lie outside blocks. After an
// error every call returns zero.
type Reader struct {
	// Version is the format of the stream. Whoever reads the signature sets it.
	Version int

	in      io.Reader
	block   []byte // what is left of the current one
	inBlock bool
	scratch []byte
	err     error
}

// NewReader returns a Reader of in.
func NewReader(in io.Reader) *Reader { return &Reader{in: in} }

// ReadVersion sets Version, or fails if this release cannot read that format.
func (r *Reader) ReadVersion(version uint64) {
	r.Fail(CheckVersion(version))
	r.Version = int(version)
}

// Err returns the first error. It is a Damage if the data is at fault.
func (r *Reader) Err() error { return r.err }

// Fail records err, if it is the first.
func (r *Reader) Fail(err error) {
	if r.err != nil || err == nil {
		return
	}
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		err = Damage{fmt.Errorf("it ends too soon: %w", io.ErrUnexpectedEOF)}
	}
	r.err = err
}

// Damaged fails with a Damage.
func (r *Reader) Damaged(format string, arguments ...any) {
	if r.err == nil {
		r.err = Damage{fmt.Errorf(format, arguments...)}
	}
}

// Require fails with the message unless ok, and reports whether all is well.
func (r *Reader) Require(ok bool, message string) bool {
	if !ok {
		r.Damaged("%s", message)
	}
	return r.err == nil
}

// Raw fills data.
func (r *Reader) Raw(data []byte) {
	if r.inBlock {
		copy(data, r.take(len(data)))
	} else if r.err == nil {
		_, err := io.ReadFull(r.in, data)
		r.Fail(err)
	}
}

// Read is Raw as an io.Reader, so that one stream can lie inside another.
func (r *Reader) Read(data []byte) (int, error) {
	if r.Raw(data); r.err != nil {
		return 0, r.err
	}
	return len(data), nil
}

// ReadByte makes r an io.ByteReader.
func (r *Reader) ReadByte() (byte, error) {
	if buffered, ok := r.in.(io.ByteReader); ok && !r.inBlock && r.err == nil {
		b, err := buffered.ReadByte()
		r.Fail(err)
		return b, r.err
	}
	if data := r.take(1); r.err == nil {
		return data[0], nil
	}
	return 0, r.err
}

// take returns the next bytes. Outside a block they last until the next call.
func (r *Reader) take(length int) (data []byte) {
	if !r.inBlock {
		r.scratch = r.appendInput(r.scratch[:0], length)
		return r.scratch
	}
	if r.Require(length <= len(r.block), "a value is longer than its block") {
		data, r.block = r.block[:length:length], r.block[length:]
	}
	return data
}

// appendInput believes length only as far as data arrives to back it.
func (r *Reader) appendInput(data []byte, length int) []byte {
	for len(data) < length && r.err == nil {
		step := min(length-len(data), max(len(data), 1<<16))
		data = slices.Grow(data, step)[:len(data)+step]
		r.Raw(data[len(data)-step:])
	}
	if r.err != nil {
		return data[:0]
	}
	return data
}

// BeginBlock reads what Writer.BeginBlock began. Values come from it until EndBlock.
func (r *Reader) BeginBlock() {
	var length uint64
	if r.Fixed(&length); length == 0 || length > math.MaxInt32 {
		r.Damaged("a block claims %d bytes", length)
	}
	r.Enter(r.appendInput(nil, int(length)))
}

// Enter begins a block that is already in memory.
func (r *Reader) Enter(block []byte) { r.block, r.inBlock = block, true }

// Left is the number of unread bytes in the block.
func (r *Reader) Left() int { return len(r.block) }

// EndBlock checks that all of the block has been read.
func (r *Reader) EndBlock() {
	if len(r.block) > 0 {
		r.Damaged("a block has %d bytes too many", len(r.block))
	}
	r.block, r.inBlock = nil, false
}
