package watch

import (
	"io"
	"io/fs"
	"maps"
	"os"
	"time"

	"github.com/zeebo/xxh3"
)

// Files is a set of files and what each held when it was last looked at.
type Files struct {
	fsys  fs.FS // nil for the machine's own files
	known map[string]state
}

type state struct {
	content  content
	modified time.Time
}

// content is the zero value for a file that is missing or cannot be read.
type content struct {
	exists bool
	size   int64
	digest uint64
}

// NewFiles returns an empty set of files within fsys, or of the machine's own if it is nil.
func NewFiles(fsys fs.FS) *Files { return &Files{fsys: fsys, known: map[string]state{}} }

// Add notes the present content of those paths that are new to the set. The
// caller read them at some time after readAfter: a file saved since then may
// not be what it saw, and so counts as changed.
func (f *Files) Add(paths []string, readAfter time.Time) {
	for _, path := range paths {
		if _, known := f.known[path]; known {
			continue
		}
		found := f.look(path, state{})
		if found.modified.After(readAfter) && !found.modified.After(time.Now()) {
			found = unknown
		}
		f.known[path] = found
	}
}

// Distrust counts as changed each file that has been written since it was last
// looked at, even with the same content: a read meanwhile may have found it half saved.
func (f *Files) Distrust() {
	for path, now := range f.scan() {
		if !now.modified.Equal(f.known[path].modified) {
			f.known[path] = unknown
		}
	}
}

// unknown differs from every state that a file can be in.
var unknown = state{content: content{size: -1}}

// Keep forgets every file but these.
func (f *Files) Keep(paths []string) {
	wanted := map[string]bool{}
	for _, path := range paths {
		wanted[path] = true
	}
	maps.DeleteFunc(f.known, func(path string, _ state) bool { return !wanted[path] })
}

// scan looks at every file again.
func (f *Files) scan() map[string]state {
	found := make(map[string]state, len(f.known))
	for path, before := range f.known {
		found[path] = f.look(path, before)
	}
	return found
}

// A file above this size is read again only if its size or time has changed.
// Smaller ones are always read, since two saves can share both.
const largeFile = 1 << 20

func (f *Files) look(path string, before state) state {
	stat, open := os.Stat, func(path string) (fs.File, error) { return os.Open(path) }
	if f.fsys != nil {
		stat, open = func(path string) (fs.FileInfo, error) { return fs.Stat(f.fsys, path) }, f.fsys.Open
	}
	// Opening a pipe could block, and reading it would take the script's input.
	info, err := stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return state{}
	}
	if info.Size() > largeFile && info.Size() == before.content.size && info.ModTime().Equal(before.modified) {
		return before
	}
	file, err := open(path)
	if err != nil {
		return state{}
	}
	defer file.Close()
	hash := xxh3.New()
	size, err := io.Copy(hash, file)
	if err != nil {
		return state{}
	}
	return state{content{true, size, hash.Sum64()}, info.ModTime()}
}

// differences lists the paths whose content is not the same in both scans.
func differences(before, after map[string]state) []string {
	var paths []string
	for path, now := range after {
		if before[path].content != now.content {
			paths = append(paths, path)
		}
	}
	return paths
}
