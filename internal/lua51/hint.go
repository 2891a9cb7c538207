package lua51

import (
	"regexp"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/lua51/trace"
	"github.com/ncsrun/ncs/internal/spell"
)

var nilVariable = regexp.MustCompile(`^attempt to [a-z ]+ (global|field) '(\w+)' \(a nil value\)$`)

// laterNames are what other versions of Lua have, and what to write instead.
var laterNames = map[string]string{
	"table.unpack":   "unpack",
	"table.pack":     `{ n = select("#", ...), ... }`,
	"table.move":     "a loop",
	"math.tointeger": "math.floor",
	"math.round":     "math.floor(x + 0.5)",
	"rawlen":         "#",
}

// hint explains a nil that is probably a misspelt or missing standard name.
func (s *State) hint(l *lua.LState, failure *Error) string {
	match, frame := nilVariable.FindStringSubmatch(failure.Message), trace.Innermost(l)
	if match == nil || frame == nil {
		return ""
	}
	if match[1] == "global" {
		return s.Suggest("", frame.Fn.Env, match[2])
	}
	for _, module := range Modules {
		if table, ok := s.loaded.RawGetString(module).(*lua.LTable); ok && strings.Contains(failure.SourceLine, module+"."+match[2]) {
			return s.Suggest(module, table, match[2])
		}
	}
	return ""
}

// Suggest returns advice to append to a message about a name that a standard
// module lacks, or "" if there is none. The globals are the module "".
func (s *State) Suggest(module string, table *lua.LTable, name string) string {
	if instead, ok := laterNames[strings.TrimPrefix(module+"."+name, ".")]; ok {
		return " (Lua 5.1 does not have it; write " + instead + ")"
	}
	if (module == "io" || module == "os") && !s.options.AllowIO {
		return " (scripts get only io.write and os.clock unless run with --allow-io)"
	}
	var names []string
	table.ForEach(func(key, _ lua.LValue) {
		if text, ok := key.(lua.LString); ok {
			names = append(names, string(text))
		}
	})
	return CloseHint(name, names)
}

// CloseHint is spell.Hint, but silent unless the nearest name is close enough
// to be a slip of the fingers.
func CloseHint(name string, names []string) string {
	typed, nearest := strings.ToLower(name), strings.ToLower(spell.Nearest(name, names))
	allowed := 1
	switch {
	case len(name) < 3:
		allowed = 0
	case len(name) > 6, letters(typed) == letters(nearest):
		allowed = 2
	}
	if levenshtein.ComputeDistance(typed, nearest) > allowed {
		return ""
	}
	return spell.Hint(name, names)
}

// letters is the same for two words that differ only in the order of their letters.
func letters(word string) string { return string(slices.Sorted(slices.Values([]byte(word)))) }
