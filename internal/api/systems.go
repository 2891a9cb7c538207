package api

import (
	"maps"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/sim"
)

var _ = provide(map[string]wrapper{"system": (*Module).declareSystem})

func (m *Module) declareSystem(c call) int {
	s := &sim.System{Declaration: c.declaration(), Every: 1}
	c = c.about(s.Declaration)
	s.Function = c.specAndFunction(func(spec lua.LValue) { c.readSystemSpec(s, spec) })
	m.claim(c, "system", s.Declaration)
	m.Systems = append(m.Systems, s)
	return 0
}

// specAndFunction reads the arguments (name [, spec], fn).
func (c call) specAndFunction(readSpec func(lua.LValue)) *lua.LFunction {
	if c.Get(2).Type() == lua.LTFunction {
		if c.Get(3) != lua.LNil {
			c.fail("the spec comes before the function")
		}
		return c.function(c.Get(2), "the last argument")
	}
	if c.Get(2) != lua.LNil {
		readSpec(c.Get(2))
	}
	return c.function(c.Get(3), "the last argument")
}

// turnOptions are the keys that tasks share with systems.
func (c call) turnOptions(s *sim.System) options {
	return options{
		"before": listOption(c, &s.Before, c.text),
		"after":  listOption(c, &s.After, c.text),
		"when":   unlessFalse(func(key string, value lua.LValue) { s.When = c.function(value, key) }),
	}
}

func (c call) readSystemSpec(s *sim.System, spec lua.LValue) {
	q, queryKey := &sim.Query{}, ""
	known := c.queryOptions(q)
	for key, option := range known {
		known[key] = unlessFalse(func(key string, value lua.LValue) {
			queryKey = key
			option(key, value)
		})
	}
	maps.Copy(known, c.turnOptions(s))
	maps.Copy(known, options{
		"event":    func(key string, value lua.LValue) { s.Event = onlyOne[*sim.Event](c, value, key, "event") },
		"removed":  func(key string, value lua.LValue) { s.Removed = onlyOne[*sim.Component](c, value, key, "component") },
		"every":    func(key string, value lua.LValue) { s.Every = uint64(c.whole(value, key, 1)) },
		"offset":   func(key string, value lua.LValue) { s.Offset = uint64(c.whole(value, key, 0)) },
		"compiled": func(key string, value lua.LValue) { s.MustCompile = c.boolean(value, key) },
	})
	c.readSpec(spec, known, q)
	if len(q.Views) > 0 {
		queryKey = "listed components"
	}
	switch {
	case s.Offset >= s.Every:
		c.fail("offset (%d) must be below every (%d), or the system would never run", s.Offset, s.Every)
	case s.Event != nil && s.Removed != nil:
		c.fail("a system takes event or removed, not both")
	case queryKey != "" && (s.Event != nil || s.Removed != nil):
		c.fail("event and removed stand instead of a query, so they cannot go with %s", queryKey)
	case queryKey != "":
		s.Query = q
	}
}
