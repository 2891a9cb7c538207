// Package textfile reads text as editors save it.
package textfile

import (
	"bytes"
	"errors"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Decode turns a file's bytes into UTF-8 with "\n" line ends. It drops a
// byte-order mark and converts UTF-16 that has one. Other bytes pass through,
// so text in a legacy encoding is not damaged.
func Decode(data []byte) ([]byte, error) {
	if len(data)%2 != 0 && (bytes.HasPrefix(data, []byte("\xff\xfe")) || bytes.HasPrefix(data, []byte("\xfe\xff"))) {
		return nil, errors.New("the file is UTF-16 but ends in half a character; save it again as UTF-8")
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return nil, err
	}
	// No text begins so, and a map would take each zero for a cell.
	if bytes.IndexByte(text[:min(len(text), 2)], 0) >= 0 {
		return nil, errors.New("the file is UTF-32, UTF-16 without a byte-order mark, or not text; save it as UTF-8")
	}
	text = bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
	return bytes.ReplaceAll(text, []byte("\r"), []byte("\n")), nil
}
