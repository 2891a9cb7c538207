package main

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"

	"github.com/hajimehoshi/ebiten/v2/audio"
	"github.com/hajimehoshi/ebiten/v2/audio/vorbis"
)

// Sound goes to the device as pairs of float32, at this rate.
const sampleRate, frameBytes = 48000, 8

// keptSeconds is the longest sound whose samples are worked out ahead. Music is decoded as it plays.
const keptSeconds = 3

// A clip is a sound file that is ready to play, unless it has an error.
type clip struct {
	file []byte
	err  error
	// open gives its samples from the start, and length is their bytes.
	open   func() io.ReadSeeker
	length int64
	rate   int
}

func newClip(file []byte) *clip {
	c := &clip{file: file}
	decode := decodeOgg
	if bytes.HasPrefix(file, []byte("RIFF")) {
		decode = decodeWAV
	}
	c.open, c.length, c.rate, c.err = decode(file)
	if c.err == nil && (c.length < frameBytes || c.rate < 1000 || c.rate > 1e6) {
		c.err = errors.New("it holds no sound")
	}
	if c.err == nil && c.length <= keptSeconds*frameBytes*int64(c.rate) {
		var samples []byte
		samples, c.err = io.ReadAll(c.stream(false))
		c.open, c.length, c.rate = func() io.ReadSeeker { return bytes.NewReader(samples) }, int64(len(samples)), sampleRate
	}
	return c
}

// isOf reports whether a file is the one that the clip was made from. After a
// reload it is in other memory, which the clip then takes over, so that the next comparison is free.
func (c *clip) isOf(file []byte) bool {
	same := bytes.Equal(c.file, file)
	if same {
		c.file = file
	}
	return same
}

// stream gives the samples at the device's rate.
func (c *clip) stream(loop bool) io.Reader {
	if loop && c.length >= frameBytes {
		return audio.ResampleReaderF32(audio.NewInfiniteLoopF32(c.open(), c.length), 0, c.rate, sampleRate) // 0 is no known length
	}
	return audio.ResampleReaderF32(c.open(), c.length, c.rate, sampleRate)
}

func decodeOgg(file []byte) (open func() io.ReadSeeker, length int64, rate int, err error) {
	first, err := vorbis.DecodeF32(bytes.NewReader(file))
	if err != nil {
		return nil, 0, 0, fmt.Errorf("it is damaged, or is Ogg with another codec than Vorbis (%w)", err)
	}
	return func() io.ReadSeeker {
		stream, _ := vorbis.DecodeF32(bytes.NewReader(file)) // It did not fail the first time.
		return stream
	}, first.Length(), first.SampleRate(), nil
}

// decodeWAV also reads the 24-bit and floating-point files that editors save, which Ebitengine does not.
func decodeWAV(file []byte) (open func() io.ReadSeeker, length int64, rate int, err error) {
	order, chunks := binary.LittleEndian, map[string][]byte{}
	for rest := file[min(12, len(file)):]; len(rest) >= 8; {
		// A recorder that was cut off, or wrote to a pipe, leaves a size beyond the end.
		size := int(min(int64(order.Uint32(rest[4:])), int64(len(rest)-8)))
		chunks[string(rest[:4])], rest = rest[8:8+size], rest[min(8+size+size%2, len(rest)):]
	}
	format, data := chunks["fmt "], chunks["data"]
	if len(format) < 16 || data == nil {
		return nil, 0, 0, errors.New("it is damaged, or is not WAV")
	}
	const whole, floating, extensible = 1, 3, 0xfffe
	coding, channels, width := order.Uint16(format), int(order.Uint16(format[2:])), (int(order.Uint16(format[14:]))+7)/8
	if coding == extensible && len(format) >= 26 {
		coding = order.Uint16(format[24:])
	}
	var sample func([]byte) float32
	switch {
	case coding == whole && width == 1:
		sample = func(b []byte) float32 { return (float32(b[0]) - 128) / 128 }
	case coding == whole && width >= 2 && width <= 4:
		sample = func(b []byte) float32 { return float32(int16(order.Uint16(b[width-2:]))) / (1 << 15) }
	case coding == floating && width == 4:
		sample = func(b []byte) float32 { return math.Float32frombits(order.Uint32(b)) }
	case coding == floating && width == 8:
		sample = func(b []byte) float32 { return float32(math.Float64frombits(order.Uint64(b))) }
	}
	if sample == nil || channels == 0 {
		return nil, 0, 0, errors.New("it is a compressed WAV; save it as PCM or as Ogg Vorbis")
	}
	samples := make([]byte, 0, len(data)/(channels*width)*frameBytes)
	for ; len(data) >= channels*width; data = data[channels*width:] {
		left, right := sample(data), sample(data[min(1, channels-1)*width:])
		samples = order.AppendUint32(order.AppendUint32(samples, math.Float32bits(left)), math.Float32bits(right))
	}
	return func() io.ReadSeeker { return bytes.NewReader(samples) }, int64(len(samples)), int(order.Uint32(format[4:])), nil
}
