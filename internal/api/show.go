package api

import (
	"maps"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/lua51/number"
	"github.com/ncsrun/ncs/internal/scene"
	"github.com/ncsrun/ncs/internal/sim"
	"github.com/ncsrun/ncs/internal/spell"
)

var _ = provide(map[string]wrapper{
	"camera": (*Module).camera, "text": (*Module).text, "box": (*Module).box, "sound": (*Module).sound, "silence": (*Module).silence,
})

func (m *Module) camera(c call) int {
	camera := scene.Camera{X: c.finite(c.Get(1), "x"), Y: c.finite(c.Get(2), "y"), Width: c.finite(c.Get(3), "the width")}
	switch {
	case !camera.Valid():
		c.expected("the width", "above 0", c.Get(3))
	case m.world == nil:
		m.firstCamera = camera
	default:
		m.stage.Show.Camera = camera
	}
	return 0
}

func (m *Module) text(c call) int {
	m.eachTick(c)
	widget := scene.Widget{
		X: c.number(c.Get(1), "x"), Y: c.number(c.Get(2), "y"), Text: c.label(c.Get(3), "the text"), Height: scene.TextSize, Color: scene.White,
	}
	c.readOptions(c.Get(4), options{
		"size":  func(key string, value lua.LValue) { widget.Height = c.number(value, key) },
		"color": func(_ string, value lua.LValue) { widget.Color = c.color(value) },
		"align": func(key string, value lua.LValue) {
			var known bool
			if widget.Align, known = scene.Alignments[c.text(value, key)]; !known {
				c.fail(`align must be "left", "center" or "right", not %s%s`, sim.Show(value), spell.Hint(value.String(), slices.Sorted(maps.Keys(scene.Alignments))))
			}
		},
	}, nil)
	m.stage.Show.Add(widget)
	return 0
}

func (m *Module) box(c call) int {
	m.eachTick(c)
	m.stage.Show.Add(scene.Widget{
		X: c.number(c.Get(1), "x"), Y: c.number(c.Get(2), "y"),
		Width: c.number(c.Get(3), "the width"), Height: c.number(c.Get(4), "the height"), Color: c.color(c.Get(5)),
	})
	return 0
}

// eachTick is Module.live for a call that would be of no use in a startup either.
func (m *Module) eachTick(c call) {
	if m.world == nil {
		raise(`%s cannot be used at the top level, since it shows for one tick; move it into ncs.system("name", function() ... end)`, c.name)
	}
}

func (m *Module) sound(c call) int {
	m.live(c)
	path, volume, loop := c.soundPath(), 1.0, false
	c.readOptions(c.Get(2), options{
		"volume": func(key string, value lua.LValue) { volume = c.number(value, key) },
		"loop":   func(key string, value lua.LValue) { loop = c.boolean(value, key) },
	}, nil)
	m.stage.Play(path, volume, loop)
	return 0
}

func (m *Module) silence(c call) int {
	m.live(c)
	path := ""
	if c.Get(1) != lua.LNil {
		path = c.soundPath()
	}
	m.stage.Silence(path)
	return 0
}

func (c call) soundPath() string {
	path := c.text(c.Get(1), "the path")
	if !scene.IsSoundPath(path) {
		c.expected("the path", "the name of a file", c.Get(1))
	}
	return path
}

// label takes a number as Lua's concatenation does.
func (c call) label(value lua.LValue, what string) string {
	if x, isNumber := value.(lua.LNumber); isNumber {
		return number.Format(float64(x))
	}
	text, isText := value.(lua.LString)
	if !isText {
		c.expected(what, "a string or a number", value)
	}
	return string(text)
}
