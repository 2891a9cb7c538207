package picture

import (
	"context"
	"image"
	"image/color"
	"image/png"
	"io"
	"math"

	"github.com/ncsrun/ncs/ecs"
	"github.com/ncsrun/ncs/internal/scene"
)

const (
	longSide, shortestSide, margin = 1024, 128, 12 // in pixels
	floorOpacity                   = 40            // of a grid's colour, in 255ths
)

var ground = color.NRGBA{0x0b, 0x0e, 0x14, 0xff}

// WritePNG draws every entity of every layer, fitted into 1024 pixels. O(entities + pixels).
// If ctx ends first it writes nothing.
func WritePNG(ctx context.Context, out io.Writer, layers []scene.Layer) error {
	drawn := render(ctx, layers)
	if err := ctx.Err(); err != nil {
		return err
	}
	return png.Encode(out, drawn)
}

// A canvas shows the world from left, top at scale pixels to the unit.
type canvas struct {
	*image.NRGBA
	left, top, scale float64
}

func render(ctx context.Context, layers []scene.Layer) *image.NRGBA {
	bounds, gathered := nowhere, make([]*layerRows, len(layers))
	for i := range layers {
		if layers[i].Grid != nil {
			bounds = bounds.join(gridBox(&layers[i]))
		} else {
			gathered[i] = gather(&layers[i], new([]ecs.Entity))
			bounds = bounds.join(gathered[i].survey(math.MaxInt))
		}
	}
	c := newCanvas(bounds)
	for i, entities := range gathered {
		if entities == nil {
			c.drawGrid(&layers[i])
			continue
		}
		b := brush{shape: shapes[layers[i].Shape], least: leastWidth(entities.rows)}
		if entities.rows > denseRows {
			b.taken = map[[3]int32]bool{}
		}
		entities.walk(Everywhere, math.MaxInt, math.MaxInt, func(m mark) {
			if ctx.Err() == nil {
				c.drawMark(m, b)
			}
		})
	}
	return c.NRGBA
}

func newCanvas(bounds Box) canvas {
	if bounds.empty() {
		bounds = Box{}
	}
	width, height := bounds.Right-bounds.Left, bounds.Bottom-bounds.Top
	if max(width, height) < 1/farthest {
		width, height = 1, 1
	}
	scale := (longSide - 2*margin) / max(width, height)
	pixels := func(length float64) int { return max(int(math.Round(length*scale))+2*margin, shortestSide) }
	c := canvas{NRGBA: image.NewNRGBA(image.Rect(0, 0, pixels(width), pixels(height))), scale: scale}
	c.left = (bounds.Left + bounds.Right - float64(c.Rect.Dx())/scale) / 2
	c.top = (bounds.Top + bounds.Bottom - float64(c.Rect.Dy())/scale) / 2
	for i := 0; i < len(c.Pix); i += 4 {
		copy(c.Pix[i:], []byte{ground.R, ground.G, ground.B, ground.A})
	}
	return c
}

func (c canvas) blend(x, y int, paint color.NRGBA, opacity int) {
	c.SetNRGBA(x, y, mix(c.NRGBAAt(x, y), paint, opacity*int(paint.A)/255))
}

func (c canvas) drawGrid(layer *scene.Layer) {
	box := gridBox(layer)
	for y := range c.Rect.Dy() {
		for x := range c.Rect.Dx() {
			column, row := c.left+(float64(x)+0.5)/c.scale, c.top+(float64(y)+0.5)/c.scale
			switch {
			case !box.touches(column, row, 0):
			case layer.Grid.Walkable(int(column), int(row)):
				c.blend(x, y, layer.Color, floorOpacity)
			default:
				c.blend(x, y, layer.Color, 255)
			}
		}
	}
}

// leastWidth is in pixels. A few entities must be easy to find; millions must
// leave each other room, and then show as a density.
func leastWidth(count int) float64 { return min(4, 400/math.Sqrt(float64(count))) }

// A brush draws the marks of one layer.
type brush struct {
	shape shape
	least float64
	// taken is set for a dense layer, whose marks would cover each pixel thousands of times.
	taken map[[3]int32]bool
}

const denseRows = 20_000

// hidden reports whether a mark of about this width has been drawn at about this place.
func (b brush) hidden(x, y, width float64) bool {
	if b.taken == nil || width < 4 {
		return false
	}
	_, magnitude := math.Frexp(width)
	place := [3]int32{int32(math.Ldexp(x, 2-magnitude)), int32(math.Ldexp(y, 2-magnitude)), int32(magnitude)}
	if b.taken[place] {
		return true
	}
	b.taken[place] = true
	return false
}

func (c canvas) drawMark(m mark, b brush) {
	x, y, width := float64((m.x-c.left)*c.scale), float64((m.y-c.top)*c.scale), max(m.size*c.scale, b.least)
	if width <= 1.5 {
		c.blend(int(x), int(y), m.color, min(max(int(width*width*255), 12), 255))
		return
	}
	if b.hidden(x, y, width) {
		return
	}
	// Several samples to a pixel smooth the edge of a small mark.
	const samples, smoothWidth = 3, 48
	radius := width / 2
	if width > smoothWidth || b.taken != nil {
		c.fillShape(b.shape, x, y, radius, m.color)
		return
	}
	area := image.Rect(int(x-radius), int(y-radius), int(x+radius)+1, int(y+radius)+1).Intersect(c.Rect)
	for row := area.Min.Y; row < area.Max.Y; row++ {
		var covered [smoothWidth + 2]int
		for sample := range samples {
			height := (float64(row) + (float64(sample)+0.5)/samples - y) / radius
			if math.Abs(height) > 1 {
				continue
			}
			inner, outer := b.shape(height)
			inner, outer = inner*radius, outer*radius
			for across := range area.Dx() * samples {
				if distance := math.Abs(float64(area.Min.X) + (float64(across)+0.5)/samples - x); inner <= distance && distance <= outer {
					covered[across/samples]++
				}
			}
		}
		for i, count := range covered[:area.Dx()] {
			if count > 0 {
				c.blend(area.Min.X+i, row, m.color, 255*count/(samples*samples))
			}
		}
	}
}
