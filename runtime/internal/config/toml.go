package config

import (
	"errors"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

func parseTOML(text []byte) (*node, error) {
	// The decoder judges the syntax; only the bare parser gives lines and text as typed.
	var malformed *toml.DecodeError
	if errors.As(toml.Unmarshal(text, new(map[string]any)), &malformed) {
		line, _ := malformed.Position()
		return nil, &syntaxError{line, "not valid TOML: " + strings.TrimPrefix(malformed.Error(), "toml: ") +
			` (values such as "10M" and "10s" need quotes)`}
	}
	root := &node{kind: mapping, line: 1}
	table := root
	var parser unstable.Parser
	parser.Reset(text)
	for parser.NextExpression() {
		switch expression := parser.Expression(); expression.Kind {
		case unstable.Table:
			table = descendTOML(root, expression, text, mapping)
		case unstable.ArrayTable:
			table = descendTOML(root, expression, text, list)
		case unstable.KeyValue:
			addTOMLField(table, expression, text)
		}
	}
	return root, parser.Error()
}

func addTOMLField(table *node, pair *unstable.Node, text []byte) {
	switch value := pair.Value(); value.Kind {
	case unstable.Array:
		descendTOML(table, pair, text, list)
	case unstable.InlineTable:
		inner := descendTOML(table, pair, text, mapping)
		for children := value.Children(); children.Next(); {
			addTOMLField(inner, children.Node(), text)
		}
	default:
		descendTOML(table, pair, text, scalar).text = string(value.Data)
	}
}

// descendTOML follows a dotted key, making nodes on the way, and returns the
// last. Only tables are shared, so a repeated value shows up as two fields.
func descendTOML(level *node, expression *unstable.Node, text []byte, last kind) *node {
	for parts := expression.Key(); parts.Next(); {
		next := &node{kind: mapping, key: string(parts.Node().Data), line: lineAt(text, int(parts.Node().Raw.Offset))}
		if parts.IsLast() {
			next.kind = last
		}
		index := slices.IndexFunc(level.fields, func(field *node) bool {
			return field.key == next.key && field.kind == mapping && next.kind == mapping
		})
		if index < 0 {
			index = len(level.fields)
			level.fields = append(level.fields, next)
		}
		level = level.fields[index]
	}
	return level
}
