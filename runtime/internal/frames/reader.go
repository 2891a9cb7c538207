package frames

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"

	"github.com/zeebo/xxh3"

	"github.com/ncsrun/ncs/internal/wire"
)

// Reader reads a container. It gives io.EOF only after a sound end with nothing
// behind it, and keeps its first error.
type Reader struct {
	// OnFrame, if set, is told how many bytes the stream has yielded and how many
	// of the file that took. Its error ends the reading. Calls come one at a time,
	// from any goroutine.
	OnFrame func(done, offset int64) error
	// Version is that of the format.
	Version uint32

	in           io.Reader
	workers      workers
	buffer, left []byte // a frame that did not fit the caller's memory, and its unread part
	headers      *xxh3.Hasher
	frames       int
	done, offset int64
	err          error
}

// NewReader checks the signature and the version.
func NewReader(in io.Reader, format Format) (*Reader, error) {
	var start [signatureSize + 4]byte
	size, err := io.ReadFull(in, start[:])
	signature := string(start[:min(size, signatureSize)])
	switch version := binary.LittleEndian.Uint32(start[signatureSize:]); {
	case err != nil && !ended(err):
		return nil, err
	case size == 0:
		return nil, errors.New("it is empty")
	case !strings.HasPrefix(format.signature, signature):
		return nil, foreign(signature, format)
	case err != nil:
		return nil, ErrCut
	case version == 0:
		return nil, Damaged("it has no version")
	case version > wire.Version:
		return nil, fmt.Errorf("it is in version %d of the format, newer than this release reads (%d); use a newer ncsrun", version, wire.Version)
	}
	return &Reader{Version: binary.LittleEndian.Uint32(start[signatureSize:]), in: in, headers: xxh3.New(), offset: int64(size)}, nil
}

func ended(err error) bool { return errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) }

func foreign(signature string, wanted Format) error {
	for _, other := range []Format{Snapshot, Recording} {
		if signature == other.signature {
			return fmt.Errorf("it is a %s, not a %s", other.Name, wanted.Name)
		}
	}
	if strings.Contains(signature, wanted.signature[1:8]) {
		return Damaged("its first bytes have been changed, as by a transfer that took it for text")
	}
	return fmt.Errorf("it is not an ncsrun %s", wanted.Name)
}

// Err is the error that has ended the reading, if it is not io.EOF.
func (r *Reader) Err() error {
	if errors.Is(r.err, io.EOF) {
		return nil
	}
	return r.err
}

// Read fills data unless it meets the end or an error. After an error, data
// beyond the count may hold bytes that were not checked.
func (r *Reader) Read(data []byte) (int, error) {
	filled := copy(data, r.left)
	if r.left = r.left[filled:]; filled == len(data) {
		return filled, nil
	}
	filled += r.readFrames(data[filled:])
	if filled == 0 {
		return 0, r.err
	}
	return filled, nil
}

// A frame is one that has been fetched, and has yet to be checked and expanded.
type frame struct {
	header
	index        int
	offset       int64
	data, packed []byte
}

// readFrames fetches frames in order and opens them side by side. It returns
// how much of data is sound.
func (r *Reader) readFrames(data []byte) int {
	var turn sync.Mutex
	claimed, sound := 0, len(data)
	r.workers.share(len(data), func(_, _ int, own *codec) {
		turn.Lock()
		defer turn.Unlock()
		for claimed < len(data) && r.err == nil {
			start := claimed
			f, err := r.fetch(data[start:], own)
			if err == nil {
				claimed += len(f.data)
				turn.Unlock()
				err = f.open()
				turn.Lock()
			}
			// The earliest fault is the one to tell.
			if err != nil && start < sound {
				r.err, sound = err, start
			} else if err == nil && len(f.data) > len(data)-start {
				r.left = f.data[copy(data[start:], f.data):]
			}
		}
	})
	if sound < len(data) {
		r.left = nil
	}
	return min(sound, claimed)
}

func (r *Reader) fill(data []byte) error {
	size, err := io.ReadFull(r.in, data)
	if r.offset += int64(size); ended(err) {
		return fmt.Errorf("%w, at byte %d", ErrCut, r.offset)
	}
	return err
}

// fetch reads the next frame, whose data will lie in room if it fits there.
func (r *Reader) fetch(room []byte, own *codec) (f frame, err error) {
	f.index, f.offset = r.frames, r.offset
	if err := r.fill(f.header[:]); err != nil {
		return f, err
	}
	size, stored := f.size(), int64(f.stored())
	switch {
	case size == 0:
		return f, r.end(f.header)
	case size > frameSize || f.method() > differenced || stored > int64(size) || (stored == int64(size)) != (f.method() == verbatim):
		return f, Damaged("the frame at byte %d has impossible sizes", f.offset)
	case size <= len(room):
		f.data = room[:size]
	default:
		r.buffer = sized(r.buffer, size)
		f.data = r.buffer
	}
	if f.packed = f.data; f.method() != verbatim {
		own.stored = sized(own.stored, int(stored))
		f.packed = own.stored
	}
	_, _ = r.headers.Write(f.header[:]) // A hash cannot fail.
	r.frames, r.done = r.frames+1, r.done+int64(size)
	if err = r.fill(f.packed); err == nil && r.OnFrame != nil {
		err = r.OnFrame(r.done, r.offset)
	}
	return f, err
}

func (f *frame) open() error {
	if f.checksum() != f.sum(f.index, f.packed) {
		return Damaged("the frame at byte %d fails its checksum", f.offset)
	}
	if f.method() != verbatim && !expand(f.data, f.method(), f.packed) {
		return Damaged("the frame at byte %d cannot be decompressed", f.offset)
	}
	return nil
}

func (r *Reader) end(h header) error {
	if h != endHeader(r.headers) {
		return Damaged("the checksum of the whole, at byte %d, does not match", r.offset-headerSize)
	}
	_, err := io.ReadFull(r.in, h[:1])
	if err == nil {
		return Damaged("other data follows its end, at byte %d", r.offset)
	}
	return err
}
