// Package wire writes and reads the small values of a snapshot. Errors are
// sticky, so a run of calls is checked once. A length in the input is never
// trusted: memory grows only as bytes arrive.
package wire

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"strings"
)

// Writer encodes values. Flush reports the first error.
type Writer struct{ *bufio.Writer }

// NewWriter returns a Writer that buffers out.
func NewWriter(out io.Writer) Writer { return Writer{bufio.NewWriter(out)} }

// Uint writes a varint.
func (w Writer) Uint(n uint64) { _, _ = w.Write(binary.AppendUvarint(w.AvailableBuffer(), n)) }

// Count writes a length, or any other int that is not negative.
func (w Writer) Count(n int) { w.Uint(uint64(n)) }

// Bool writes one byte.
func (w Writer) Bool(b bool) {
	if b {
		w.Uint(1)
	} else {
		w.Uint(0)
	}
}

// Float writes eight little-endian bytes.
func (w Writer) Float(x float64) {
	_, _ = w.Write(binary.LittleEndian.AppendUint64(w.AvailableBuffer(), math.Float64bits(x)))
}

// Text writes a length and the bytes.
func (w Writer) Text(s string) {
	w.Count(len(s))
	_, _ = w.WriteString(s)
}

// Reader decodes values. After an error every call returns zero.
type Reader struct {
	*bufio.Reader
	err error
}

// NewReader returns a Reader that buffers in.
func NewReader(in io.Reader) *Reader { return &Reader{Reader: bufio.NewReader(in)} }

// Err returns the first error.
func (r *Reader) Err() error { return r.err }

// Fail records err, if it is the first.
func (r *Reader) Fail(err error) {
	if errors.Is(err, io.EOF) {
		err = io.ErrUnexpectedEOF
	}
	if r.err == nil {
		r.err = err
	}
}

// Require fails with the message unless ok, and reports whether all is well.
func (r *Reader) Require(ok bool, message string) bool {
	if !ok {
		r.Fail(fmt.Errorf("damaged data: %s", message))
	}
	return r.err == nil
}

// Uint reads a varint.
func (r *Reader) Uint() uint64 {
	if r.err != nil {
		return 0
	}
	n, err := binary.ReadUvarint(r.Reader)
	if err != nil {
		r.Fail(err)
		return 0
	}
	return n
}

// Count reads an int. Use Times to loop over one.
func (r *Reader) Count() int {
	n := r.Uint()
	if !r.Require(n <= math.MaxInt32, "a count is out of range") {
		return 0
	}
	return int(n)
}

// Times reads a count and yields that many times, or until an error.
func (r *Reader) Times(yield func() bool) {
	for n := r.Count(); n > 0 && r.err == nil && yield(); n-- {
	}
}

// Bool reads what Writer.Bool wrote.
func (r *Reader) Bool() bool { return r.Uint() != 0 }

// Float reads what Writer.Float wrote.
func (r *Reader) Float() float64 {
	var bytes [8]byte
	if r.err == nil {
		_, err := io.ReadFull(r.Reader, bytes[:])
		r.Fail(err)
	}
	return math.Float64frombits(binary.LittleEndian.Uint64(bytes[:]))
}

// Text reads what Writer.Text wrote.
func (r *Reader) Text() string {
	var text strings.Builder
	for left := r.Count(); left > 0 && r.err == nil; {
		chunk, err := r.Peek(min(left, r.Size()))
		r.Fail(err)
		text.Write(chunk)
		_, _ = r.Discard(len(chunk))
		left -= len(chunk)
	}
	return text.String()
}
