package cli

import (
	"cmp"
	"os"

	"github.com/ncsrun/ncs/internal/atomicfile"
	"github.com/ncsrun/ncs/internal/wire"
)

// A recordingFile is the file of --record. Its first write creates it, so that a
// script which does not load leaves the last recording as it was.
type recordingFile struct {
	path string
	file *os.File
}

func (f *recordingFile) Write(data []byte) (size int, err error) {
	if f.file == nil {
		path := f.path
		// The script may yet read a file of another kind, so that stays until the end.
		if holdsOther(path, wire.RecordingSignature) {
			path = atomicfile.Spare(path)
		}
		if f.file, err = os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o666); err != nil {
			return 0, err
		}
	}
	return f.file.Write(data)
}

// close puts the recording in its place, given the error of ending it.
func (f *recordingFile) close(files *fileGuard, err error) error {
	if f.file != nil {
		err = cmp.Or(err, f.file.Close())
	}
	if err != nil {
		return usagef("--record %s: %w", f.path, err)
	}
	if f.file == nil || f.file.Name() == f.path {
		return nil
	}
	if err = files.checkContents(flagFile{"--record", f.path}); err == nil {
		err = os.Rename(f.file.Name(), atomicfile.Target(f.path))
	}
	if err != nil {
		return usagef("%w; it is written to %s instead", err, f.file.Name())
	}
	return nil
}

// discard removes a recording that was begun beside its file, of a run that was then refused.
func (f *recordingFile) discard() {
	if f.file != nil && f.file.Name() != f.path {
		f.file.Close()
		_ = os.Remove(f.file.Name()) // It holds no tick.
	}
}
