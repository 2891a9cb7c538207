// Package frames is the container of snapshots and recordings: a signature, a
// version, and a stream of bytes cut into frames that are each compressed and
// checksummed alone. A reader hands on no byte that it has not checked, and no
// length in a file can make it allocate more than one frame. Large reads and
// writes go straight between the caller's memory and the file, on several cores.
//
// The bytes are described in docs/snapshots.md.
package frames

import (
	"encoding/binary"
	"errors"
	"fmt"
	"runtime"
	"sync"

	"github.com/zeebo/xxh3"

	"github.com/ncsrun/ncs/internal/wire"
)

// Format is one kind of file.
type Format struct {
	// Name is what messages call it.
	Name      string
	signature string
}

// The two kinds of file.
var (
	Snapshot  = Format{"snapshot", wire.SnapshotSignature}
	Recording = Format{"recording", wire.RecordingSignature}
)

// Begins reports whether data starts as a file of this format does.
func (f Format) Begins(data []byte) bool {
	return len(data) >= signatureSize && string(data[:signatureSize]) == f.signature
}

// The errors of a [Reader] wrap these when the file is at fault.
var (
	ErrCut     = errors.New("it is cut short")
	ErrDamaged = errors.New("it is damaged")
)

// Damaged returns an error that wraps [ErrDamaged].
func Damaged(format string, arguments ...any) error {
	return fmt.Errorf("%w: %w", ErrDamaged, fmt.Errorf(format, arguments...))
}

const (
	signatureSize = 12
	headerSize    = 16
	// frameSize is the most that a frame holds: small enough to stay in a core's cache.
	frameSize = 1 << 20
)

// A header is a frame's size (3 bytes), method (1), stored size (4) and checksum (8).
// One of size 0 ends the stream, and its checksum is that of all the headers before it.
type header [headerSize]byte

func (h *header) size() int        { return int(binary.LittleEndian.Uint32(h[:]) & 0xffffff) }
func (h *header) method() method   { return method(h[3]) }
func (h *header) stored() uint32   { return binary.LittleEndian.Uint32(h[4:]) }
func (h *header) checksum() uint64 { return binary.LittleEndian.Uint64(h[8:]) }

// sum binds stored bytes to the frame's size, method and place in the stream.
func (h *header) sum(index int, stored []byte) uint64 {
	return xxh3.HashSeed(stored, uint64(index)<<32|uint64(binary.LittleEndian.Uint32(h[:])))
}

func newHeader(index, size int, how method, stored []byte) (h header) {
	binary.LittleEndian.PutUint32(h[:], uint32(size)|uint32(how)<<24)
	binary.LittleEndian.PutUint32(h[4:], uint32(len(stored)))
	binary.LittleEndian.PutUint64(h[8:], h.sum(index, stored))
	return h
}

func endHeader(headers *xxh3.Hasher) (h header) {
	binary.LittleEndian.PutUint64(h[8:], headers.Sum64())
	return h
}

// workers has a codec for each goroutine. More than a few would only wait for the disk.
type workers [4]codec

// share runs work on as many goroutines as size bytes deserve, the caller's among them.
func (c *workers) share(size int, work func(worker, count int, own *codec)) {
	count := max(1, min(len(c), runtime.GOMAXPROCS(0), size/frameSize))
	var others sync.WaitGroup
	for worker := 1; worker < count; worker++ {
		others.Go(func() { work(worker, count, &c[worker]) })
	}
	work(0, count, &c[0])
	others.Wait()
}
