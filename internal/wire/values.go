package wire

import (
	"encoding/binary"
	"math"
)

// Fixed reads what Writer.Fixed wrote, through a pointer.
func (r *Reader) Fixed(pointer any) { r.Fail(binary.Read(r, binary.LittleEndian, pointer)) }

// Uint reads a varint.
func (r *Reader) Uint() uint64 {
	if n, size := binary.Uvarint(r.block); size > 0 && r.err == nil {
		r.block = r.block[size:]
		return n
	}
	n, err := binary.ReadUvarint(r)
	if !r.Require(err == nil, "a number is too large") {
		return 0
	}
	return n
}

// Int reads a signed varint.
func (r *Reader) Int() int64 {
	zigzag := r.Uint()
	return int64(zigzag>>1) ^ -int64(zigzag&1)
}

// UintUpTo reads a varint that may not be above limit.
func (r *Reader) UintUpTo(limit uint64) uint64 {
	if n := r.Uint(); r.Require(n <= limit, "a number is out of range") {
		return n
	}
	return 0
}

// CountUpTo reads an int that may not be above limit.
func (r *Reader) CountUpTo(limit int) int { return int(r.UintUpTo(uint64(limit))) }

// Count reads an int. Use Times to loop over one.
func (r *Reader) Count() int { return r.CountUpTo(math.MaxInt32) }

// Times reads a count and yields that many times, or until an error.
func (r *Reader) Times(yield func() bool) {
	for n := r.Count(); n > 0 && r.err == nil && yield(); n-- {
	}
}

// Bool reads one flag.
func (r *Reader) Bool() bool { return r.UintUpTo(1) == 1 }

// Float reads what Writer.Float wrote.
func (r *Reader) Float() float64 {
	if data := r.take(8); r.err == nil {
		return math.Float64frombits(binary.LittleEndian.Uint64(data))
	}
	return 0
}

// Bytes reads a length and that many bytes. Outside a block they last until the next call.
func (r *Reader) Bytes() []byte { return r.take(r.Count()) }

// Text reads what Writer.Text wrote.
func (r *Reader) Text() string { return string(r.Bytes()) }

// Texts reads what Writer.Texts wrote.
func (r *Reader) Texts() (list []string) {
	for range r.Times {
		list = append(list, r.Text())
	}
	return list
}
