// Package reach confines a script's reading to the folders it was given.
package reach

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"syscall"
)

// largestFile keeps a mistaken path to a huge file from exhausting memory.
const largestFile = 1 << 30

// Read reports one look for a file.
type Read struct {
	Name  string // clean and slash-separated; serving Data under it repeats the read
	Path  string // where it was looked for on disk, or "" in an fs.FS
	Data  []byte // as stored; must not be changed
	Found bool
}

// Files searches an optional file system and then real folders, in order.
type Files struct {
	FS      fs.FS
	Folders []string
	OnRead  func(Read) // may be nil
	// Through, if set, stands in for the search, which it may call. It gets the clean name.
	Through func(name string, search func() ([]byte, error)) ([]byte, error)
}

// Clean returns the one spelling of a script's path, or an error if it leads out.
func Clean(name string) (string, error) {
	clean := path.Clean(strings.ReplaceAll(name, `\`, "/"))
	hasDrive := len(clean) > 1 && clean[1] == ':'
	if hasDrive || path.IsAbs(clean) || clean == ".." || strings.HasPrefix(clean, "../") {
		return "", fmt.Errorf("cannot open %s: it is outside the script's folder (use a path inside it, or add its folder with --path)", name)
	}
	return clean, nil
}

// ReadFile returns the first file of that name. If there is none, the error
// matches fs.ErrNotExist.
func (f Files) ReadFile(name string) ([]byte, error) {
	clean, err := Clean(name)
	if err != nil {
		return nil, err
	}
	if f.Through != nil {
		return f.Through(clean, func() ([]byte, error) { return f.search(name, clean) })
	}
	return f.search(name, clean)
}

func (f Files) search(name, clean string) ([]byte, error) {
	data, err := []byte(nil), fs.ErrNotExist
	if f.FS != nil {
		data, err = readRegular(f.FS, clean)
		f.report(Read{Name: clean, Data: data, Found: err == nil})
	}
	for _, folder := range f.Folders {
		if !missing(err) {
			break
		}
		data, err = readInFolder(folder, clean)
		f.report(Read{Name: clean, Path: filepath.Join(folder, filepath.FromSlash(clean)), Data: data, Found: err == nil})
	}
	if err != nil {
		return nil, fmt.Errorf("cannot open %s: %w", name, explain(err))
	}
	return data, nil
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
		err = pathError.Err
	}
	// The os package has no exported value for this error.
	if strings.Contains(err.Error(), "escapes") {
		return errors.New("it is a link that leads outside the script's folder (add the target's folder with --path)")
	}
	return err
}

func readInFolder(folder, name string) ([]byte, error) {
	root, err := os.OpenRoot(folder)
	if err != nil {
		return nil, err
	}
	data, err := readRegular(root.FS(), name)
	return data, errors.Join(err, root.Close())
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
