// Package execmem holds generated machine code. Its pages are never writable and
// executable at once, which is all that Linux, macOS and Windows ask of a program.
package execmem

import (
	"runtime"
	"unsafe"
)

// Memory is executable pages outside Go's heap. They go back to the system once
// it is unreachable, so keep it alive while its code runs.
type Memory struct{ pages []byte }

// Piece is code and where it goes.
type Piece struct {
	Offset int
	Code   []byte
}

// New reserves room for size bytes of code. It fails where the system refuses.
func New(size int) (*Memory, error) {
	pages, err := allocate(size)
	if err != nil {
		return nil, err
	}
	m := &Memory{pages}
	runtime.AddCleanup(m, release, pages)
	return m, nil
}

// Load returns memory that holds code.
func Load(code []byte) (*Memory, error) {
	m, err := New(len(code))
	if err != nil {
		return nil, err
	}
	return m, m.Write(Piece{0, code})
}

// Write adds or replaces code, none of which may be running. After an error the
// memory must not be run.
func (m *Memory) Write(pieces ...Piece) error {
	defer runtime.KeepAlive(m)
	if err := protect(m.pages, false); err != nil {
		return err
	}
	for _, piece := range pieces {
		copy(m.pages[piece.Offset:], piece.Code)
	}
	if err := protect(m.pages, true); err != nil {
		return err
	}
	for _, piece := range pieces {
		flush(m.Address()+uintptr(piece.Offset), uintptr(len(piece.Code)))
	}
	return nil
}

// Address returns where the code starts. It never changes.
func (m *Memory) Address() uintptr { return uintptr(unsafe.Pointer(unsafe.SliceData(m.pages))) }
