package tiled

import (
	"bytes"
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"

	"github.com/ncsrun/ncs/internal/textfile"
)

// The types named ...Element mirror the files. XML and JSON differ so little that
// one struct serves both; JSON finds its fields by their names, in any case.

// What an element is, XML tells by its tag and JSON by "type". One of the two is empty.
func (e *mapElement) kind() string      { return e.XMLName.Local + e.Type }
func (e *layerElement) kind() string    { return e.XMLName.Local + e.Type }
func (e *tilesetElement) kind() string  { return e.XMLName.Local + e.Type }
func (e *templateElement) kind() string { return e.XMLName.Local + e.Type }

// classed is a class, which Tiled 1.9 writes as "class" and other versions as "type".
type classed struct {
	Class string `xml:"class,attr"`
	Type  string `xml:"type,attr"`
}

type imageElement struct {
	Source string `xml:"source,attr"`
	Trans  string `xml:"trans,attr"`
	Width  int    `xml:"width,attr"`
	Height int    `xml:"height,attr"`
}

// UnmarshalJSON takes the path, which is all that JSON has in this place.
func (i *imageElement) UnmarshalJSON(data []byte) error { return json.Unmarshal(data, &i.Source) }

// ReadFile gives the bytes of a file by a path with forward slashes.
type ReadFile func(name string) ([]byte, error)

// decode reads a file into target. kind is the tag or type that it must have.
func decode(read ReadFile, name, kind string, target interface{ kind() string }) error {
	data, err := read(name)
	if err != nil {
		return err
	}
	if data, err = textfile.Decode(data); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	switch text := bytes.TrimSpace(data); {
	case len(text) == 0:
		err = errors.New("the file is empty")
	case text[0] == '<':
		decoder := xml.NewDecoder(bytes.NewReader(data))
		// The text is UTF-8 by now, whatever its declaration says.
		decoder.CharsetReader = func(_ string, in io.Reader) (io.Reader, error) { return in, nil }
		if err = decoder.Decode(target); err != nil {
			line, _ := decoder.InputPos()
			return fmt.Errorf("%s:%d: the file is damaged: %s", name, line, explain(err))
		}
	case text[0] == '{':
		if err = json.Unmarshal(data, target); err != nil {
			return fmt.Errorf("%s%s: the file is damaged: %s", name, jsonLine(data, err), explain(err))
		}
	default:
		err = errors.New("this is not a file of the Tiled editor, which writes XML or JSON")
	}
	if found := target.kind(); err == nil && found != kind && found != "" {
		err = fmt.Errorf("expected a Tiled %s, but the file holds a %.40q", kind, found)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}

func jsonLine(data []byte, err error) string {
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Sprint(":", 1+bytes.Count(data[:min(syntax.Offset, int64(len(data)))], []byte("\n")))
	}
	return ""
}

// explain leaves Go's names out of a decoder's error.
func explain(err error) string {
	if syntax, ok := errors.AsType[*xml.SyntaxError](err); ok {
		return syntax.Msg
	}
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Sprintf("%q cannot be this %s", strings.ToLower(mismatch.Field), mismatch.Value)
	}
	if _, rest, found := strings.Cut(err.Error(), ": parsing "); found {
		return "the value " + rest
	}
	return err.Error()
}

// beside resolves a path that the file from names.
func beside(from, name string) string {
	if name = strings.ReplaceAll(name, `\`, "/"); name == "" || path.IsAbs(name) || strings.Contains(name, ":") {
		return name
	}
	return path.Join(path.Dir(strings.ReplaceAll(from, `\`, "/")), name)
}
