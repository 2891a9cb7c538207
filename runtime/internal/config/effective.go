package config

// Setting is a value in effect, and where it came from.
type Setting struct {
	Key    string
	Value  any
	Source string

	// Configured is set for an arena key that the config, not the script, decided.
	Configured bool
}

// Effective lists every setting of a run: the run's own keys, the script's
// parameters, then each arena's keys. Keys are written as --set takes them.
func (c *Config) Effective(script Declarations) ([]Setting, error) {
	var settings []Setting
	for _, key := range runKeys {
		e := c.lookup(key.name)
		settings = append(settings, Setting{Key: key.name, Value: e.value, Source: e.where})
	}
	for _, param := range script.Params {
		value, err := c.Param(param.Name, param.Default)
		if err != nil {
			return nil, err
		}
		source := param.Where
		if e := c.lookup(params, fold(param.Name)); e != nil {
			source = e.where
		}
		settings = append(settings, Setting{Key: params + "." + param.Name, Value: value, Source: source})
	}
	for _, arena := range script.Arenas {
		keys, err := c.Arena(arena, script.Profiles)
		if err != nil {
			return nil, err
		}
		if name, where, _ := c.profileChoice(arena); name != "" {
			keys = append([]Setting{{Key: "profile", Value: name, Source: where}}, keys...)
		}
		for _, setting := range keys {
			setting.Key = arenas + "." + arena.Name + "." + setting.Key
			settings = append(settings, setting)
		}
	}
	return settings, nil
}
