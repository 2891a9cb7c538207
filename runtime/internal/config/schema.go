package config

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/ncsrun/ncs/arena"
	"github.com/ncsrun/ncs/internal/arenakey"
	"github.com/ncsrun/ncs/internal/quantity"
	"github.com/ncsrun/ncs/internal/spell"
)

// A key is one setting that takes a single value.
type key struct {
	name     string
	fallback string
	parse    func(text string) (any, error)
}

const maxThreads = 1024

var runKeys = []key{
	{"tick_rate", "60", countBetween(1, 1e9)},
	{"seed", "1", untyped(quantity.ParseCount)},
	{"threads", "0", countBetween(0, maxThreads)},
	{"max_entities", "50M", countBetween(1, math.MaxUint32)},
	{"memory_limit", "0", parseBytes},
	{"timeout", "10s", parseTimeout},
}

var profileKeys = func() (keys []key) {
	parsers := [...]func(string) (any, error){arenakey.Count: parseCapacity, arenakey.Switch: parseBool, arenakey.Sweep: parseSweep}
	for _, k := range arenakey.All {
		keys = append(keys, key{k.Name, fmt.Sprint(k.Get(arena.DefaultConfig())), parsers[k.Type()]})
	}
	return keys
}()

var arenaKeys = append(slices.Clip(profileKeys), key{name: "profile", parse: parseName})

// The sections, whose keys are names that the user chooses.
const (
	params   = "params"
	profiles = "profiles"
	arenas   = "arenas"
	scripts  = "scripts"
)

var sections = []string{params, profiles, arenas, scripts}

// keysOf lists the keys under a name in the profiles or arenas section.
func keysOf(section string) []key {
	if section == arenas {
		return arenaKeys
	}
	return profileKeys
}

func namesOf(keys []key) []string {
	names := make([]string, len(keys))
	for i, k := range keys {
		names[i] = k.name
	}
	return names
}

// An entry is one value in one source, or the bare mention of a profile or arena.
type entry struct {
	path  []string // folded
	name  string   // the parameter's, profile's or arena's name as typed
	text  string
	value any // nil for a parameter, whose type is not yet known, and for a mention
	where string
	flag  bool
	// mustExist makes it an error, not a warning, if the script does not declare the name.
	mustExist bool
}

func (e *entry) hasValue() bool { return e.value != nil || e.path[0] == params }

// newEntry checks a value against the schema. The path is as typed, and starts
// below any scripts section.
func newEntry(typed []string, value *node, where string) (*entry, error) {
	e := &entry{text: value.text, where: where}
	for _, part := range typed {
		e.path = append(e.path, fold(part))
	}
	label := strings.Join(typed, ".")
	keys, others := runKeys, sections
	if len(typed) > 1 {
		e.name = strings.TrimSpace(typed[1])
		keys, others = keysOf(e.path[0]), nil
	}
	last := len(typed) - 1
	index := slices.IndexFunc(keys, func(k key) bool { return k.name == e.path[last] })
	isParam := e.path[0] == params
	switch {
	case !isParam && index < 0:
		return nil, unknownKey(typed, append(namesOf(keys), others...), where)
	case value.kind == mapping || value.kind == list:
		return nil, errorAt(where, "%s takes a single value, not %s", label, value.kind)
	case value.kind == empty, value.kind == null && isParam:
		return nil, errorAt(where, "%s has no value; give it one or remove it", label)
	case isParam:
		return e, nil
	}
	var err error
	if e.value, err = keys[index].parse(strings.TrimSpace(value.text)); err != nil {
		return nil, errorAt(where, "%s: %v", label, err)
	}
	return e, nil
}

func unknownKey(typed, known []string, where string) error {
	word, place := typed[len(typed)-1], ""
	if len(typed) > 1 {
		place = " in " + strings.Join(typed[:len(typed)-1], ".")
	}
	hint := spell.HintOrList(fold(word), known)
	switch {
	case len(typed) == 1 && slices.Contains(namesOf(profileKeys), fold(word)):
		hint = "; it belongs under an arena's name in arenas, or a profile's in profiles"
	case len(typed) > 1 && fold(word) == "requires":
		hint = "; requires can be set only in the script"
	}
	return errorAt(where, "unknown key %q%s%s", word, place, hint)
}
