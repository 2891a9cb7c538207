package spatial

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/ncsrun/ncs/internal/spell"
	"github.com/ncsrun/ncs/internal/textfile"
)

var headerKeys = []string{"type", "height", "width", "map"}

// ParseMap reads a Moving AI .map file, or bare rows of text as [FromRows] does.
// A byte-order mark, UTF-16, any line ends and trailing blank lines are fine.
// Errors start with name, and with the line if one is at fault.
func ParseMap(name string, data []byte) (*Source, error) {
	text, err := textfile.Decode(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	file := mapFile{name: name, lines: strings.Split(strings.TrimRight(string(text), "\n"), "\n")}
	rows := file.lines
	if file.hasHeader() {
		if rows, err = file.rowsAfterHeader(); err != nil {
			return nil, err
		}
	}
	source, err := FromRows(rows)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return source, nil
}

type mapFile struct {
	name          string
	lines         []string
	width, height int
}

// errorAt takes a line counted from 0.
func (f *mapFile) errorAt(line int, format string, arguments ...any) error {
	return fmt.Errorf("%s:%d: %s", f.name, line+1, fmt.Sprintf(format, arguments...))
}

// hasHeader looks at several lines, so that a header whose first key is misspelt
// is an error rather than a strange map.
func (f *mapFile) hasHeader() bool {
	seen := 0
	for _, line := range f.lines {
		words := strings.Fields(strings.ToLower(line))
		if len(words) == 0 {
			continue
		}
		if len(words) == 2 && (words[0] == "type" || words[0] == "height" || words[0] == "width") {
			return true
		}
		if seen++; seen == len(headerKeys) {
			break
		}
	}
	return false
}

func (f *mapFile) rowsAfterHeader() ([]string, error) {
	first, err := f.readHeader()
	if err != nil {
		return nil, err
	}
	rows := f.lines[first:]
	for y, row := range rows {
		if y >= f.height {
			if strings.TrimSpace(row) != "" {
				return nil, f.errorAt(first+y, "the header says height %d, but the map has more rows", f.height)
			}
			continue
		}
		// Blanks beyond the stated width cannot be cells.
		content := strings.TrimRight(row, " \t")
		if spare := len(characters(row)) - f.width; spare > 0 && spare <= len(row)-len(content) {
			rows[y] = row[:len(row)-spare]
		} else if spare != 0 {
			return nil, f.errorAt(first+y, "the header says width %d, but this row has %d cells", f.width, f.width+spare)
		}
	}
	if len(rows) < f.height {
		return nil, f.errorAt(len(f.lines)-1, "the header says height %d, but the map ends after %d rows", f.height, len(rows))
	}
	return rows[:f.height], nil
}

// readHeader returns the line of the first row.
func (f *mapFile) readHeader() (int, error) {
	for number, line := range f.lines {
		words := strings.Fields(strings.ToLower(line))
		if len(words) == 0 {
			continue
		}
		var err error
		switch words[0] {
		case "type":
		case "width":
			err = f.readSide(number, words, &f.width)
		case "height":
			err = f.readSide(number, words, &f.height)
		case "map":
			return number + 1, f.checkHeader(number, words)
		default:
			err = f.errorAt(number, `expected "type", "height", "width" or "map" in the header, not %.40q%s`, words[0], spell.Hint(words[0], headerKeys))
		}
		if err != nil {
			return 0, err
		}
	}
	return 0, f.errorAt(len(f.lines)-1, `the header must end with the line "map", followed by the rows`)
}

func (f *mapFile) readSide(line int, words []string, side *int) error {
	if *side != 0 {
		return f.errorAt(line, "the header gives the %s twice", words[0])
	}
	text := strings.Join(words[1:], " ")
	value, err := strconv.Atoi(text)
	if err != nil || value < 1 {
		return f.errorAt(line, "the %s must be a whole number above 0, not %.40q", words[0], text)
	}
	*side = value
	return nil
}

func (f *mapFile) checkHeader(line int, words []string) error {
	switch {
	case len(words) > 1:
		return f.errorAt(line, `"map" must stand alone on its line`)
	case f.width == 0:
		return f.errorAt(line, "the header gives no width")
	case f.height == 0:
		return f.errorAt(line, "the header gives no height")
	}
	if err := checkSize(f.width, f.height); err != nil {
		return f.errorAt(line, "%v", err)
	}
	return nil
}
