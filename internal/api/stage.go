package api

import (
	"fmt"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/plain"
	"github.com/ncsrun/ncs/internal/scene"
	"github.com/ncsrun/ncs/internal/sim"
	"github.com/ncsrun/ncs/internal/spell"
)

var _ = provide(map[string]wrapper{"plot": (*Module).plot})

// staging is the module's part in being watched and played.
type staging struct {
	stage  *scene.Stage
	layers []*layer
	shown  []scene.Layer // the memory that Layers returns
	assets scene.Assets
	// firstCamera is the top level's, which waits for Bind.
	firstCamera scene.Camera
	chartFull   bool // has been warned of
}

// Attach replaces the module's own stage with one that outlasts it.
func (m *Module) Attach(stage *scene.Stage) { m.stage = stage }

// Stage has the input that the script reads, and what it has asked to show.
func (m *Module) Stage() *scene.Stage { return m.stage }

// Assets implements scene.Lens.
func (m *Module) Assets() *scene.Assets {
	if m.assets.Read == nil {
		m.assets = scene.Assets{Read: m.State.ReadUnrecorded, Warn: m.Warn}
	}
	return &m.assets
}

// BeginTick follows the world's. It fixes this tick's clock and input.
func (m *Module) BeginTick() {
	m.SetClock()
	m.stage.BeginTick()
	for _, l := range m.layers {
		l.query.Forget(m.world)
	}
}

func (m *Module) inputFunctions() *lua.LTable {
	table := m.library("ncs.input", functions{
		"down":    func(c call) int { return c.result(lua.LBool(m.stage.Input.Down.Has(m.key(c)))) },
		"pressed": func(c call) int { return c.result(lua.LBool(m.stage.Input.Pressed.Has(m.key(c)))) },
		"mouse": func(c call) int {
			w := m.live(c)
			return c.result(w.Number(plain.Number(m.stage.Input.X)), w.Number(plain.Number(m.stage.Input.Y)))
		},
		"hold": func(c call) int {
			next, key := m.scriptedInput(c), m.key(c)
			next.Pressed.Set(key, next.Pressed.Has(key) || !next.Down.Has(key))
			next.Down.Set(key, true)
			return 0
		},
		"release": func(c call) int {
			m.scriptedInput(c).Down.Set(m.key(c), false)
			return 0
		},
		"point": func(c call) int {
			next := m.scriptedInput(c)
			next.X, next.Y = c.number(c.Get(1), "x"), c.number(c.Get(2), "y")
			return 0
		},
	})
	unknown := func(c call) int {
		return raise("ncs.input has no %s%s", sim.Show(c.Get(2)), spell.Hint(c.Get(2).String(), keysOf(table)))
	}
	table.Metatable = m.metatable("ncs.input", functions{"__index": unknown, "__newindex": unknown})
	return table
}

func (m *Module) key(c call) scene.Key {
	m.live(c)
	key, err := scene.ParseKey(c.text(c.Get(1), "the key"))
	c.check(err)
	return key
}

// scriptedInput lets a test stand in for the player, from the next tick on.
func (m *Module) scriptedInput(c call) *scene.Input {
	m.requireTest(c)
	return &m.stage.Next
}

func (m *Module) plot(c call) int {
	w := m.live(c)
	name, value := c.text(c.Get(1), "the name"), c.number(c.Get(2), "the value")
	// What is plotted outlasts a rewind, so a full chart must not be able to change a result.
	if !m.stage.Plot(name, w.Tick, plain.Number(value)) && !m.chartFull {
		m.chartFull = true
		m.Warn(fmt.Sprintf("%s: ncs.plot keeps %d series, so %q and later ones are dropped", c.position(), scene.MostSeries, name))
	}
	return 0
}
