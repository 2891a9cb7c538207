// Package yamledit sets values in a YAML file by editing its text. Decoding and
// encoding it again would drop blank lines and move comments.
package yamledit

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
)

// Document is YAML text in UTF-8 with "\n" line ends.
type Document []byte

// Has reports whether a key path exists. Keys match as config keys do: in any
// letter case, and with - for _.
func (d Document) Has(path ...string) bool {
	trail, err := d.follow(path)
	return err == nil && len(trail) == len(path)+1
}

// Set returns the document with a plain value at a key path, adding the keys
// that it lacks. It refuses to edit what an anchor shares with other keys.
func (d Document) Set(path []string, value string) (Document, error) {
	trail, err := d.follow(path)
	if err != nil {
		return nil, err
	}
	var edited Document
	if !slices.ContainsFunc(trail, func(s step) bool { return s.value.Anchor != "" }) {
		edited = d.edit(trail, path[len(trail)-1:], value)
	}
	if trail, err = edited.follow(path); err != nil || len(trail) != len(path)+1 || trail[len(path)].value.Value != value {
		return nil, fmt.Errorf("%s is written in a way that cannot be edited safely, such as with an anchor", strings.Join(path, "."))
	}
	return edited, nil
}

// A step is a key and its value. The first of a trail is the root, which has no key.
type step struct{ key, value *yaml.Node }

// follow goes down a path as far as it exists.
func (d Document) follow(path []string) ([]step, error) {
	// Comments may be in a legacy encoding. One stand-in for each byte keeps the columns right.
	var root yaml.Node
	if err := yaml.Unmarshal([]byte(string([]rune(string(d)))), &root); err != nil {
		return nil, err
	}
	trail := []step{{value: &yaml.Node{}}}
	if len(root.Content) > 0 {
		trail[0].value = root.Content[0]
	}
	fold := func(key string) string {
		return strings.TrimSuffix(strings.ReplaceAll(strings.ToLower(key), "-", "_"), ".lua")
	}
	for depth, key := range path {
		for pair := range slices.Chunk(trail[depth].value.Content, 2) {
			if len(pair) == 2 && fold(pair[0].Value) == fold(key) {
				trail = append(trail, step{pair[0], pair[1]})
				break
			}
		}
		if len(trail) == depth+1 {
			break
		}
	}
	return trail, nil
}

// edit writes value under the end of trail, below the missing keys. It returns nil if it cannot.
func (d Document) edit(trail []step, missing []string, value string) Document {
	last := trail[len(trail)-1]
	node := last.value
	switch inFlow := len(trail) > 1 && trail[len(trail)-2].value.Style&yaml.FlowStyle != 0; {
	case len(missing) == 0:
		return d.replace(node, value)
	case node.Kind == yaml.MappingNode && node.Style&yaml.FlowStyle != 0:
		separator := ","
		if len(node.Content) == 0 {
			separator = " "
		}
		return d.insert(d.offset(node.Line, node.Column)+1, " "+flow(missing, value)+separator)
	case last.key == nil && node.Kind == yaml.MappingNode:
		return d.insertLines(len(d), block(node.Column-1, missing, value))
	case last.key == nil:
		return d.insertLines(len(d), block(0, missing, value))
	case node.Kind == yaml.MappingNode:
		return d.insertLines(d.offset(last.key.Line+1, 1), block(node.Column-1, missing, value))
	case node.Tag != "!!null":
		return nil
	case inFlow || node.Value != "":
		return d.replace(node, "{ "+flow(missing, value)+" }")
	}
	return d.insertLines(d.offset(last.key.Line+1, 1), block(last.key.Column+1, missing, value))
}

func (d Document) replace(node *yaml.Node, value string) Document {
	start := d.offset(node.Line, node.Column)
	for _, written := range []string{node.Value, `"` + node.Value + `"`, "'" + node.Value + "'", "*" + node.Value} {
		if bytes.HasPrefix(d[start:], []byte(written)) {
			return slices.Concat(d[:start], Document(value), d[start+len(written):])
		}
	}
	return nil
}

func (d Document) insert(offset int, text string) Document {
	return slices.Concat(d[:offset], Document(text), d[offset:])
}

func (d Document) insertLines(offset int, lines string) Document {
	if offset > 0 && d[offset-1] != '\n' {
		lines = "\n" + lines
	}
	return d.insert(offset, lines)
}

// offset finds a line and a column, which count from 1 and in characters.
func (d Document) offset(line, column int) int {
	offset := 0
	for text := range bytes.Lines(d) {
		if line--; line == 0 {
			break
		}
		offset += len(text)
	}
	for range column - 1 {
		_, size := utf8.DecodeRune(d[offset:])
		offset += size
	}
	return offset
}

// block writes nested keys as lines, the first at an indentation, ending in a value.
func block(indent int, keys []string, value string) string {
	var lines []string
	for depth, key := range keys {
		lines = append(lines, strings.Repeat(" ", indent+2*depth)+quoted(key)+":")
	}
	return strings.Join(lines, "\n") + " " + value + "\n"
}

func flow(keys []string, value string) string {
	if len(keys) > 1 {
		value = "{ " + flow(keys[1:], value) + " }"
	}
	return quoted(keys[0]) + ": " + value
}

var plainKey = regexp.MustCompile(`^\w[\w.-]*$`)

func quoted(key string) string {
	if plainKey.MatchString(key) {
		return key
	}
	return strconv.Quote(key)
}
