package frames

import (
	"encoding/binary"
	"slices"

	"github.com/klauspost/compress/s2"
)

// A method is how a frame's bytes are stored.
type method uint8

const (
	verbatim method = iota
	// compressed is a Snappy block.
	compressed
	// differenced takes from each 8-byte word the one before it, then compresses.
	// Ids, rows and ticks rise steadily, so they all but vanish.
	differenced
)

// sampleSize bytes of a large frame are compressed on trial.
const sampleSize = 8 << 10

// A codec is one goroutine's scratch memory.
type codec struct{ words, stored []byte }

func sized(buffer []byte, size int) []byte { return slices.Grow(buffer[:0], size)[:size] }

// encode returns the bytes to store, which are never more than the data.
func (c *codec) encode(data []byte) (method, []byte) {
	if how := c.choose(data); how != verbatim {
		if stored := c.compress(how, data); len(stored) < len(data) {
			return how, stored
		}
	}
	return verbatim, data
}

// choose leaves a large frame alone unless a sample of it halves. Compression is
// slowest where it gains least, as on floats whose low digits are noise.
func (c *codec) choose(data []byte) method {
	if len(data) < 8*sampleSize {
		return compressed
	}
	sample := data[len(data)/16*8:][:sampleSize]
	best, least := verbatim, sampleSize/2
	for _, how := range []method{compressed, differenced} {
		if size := len(c.compress(how, sample)); size < least {
			// Taking differences costs a pass, so it must gain clearly.
			best, least = how, size/2
		}
	}
	return best
}

func (c *codec) compress(how method, data []byte) []byte {
	if how == differenced {
		c.words = sized(c.words, len(data))
		difference(c.words, data)
		data = c.words
	}
	c.stored = s2.EncodeSnappy(sized(c.stored, s2.MaxEncodedLen(len(data))), data)
	return c.stored
}

// expand fills data from the bytes of a frame that is not verbatim, and reports whether they fitted.
func expand(data []byte, how method, stored []byte) bool {
	if size, err := s2.DecodedLen(stored); err != nil || size != len(data) {
		return false
	}
	if _, err := s2.Decode(data, stored); err != nil {
		return false
	}
	if how == differenced {
		accumulate(data)
	}
	return true
}

func difference(to, from []byte) {
	var previous uint64
	for ; len(from) >= 8 && len(to) >= 8; to, from = to[8:], from[8:] {
		word := binary.LittleEndian.Uint64(from)
		binary.LittleEndian.PutUint64(to, word-previous)
		previous = word
	}
	copy(to, from)
}

func accumulate(data []byte) {
	var word uint64
	for ; len(data) >= 8; data = data[8:] {
		word += binary.LittleEndian.Uint64(data)
		binary.LittleEndian.PutUint64(data, word)
	}
}
