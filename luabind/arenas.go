package luabind

import (
	"errors"
	"slices"

	"github.com/ncsrun/ncs/arena"
	"github.com/ncsrun/ncs/internal/api"
	"github.com/ncsrun/ncs/internal/arenakey"
	"github.com/ncsrun/ncs/internal/spell"
)

// declaredConfig is an arena's config from the script alone: its profile, then its own keys.
func (s *Script) declaredConfig(declared api.Tuning, profiles []api.Tuning) (arena.Config, error) {
	config := arena.DefaultConfig()
	var profile api.Tuning
	if declared.Profile != "" {
		names := make([]string, len(profiles))
		for i, profile := range profiles {
			names[i] = profile.Name
		}
		i := slices.Index(names, declared.Profile)
		if i < 0 {
			return config, s.errorAt(declared.Position, "arena %q uses the profile %q, which is not declared%s",
				declared.Name, declared.Profile, spell.Hint(declared.Profile, names))
		}
		profile = profiles[i]
	}
	profile.Apply(&config)
	if declared.Apply(&config); config.Sorted && config.Clustered {
		where := func(key string) string {
			if declared.Keys[key] == nil {
				return profile.Position.String() + " (profile " + profile.Name + ")"
			}
			return declared.Position.String()
		}
		s.module.Warn(arenakey.SortedWins(declared.Name, where("sorted"), where("clustered")))
	}
	return config, nil
}

func (s *Script) tuneArenas(configOf func(api.Tuning, []api.Tuning) (arena.Config, error)) (err error) {
	for i, declared := range s.module.Tunings {
		a := s.module.Arenas[i]
		if a.Config, err = configOf(declared, s.module.Profiles); err != nil {
			if fault, ok := errors.AsType[*Error](err); ok {
				_ = s.withSource(fault) // in place
			}
			return err
		}
		if err := a.Config.Validate(); err != nil {
			return s.errorAt(declared.Position, "arena %q: %v", a.Name, err)
		}
	}
	s.tuned = true
	return nil
}
