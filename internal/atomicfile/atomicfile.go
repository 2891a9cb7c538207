// Package atomicfile replaces a file whole or not at all, whatever stops the writing.
package atomicfile

import (
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// Write replaces a file with what write writes, or leaves it whole: it fills
// a temporary file beside it, syncs that and renames it. A link is followed and
// permissions are kept. A pipe or a device is simply written to. If only the
// rename fails, the error is a *KeptError.
func Write(path string, write func(io.Writer) error) error {
	if isStream(path) {
		file, err := os.OpenFile(path, os.O_WRONLY, 0)
		if err != nil {
			return err
		}
		return closeAfter(file, write(file))
	}
	file, path, err := createBeside(path)
	if err != nil {
		return err
	}
	if err = write(&eagerFile{File: file}); err == nil {
		err = file.Sync()
	}
	if err = closeAfter(file, err); err != nil {
		_ = os.Remove(file.Name()) // The first error is the one that matters.
		return err
	}
	if err := os.Rename(file.Name(), path); err != nil {
		kept := &KeptError{Path: Spare(path), Err: Cause(err)}
		if os.Rename(file.Name(), kept.Path) != nil {
			kept.Path = file.Name()
		}
		return kept
	}
	// This makes the rename last. Some systems cannot sync a folder, and the data is safe by now.
	if folder, err := os.Open(filepath.Dir(path)); err == nil {
		_ = closeAfter(folder, folder.Sync())
	}
	return nil
}

// Check finds out whether Write could begin, and leaves no trace.
func Check(path string) error {
	if isStream(path) {
		return nil
	}
	file, _, err := createBeside(path)
	if err != nil {
		return err
	}
	return errors.Join(file.Close(), os.Remove(file.Name()))
}

func isStream(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.Mode().IsRegular() && !info.IsDir()
}

func closeAfter(file *os.File, err error) error {
	if failure := file.Close(); err == nil {
		return failure
	}
	return err
}

// createBeside makes the temporary file, and returns the path that it is to replace.
func createBeside(path string) (file *os.File, target string, err error) {
	if target, err = followLinks(path); err != nil {
		return nil, "", err
	}
	old, absent := os.Stat(target)
	if absent == nil && old.IsDir() {
		return nil, "", errors.New("it is a folder")
	}
	if absent == nil && old.Mode().Perm()&0o222 == 0 {
		return nil, "", errors.New("it is read-only")
	}
	if absent != nil && !errors.Is(absent, fs.ErrNotExist) {
		return nil, "", absent
	}
	folder, _ := filepath.Split(target)
	file, err = os.OpenFile(folder+".ncs-"+rand.Text()[:10]+".tmp", os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if errors.Is(err, fs.ErrNotExist) {
		err = errors.New("there is no folder " + filepath.Dir(target))
	}
	if err == nil && absent == nil {
		_ = file.Chmod(old.Mode().Perm()) // Not every file system has permissions.
	}
	return file, target, err
}

// Target is the absolute path, free of links, of the file that writing to path
// would make or replace. What cannot be resolved stays as it is.
func Target(path string) string {
	if target, err := followLinks(path); err == nil {
		path = target
	}
	// Nothing is cleaned before its links are followed, since "link/.." need not be ".".
	folder, name := filepath.Split(path)
	if working, err := os.Getwd(); err == nil && !filepath.IsAbs(path) {
		folder = working + string(filepath.Separator) + folder
	}
	if resolved, err := filepath.EvalSymlinks(folder); err == nil {
		folder = resolved
	}
	return filepath.Join(folder, name)
}

// followLinks differs from filepath.EvalSymlinks in that the last target need not exist.
func followLinks(path string) (string, error) {
	const mostLinks = 40
	for range mostLinks {
		target, err := os.Readlink(path)
		if err != nil {
			return path, nil //nolint:nilerr // it is no link
		}
		if folder, _ := filepath.Split(path); !filepath.IsAbs(target) {
			target = folder + target
		}
		path = target
	}
	return "", errors.New("its links go round in a circle")
}

// An eagerFile sets the disk to work while more is being written, so that the
// sync at the end has little left to wait for.
type eagerFile struct {
	*os.File
	written, started int64
}

func (f *eagerFile) Write(data []byte) (int, error) {
	const step = 8 << 20
	size, err := f.File.Write(data)
	if f.written += int64(size); f.written-f.started >= step {
		startWriteback(f.File, f.started, f.written-f.started)
		f.started = f.written
	}
	return size, err
}

// Cause drops the name of a system call and of a file, which may be a temporary one.
func Cause(err error) error {
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return failure.Err
	}
	if failure, ok := errors.AsType[*os.LinkError](err); ok {
		return failure.Err
	}
	return err
}
