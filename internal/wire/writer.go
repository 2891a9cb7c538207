package wire

import (
	"encoding/binary"
	"io"
	"math"
)

// bufferSize is the most that a Writer holds back outside a block.
const bufferSize = 4096

// Writer encodes values. It writes nothing after its first error, which Flush reports.
type Writer struct {
	out     io.Writer
	buffer  []byte
	inBlock bool
	err     error
}

// NewWriter returns a Writer that buffers out.
func NewWriter(out io.Writer) *Writer { return &Writer{out: out} }

// AppendTo makes w collect values at the end of buffer, for Buffered to return.
func (w *Writer) AppendTo(buffer []byte) { *w = Writer{buffer: buffer, inBlock: true} }

// Buffered returns the bytes that have yet to be written.
func (w *Writer) Buffered() []byte { return w.buffer }

// Err returns the first error.
func (w *Writer) Err() error { return w.err }

// Fail records err, if it is the first.
func (w *Writer) Fail(err error) {
	if w.err == nil {
		w.err = err
	}
}

// Flush writes what is buffered, and returns the first error.
func (w *Writer) Flush() error {
	w.send(w.buffer)
	w.buffer = w.buffer[:0]
	return w.err
}

func (w *Writer) send(data []byte) {
	if w.err == nil && len(data) > 0 {
		_, w.err = w.out.Write(data)
	}
}

func (w *Writer) keep(buffer []byte) {
	if w.buffer = buffer; len(buffer) >= bufferSize && !w.inBlock {
		_ = w.Flush() // The error is sticky.
	}
}

// Raw writes bytes as they are. A large run goes out without being copied.
func (w *Writer) Raw(data []byte) {
	if w.inBlock || len(data) < bufferSize {
		w.keep(append(w.buffer, data...))
	} else if w.Flush() == nil {
		w.send(data)
	}
}

// Write is Raw as an io.Writer, so that one stream can lie inside another.
func (w *Writer) Write(data []byte) (int, error) {
	if w.Raw(data); w.err != nil {
		return 0, w.err
	}
	return len(data), nil
}

// BeginBlock holds values back until EndBlock, which writes them behind their
// length. A reader can then take them in one read. Blocks do not nest.
func (w *Writer) BeginBlock() {
	_ = w.Flush() // The error is sticky.
	w.buffer, w.inBlock = binary.LittleEndian.AppendUint64(w.buffer, 0), true
}

// EndBlock ends what BeginBlock began.
func (w *Writer) EndBlock() {
	binary.LittleEndian.PutUint64(w.buffer, uint64(len(w.buffer)-8))
	w.inBlock = false
	w.keep(w.buffer)
}

// Fixed writes a number or a struct of them, little-endian and at its full size.
func (w *Writer) Fixed(value any) { w.Fail(binary.Write(w, binary.LittleEndian, value)) }

// Uint writes a varint.
func (w *Writer) Uint(n uint64) { w.keep(binary.AppendUvarint(w.buffer, n)) }

// Int writes a signed varint.
func (w *Writer) Int(n int64) { w.keep(binary.AppendVarint(w.buffer, n)) }

// Count writes a length, or any other int that is not negative.
func (w *Writer) Count(n int) { w.Uint(uint64(n)) }

// Bool writes one byte for each flag.
func (w *Writer) Bool(flags ...bool) {
	for _, flag := range flags {
		if flag {
			w.Uint(1)
		} else {
			w.Uint(0)
		}
	}
}

// Float writes eight little-endian bytes.
func (w *Writer) Float(x float64) {
	w.keep(binary.LittleEndian.AppendUint64(w.buffer, math.Float64bits(x)))
}

// Text writes a length and the bytes.
func (w *Writer) Text(s string) {
	w.Count(len(s))
	w.keep(append(w.buffer, s...))
}

// Texts writes a list of strings.
func (w *Writer) Texts(list []string) {
	w.Count(len(list))
	for _, s := range list {
		w.Text(s)
	}
}
