package yamledit

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"

	"golang.org/x/text/encoding/unicode"

	"github.com/ncsrun/ncs/internal/atomicfile"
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
	return atomicfile.Write(f.path, func(out io.Writer) error {
		_, err := out.Write(data)
		return err
	})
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
