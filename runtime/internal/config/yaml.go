package config

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// A syntaxError is a fault at a line of a file whose name the caller adds.
type syntaxError struct {
	line    int
	message string
}

func (e *syntaxError) Error() string { return e.message }

func parseYAML(text []byte) (*node, error) {
	document, err := yamlDocument(text)
	if err != nil {
		line, message := locateYAMLError(text, err)
		return nil, &syntaxError{line, message}
	}
	if document == nil {
		return &node{kind: empty}, nil
	}
	budget := maxNodes
	return fromYAML(document.Content[0], document.Content[0].Line, 0, &budget)
}

// yamlDocument returns the one document that has content, or nil.
func yamlDocument(text []byte) (*yaml.Node, error) {
	var found *yaml.Node
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	for {
		document := new(yaml.Node)
		switch err := decoder.Decode(document); {
		case errors.Is(err, io.EOF):
			return found, nil
		case err != nil:
			return nil, err
		case document.Content[0].Tag == "!!null":
		case found != nil:
			return nil, &syntaxError{document.Line, "a second document starts here; remove the --- line"}
		default:
			found = document
		}
	}
}

var yamlErrorPrefix = regexp.MustCompile(`^yaml: (?:line (\d+): )?`)

// locateYAMLError finds the line at fault. The library names no line for some
// errors and the start of the enclosing block for others, so the answer is the
// first line from there on at which the same error appears.
func locateYAMLError(text []byte, err error) (int, string) {
	if located, ok := errors.AsType[*syntaxError](err); ok {
		return located.line, located.message
	}
	message := yamlErrorPrefix.ReplaceAllString(err.Error(), "")
	line := 1
	if match := yamlErrorPrefix.FindStringSubmatch(err.Error()); match != nil && match[1] != "" {
		line, _ = strconv.Atoi(match[1])
	}
	lines := bytes.SplitAfter(text, []byte("\n"))
	line = min(line, len(lines))
	for end := line; end <= min(len(lines), line+500); end++ {
		if _, err := yamlDocument(bytes.Join(lines[:end], nil)); err != nil && strings.HasSuffix(err.Error(), message) {
			line = end
			break
		}
	}
	if indent := lines[line-1][:len(lines[line-1])-len(bytes.TrimLeft(lines[line-1], " \t"))]; bytes.ContainsRune(indent, '\t') {
		return line, "this line is indented with a tab; YAML takes only spaces"
	}
	if strings.HasPrefix(message, "mapping values") || message == "did not find expected key" {
		message += "; check the indentation here, and that each colon up to here has a space after it"
	}
	return line, "not valid YAML: " + message
}

// maxNodes bounds what aliases of aliases can expand to.
const maxNodes = 200_000

func fromYAML(source *yaml.Node, line, depth int, budget *int) (*node, error) {
	if *budget--; depth > maxDepth || *budget < 0 {
		return nil, &syntaxError{line, "the keys are nested too deeply here"}
	}
	n := &node{line: line, text: source.Value}
	switch {
	case source.Kind == yaml.AliasNode:
		return fromYAML(source.Alias, line, depth+1, budget)
	case source.Kind == yaml.SequenceNode:
		n.kind = list
	case source.Kind == yaml.MappingNode:
		n.kind = mapping
		return n, addYAMLFields(n, source, depth, budget)
	case source.Tag == "!!null" && source.Value == "":
		n.kind = empty
	case source.Tag == "!!null":
		n.kind = null
	case !strings.HasPrefix(source.Tag, "!!") || source.Tag == "!!binary":
		return nil, &syntaxError{line, fmt.Sprintf("the tag %s means nothing here; put the value in quotes if it is text", source.Tag)}
	}
	return n, nil
}

func addYAMLFields(n *node, source *yaml.Node, depth int, budget *int) error {
	var merged []*yaml.Node
	for pair := range slices.Chunk(source.Content, 2) {
		key, value := pair[0], pair[1]
		switch {
		case key.Tag == "!!merge" && value.Kind == yaml.SequenceNode:
			merged = append(merged, value.Content...)
		case key.Tag == "!!merge":
			merged = append(merged, value)
		case key.Kind != yaml.ScalarNode:
			return &syntaxError{key.Line, "a key must be a plain name"}
		default:
			field, err := fromYAML(value, key.Line, depth+1, budget)
			if err != nil {
				return err
			}
			field.key = key.Value
			n.fields = append(n.fields, field)
		}
	}
	for _, other := range merged {
		base, err := fromYAML(other, other.Line, depth+1, budget)
		if err != nil {
			return err
		}
		if base.kind != mapping {
			return &syntaxError{other.Line, "<< takes keys to merge, not " + base.kind.String()}
		}
		for _, field := range base.fields {
			if !slices.ContainsFunc(n.fields, func(own *node) bool { return fold(own.key) == fold(field.key) }) {
				n.fields = append(n.fields, field)
			}
		}
	}
	return nil
}
