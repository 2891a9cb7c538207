package replay

import (
	"bufio"
	"errors"
	"io"

	"github.com/ncsrun/ncs/runtime/internal/frames"
)

// Reader reads a recording an entry at a time, in constant memory but for the entry.
type Reader struct {
	// Version is that of the format.
	Version uint32

	in       *bufio.Reader
	snapshot io.LimitedReader
	entries  int
	shutDown bool
}

// NewReader checks that in is a recording of a version that can be read.
func NewReader(in io.Reader) (*Reader, error) {
	stream, err := frames.NewReader(in, frames.Recording)
	if err != nil {
		return nil, err
	}
	return &Reader{Version: stream.Version, in: bufio.NewReader(stream)}, nil
}

// Next returns the next entry, or io.EOF after the last of a sound recording.
// The first is an Open. Entries before a cut or damage are all returned.
func (r *Reader) Next() (entry Entry, err error) {
	if _, err := io.Copy(io.Discard, &r.snapshot); err != nil {
		return entry, err
	}
	if r.snapshot.N > 0 {
		return entry, frames.Damaged("it ends inside a snapshot")
	}
	err = frames.ReadJSON(r.in, largestEntry, &entry)
	if errors.Is(err, io.EOF) && r.entries == 0 {
		err = frames.Damaged("it holds nothing")
	}
	if err != nil {
		return Entry{}, err
	}
	r.entries++
	fault := entry.fault(r.entries == 1)
	if r.shutDown {
		fault = "comes after the shutdown"
	}
	if fault != "" {
		return Entry{}, frames.Damaged("entry %d %s", r.entries, fault)
	}
	r.shutDown, r.snapshot = entry.Action == Shutdown, io.LimitedReader{R: r.in, N: entry.Snapshot}
	return entry, nil
}

// Snapshot returns the snapshot file of the latest entry, or nil. Read it before the next.
func (r *Reader) Snapshot() io.Reader {
	if r.snapshot.N == 0 {
		return nil
	}
	return &r.snapshot
}
