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
	for _, data := range []string{"a\x00b\x00", "\x00a\x00b", "\xff\xfea", "\xff\xfea\x00b", "\x00\x00\xfe\xff", "\xff\xfe\x00\x00a\x00\x00\x00"} {
		if got, err := Decode([]byte(data)); err == nil {
			t.Errorf("%q was read as %q", data, got)
		}
	}
}

func TestDecodeHidesNoDamage(t *testing.T) {
	for data, want := range map[string]string{"caf\xe9": "caf\xe9", "": ""} {
		if got, err := Decode([]byte(data)); err != nil || string(got) != want {
			t.Errorf("%q: got %q, %v; want %q", data, got, err, want)
		}
	}
}
