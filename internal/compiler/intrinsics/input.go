package intrinsics

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/compiler/frontend"
	"github.com/ncsrun/ncs/internal/lua51"
	"github.com/ncsrun/ncs/internal/scene"
)

// Input is fixed for the length of a tick, so each reading is a uniform.
var _ = define(map[string]frontend.Intrinsic{
	"ncs.input.down":    askKey("down", func(input *scene.Input, key scene.Key) bool { return input.Down.Has(key) }),
	"ncs.input.pressed": askKey("pressed", func(input *scene.Input, key scene.Key) bool { return input.Pressed.Has(key) }),
	"ncs.input.mouse": func(c *compiler, _ []value) []value {
		k := c.Kernel
		return []value{
			c.Computed("mouse x", nil, func() lua.LValue { return lua51.Number(k.Stage().Input.X) }),
			c.Computed("mouse y", nil, func() lua.LValue { return lua51.Number(k.Stage().Input.Y) }),
		}
	},
})

func askKey(verb string, isOn func(*scene.Input, scene.Key) bool) frontend.Intrinsic {
	return func(c *compiler, args []value) []value {
		const problem = "a key's name is not known"
		k, text := c.Kernel, c.Require(c.At(args, 0), frontend.IsString, problem)
		name := text.Shared()
		if name == nil {
			c.Exit("the key's name differs from entity to entity", "")
		}
		return one(c.Require(c.Computed("key "+verb, new(int), func() lua.LValue {
			key, err := scene.ParseKey(name().String())
			if err != nil {
				return lua.LNil
			}
			return lua.LBool(isOn(&k.Stage().Input, key))
		}), frontend.IsBoolean, problem))
	}
}
