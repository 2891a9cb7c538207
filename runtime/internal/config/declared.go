package config

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ncsrun/ncs/internal/arenakey"
	"github.com/ncsrun/ncs/internal/spell"
)

// Tuning is an arena or a profile as a script declares it.
type Tuning struct {
	Name    string
	Profile string         // for an arena: its profile, or ""
	Keys    map[string]any // only those given
	Where   string
}

// Declarations is the parameters and tunings of a loaded script.
type Declarations struct {
	Params   []Param
	Profiles []Tuning
	Arenas   []Tuning
}

// Param is a parameter as a script declares it.
type Param struct {
	Name    string
	Default any
	Where   string
}

// Param returns a parameter's value, which has the type of its default: a
// float64, a bool or a string.
func (c *Config) Param(name string, fallback any) (any, error) {
	e := c.lookup(params, fold(name))
	if e == nil {
		return fallback, nil
	}
	var parse func(string) (any, error)
	switch fallback.(type) {
	case float64:
		parse = parseNumber
	case bool:
		parse = parseBool
	default:
		return e.text, nil
	}
	value, err := parse(e.text)
	if err != nil {
		return nil, errorAt(e.where, "parameter %s: %v", name, err)
	}
	return value, nil
}

// NoProfileError reports that a script names a profile that exists nowhere.
type NoProfileError struct{ Message string }

func (e *NoProfileError) Error() string { return e.Message }

// Arena returns every key of an arena, each from the strongest of: the default,
// the script's profile, the configured profile, the script's arena, the
// configured arena. Counts are int, switches bool, and sweep is "tick",
// "manual" or a float64.
func (c *Config) Arena(declared Tuning, known []Tuning) ([]Setting, error) {
	profile, err := c.profileOf(declared, known)
	if err != nil {
		return nil, err
	}
	settings := make([]Setting, len(profileKeys))
	for i, key := range profileKeys {
		setting := Setting{Key: key.name, Source: "default"}
		if setting.Value, err = key.parse(key.fallback); err != nil {
			return nil, err
		}
		for _, layer := range []struct {
			section string
			Tuning
		}{{profiles, profile}, {arenas, declared}} {
			note := ""
			if layer.section == profiles {
				note = " (profile " + layer.Name + ")"
			}
			if value, given := layer.Keys[key.name]; given {
				setting = Setting{key.name, value, layer.Where + note, false}
			}
			if e := c.lookup(layer.section, fold(layer.Name), key.name); e != nil {
				setting = Setting{key.name, e.value, e.where + note, true}
			}
		}
		settings[i] = setting
	}
	return settings, nil
}

// profileChoice returns the name of an arena's profile, or "", and who chose it.
func (c *Config) profileChoice(arena Tuning) (name, where string, configured bool) {
	if e := c.lookup(arenas, fold(arena.Name), "profile"); e != nil {
		return e.value.(string), e.where, true
	}
	return arena.Profile, arena.Where, false
}

// profileOf finds an arena's profile, which may exist only in the config.
func (c *Config) profileOf(arena Tuning, known []Tuning) (Tuning, error) {
	name, where, configured := c.profileChoice(arena)
	if name == "" {
		return Tuning{}, nil
	}
	candidates := slices.Clone(known)
	for _, e := range c.mentions {
		if e.path[0] == profiles {
			candidates = append(candidates, Tuning{Name: e.name})
		}
	}
	names := tuningNames(candidates)
	index := slices.Index(names[:len(known)], name)
	if index < 0 {
		index = slices.IndexFunc(names, func(other string) bool { return fold(other) == fold(name) })
	}
	if index >= 0 {
		return candidates[index], nil
	}
	message := fmt.Sprintf("arena %q uses the profile %q, which neither the script nor the config has%s", arena.Name, name, spell.Hint(name, names))
	if configured {
		return Tuning{}, errorAt(where, "%s", message)
	}
	return Tuning{}, &NoProfileError{message}
}

// Verify compares the names in the config with those that a script declares.
// A name that the script lacks is a warning, or an error if a flag or a new edit gave it.
// It also warns of an arena that is both sorted and clustered.
func (c *Config) Verify(script Declarations) (warnings []string, err error) {
	declared := map[string][]string{profiles: tuningNames(script.Profiles), arenas: tuningNames(script.Arenas)}
	for _, param := range script.Params {
		declared[params] = append(declared[params], param.Name)
	}
	used := map[string]bool{}
	for _, arena := range script.Arenas {
		name, _, _ := c.profileChoice(arena)
		used[fold(name)] = true
	}

	warnings = slices.Clone(c.warnings)
	warned := map[[2]string]bool{}
	for _, e := range c.mentions {
		section, name := e.path[0], e.path[1]
		noun := map[string]string{params: "parameter", profiles: "profile", arenas: "arena"}[section]
		matches := slices.DeleteFunc(slices.Clone(declared[section]), func(other string) bool { return fold(other) != name })
		switch matches = slices.Compact(matches); {
		case len(matches) > 1:
			return nil, errorAt(e.where, "%q matches the %ss %s, since letter case does not count here; rename one in the script",
				e.name, noun, strings.Join(matches, " and "))
		case len(matches) == 1, section == profiles && used[name]:
			continue
		}
		problem := errorAt(e.where, "the script declares no %s %q%s", noun, e.name, spell.Hint(e.name, declared[section]))
		if e.mustExist {
			return nil, problem
		}
		if !warned[[2]string{section, name}] {
			warned[[2]string{section, name}] = true
			warnings = append(warnings, problem.Error())
		}
	}
	for _, arena := range script.Arenas {
		// Whoever asks for the arena's keys hears of any error.
		settings, _ := c.Arena(arena, script.Profiles)
		if sorted, clustered := switchedOn(settings, "sorted"), switchedOn(settings, "clustered"); sorted != "" && clustered != "" {
			warnings = append(warnings, arenakey.SortedWins(arena.Name, sorted, clustered))
		}
	}
	return warnings, nil
}

// switchedOn returns where a switch was set to true, or "" if it is off.
func switchedOn(settings []Setting, key string) string {
	if i := slices.IndexFunc(settings, func(s Setting) bool { return s.Key == key }); i >= 0 && settings[i].Value == true {
		return settings[i].Source
	}
	return ""
}

func tuningNames(tunings []Tuning) []string {
	names := make([]string, len(tunings))
	for i, tuning := range tunings {
		names[i] = tuning.Name
	}
	return names
}
