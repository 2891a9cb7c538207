package luabind

import (
	"fmt"
	"slices"

	"github.com/ncsrun/ncs/arena"
	"github.com/ncsrun/ncs/internal/spell"
)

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
