package yamledit

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/text/encoding/unicode"

	"github.com/ncsrun/ncs/internal/textfile"
)

// File is a document and the way it was saved.
type File struct {
	Document
	path     string
	original []byte
}

// Read reads a file. One that does not exist is empty.
func Read(path string) (*File, error) {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	data, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	text, err := textfile.Decode(data)
	return &File{text, path, data}, err
}

// Write saves the document with the file's own encoding, line ends and
// permissions. A failure leaves the old file whole.
func (f *File) Write() error {
	data, err := f.encode()
	if err != nil {
		return err
	}
	mode := fs.FileMode(0o644)
	if info, err := os.Stat(f.path); err == nil {
		mode = info.Mode().Perm()
	}
	temporary, err := os.CreateTemp(filepath.Dir(f.path), ".ncs-*")
	if err != nil {
		return err
	}
	defer os.Remove(temporary.Name())
	_, err = temporary.Write(data)
	if err := errors.Join(err, temporary.Chmod(mode), temporary.Sync(), temporary.Close()); err != nil {
		return err
	}
	return os.Rename(temporary.Name(), f.path)
}

func (f *File) encode() ([]byte, error) {
	data := []byte(f.Document)
	// The first test is for UTF-8, the second for UTF-16 of either byte order.
	if bytes.Contains(f.original, []byte("\r\n")) || bytes.Contains(f.original, []byte("\r\x00\n")) {
		data = bytes.ReplaceAll(data, []byte("\n"), []byte("\r\n"))
	}
	switch {
	case bytes.HasPrefix(f.original, []byte("\xff\xfe")):
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes(data)
	case bytes.HasPrefix(f.original, []byte("\xfe\xff")):
		return unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().Bytes(data)
	case bytes.HasPrefix(f.original, []byte("\ufeff")):
		return append([]byte("\ufeff"), data...), nil
	}
	return data, nil
}
