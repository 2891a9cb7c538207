package api

import (
	"encoding/json"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/lint"
	"github.com/ncsrun/ncs/internal/lua51/trace"
	"github.com/ncsrun/ncs/internal/lua51/vm"
)

var _ = provide(map[string]wrapper{
	"start": (*Module).start, "step": (*Module).step, "stop": (*Module).stop,
	"hash": (*Module).hash, "stats": (*Module).stats,
})

// drive lets a test run startups or ticks, which may not do so in their turn.
func (m *Module) drive(c call, work func() error) int {
	m.requireTest(c)
	if m.world.InPass() {
		c.fail("this cannot be called inside a pass")
	}
	defer func() { m.routine = "test" }()
	m.routine = ""
	throw(work())
	return 0
}

func (m *Module) start(c call) int { return m.drive(c, m.Host.Start) }

func (m *Module) step(c call) int {
	ticks := 1
	if c.Get(1) != lua.LNil {
		ticks = c.whole(c.Get(1), "the number of ticks", 0)
	}
	return m.drive(c, func() (err error) {
		// Ticks that run no Lua must still meet the test's timeout.
		for ; ticks > 0 && err == nil; ticks-- {
			m.State.Poll()
			err = m.Host.Step(1)
		}
		return err
	})
}

func (m *Module) stop(c call) int {
	m.live(c)
	code := 0
	if c.Get(1) != lua.LNil {
		if code = c.whole(c.Get(1), "the exit code", 0); code > 255 {
			c.expected("the exit code", "at most 255", c.Get(1))
		}
	}
	m.Host.Stop(code)
	return 0
}

func (m *Module) hash(c call) int { return c.result(lua.LString(m.live(c).Hash())) }

// stats goes through JSON, so that the table has the report's names.
func (m *Module) stats(c call) int {
	w := m.live(c)
	text, err := json.Marshal(m.Host.Stats())
	c.check(err)
	report := map[string]any{}
	c.check(json.Unmarshal(text, &report))
	// The hash reads the whole world, so a caller that cannot see it does not pay for it.
	if m.skipsHash == nil {
		m.skipsHash = lint.NeverReading(m.State, "stats", "hash")
	}
	if !m.skipsHash[trace.SiteOf(vm.Current(c.LState).Parent).Call] {
		report["hash"] = w.Hash()
	}
	return c.fromGo(report)
}
