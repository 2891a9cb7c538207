package compile

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/kernel"
	"github.com/ncsrun/ncs/internal/lua51"
	"github.com/ncsrun/ncs/internal/scene"
)

// addInput adds the readers of input, which is fixed for the length of a tick.
func addInput(table map[string]builtin) {
	for name, isOn := range map[string]func(*scene.Input, scene.Key) bool{
		"ncs.input.down":    func(input *scene.Input, key scene.Key) bool { return input.Down.Has(key) },
		"ncs.input.pressed": func(input *scene.Input, key scene.Key) bool { return input.Pressed.Has(key) },
	} {
		ask := perLane(name, kernel.Stable, func(w *worker, text, _ uint64) (uint64, bool) {
			key, err := scene.ParseKey(w.cache.Value(text).String())
			return kernel.Mask(err == nil && isOn(w.run.module.Input(), key)), err == nil
		})
		table[name] = single(func(c *compiler, args []value) value {
			const problem = "a key's name is not known"
			return boolean(c.tryCall(ask, problem, c.require(c.at(args, 0), isString, problem).bits))
		})
	}
	table["ncs.input.mouse"] = func(c *compiler, _ []value) []value {
		module := c.module
		return []value{
			c.computedValue("mouse x", nil, func() lua.LValue { return lua51.Number(module.Input().X) }),
			c.computedValue("mouse y", nil, func() lua.LValue { return lua51.Number(module.Input().Y) }),
		}
	}
}
