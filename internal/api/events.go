package api

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/sim"
)

var _ = provide(map[string]wrapper{"event": (*Module).declareEvent})

func (m *Module) declareEvent(c call) int {
	event := &sim.Event{Schema: sim.Schema{Declaration: c.declaration()}}
	c = c.about(event.Declaration)
	m.readFields(c, &event.Schema, c.Get(2))
	for _, field := range event.Fields {
		if field.Cascade {
			c.fail("field %q cannot cascade: an event is not an entity", field.Name)
		}
	}
	m.claim(c, "event", event.Declaration)
	m.Events = append(m.Events, event)
	return c.result(userdata(event, m.metatables.event))
}

func (m *Module) openEvents() {
	m.metatables.event = m.class("event", m.library("event", functions{"emit": m.emit}), functions{
		"__call": func(c call) int { return raise("an event is sent with %s:emit{ ... }", self[*sim.Event](c).Name) },
	})
}

func (m *Module) emit(c call) int {
	event, w := self[*sim.Event](c), m.live(c)
	m.fields = m.fields[:0]
	if fields := c.Get(2); fields != lua.LNil {
		var err error
		m.fields, err = event.Assignments(w, c.table(fields, "the fields"), m.fields)
		throw(err)
	}
	event.Emit(w, m.fields, c.delay(c.Get(3)))
	return 0
}

func (c call) delay(given lua.LValue) uint64 {
	if given == lua.LNil {
		return 0
	}
	delay := 0
	c.readOptions(given, options{"delay": func(key string, value lua.LValue) { delay = c.whole(value, key, 0) }}, nil)
	return uint64(delay)
}
