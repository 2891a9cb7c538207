package intrinsics

import (
	"image/color"
	"math"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/compiler/frontend"
	"github.com/ncsrun/ncs/internal/compiler/ir"
	"github.com/ncsrun/ncs/internal/compiler/kernel"
	"github.com/ncsrun/ncs/internal/lua51/number"
	"github.com/ncsrun/ncs/internal/scene"
)

// Each of these checks its arguments in the kernel, so that its effect cannot fail.
var _ = define(map[string]frontend.Intrinsic{
	"ncs.camera": camera, "ncs.text": text, "ncs.box": box, "ncs.sound": sound, "ncs.silence": silence,
})

func camera(c *compiler, args []value) []value {
	k, operands := c.Kernel, numbers(c, args, 3)
	for i, x := range operands {
		least := [...]float64{math.Inf(-1), math.Inf(-1), 0}[i]
		within := c.Op(ir.And, c.Op(ir.Less, c.Bits(ir.Word(least)), x), c.Op(ir.Less, x, c.Bits(ir.Word(math.Inf(1)))))
		c.ExitIf(c.Not(within), "the camera is given an odd number")
	}
	c.Change("ncs.camera", func(record []uint64) error {
		k.Stage().Show.Camera = scene.Camera{X: numberIn(record[0]), Y: numberIn(record[1]), Width: numberIn(record[2])}
		return nil
	}, operands...)
	return nil
}

func text(c *compiler, args []value) []value {
	k, given := c.Kernel, optionsOf(c, c.At(args, 3), "size", "color", "align")
	line := c.Require(c.At(args, 2), frontend.IsString|frontend.IsNumber, "a text is neither a string nor a number")
	size := c.Require(given(0, lua.LNumber(scene.TextSize)), frontend.IsNumber, "a size is no number")
	paint := checkedString(c, given(1, lua.LString("#fff")), "colour", isColor)
	align := checkedString(c, given(2, lua.LString("left")), "alignment", func(name string) bool { _, known := scene.Alignments[name]; return known })
	c.Record("ncs.text", func(records []uint64) error {
		show, colors := &k.Stage().Show, colorCache{pool: &k.Pool}
		for ; len(records) > 0 && !show.Full(); records = records[6:] {
			widget := scene.Widget{
				X: numberIn(records[0]), Y: numberIn(records[1]), Height: numberIn(records[3]),
				Color: colors.of(records[4]), Align: scene.Alignments[k.Pool.Value(records[5]).String()],
			}
			if records[2]&kernel.TagBits == kernel.Tag {
				widget.Text = k.Pool.Value(records[2]).String()
			} else {
				widget.Text = number.Format(numberIn(records[2]))
			}
			show.Add(widget)
		}
		return nil
	}, append(numbers(c, args, 2), line.Bits, size.Bits, paint, align)...)
	return nil
}

func box(c *compiler, args []value) []value {
	k := c.Kernel
	c.Record("ncs.box", func(records []uint64) error {
		show, colors := &k.Stage().Show, colorCache{pool: &k.Pool}
		for ; len(records) > 0 && !show.Full(); records = records[5:] {
			show.Add(scene.Widget{
				X: numberIn(records[0]), Y: numberIn(records[1]), Width: numberIn(records[2]), Height: numberIn(records[3]), Color: colors.of(records[4]),
			})
		}
		return nil
	}, append(numbers(c, args, 4), checkedString(c, c.At(args, 4), "colour", isColor))...)
	return nil
}

func sound(c *compiler, args []value) []value {
	k, given := c.Kernel, optionsOf(c, c.At(args, 1), "volume", "loop")
	volume := c.Require(given(0, lua.LNumber(1)), frontend.IsNumber, "a volume is no number")
	loop := c.Require(given(1, lua.LFalse), frontend.IsBoolean, "loop is neither true nor false")
	c.Record("ncs.sound", func(records []uint64) error {
		stage := k.Stage()
		for i := 0; i < len(records); i += 3 {
			if record := [3]uint64(records[i:]); i == 0 || record != [3]uint64(records[i-3:]) {
				stage.Play(k.Pool.Value(record[0]).String(), numberIn(record[1]), record[2] != 0)
			}
		}
		return nil
	}, checkedString(c, c.At(args, 0), "path", scene.IsSoundPath), volume.Bits, loop.Bits)
	return nil
}

func silence(c *compiler, args []value) []value {
	k, path := c.Kernel, c.Literal(lua.LString("")).Bits
	if c.At(args, 0).Kinds != frontend.IsNil {
		path = checkedString(c, args[0], "path", scene.IsSoundPath)
	}
	c.Change("ncs.silence", func(record []uint64) error {
		k.Stage().Silence(k.Pool.Value(record[0]).String())
		return nil
	}, path)
	return nil
}

func numberIn(word uint64) float64 { return number.Canonical(ir.Float(word)) }

// optionsOf exits unless v is nil, or a table that is made in the function and has no
// other keys. Its result gives the value under the i-th key, or a default.
func optionsOf(c *compiler, v value, keys ...string) func(i int, otherwise lua.LValue) value {
	var entries map[lua.LValue]value
	if v.Kinds != frontend.IsNil {
		entries = c.Entries(v)
	}
	for key := range entries {
		if name, named := key.(lua.LString); !named || !slices.Contains(keys, string(name)) {
			c.Exit("an option is not known", "")
		}
	}
	return func(i int, otherwise lua.LValue) value {
		if given, found := entries[lua.LString(keys[i])]; found && given.Kinds != frontend.IsNil {
			return given
		}
		return c.Literal(otherwise)
	}
}

// checkedString exits in the lanes where v is not a string that is valid.
func checkedString(c *compiler, v value, noun string, valid func(string) bool) ir.Value {
	problem := "a " + noun + " is not valid"
	v = c.Require(v, frontend.IsString, problem)
	if shared := v.Shared(); shared != nil {
		c.Require(c.Computed("valid "+noun, new(int), func() lua.LValue {
			if valid(shared().String()) {
				return lua.LTrue
			}
			return lua.LNil
		}), frontend.IsBoolean, problem)
		return v.Bits
	}
	pool := &c.Kernel.Pool
	c.TryHelper(&ir.Helper{Name: "check " + noun, Run: func(call *ir.Invocation) {
		var passed [8]uint64 // by the low bits of each word
		for _, lane := range call.Lanes {
			word := call.Args[0][lane]
			if passed[word%8] != word && !valid(pool.Text(word)) {
				call.Trap(lane)
				return
			}
			passed[word%8] = word
		}
	}}, problem, v.Bits)
	return v.Bits
}

func isColor(name string) bool {
	_, valid := scene.ParseColor(name)
	return valid
}

// A colorCache parses each of a few strings once.
type colorCache struct {
	pool   *kernel.Pool
	words  [8]uint64
	colors [8]color.NRGBA
}

func (c *colorCache) of(word uint64) color.NRGBA {
	if c.words[word%8] != word {
		c.words[word%8] = word
		c.colors[word%8], _ = scene.ParseColor(c.pool.Value(word).String()) // The kernel has checked it.
	}
	return c.colors[word%8]
}
