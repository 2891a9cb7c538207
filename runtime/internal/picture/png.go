package picture

import (
	"context"
	"image"
	"image/color"
	"image/png"
	"io"
	"math"

	"github.com/ncsrun/ncs/display"
	"github.com/ncsrun/ncs/internal/scene"
)

const longSide, shortestSide, margin = 1024, 128, 12 // in pixels

// WritePNG draws the camera's view, or else every entity of every layer, fitted into
// 1024 pixels. O(entities + pixels). If ctx ends first it writes nothing.
func WritePNG(ctx context.Context, out io.Writer, s Scene) error {
	drawn := render(ctx, s)
	if err := ctx.Err(); err != nil {
		return err
	}
	return png.Encode(out, drawn)
}

// A canvas shows the world from left, top at scale pixels to the unit.
type canvas struct {
	*image.NRGBA
	left, top, scale float64
	// taken is set in a dense layer, whose marks would cover each pixel thousands of times.
	taken        map[[3]int32]bool
	spritePixels int
	fonts        fonts
}

// denseRows is how many items in view make a layer dense.
const denseRows = 20_000

// exactPixels is how many pixels of sprites are drawn before a dense layer's are thinned as its shapes are.
const exactPixels = 100e6

func render(ctx context.Context, s Scene) *image.NRGBA {
	var b Builder
	var c *canvas
	if view, chosen := s.CameraView(Aspect); chosen {
		c = newCanvas(longSide, longSide/Aspect, view, longSide/(view.Right-view.Left))
	} else {
		c = fittedCanvas(b.Extent(s, math.MaxInt))
	}
	view := Box{Left: c.left, Top: c.top, Right: c.left + float64(c.Rect.Dx())/c.scale, Bottom: c.top + float64(c.Rect.Dy())/c.scale}
	previous := -1
	// The list comes in pieces, since that of ten million entities would outweigh their world.
	b.Build(s, Request{View: view, Screen: view, Pixel: 1 / c.scale, drain: func(list *display.List, layer int) {
		if layer != previous {
			previous, c.taken = layer, nil
			if len(list.Items) > denseRows && layer < len(s.Layers) && s.Layers[layer].Query != nil {
				c.taken = map[[3]int32]bool{}
			}
		}
		for i := 0; i < len(list.Items) && ctx.Err() == nil; i++ {
			c.draw(list, &list.Items[i])
		}
	}})
	return c.NRGBA
}

func fittedCanvas(bounds Box, found bool) *canvas {
	if !found {
		bounds = Box{}
	}
	width, height := bounds.Right-bounds.Left, bounds.Bottom-bounds.Top
	if max(width, height) < 1/farthest {
		width, height = 1, 1
	}
	scale := (longSide - 2*margin) / max(width, height)
	pixels := func(length float64) int { return max(int(math.Round(length*scale))+2*margin, shortestSide) }
	return newCanvas(pixels(width), pixels(height), bounds, scale)
}

func newCanvas(width, height int, around Box, scale float64) *canvas {
	c := &canvas{NRGBA: image.NewNRGBA(image.Rect(0, 0, width, height)), scale: scale}
	c.left = (around.Left + around.Right - float64(width)/scale) / 2
	c.top = (around.Top + around.Bottom - float64(height)/scale) / 2
	for i := 0; i < len(c.Pix); i += 4 {
		copy(c.Pix[i:], []byte{scene.Ground.R, scene.Ground.G, scene.Ground.B, scene.Ground.A})
	}
	return c
}

func (c *canvas) blend(x, y int, paint color.NRGBA, opacity int) {
	c.SetNRGBA(x, y, mix(c.NRGBAAt(x, y), paint, opacity*int(paint.A)/255))
}

func (c *canvas) draw(list *display.List, item *display.Item) {
	x, y := float64((item.X-c.left)*c.scale), float64((item.Y-c.top)*c.scale)
	width, height := float64(item.Width)*c.scale, float64(item.Height)*c.scale
	switch {
	case !(max(math.Abs(x), math.Abs(y), width, height) < 1e15): // under a camera that sees next to nothing
	case item.Shape == display.Label:
		c.drawLabel(list.Texts[item.Index], x, y, height, item.Color)
	case (item.Shape != display.Picture || c.spritePixels > exactPixels) && c.hidden(x, y, width):
	case item.Shape == display.Picture:
		c.drawSprite(list.Sprites[item.Index], item, x, y, width, height)
	case item.Entity == 0:
		c.drawBox(x, y, width, height, item.Color)
	case width <= 1.5:
		c.blend(int(x), int(y), item.Color, min(max(int(width*width*255), 12), 255))
	case item.Angle != 0 && item.Shape != display.Dot && item.Shape != display.Ring:
		c.drawTurnedShape(item, x, y, width)
	case width > smoothWidth || c.taken != nil:
		c.fillShape(scene.Outlines[item.Shape], x, y, width/2, item.Color)
	default:
		c.smoothShape(scene.Outlines[item.Shape], x, y, width/2, item.Color)
	}
}

// hidden reports whether a mark of about this width has been drawn at about this place.
func (c *canvas) hidden(x, y, width float64) bool {
	// Marks that were enlarged to the least width must not straddle the bound.
	if c.taken == nil || width < 3.999 {
		return false
	}
	_, magnitude := math.Frexp(width)
	place := [3]int32{int32(math.Ldexp(x, 2-magnitude)), int32(math.Ldexp(y, 2-magnitude)), int32(magnitude)}
	if c.taken[place] {
		return true
	}
	c.taken[place] = true
	return false
}
