package textfile

import "testing"

func TestDecode(t *testing.T) {
	for name, data := range map[string]string{
		"plain":     "é\nb",
		"mark":      "\xef\xbb\xbfé\nb",
		"CRLF":      "é\r\nb",
		"CR":        "é\rb",
		"UTF-16 LE": "\xff\xfe\xe9\x00\r\x00\n\x00b\x00",
		"UTF-16 BE": "\xfe\xff\x00\xe9\x00\n\x00b",
	} {
		if got, err := Decode([]byte(data)); err != nil || string(got) != "é\nb" {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
}

func TestDecodeRefuses(t *testing.T) {
	for _, data := range []string{"a\x00b\x00", "\xff\xfea", "\xff\xfe\x00\x00a\x00\x00\x00"} {
		if got, err := Decode([]byte(data)); err == nil {
			t.Errorf("%q was read as %q", data, got)
		}
	}
}
