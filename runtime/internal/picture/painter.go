package picture

import (
	"image/color"
	"math"

	"github.com/zeebo/xxh3"

	"github.com/ncsrun/ncs/ecs"
	"github.com/ncsrun/ncs/internal/scene"
)

// A painter turns the values of a layer's colour field into colours.
type painter struct {
	field *ecs.Field
	named []color.NRGBA // for an enum
	// low and high are the numbers that the ramp is stretched over.
	low, high float64
}

func (p *painter) reset(field *ecs.Field) {
	*p = painter{field: field, named: p.named[:0], low: math.Inf(1), high: math.Inf(-1)}
	for i, name := range field.Names {
		// Teams go by names such as "blue", which is too dark to see as it stands.
		tint, named := scene.ParseColor(name)
		if tint = mix(tint, scene.White, 96); !named {
			tint = scene.Palette(uint64(i))
		}
		p.named = append(p.named, tint)
	}
}

// learn widens the range to hold a number.
func (p *painter) learn(value float64) {
	if math.Abs(value) <= farthest {
		p.low, p.high = min(p.low, value), max(p.high, value)
	}
}

func (p *painter) share(value float64) float64 { return (value - p.low) / (p.high - p.low) }

func (p *painter) color(datum ecs.Datum) color.NRGBA {
	switch kind := p.field.Kind; {
	case kind.Numeric():
		return ramp(p.share(kind.Number(datum)))
	case kind == ecs.Enum && datum.Bits < uint64(len(p.named)):
		return p.named[datum.Bits]
	case kind == ecs.String:
		if parsed, ok := scene.ParseColor(datum.Text); ok {
			return parsed
		}
		return scene.Palette(xxh3.HashString(datum.Text))
	case kind == ecs.Ref && datum.Bits != 0:
		return scene.Palette(uint64(ecs.Entity(datum.Bits).Index()))
	}
	return scene.Palette(datum.Bits)
}

// rampStops run from cold to hot, and all show on a dark ground.
var rampStops = []color.NRGBA{{0x44, 0x88, 0xff, 0xff}, {0x3f, 0xd6, 0xc0, 0xff}, {0xf5, 0xd0, 0x4e, 0xff}, {0xff, 0x5c, 0x5c, 0xff}}

// ramp has few steps, since a browser draws marks of one colour faster.
func ramp(share float64) color.NRGBA {
	const steps = 16
	if !(share > 0) {
		return rampStops[0]
	}
	step := int(min(share, 1) * steps * float64(len(rampStops)-1))
	from, to := rampStops[step/steps], rampStops[min(step/steps+1, len(rampStops)-1)]
	return mix(from, to, step%steps*255/steps)
}

// mix lays amount 255ths of one colour over another.
func mix(under, over color.NRGBA, amount int) color.NRGBA {
	channel := func(a, b uint8) uint8 { return uint8((int(a)*(255-amount) + int(b)*amount + 127) / 255) }
	return color.NRGBA{channel(under.R, over.R), channel(under.G, over.G), channel(under.B, over.B), 0xff}
}
