package yamledit

import (
	"errors"
	"io"
	"io/fs"
	"os"

	"github.com/ncsrun/ncs/internal/atomicfile"
	"github.com/ncsrun/ncs/internal/textfile"
)

// File is a document and the way it was saved.
type File struct {
	Document
	path   string
	format textfile.Format
}

// Read reads a file. One that does not exist is empty.
func Read(path string) (*File, error) {
	data, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	text, format, err := textfile.DecodeFormat(data)
	return &File{text, path, format}, err
}

// Write saves the document with the file's own encoding, line ends and
// permissions. A failure leaves the old file whole.
func (f *File) Write() error {
	data, err := f.format.Encode(f.Document)
	if err != nil {
		return err
	}
	return atomicfile.Write(f.path, func(out io.Writer) error {
		_, err := out.Write(data)
		return err
	})
}
