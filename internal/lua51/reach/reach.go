// Package reach confines a script's reading to the folders it was given.
package reach

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
)

// largestFile keeps a mistaken path to a huge file from exhausting memory.
const largestFile = 1 << 30

// ErrOutside is why a path that leads out of every folder is refused.
var ErrOutside = errors.New("it is outside the script's folder (use a path inside it, or add its folder with --path)")

// Read reports one look for a file.
type Read struct {
	Name  string // clean and slash-separated; serving Data under it repeats the read
	Path  string // where it was looked for on disk, or "" in an fs.FS
	Data  []byte // as stored; must not be changed
	Found bool
}

// Files searches an optional file system and then real folders, in order.
type Files struct {
	FS       fs.FS
	Folders  []string
	Anywhere bool       // a path may lead out of the folders
	OnRead   func(Read) // may be nil
	// Through, if set, stands in for the search, which it may call. It gets the clean name.
	Through func(name string, search func() ([]byte, error)) ([]byte, error)
}

// Clean returns the one spelling of a script's path.
func Clean(name string) string { return path.Clean(strings.ReplaceAll(name, `\`, "/")) }

// ReadFile returns the first file of that name. If there is none, the error
// matches fs.ErrNotExist.
func (f Files) ReadFile(name string) ([]byte, error) {
	if f.Through != nil {
		return f.Through(Clean(name), func() ([]byte, error) { return f.search(name) })
	}
	return f.search(name)
}

func (f Files) search(name string) ([]byte, error) {
	clean := Clean(name)
	data, err := []byte(nil), ErrOutside
	if filepath.IsLocal(clean) {
		err = fs.ErrNotExist
		if f.FS != nil {
			data, err = readRegular(f.FS, clean)
			f.report(Read{Name: clean, Data: data, Found: err == nil})
		}
	}
	for _, place := range f.places(clean) {
		if !missing(err) && !errors.Is(err, ErrOutside) {
			break
		}
		// A place that is out of reach is not looked at, so its absence is not told either.
		if filepath.IsLocal(clean) || f.allows(resolve(place)) {
			data, err = f.readPlace(place)
			f.report(Read{Name: clean, Path: place, Data: data, Found: err == nil})
		}
	}
	if err != nil {
		return nil, fmt.Errorf("cannot open %s: %w", name, explain(err))
	}
	return data, nil
}

// places lists where on disk a name may be.
func (f Files) places(clean string) (places []string) {
	if path.IsAbs(clean) || filepath.IsAbs(clean) {
		return []string{filepath.FromSlash(clean)}
	}
	for _, folder := range f.Folders {
		if !filepath.IsLocal(clean) {
			folder = resolve(folder) // ".." leads out of the real folder, not out of a link to it
		}
		places = append(places, filepath.Join(folder, filepath.FromSlash(clean)))
	}
	return places
}

func (f Files) readPlace(place string) ([]byte, error) {
	target := resolve(place)
	if !f.allows(target) {
		return nil, errors.New("it is a link that leads outside the script's folder (add the target's folder with --path)")
	}
	return readRegular(os.DirFS(filepath.Dir(target)), filepath.Base(target))
}

// allows reports whether a resolved path lies in one of the folders.
func (f Files) allows(target string) bool {
	return f.Anywhere || slices.ContainsFunc(f.Folders, func(folder string) bool {
		within, err := filepath.Rel(resolve(folder), target)
		return err == nil && filepath.IsLocal(within)
	})
}

// resolve makes a path absolute and follows its links, as far as it exists.
func resolve(name string) string {
	if working, err := os.Getwd(); err == nil && !filepath.IsAbs(name) && !os.IsPathSeparator((name + ".")[0]) {
		name = working + string(filepath.Separator) + name // Join would cancel "link/.."
	}
	if target, err := filepath.EvalSymlinks(name); err == nil {
		return target
	}
	if folder := filepath.Dir(name); folder != name {
		return filepath.Join(resolve(folder), filepath.Base(name))
	}
	return name
}

func (f Files) report(read Read) {
	if f.OnRead != nil {
		f.OnRead(read)
	}
}

func missing(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}

// explain drops the system call's name and the host's paths.
func explain(err error) error {
	if missing(err) {
		return fs.ErrNotExist
	}
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		return pathError.Err
	}
	return err
}

// readRegular looks before it opens, since opening a pipe would block.
func readRegular(files fs.FS, name string) ([]byte, error) {
	info, err := fs.Stat(files, name)
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, errors.New("it is a folder or device, not a file")
	case info.Size() > largestFile:
		return nil, errors.New("it is larger than 1 GiB")
	}
	return fs.ReadFile(files, name)
}
