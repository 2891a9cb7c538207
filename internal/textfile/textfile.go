// Package textfile reads text as editors save it.
package textfile

import (
	"bytes"
	"errors"

	"golang.org/x/text/encoding/unicode"
)

// Decode turns a file's bytes into UTF-8 with "\n" line ends. It drops a
// byte-order mark and converts UTF-16 that has one. Other bytes pass through,
// so text in a legacy encoding is not damaged.
func Decode(data []byte) ([]byte, error) {
	switch {
	case bytes.HasPrefix(data, []byte("\xff\xfe\x00\x00")), bytes.HasPrefix(data, []byte("\x00\x00\xfe\xff")):
		return nil, errors.New("the file is UTF-32; save it as UTF-8")
	case bytes.HasPrefix(data, []byte("\xff\xfe")), bytes.HasPrefix(data, []byte("\xfe\xff")):
		if len(data)%2 != 0 {
			return nil, errors.New("the file is UTF-16 but ends in half a character; save it again as UTF-8")
		}
		decoded, err := unicode.UTF16(unicode.LittleEndian, unicode.ExpectBOM).NewDecoder().Bytes(data)
		if err != nil {
			return nil, err
		}
		data = decoded
	case len(data) >= 2 && (data[0] == 0) != (data[1] == 0):
		return nil, errors.New("the file looks like UTF-16 without a byte-order mark; save it as UTF-8")
	}
	data = bytes.TrimPrefix(data, []byte("\xef\xbb\xbf"))
	data = bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n"))
	return bytes.ReplaceAll(data, []byte("\r"), []byte("\n")), nil
}
