package api

import (
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/api/calls"
	"github.com/ncsrun/ncs/internal/lua51/number"
	"github.com/ncsrun/ncs/internal/plain"
	"github.com/ncsrun/ncs/internal/scene"
	"github.com/ncsrun/ncs/internal/sim"
	"github.com/ncsrun/ncs/internal/spell"
)

var _ = provide(map[string]wrapper{
	"camera": (*Module).camera, "text": (*Module).text, "box": (*Module).box, "sound": (*Module).sound, "silence": (*Module).silence,
})

var (
	textOptions  = calls.Find("ncs.text").Tables[3].Keys
	soundOptions = calls.Find("ncs.sound").Tables[1].Keys
)

// eachOption is readOptions without its allocations, for calls that a system may make for each entity.
func (c call) eachOption(value lua.LValue, keys []string, take func(key string, value lua.LValue)) {
	if value == lua.LNil {
		return
	}
	for key, value := range plain.Entries(c.table(value, "the options")) {
		name, named := key.(lua.LString)
		if !named {
			c.fail("options go by name, as in { key = value }, but one is just %s", sim.Show(value))
		} else if !slices.Contains(keys, string(name)) {
			c.fail("unknown option %q%s", string(name), spell.HintOrList(string(name), slices.Clone(keys)))
		}
		take(string(name), value)
	}
}

func (m *Module) camera(c call) int {
	camera := scene.Camera{X: c.finite(c.Get(1), "x"), Y: c.finite(c.Get(2), "y"), Width: c.finite(c.Get(3), "the width")}
	switch {
	case !camera.Valid():
		c.expected("the width", "above 0", c.Get(3))
	case m.world == nil:
		m.firstCamera, m.firstCamera.Declared = camera, true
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
	c.eachOption(c.Get(4), textOptions, func(key string, value lua.LValue) {
		switch key {
		case "size":
			widget.Height = c.number(value, key)
		case "color":
			widget.Color = c.color(value)
		default:
			var known bool
			if widget.Align, known = scene.Alignments[c.text(value, key)]; !known {
				c.fail(`align must be "left", "center" or "right", not %s`, sim.Show(value))
			}
		}
	})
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
	c.eachOption(c.Get(2), soundOptions, func(key string, value lua.LValue) {
		if key == "volume" {
			volume = c.number(value, key)
		} else {
			loop = c.boolean(value, key)
		}
	})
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
