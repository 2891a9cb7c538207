package luabind

import (
	"fmt"
	"slices"

	"github.com/ncsrun/ncs/arena"
	"github.com/ncsrun/ncs/internal/spell"
	"github.com/ncsrun/ncs/luabind/internal/module"
)

// Tuning is an arena or a profile as a script declares it.
type Tuning struct {
	Name string
	// Profile is the name of an arena's profile, or "".
	Profile string
	// Keys holds only the keys given: counts as int, switches as bool, and sweep
	// as "tick", "manual" or a float64.
	Keys     map[string]any
	Position Position
}

// Apply lays the keys over config.
func (t Tuning) Apply(config *arena.Config) {
	take(t.Keys["hot_capacity"], &config.HotCapacity)
	take(t.Keys["warm_capacity"], &config.WarmCapacity)
	take(t.Keys["enable_fallback"], &config.EnableFallback)
	take(t.Keys["enable_reverse_lookup"], &config.EnableReverseLookup)
	take(t.Keys["sorted"], &config.Sorted)
	take(t.Keys["migrate"], &config.Migrate)
	switch sweep := t.Keys["sweep"]; sweep {
	case "tick":
		config.Sweep = arena.SweepTick
	case "manual":
		config.Sweep = arena.SweepManual
	default:
		take(sweep, (*float64)(&config.Sweep))
	}
}

func take[T any](value any, setting *T) {
	if given, ok := value.(T); ok {
		*setting = given
	}
}

func tunings(declared []module.Tuning) []Tuning {
	list := make([]Tuning, len(declared))
	for i, t := range declared {
		list[i] = Tuning{t.Name, t.Profile, t.Keys, Position(t.Position)}
	}
	return list
}

// scriptOnly is the Settings of a script that has no configuration.
type scriptOnly struct{}

func (scriptOnly) Param(_ string, fallback any) (any, error) { return fallback, nil }

func (scriptOnly) Arena(declared Tuning, profiles []Tuning) (arena.Config, error) {
	config := arena.DefaultConfig()
	if declared.Profile != "" {
		names := make([]string, len(profiles))
		for i, profile := range profiles {
			names[i] = profile.Name
		}
		i := slices.Index(names, declared.Profile)
		if i < 0 {
			return config, &Error{Position: declared.Position, Message: fmt.Sprintf("arena %q uses the profile %q, which is not declared%s",
				declared.Name, declared.Profile, spell.Hint(declared.Profile, names))}
		}
		profiles[i].Apply(&config)
	}
	declared.Apply(&config)
	return config, nil
}

func (s *Script) tuneArenas(settings Settings) (err error) {
	profiles := s.Profiles()
	for i, declared := range s.Arenas() {
		a := s.module.Arenas[i]
		if a.Config, err = settings.Arena(declared, profiles); err != nil {
			return err
		}
		if err := a.Config.Validate(); err != nil {
			return &Error{Position: declared.Position, Message: fmt.Sprintf("arena %q: %v", a.Name, err)}
		}
	}
	return nil
}
