package datafile

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/plain"
)

// A notation is a way to write numbers.
type notation struct {
	pattern *regexp.Regexp
	toPlain *strings.Replacer
}

func newNotation(decimal, thousands string) *notation {
	whole := `(\d+|[1-9]\d{0,2}([` + thousands + `\x{a0}\x{202f}]\d{3})+)`
	return &notation{
		regexp.MustCompile(`^[+-]?(` + whole + `([` + decimal + `]\d*)?|[` + decimal + `]\d+)([eE][+-]?\d{1,2})?$|^[+-]?\d([` + decimal + `]\d+)?[eE][+-]?[012]\d\d$`),
		strings.NewReplacer(thousands, "", "\u00a0", "", "\u202f", "", decimal, "."),
	}
}

var decimalPoint, decimalComma = newNotation(".", ","), newNotation(",", ".")

func (n *notation) read(cell string) lua.LValue {
	number, _ := strconv.ParseFloat(n.toPlain.Replace(cell), 64) // it fits the pattern
	return lua.LNumber(plain.Number(number))
}

func isNumber(cell string) bool {
	return decimalPoint.pattern.MatchString(cell) || decimalComma.pattern.MatchString(cell)
}

func isBoolean(cell string) bool {
	return strings.EqualFold(cell, "true") || strings.EqualFold(cell, "false")
}

func isValue(cell string) bool { return isNumber(cell) || isBoolean(cell) }

// columnReaders gives each column the type that all of its filled cells have.
func columnReaders(header row, rows []row, separator rune, warn warner) ([]func(string) lua.LValue, error) {
	readers := make([]func(string) lua.LValue, len(header.cells))
	var numeric []int
	for column := range readers {
		all := func(is func(string) bool) bool {
			return !slices.ContainsFunc(rows, func(r row) bool { return r.cell(column) != "" && !is(r.cell(column)) })
		}
		switch {
		case all(isBoolean):
			readers[column] = func(cell string) lua.LValue { return lua.LBool(strings.EqualFold(cell, "true")) }
		case all(isNumber):
			numeric = append(numeric, column)
		default:
			readers[column] = func(cell string) lua.LValue { return lua.LString(cell) }
			warnOfStrayText(header.cells[column], column, rows, warn)
		}
	}
	used, err := findNotation(rows, numeric, separator)
	for _, column := range numeric {
		readers[column] = used.read
	}
	return readers, err
}

// warnOfStrayText points to the few cells, such as #DIV/0! or a unit, that keep a column from being numbers.
func warnOfStrayText(name string, column int, rows []row, warn warner) {
	var text []row
	numbers := 0
	for _, r := range rows {
		if cell := r.cell(column); isNumber(cell) {
			numbers++
		} else if cell != "" {
			text = append(text, r)
		}
	}
	if numbers >= 2*len(text) {
		warn(text[0].line, fmt.Sprintf("%q is not a number, so all of the column %q is read as text", text[0].cell(column), name))
	}
}

// findNotation goes by the numbers that only one notation can read, and failing
// those by the separator: a sheet is saved with semicolons where commas are decimal.
func findNotation(rows []row, columns []int, separator rune) (*notation, error) {
	type example struct {
		cell string
		line int
	}
	var point, comma, doubtful example // the first of each
	foreign := ","                     // the mark that may stand for thousands, where the separator suggests the other
	if separator == ';' {
		foreign = "."
	}
	for _, r := range slices.Backward(rows) {
		for _, column := range columns {
			switch cell := r.cell(column); {
			case cell == "":
			case !decimalComma.pattern.MatchString(cell):
				point = example{cell, r.line}
			case !decimalPoint.pattern.MatchString(cell):
				comma = example{cell, r.line}
			case strings.Contains(cell, foreign):
				doubtful = example{cell, r.line}
			}
		}
	}
	switch {
	case comma.line > 0 && separator == ',':
		return nil, errorAt(comma.line, "%q could be one number or two, in a file that commas separate; write the number with a point, or the text with a space after its comma", comma.cell)
	case comma.line > 0 && point.line > 0:
		return nil, errorAt(max(comma.line, point.line), "%s on line %d has a decimal comma, but %s on line %d has a decimal point; use one or the other",
			comma.cell, comma.line, point.cell, point.line)
	case doubtful.line > 0 && comma.line == 0 && point.line == 0:
		return nil, errorAt(doubtful.line, "the %q in %s could mark decimals or thousands; save the sheet without thousands separators, or add a 0 after the decimals", foreign, doubtful.cell)
	case comma.line > 0 || point.line == 0 && separator == ';':
		return decimalComma, nil
	}
	return decimalPoint, nil
}
