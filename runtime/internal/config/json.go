package config

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
)

func parseJSON(text []byte) (*node, error) {
	if len(bytes.TrimSpace(text)) == 0 {
		return &node{kind: empty}, nil
	}
	if err := json.Unmarshal(text, new(json.RawMessage)); err != nil {
		offset := len(text)
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			offset = int(syntax.Offset) - 1
		}
		return nil, &syntaxError{lineAt(text, offset), "not valid JSON: " + err.Error()}
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	return fromJSON(decoder, text, 1)
}

// fromJSON reads tokens, since decoding into a map would lose lines and hide repeated keys.
func fromJSON(decoder *json.Decoder, text []byte, line int) (*node, error) {
	token, err := decoder.Token()
	if err != nil {
		return nil, err
	}
	switch token {
	case nil:
		return &node{kind: null, text: "null", line: line}, nil
	case json.Delim('['), json.Delim('{'):
	default:
		return &node{text: fmt.Sprint(token), line: line}, nil
	}
	n := &node{kind: list, line: line}
	if token == json.Delim('{') {
		n.kind = mapping
	}
	for decoder.More() {
		var key json.Token
		if n.kind == mapping {
			if key, err = decoder.Token(); err != nil {
				return nil, err
			}
		}
		field, err := fromJSON(decoder, text, lineAt(text, int(decoder.InputOffset())))
		if err != nil {
			return nil, err
		}
		field.key, _ = key.(string)
		n.fields = append(n.fields, field)
	}
	_, err = decoder.Token()
	return n, err
}

func lineAt(text []byte, offset int) int {
	return 1 + bytes.Count(text[:max(offset, 0)], []byte("\n"))
}
