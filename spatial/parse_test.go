package spatial

import (
	"strings"
	"testing"
)

const sampleMap = "type octile\nheight 2\nwidth 3\nmap\n.@T\nGS \n"

func drawn(s *Source) string {
	var text strings.Builder
	for y := range s.Height() {
		for x := range s.Width() {
			char, _ := s.Char(x, y)
			text.WriteRune(char)
		}
		text.WriteByte('|')
	}
	return text.String()
}

func TestMapsAsPeopleSaveThem(t *testing.T) {
	want := must(FromRows([]string{".@T", "GS "}))
	for name, text := range map[string]string{
		"plain":          sampleMap,
		"CRLF":           strings.ReplaceAll(sampleMap, "\n", "\r\n"),
		"mark":           "\xef\xbb\xbf" + sampleMap,
		"UTF-16":         "\xff\xfe" + strings.Join(strings.Split(sampleMap, ""), "\x00") + "\x00",
		"padded lines":   strings.ReplaceAll(sampleMap, "\n", " \t\n"),
		"trailing blank": sampleMap + "\n \t\n\n",
		"no last end":    strings.TrimSuffix(sampleMap, "\n"),
		"other header":   "\nWIDTH\t3 \n\nHeight 2\nType Octile\nMAP \n.@T\nGS ",
		"no type":        "height 2\nwidth 3\nmap\n.@T\nGS ",
		"bare rows":      ".@T\r\nGS \r\n\r\n",
	} {
		got, err := ParseMap("level.map", []byte(text))
		if err != nil || drawn(got) != drawn(want) || got.Digest() != want.Digest() {
			t.Errorf("%s: %v, %v", name, got, err)
		}
	}
}

func TestBareRows(t *testing.T) {
	for text, want := range map[string]string{
		"...\n.\n\n..":   "...|.##|###|..#|",
		"█.█\n...":       "█.█|...|",
		"\xdb.\xdb\n...": "Û.Û|...|",
		"map\n...":       "map|...|",
		"..\n  \n":       "..|  |",
	} {
		if got := drawn(must(ParseMap("level.txt", []byte(text)))); got != want {
			t.Errorf("%q gave %q, want %q", text, got, want)
		}
	}
}

func TestMapErrorsGiveTheLine(t *testing.T) {
	edited := func(old, replacement string) string { return strings.Replace(sampleMap, old, replacement, 1) }
	for text, want := range map[string]string{
		sampleMap + "\n...":            "m:8: the header says height 2, but the map has more rows",
		edited("height 2", "height 3"): "m:6: the header says height 3, but the map ends after 2 rows",
		edited(".@T", ".@"):            "m:5: the header says width 3, but this row has 2 cells",
		edited("GS ", "GS.."):          "m:6: the header says width 3, but this row has 4 cells",
		edited("2", "two"):             `m:2: the height must be a whole number above 0, not "two"`,
		edited("3", "-3"):              `m:3: the width must be a whole number above 0`,
		edited("3", "999999999999"):    "m:4: a grid of 999999999999 by 2 is too large",
		edited("width", "height"):      "m:3: the header gives the height twice",
		edited("width 3\n", ""):        "m:3: the header gives no width",
		edited("height 2\n", ""):       "m:3: the header gives no height",
		edited("type", "tpye"):         `m:1: expected "type", "height", "width" or "map" in the header, not "tpye" (did you mean "type"?)`,
		edited("map\n", ""):            `m:4: expected "type"`,
		edited("map\n", "map "):        `m:4: "map" must stand alone`,
		"height 2\nwidth 3\n":          `m:2: the header must end with the line "map"`,
		"\n\n":                         "m: a grid needs at least one cell",
		"\xff\xfe\x00\x00":             "m: the file is UTF-32",
	} {
		if _, err := ParseMap("m", []byte(text)); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q gave %v, want %s", text, err, want)
		}
	}
}

func FuzzParseMap(f *testing.F) {
	for _, seed := range []string{sampleMap, "..#\n.\r\n", "\xff\xfe.\x00", "width 1\nheight 1\nmap\n█"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		source, err := ParseMap("m", data)
		if err != nil {
			if !strings.HasPrefix(err.Error(), "m:") {
				t.Fatalf("the error does not name the file: %v", err)
			}
			return
		}
		if source.Width()*source.Height() > 2000 {
			return
		}
		g, corner := NewGrid(source), Point{source.Width() - 1, source.Height() - 1}
		expectPath(t, g, Point{}, corner, referencePath(g, referenceLengths(g, corner), Point{}))
	})
}
