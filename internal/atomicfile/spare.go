package atomicfile

import (
	"fmt"
	"io"
	"os"
)

// KeptError reports that a file was written whole but could not be put in its
// place, as when that is a mount point or, on Windows, open in another program.
type KeptError struct {
	Path string // where the new contents are
	Err  error
}

func (e *KeptError) Error() string {
	return fmt.Sprintf("%v; the new contents are in %s", e.Err, e.Path)
}
func (e *KeptError) Unwrap() error { return e.Err }

// Spare returns a name beside path that no file has: path.new, path.new2 and so on.
func Spare(path string) string {
	name := path + ".new"
	for n := 2; ; n++ {
		if _, err := os.Lstat(name); err != nil {
			return name
		}
		name = fmt.Sprint(path, ".new", n)
	}
}

// Duplicate gives another name the contents of a file that Write is about to
// replace. It copies no data where a hard link will do.
func Duplicate(path, name string) error {
	if os.Link(Target(path), name) == nil {
		return nil
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	return Write(name, func(out io.Writer) error {
		_, err := io.Copy(out, file)
		return err
	})
}

// Move puts the file at from in the place of path or of what that links to, and leaves it where it is if that fails.
func Move(from, path string) error {
	if err := os.Rename(from, Target(path)); err != nil {
		return &KeptError{Path: from, Err: Cause(err)}
	}
	return nil
}
