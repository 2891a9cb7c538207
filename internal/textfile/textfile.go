// Package textfile reads text as editors save it.
package textfile

import (
	"bytes"
	"errors"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

var utf16ByMark = map[string]encoding.Encoding{
	"\xff\xfe": unicode.UTF16(unicode.LittleEndian, unicode.UseBOM),
	"\xfe\xff": unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
}

// Decode turns a file's bytes into UTF-8 with "\n" line ends. It drops a
// byte-order mark and converts UTF-16 that has one. Other bytes pass through,
// so text in a legacy encoding is not damaged.
func Decode(data []byte) ([]byte, error) {
	text, _, err := DecodeFormat(data)
	return text, err
}

// A Format is the encoding and the line ends with which a file was saved.
type Format struct {
	encoding       encoding.Encoding
	utf8Mark, crlf bool
}

// Encode undoes Decode.
func (f Format) Encode(text []byte) ([]byte, error) {
	if f.crlf {
		text = bytes.ReplaceAll(text, []byte("\n"), []byte("\r\n"))
	}
	if f.utf8Mark {
		text = append([]byte("\ufeff"), text...)
	}
	return f.encoding.NewEncoder().Bytes(text)
}

// DecodeFormat is Decode for a caller that will write the file again.
func DecodeFormat(data []byte) ([]byte, Format, error) {
	format := Format{encoding: encoding.Nop, utf8Mark: bytes.HasPrefix(data, []byte("\ufeff"))}
	wide, isWide := utf16ByMark[string(data[:min(len(data), 2)])]
	if isWide {
		format.encoding = wide
	}
	if isWide && len(data)%2 != 0 {
		return nil, format, errors.New("the file is UTF-16 but ends in half a character; save it again as UTF-8")
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return nil, format, err
	}
	// No text begins so, and a map would take each zero for a cell.
	if bytes.IndexByte(text[:min(len(text), 2)], 0) >= 0 {
		return nil, format, errors.New("the file is UTF-32, UTF-16 without a byte-order mark, or not text; save it as UTF-8")
	}
	format.crlf = bytes.Contains(text, []byte("\r\n"))
	text = bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
	return bytes.ReplaceAll(text, []byte("\r"), []byte("\n")), format, nil
}
