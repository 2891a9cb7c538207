package scene

import (
	"encoding/csv"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
)

// WriteCSV writes the points up to a tick, with an empty cell where a series has none.
func (c *Chart) WriteCSV(out io.Writer, until uint64) error {
	header, ticks := []string{"tick"}, []uint64(nil)
	for _, series := range c.All {
		name := asText(series.Name)
		for slices.Contains(header, name) {
			name += "_"
		}
		header, ticks = append(header, name), append(ticks, series.Ticks...)
	}
	slices.Sort(ticks)
	table, row, next := csv.NewWriter(out), make([]string, len(header)), make([]int, len(c.All))
	_ = table.Write(header) // Error reports a failure of any Write.
	for _, tick := range slices.Compact(ticks) {
		if tick > until {
			break
		}
		row[0] = strconv.FormatUint(tick, 10)
		for i, series := range c.All {
			if row[i+1] = ""; next[i] < len(series.Ticks) && series.Ticks[next[i]] == tick {
				row[i+1] = formatValue(series.Values[next[i]])
				next[i]++
			}
		}
		_ = table.Write(row)
	}
	table.Flush()
	return table.Error()
}

// asText puts an apostrophe before a name that a spreadsheet would run as a formula.
func asText(name string) string {
	if strings.IndexAny(strings.TrimLeft(name, " "), "=+-@\t\r\n") == 0 {
		return "'" + name
	}
	return name
}

// formatValue gives the fewest digits that read back as the same number.
func formatValue(value float64) string {
	if size := math.Abs(value); size >= 1e-6 && size < 1e21 {
		return strconv.FormatFloat(value, 'f', -1, 64)
	}
	return strconv.FormatFloat(value, 'g', -1, 64)
}
