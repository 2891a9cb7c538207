package console

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// Table lays rows out in columns under a bold header. Align has a letter for
// each column: l for left, r for right.
func (p Palette) Table(align string, header []string, rows [][]string) string {
	rows = append([][]string{header}, rows...)
	widths := make([]int, len(header))
	for _, row := range rows {
		for column, cell := range row {
			widths[column] = max(widths[column], utf8.RuneCountInString(cell))
		}
	}
	lines := make([]string, len(rows))
	for i, row := range rows {
		for column, cell := range row {
			width := widths[column]
			if align[column] == 'l' {
				width = -width
			}
			lines[i] += fmt.Sprintf("%*s  ", width, cell)
		}
		lines[i] = strings.TrimRight(lines[i], " ")
	}
	lines[0] = p.Paint(Bold, lines[0])
	return strings.Join(lines, "\n")
}
