package api

import (
	"fmt"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/arena"
	"github.com/ncsrun/ncs/internal/arenakey"
	"github.com/ncsrun/ncs/internal/sim"
	"github.com/ncsrun/ncs/internal/spell"
)

var _ = provide(map[string]wrapper{"profile": (*Module).declareProfile})

// Tuning is the keys given for an arena or a profile, with values as in package arenakey.
type Tuning struct {
	sim.Declaration
	Profile string
	Keys    map[string]any
}

// Apply lays the keys over config.
func (t Tuning) Apply(config *arena.Config) { arenakey.Apply(t.Keys, config) }

func (c call) tuningOptions(keys map[string]any) options {
	byType := [...]func(string, lua.LValue){
		arenakey.Count: func(key string, value lua.LValue) {
			if keys[key] = c.whole(value, key, 0); keys[key].(int) > arena.MaxCapacity {
				c.expected(key, fmt.Sprint("at most ", arena.MaxCapacity), value)
			}
		},
		arenakey.Switch: func(key string, value lua.LValue) { keys[key] = c.boolean(value, key) },
		arenakey.Sweep:  func(key string, value lua.LValue) { keys[key] = c.sweepPolicy(value) },
	}
	known := options{}
	for _, key := range arenakey.All {
		known[key.Name] = byType[key.Type()]
	}
	return known
}

func (c call) sweepPolicy(value lua.LValue) any {
	if share, ok := value.(lua.LNumber); ok && share > 0 && share <= 1 {
		return float64(share)
	}
	if value == lua.LString("tick") || value == lua.LString("manual") {
		return value.String()
	}
	hint := ""
	if value.Type() == lua.LTString {
		hint = spell.Hint(value.String(), []string{"tick", "manual"})
	}
	return c.fail(`sweep must be "tick", "manual" or a share above 0 and at most 1, not %s%s`, sim.Show(value), hint)
}

func (m *Module) declareProfile(c call) int {
	tuning := Tuning{Declaration: c.declaration(), Keys: map[string]any{}}
	c = c.about(tuning.Declaration)
	c.readOptions(c.Get(2), c.tuningOptions(tuning.Keys), nil)
	m.claim(c, "profile", tuning.Declaration)
	m.Profiles = append(m.Profiles, tuning)
	return c.result(lua.LString(tuning.Name))
}
