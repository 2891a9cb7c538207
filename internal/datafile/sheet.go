package datafile

import (
	"bytes"
	"encoding/csv"
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/lua51/vm"
	"github.com/ncsrun/ncs/internal/plain"
)

// row is a line of a spreadsheet that has something in it. Its cells are trimmed.
type row struct {
	line  int
	cells []string
}

func (r row) cell(column int) string {
	if column < len(r.cells) {
		return r.cells[column]
	}
	return ""
}

func (r row) filled() (count int) {
	for _, cell := range r.cells {
		if cell != "" {
			count++
		}
	}
	return count
}

// separatorLine is how some programs tell Excel the separator.
var separatorLine = regexp.MustCompile(`^"?sep=([,;\t|])"?\n`)

// parseSheet returns a list of rows, keyed by the header. One of separators is the file's.
func parseSheet(text []byte, separators string, warn warner) (lua.LValue, error) {
	if match := separatorLine.FindSubmatch(text); match != nil {
		text, separators = text[len(match[0])-1:], string(match[1])
	}
	rows, separator, err := split(text, separators)
	if err != nil || len(rows) == 0 {
		return plain.NewTable(0, 0), err
	}
	header, rows, err := findHeader(rows)
	if err != nil {
		return nil, err
	}
	readers, err := columnReaders(header, rows, separator, warn)
	if err != nil {
		return nil, err
	}
	list := plain.NewTable(len(rows), 0)
	for i, r := range rows {
		record := plain.NewTable(0, r.filled())
		for column, name := range header.cells {
			if cell := r.cell(column); cell != "" {
				record.RawSetString(name, readers[column](cell))
			}
		}
		vm.StoreIndex(list, i+1, record)
	}
	return list, nil
}

// split takes the separator that gives the most rows of one width, and then the widest.
func split(text []byte, separators string) (rows []row, separator rune, err error) {
	best, rival := [2]int{-1, -1}, rune(0)
	for _, candidate := range separators {
		read, failure := readRows(text, candidate, false)
		if errors.Is(failure, csv.ErrBareQuote) { // an inch mark, typed by hand
			read, failure = readRows(text, candidate, true)
		}
		switch score := regularity(read); slices.Compare(score[:], best[:]) {
		case 1:
			best, rival, rows, separator, err = score, 0, read, candidate, failure
		case 0:
			rival = candidate
		}
	}
	if mistake, ok := errors.AsType[*csv.ParseError](err); ok {
		return nil, 0, errorAt(mistake.StartLine, "%v", mistake.Err)
	}
	if rival != 0 && best[0] > 0 {
		return nil, 0, errorAt(rows[0].line, "either %q or %q could be what separates the cells; make sep=%c the first line if it is the former", separator, rival, separator)
	}
	return rows, separator, err
}

// regularity returns the largest number of rows that have one width above 1, and that width.
func regularity(rows []row) (best [2]int) {
	counts := map[int]int{}
	for _, r := range rows {
		width := len(r.cells)
		if counts[width]++; width > 1 && slices.Compare([]int{counts[width], width}, best[:]) > 0 {
			best = [2]int{counts[width], width}
		}
	}
	return best
}

func readRows(text []byte, separator rune, lazyQuotes bool) (rows []row, err error) {
	reader := csv.NewReader(bytes.NewReader(text))
	reader.Comma, reader.FieldsPerRecord, reader.LazyQuotes, reader.TrimLeadingSpace = separator, -1, lazyQuotes, separator != '\t'
	for {
		cells, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return rows, nil
		} else if err != nil {
			return rows, err
		}
		for i := range cells {
			cells[i] = strings.TrimSpace(cells[i])
		}
		line, _ := reader.FieldPos(0)
		if r := (row{line, cells}); r.filled() > 0 {
			rows = append(rows, r)
		}
	}
}

// findHeader passes over titles, and checks that the header names each filled column once.
func findHeader(rows []row) (header row, body []row, err error) {
	titles := 0
	for isTitle(rows[titles], rows[titles+1:]) {
		titles++
	}
	header, body = rows[titles], rows[titles+1:]
	if titles > 0 && slices.ContainsFunc(header.cells, isValue) {
		return header, nil, errorAt(rows[titles-1].line, "this is either a title, or a header that names too few columns for line %d; delete it, or name them all", header.line)
	}
	for column, name := range header.cells {
		if first := slices.Index(header.cells, name); name != "" && first < column {
			return header, nil, errorAt(header.line, "columns %d and %d are both named %q", first+1, column+1, name)
		}
	}
	for _, r := range body {
		for column, cell := range r.cells {
			if cell != "" && header.cell(column) == "" {
				return header, nil, errorAt(r.line, "%q is in column %d, which the header on line %d does not name", cell, column+1, header.line)
			}
		}
		if slices.Equal(r.cells, header.cells) && header.filled() > 1 {
			return header, nil, errorAt(r.line, "this repeats the header on line %d; keep one table in a file", header.line)
		}
	}
	return header, body, nil
}

// isTitle reports whether a row is much too short to be the header of those below it.
func isTitle(r row, below []row) bool {
	if r.filled() == 1 {
		return slices.ContainsFunc(below, func(other row) bool { return other.filled() > 1 })
	}
	return len(below) > 0 && 2*r.filled() <= below[0].filled() && !slices.ContainsFunc(below[0].cells, isValue)
}
