package config

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/ncsrun/ncs/internal/quantity"
)

// A node is a piece of a config file in any format, with its text as typed.
type node struct {
	kind   kind
	text   string
	line   int // of the key that it stands under
	key    string
	fields []*node
}

type kind int

const (
	scalar kind = iota
	empty       // a key with nothing after it
	null        // a null that was written out
	mapping
	list
)

func (k kind) String() string {
	return [...]string{"a single value", "nothing", "null", "keys", "a list"}[k]
}

// maxDepth is well beyond scripts.NAME.arenas.NAME.KEY; it stops alias cycles.
const maxDepth = 12

// A walker cuts a file's tree into entries, checking all of it: a mistake in
// another script's section is still a mistake.
type walker struct {
	file    string
	script  string
	top     []*entry
	section []*entry
}

func (w *walker) at(n *node) string { return fmt.Sprintf("%s:%d", w.file, n.line) }

// settings walks the top level, or the section of one script.
func (w *walker) settings(level *node, label string, into *[]*entry) error {
	return w.each(level, label, func(field *node) error {
		switch section := fold(field.key); {
		case section == "$schema" && into == &w.top: // for editors
			return nil
		case section == scripts && into != &w.top:
			return errorAt(w.at(field), "scripts cannot stand inside scripts")
		case section == scripts:
			return w.each(field, field.key, func(script *node) error {
				target := new([]*entry)
				if scriptName(script.key) == w.script {
					target = &w.section
				}
				return w.settings(script, field.key+"."+script.key, target)
			})
		case section == params:
			return w.each(field, field.key, func(param *node) error { return w.leaf(into, param, field.key) })
		case slices.Contains(sections, section):
			return w.each(field, field.key, func(named *node) error { return w.named(into, named, field.key) })
		}
		return w.leaf(into, field)
	})
}

// named walks the keys of one profile or arena.
func (w *walker) named(into *[]*entry, named *node, section string) error {
	*into = append(*into, &entry{path: []string{fold(section), fold(named.key)}, name: named.key, where: w.at(named)})
	return w.each(named, section+"."+named.key, func(field *node) error {
		return w.leaf(into, field, section, named.key)
	})
}

func (w *walker) leaf(into *[]*entry, field *node, above ...string) error {
	e, err := newEntry(append(above, field.key), field, w.at(field))
	if err == nil {
		*into = append(*into, e)
	}
	return err
}

var digitsFirst = regexp.MustCompile(`^\d`)

// each visits the keys under level, refusing the slips that YAML would let by.
func (w *walker) each(level *node, label string, visit func(*node) error) error {
	if level.kind == list || level.kind == scalar {
		found := level.kind.String()
		if level.kind == scalar {
			found = fmt.Sprintf("%q", level.text)
		}
		return errorAt(w.at(level), "%s takes lines of the form `key: value` (with a space after the colon), not %s", label, found)
	}
	seen := map[string]*node{}
	for i, field := range level.fields {
		switch first := seen[fold(field.key)]; {
		case first != nil:
			return errorAt(w.at(field), "%q is given twice; the first is %q on line %d", field.key, first.key, first.line)
		case strings.ContainsRune(field.key+field.text, '\ufffd'):
			return errorAt(w.at(field), "this line is not UTF-8; save the file as UTF-8")
		case strings.HasPrefix(field.key, "\u00a0"):
			return errorAt(w.at(field), "this line is indented with no-break spaces; use ordinary spaces")
		case fold(field.key) == "" || strings.Contains(field.key, delimiter):
			return errorAt(w.at(field), "%q cannot be a key", field.key)
		case field.kind == empty && strings.ContainsAny(field.key, ":="):
			return errorAt(w.at(field), "%q has no value; write `key: value`, with a space after the colon", field.key)
		case field.kind == empty && i > 0 && level.fields[i-1].line == field.line && digitsFirst.MatchString(field.key):
			// Between braces, YAML reads `n: 1,000` as n: 1 and a key named 000.
			before := level.fields[i-1]
			return errorAt(w.at(field), "%s: %v", before.key, quantity.Ambiguous(before.text+","+field.key))
		}
		seen[fold(field.key)] = field
	}
	for _, field := range level.fields {
		if err := visit(field); err != nil {
			return err
		}
	}
	return nil
}
