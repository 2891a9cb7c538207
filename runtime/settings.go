package runtime

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/ncsrun/ncs/arena"
	"github.com/ncsrun/ncs/internal/quantity"
	"github.com/ncsrun/ncs/internal/tooling"
	"github.com/ncsrun/ncs/runtime/internal/config"
)

// Setting is one value in effect.
type Setting struct {
	// Key and Value are written as Options.Set takes them.
	Key, Value string
	// Source is "default", a file and line, an environment variable or a flag.
	Source string
}

// Settings lists every setting in effect: the run's, the parameters, then each arena's.
func (r *Runtime) Settings() []Setting {
	settings := make([]Setting, len(r.live.settings))
	for i, setting := range r.live.settings {
		settings[i] = Setting{setting.Key, formatSetting(setting.Value), setting.Source}
		switch {
		case setting.Key == "threads" && r.live.config.Threads == 0:
			settings[i].Source += fmt.Sprintf(" (%d on this machine)", r.live.threads())
		case setting.Key == "memory_limit" && r.live.config.MemoryLimit == 0:
			settings[i].Source += fmt.Sprintf(" (%s on this machine)", quantity.Bytes(r.live.memoryLimit()))
		}
	}
	return settings
}

// ConfigFile is the config file that was read, or "" if there was none.
func (r *Runtime) ConfigFile() string { return r.live.config.File }

func (r *Runtime) params() map[string]any {
	params := map[string]any{}
	for _, param := range r.live.tools.Params() {
		params[param.Name] = param.Value
		if x, ok := param.Value.(float64); ok && (math.IsInf(x, 0) || math.IsNaN(x)) {
			params[param.Name] = strings.ToLower(strings.TrimPrefix(formatSetting(x), "+"))
		}
	}
	return params
}

func formatSetting(value any) string {
	switch value := value.(type) {
	case float64:
		return strconv.FormatFloat(value, 'f', -1, 64)
	case time.Duration:
		return value.String()
	}
	return fmt.Sprint(value)
}

// settingChanges describes each value that differs between two versions.
func settingChanges(old, next []config.Setting) []string {
	before := map[string]string{}
	for _, setting := range old {
		before[setting.Key] = formatSetting(setting.Value)
	}
	var changes []string
	for _, setting := range next {
		if was, known := before[setting.Key]; known && was != formatSetting(setting.Value) {
			changes = append(changes, fmt.Sprintf("%s %s -> %s", setting.Key, was, formatSetting(setting.Value)))
		}
	}
	return changes
}

// scriptSettings shows a config to a script that is loading.
type scriptSettings struct{ *config.Config }

func (s scriptSettings) Arena(declared tooling.Tuning, profiles []tooling.Tuning) (arena.Config, error) {
	settings, err := s.Config.Arena(tuningOf(declared), tuningsOf(profiles))
	if missing, ok := errors.AsType[*config.NoProfileError](err); ok {
		err = &ScriptError{Position: Position(declared.Position), Message: missing.Message}
	}
	if err != nil {
		return arena.Config{}, err
	}
	tuned := arenaConfig(settings)
	if err = tuned.Validate(); err == nil {
		return tuned, nil
	}
	// Each key is sound alone, so two clash. Blame the config if the clash goes with one of its keys.
	message := fmt.Sprintf("arena %q: %v", declared.Name, err)
	for i, setting := range settings {
		if setting.Configured && arenaConfig(slices.Delete(slices.Clone(settings), i, i+1)).Validate() == nil {
			return tuned, &InputError{Where: setting.Source, Message: message}
		}
	}
	return tuned, &ScriptError{Position: Position(declared.Position), Message: message}
}

func arenaConfig(settings []config.Setting) arena.Config {
	tuned, keys := arena.DefaultConfig(), map[string]any{}
	for _, setting := range settings {
		keys[setting.Key] = setting.Value
	}
	tooling.Tuning{Keys: keys}.Apply(&tuned)
	return tuned
}

func declarationsOf(script tooling.Script) config.Declarations {
	declared := config.Declarations{Profiles: tuningsOf(script.Profiles()), Arenas: tuningsOf(script.Arenas())}
	for _, param := range script.Params() {
		declared.Params = append(declared.Params, config.Param{Name: param.Name, Default: param.Default, Where: param.Position.String()})
	}
	return declared
}

func tuningOf(declared tooling.Tuning) config.Tuning {
	return config.Tuning{Name: declared.Name, Profile: declared.Profile, Keys: declared.Keys, Where: declared.Position.String()}
}

func tuningsOf(declared []tooling.Tuning) []config.Tuning {
	tunings := make([]config.Tuning, len(declared))
	for i := range declared {
		tunings[i] = tuningOf(declared[i])
	}
	return tunings
}
