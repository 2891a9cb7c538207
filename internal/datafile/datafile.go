// Package datafile reads the files in which designers keep their numbers: JSON,
// YAML, and the CSV or TSV that a spreadsheet saves.
package datafile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"
	"unicode/utf8"

	lua "github.com/yuin/gopher-lua"
	"go.yaml.in/yaml/v3"

	"github.com/ncsrun/ncs/internal/plain"
	"github.com/ncsrun/ncs/internal/textfile"
)

// Parse returns the plain data in a file, whose name gives its format. The error
// starts with that name, and with a line if it is about one. So does a warning.
func Parse(name string, data []byte, warn func(string)) (lua.LValue, error) {
	parse := parsers[strings.ToLower(path.Ext(name))]
	if parse == nil {
		return nil, fmt.Errorf("%s: a data file's name must end in .json, .yaml, .csv or .tsv; from a spreadsheet, save as CSV", name)
	}
	text, err := textfile.Decode(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	number := 0
	for line := range bytes.Lines(text) {
		if number++; !utf8.Valid(line) {
			return nil, fmt.Errorf(`%s:%d: this is not UTF-8; save the file as UTF-8, which Excel calls "CSV UTF-8"`, name, number)
		}
	}
	value, err := parse(text, func(line int, message string) { warn(fmt.Sprintf("%s:%d: %s", name, line, message)) })
	if at, ok := errors.AsType[*lineError](err); ok {
		return nil, fmt.Errorf("%s:%d: %s", name, at.line, at.message)
	} else if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return value, nil
}

type warner func(line int, message string)

var parsers = map[string]func([]byte, warner) (lua.LValue, error){
	".json": parseJSON, ".yaml": parseYAML, ".yml": parseYAML,
	".csv": parseCSV, ".tsv": parseTSV,
}

func parseCSV(text []byte, warn warner) (lua.LValue, error) { return parseSheet(text, ",;\t", warn) }

// parseTSV tells a CSV file under the wrong name from a single column by its first line.
func parseTSV(text []byte, warn warner) (lua.LValue, error) {
	if first, _, _ := bytes.Cut(bytes.TrimSpace(text), []byte("\n")); !bytes.ContainsRune(text, '\t') && bytes.ContainsAny(first, ",;") {
		return parseCSV(text, warn)
	}
	return parseSheet(text, "\t", warn)
}

type lineError struct {
	line    int
	message string
}

func (e *lineError) Error() string { return e.message }

func errorAt(line int, format string, arguments ...any) error {
	return &lineError{line, fmt.Sprintf(format, arguments...)}
}

func parseJSON(text []byte, _ warner) (lua.LValue, error) {
	var value any
	err := json.Unmarshal(text, &value)
	if mistake, ok := errors.AsType[*json.SyntaxError](err); ok {
		return nil, errorAt(1+bytes.Count(text[:max(mistake.Offset-1, 0)], []byte("\n")), "%v", mistake)
	} else if err != nil {
		return nil, err
	}
	return plain.FromGo(value)
}

func parseYAML(text []byte, _ warner) (lua.LValue, error) {
	var document, second yaml.Node
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
		return plain.NewTable(0, 0), nil
	} else if err != nil {
		return nil, err
	}
	if err := decoder.Decode(&second); err == nil && second.Content[0].Tag != "!!null" {
		return nil, errorAt(second.Line, "a second document begins here, and a data file holds one")
	} else if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	keepDates(&document)
	var value any
	if err := document.Decode(&value); err != nil {
		return nil, err
	}
	return plain.FromGo(value)
}

// keepDates leaves them as text, since Lua has no such type.
func keepDates(node *yaml.Node) {
	if node.Tag == "!!timestamp" {
		node.Tag = "!!str"
	}
	for _, child := range node.Content {
		keepDates(child)
	}
}
