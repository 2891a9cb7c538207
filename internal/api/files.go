package api

import (
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/datafile"
	"github.com/ncsrun/ncs/internal/textfile"
)

var _ = provide(map[string]wrapper{"read": (*Module).read, "data": (*Module).data})

func (m *Module) read(c call) int {
	name := c.text(c.Get(1), "the path")
	data, err := m.State.ReadFile(name)
	c.check(err)
	if data, err = textfile.Decode(data); err != nil {
		c.fail("%s: %v", name, err)
	}
	return c.result(lua.LString(data))
}

func (m *Module) data(c call) int {
	name := c.text(c.Get(1), "the path")
	data, err := m.State.ReadFile(name)
	c.check(err)
	value, err := datafile.Parse(name, data, m.warnOnce)
	c.check(err)
	return c.result(value)
}

// warnOnce holds a warning of the top level's until Bind.
func (m *Module) warnOnce(warning string) {
	if slices.Contains(m.warnings, warning) {
		return
	}
	if m.warnings = append(m.warnings, warning); m.world != nil {
		m.Warn(warning)
	}
}
