package frames

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	_ "github.com/ncsrun/ncs/internal/seeded"
)

// sample returns bytes that suit one method.
func sample(how method, size int) []byte {
	data := make([]byte, size+8)
	switch how {
	case verbatim:
		_, _ = rand.NewChaCha8([32]byte{}).Read(data)
	case compressed:
		copy(data, bytes.Repeat([]byte("the same words again, "), size/20))
	case differenced:
		for i := 0; i < size; i += 8 {
			binary.LittleEndian.PutUint64(data[i:], uint64(i)*0x9e3779b97f4a7c15)
		}
	}
	return data[:size]
}

// pack flushes after each piece.
func pack(pieces ...[]byte) []byte {
	var file bytes.Buffer
	w := NewWriter(&file, Snapshot)
	for _, piece := range pieces {
		_, _ = w.Write(piece)
		_ = w.Flush()
	}
	_ = w.Close()
	return file.Bytes()
}

// unpack reads with buffers of one size, and returns what came before any error.
func unpack(file []byte, step int) (data []byte, err error) {
	r, err := NewReader(bytes.NewReader(file), Snapshot)
	for buffer := make([]byte, step); err == nil; {
		var size int
		size, err = r.Read(buffer)
		data = append(data, buffer[:size]...)
	}
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return data, err
}

func TestAnyWritesComeBackThroughAnyReads(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(4))
	samples := [][]byte{sample(verbatim, 4*frameSize+3), sample(compressed, 4*frameSize+3), sample(differenced, 4*frameSize+3)}
	sizes := rapid.SampledFrom([]int{100, 4099, frameSize/8 - 1, frameSize / 8, frameSize, frameSize + 1, 4*frameSize + 3})
	rapid.Check(t, func(t *rapid.T) {
		var file, want bytes.Buffer
		w := NewWriter(&file, Snapshot)
		for range rapid.IntRange(0, 4).Draw(t, "writes") {
			piece := samples[rapid.IntRange(0, 2).Draw(t, "kind")][:sizes.Draw(t, "size")]
			if _, err := io.MultiWriter(w, &want).Write(piece); err != nil {
				t.Fatal(err)
			}
		}
		if err := w.Close(); err != nil {
			t.Fatal(err)
		}
		if got, err := unpack(file.Bytes(), sizes.Draw(t, "step")); err != nil || !bytes.Equal(got, want.Bytes()) {
			t.Fatalf("read %d bytes of %d: %v", len(got), want.Len(), err)
		}
	})
}

func TestEachKindOfDataGetsItsMethod(t *testing.T) {
	for _, want := range []method{verbatim, compressed, differenced} {
		got, stored := new(codec).encode(sample(want, frameSize))
		if got != want || want != verbatim && len(stored) > frameSize/16 {
			t.Errorf("method %d and %d bytes, want method %d", got, len(stored), want)
		}
	}
}

func TestEveryCutAndEveryFlippedBitIsRefused(t *testing.T) {
	pieces := [][]byte{sample(verbatim, 40), sample(compressed, 300), sample(differenced, 8*sampleSize)}
	file, whole := pack(pieces...), slices.Concat(pieces...)
	for size := 1; size < len(file); size++ {
		if got, err := unpack(file[:size], 4096); !errors.Is(err, ErrCut) || !bytes.HasPrefix(whole, got) {
			t.Fatalf("cut to %d bytes: %v", size, err)
		}
	}
	for bit := range 8 * len(file) {
		changed := slices.Clone(file)
		changed[bit/8] ^= 1 << (bit % 8)
		if got, err := unpack(changed, 4096); err == nil || !bytes.HasPrefix(whole, got) {
			t.Fatalf("bit %d: %d bytes and %v", bit, len(got), err)
		}
	}
}

func TestALargeReadStopsAtTheFirstDamage(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(4))
	whole := sample(verbatim, 6*frameSize)
	file := pack(whole)
	file[2*frameSize+1000] ^= 1
	file[3*frameSize+1000] ^= 1
	got, err := unpack(file, len(whole))
	if !errors.Is(err, ErrDamaged) || !strings.Contains(err.Error(), "byte 2097200") || !bytes.Equal(got, whole[:2*frameSize]) {
		t.Errorf("%d bytes and %v", len(got), err)
	}
}

func TestRefusalsNameTheirCause(t *testing.T) {
	const start, frame = signatureSize + 4, headerSize + 4
	file, other := pack([]byte("one."), []byte("two.")), pack([]byte("one."), []byte("six."))
	first, second, end := file[start:][:frame], file[start+frame:][:frame], file[start+2*frame:]
	for _, c := range []struct {
		want string
		file []byte
	}{
		{"it is empty", nil},
		{"not an ncsrun snapshot", []byte("print('hello, world')")},
		{"not an ncsrun snapshot", []byte("{}")},
		{"it is a recording, not a snapshot", []byte(Recording.signature + "\x01\x00\x00\x00")},
		{"took it for text", bytes.ReplaceAll(file, []byte("\r\n"), []byte("\n"))},
		{"version 3 of the format", []byte(Snapshot.signature + "\x03\x00\x00\x00")},
		{"other data follows", append(slices.Clone(file), 0)},
		{"fails its checksum", slices.Concat(file[:start], second, first, end)},
		{"checksum of the whole", slices.Concat(file[:start], first, end)},
		{"checksum of the whole", slices.Concat(other[:start+2*frame], end)},
		{"impossible sizes", slices.Concat(file[:start], bytes.Repeat([]byte{0xff}, headerSize))},
	} {
		if _, err := unpack(c.file, 64); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}

type fullDisk struct{ room int }

var errFull = errors.New("no space left")

func (d *fullDisk) Write(data []byte) (int, error) {
	if d.room -= len(data); d.room < 0 {
		return 0, errFull
	}
	return len(data), nil
}

func TestAFailedWriteIsKeptAndStrandsNoGoroutine(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(4))
	data := sample(verbatim, 9*frameSize)
	for room := 0; room < len(data); room += frameSize {
		w := NewWriter(&fullDisk{room}, Snapshot)
		if _, err := w.Write(data); !errors.Is(err, errFull) || !errors.Is(w.Close(), errFull) {
			t.Errorf("with room for %d bytes: %v", room, err)
		}
	}
}

// FuzzReader also wraps its input as a frame with a right checksum, to reach the decompressor.
func FuzzReader(f *testing.F) {
	f.Add(pack(sample(verbatim, 40), sample(compressed, 300)), uint32(0))
	_, stored := new(codec).encode(sample(compressed, 300))
	f.Add(stored, uint32(300|1<<24))
	f.Fuzz(func(t *testing.T, input []byte, sizeAndMethod uint32) {
		h := newHeader(0, int(sizeAndMethod&0xffffff), method(sizeAndMethod>>24), input)
		for _, file := range [][]byte{input, slices.Concat(pack()[:signatureSize+4], h[:], input)} {
			small, smallErr := unpack(file, 512)
			large, largeErr := unpack(file, 1<<16)
			if !bytes.Equal(small, large) || (smallErr == nil) != (largeErr == nil) {
				t.Fatalf("the size of the reads matters: %v, %v", smallErr, largeErr)
			}
		}
	})
}
