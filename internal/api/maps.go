package api

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/ncsrun/ncs/internal/textfile"
	"github.com/ncsrun/ncs/spatial"
)

// warnOfBlankMap warns of a map file whose size is decided by blanks that an editor does not show.
func (m *Module) warnOfBlankMap(name string, data []byte, source *spatial.Source) {
	text, _ := textfile.Decode(data) // It has just been parsed.
	// A file with more lines than rows has a header, which states the size.
	if rows := strings.Split(strings.TrimRight(string(text), "\n"), "\n"); len(rows) == source.Height() {
		m.warnOfBlankRows(name, rows)
	}
}

func (m *Module) warnOfBlankRows(where string, rows []string) {
	var width, visibleWidth, visibleHeight, widest int
	for y, row := range rows {
		if cells := utf8.RuneCountInString(row); cells > width {
			width, widest = cells, y
		}
		if visible := utf8.RuneCountInString(strings.TrimRight(row, " \t\u00a0")); visible > 0 {
			visibleWidth, visibleHeight = max(visibleWidth, visible), y+1
		}
	}
	cause := fmt.Sprintf("spaces at the end of row %d make", widest+1)
	if width == visibleWidth {
		cause = "a last row of spaces makes"
	}
	if width > visibleWidth || len(rows) > visibleHeight {
		m.warnings = append(m.warnings, fmt.Sprintf(`%s: %s the map %d by %d, not %d by %d; remove them, or write "." for open ground`,
			where, cause, width, len(rows), visibleWidth, visibleHeight))
	}
}
