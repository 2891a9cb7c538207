package picture

import (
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
func WritePNG(out io.Writer, layers []scene.Layer) error { return png.Encode(out, render(layers)) }

// A canvas shows the world from left, top at scale pixels to the unit.
type canvas struct {
	*image.NRGBA
	left, top, scale float64
}

func render(layers []scene.Layer) *image.NRGBA {
	bounds, crowds := nowhere, make([]*crowd, len(layers))
	for i := range layers {
		if layers[i].Grid != nil {
			bounds = bounds.join(gridBox(&layers[i]))
		} else {
			crowds[i] = gather(&layers[i], new([]ecs.Entity))
			bounds = bounds.join(crowds[i].survey(math.MaxInt))
		}
	}
	c := newCanvas(bounds)
	for i, crowd := range crowds {
		if crowd == nil {
			c.drawGrid(&layers[i])
			continue
		}
		b := brush{inside: shapes[layers[i].Shape], least: leastWidth(crowd.rows)}
		if crowd.rows > throng {
			b.taken = map[[3]int32]bool{}
		}
		crowd.walk(Everywhere, math.MaxInt, math.MaxInt, func(m mark) { c.drawMark(m, b) })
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

// shapes tell whether a point of the square from -1 to 1 is inside.
var shapes = map[string]func(x, y float64) bool{
	"dot":      func(x, y float64) bool { return squared(x, y) <= 1 },
	"ring":     func(x, y float64) bool { return squared(x, y) <= 1 && squared(x, y) >= 0.7*0.7 },
	"square":   func(x, y float64) bool { return max(math.Abs(x), math.Abs(y)) <= 1 },
	"diamond":  func(x, y float64) bool { return math.Abs(x)+math.Abs(y) <= 1 },
	"triangle": func(x, y float64) bool { return y <= 1 && math.Abs(x) <= (y+1)/2 },
	"cross": func(x, y float64) bool {
		return max(math.Abs(x), math.Abs(y)) <= 1 && min(math.Abs(x), math.Abs(y)) <= 0.25
	},
}

func squared(x, y float64) float64 { return float64(x*x) + float64(y*y) }

// leastWidth is in pixels. A few entities must be easy to find; millions must
// leave each other room, and then show as a density.
func leastWidth(count int) float64 { return min(4, 400/math.Sqrt(float64(count))) }

// A brush draws the marks of one layer.
type brush struct {
	inside func(x, y float64) bool
	least  float64
	// taken is set for a throng, whose marks would cover each pixel thousands of times.
	taken map[[3]int32]bool
}

const throng = 20_000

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
	radius, samples := width/2, 3
	if width > 48 || b.taken != nil {
		samples = 1
	}
	offset := func(pixel, sample int, centre float64) float64 {
		return (float64(pixel) + (float64(sample)+0.5)/float64(samples) - centre) / radius
	}
	area := image.Rect(int(x-radius), int(y-radius), int(x+radius)+1, int(y+radius)+1).Intersect(c.Rect)
	for row := area.Min.Y; row < area.Max.Y; row++ {
		for column := area.Min.X; column < area.Max.X; column++ {
			covered := 0
			for sample := range samples * samples {
				if b.inside(offset(column, sample%samples, x), offset(row, sample/samples, y)) {
					covered++
				}
			}
			c.blend(column, row, m.color, 255*covered/(samples*samples))
		}
	}
}
