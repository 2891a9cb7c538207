package config

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ncsrun/ncs/internal/spell"
)

const environmentPrefix = "NCS_"

// readEnvironment turns NCS_ variables into entries. One that names no key is
// only a warning, since other programs use the prefix too. An empty one is unset.
func (c *Config) readEnvironment(environ []string) ([]*entry, error) {
	var entries []*entry
	for _, variable := range slices.Sorted(slices.Values(environ)) {
		name, text, _ := strings.Cut(variable, "=")
		rest, ours := strings.CutPrefix(strings.ToUpper(name), environmentPrefix)
		if !ours || text == "" {
			continue
		}
		path, known := environmentPath(fold(rest))
		if path == nil {
			for i, candidate := range known {
				known[i] = environmentPrefix + strings.ToUpper(candidate)
			}
			c.warnings = append(c.warnings, fmt.Sprintf("%s names no setting%s", name, spell.Hint(name, known)))
			continue
		}
		e, err := newEntry(path, &node{text: text}, name)
		if err != nil {
			return nil, err
		}
		entries = append(entries, e)
	}
	return entries, nil
}

// environmentPath splits a folded variable name into a key path. Failing that,
// it returns names that would have worked.
func environmentPath(name string) (path, known []string) {
	if slices.Contains(namesOf(runKeys), name) {
		return []string{name}, nil
	}
	section, rest, _ := strings.Cut(name, "_")
	if section == params && rest != "" {
		return []string{params, rest}, nil
	}
	if section != arenas && section != profiles {
		return nil, append(namesOf(runKeys), params+"_"+rest, arenas+"_"+rest, profiles+"_"+rest)
	}
	for _, key := range namesOf(keysOf(section)) {
		if owner, found := strings.CutSuffix(rest, "_"+key); found && owner != "" {
			return []string{section, owner, key}, nil
		}
		words := strings.Split(rest, "_")
		owner := words[:max(1, len(words)-1-strings.Count(key, "_"))]
		known = append(known, section+"_"+strings.Join(owner, "_")+"_"+key)
	}
	return nil, known
}

// readFlags turns --set, then -p, then the edits into entries, so that a later one wins.
func readFlags(sources Sources, script string) ([]*entry, error) {
	var entries []*entry
	assignments := slices.Concat(sources.Set, sources.Params, sources.Edits)
	for i, assignment := range assignments {
		where, prefix, form := "--set "+assignment, "", "key=value"
		edit := i >= len(sources.Set)+len(sources.Params)
		if edit {
			where = PlaceOfEdit(assignment)
		} else if i >= len(sources.Set) {
			where, prefix, form = "-p "+assignment, params+".", "name=value"
		}
		name, text, found := strings.Cut(assignment, "=")
		if !found || strings.TrimSpace(name) == "" {
			return nil, errorAt(where, "write it as %s", form)
		}
		path, err := flagPath(strings.Split(prefix+strings.TrimSpace(name), "."), script, where)
		if err != nil {
			return nil, err
		}
		e, err := newEntry(path, &node{text: text}, where)
		if err != nil {
			return nil, err
		}
		// An old edit may outlive its parameter, but a new one that names nothing is a mistake.
		e.flag, e.mustExist = !edit, !edit || i >= len(assignments)-sources.NewEdits
		entries = append(entries, e)
	}
	return entries, nil
}

// PlaceOfEdit is the Source of a setting that an edit decides.
func PlaceOfEdit(assignment string) string { return "edit " + assignment }

// flagPath joins again the parts of a name that has dots in it.
func flagPath(parts []string, script, where string) ([]string, error) {
	section, last := fold(parts[0]), len(parts)-1
	switch {
	case section == scripts && last >= 2:
		if fold(parts[1]) != script {
			return nil, errorAt(where, "the script being run is %q, not %q", script, parts[1])
		}
		return flagPath(parts[2:], script, where)
	case section == params && last >= 1 && parts[1] != "":
		return []string{parts[0], strings.Join(parts[1:], ".")}, nil
	case (section == arenas || section == profiles) && last >= 2 && parts[1] != "":
		return []string{parts[0], strings.Join(parts[1:last], "."), parts[last]}, nil
	case section == params:
		return nil, errorAt(where, "write it as params.NAME=value")
	case slices.Contains(sections, section):
		return nil, errorAt(where, "write it as %s.NAME.KEY=value", section)
	case last > 0 && slices.Contains(namesOf(runKeys), section):
		return nil, errorAt(where, "%s takes a single value, not keys", section)
	case last > 0:
		return nil, unknownKey(parts[:1], sections, where)
	}
	return parts, nil
}
