package picture

import (
	"image"
	"image/color"
	"math"

	"github.com/ncsrun/ncs/display"
)

// A placement maps the canvas back onto an item, where both axes run from -1 to 1.
type placement struct {
	x, y, ux, uy, vx, vy float64
	area                 image.Rectangle // of the canvas, which holds all of the item
}

func (c *canvas) place(item *display.Item, x, y, width, height float64) placement {
	sin, cos := math.Sincos(float64(item.Angle))
	// A float32 is only close to a quarter turn, which would open seams between tiles.
	if math.Abs(sin*cos) < 1e-6 {
		sin, cos = math.Round(sin), math.Round(cos)
	}
	across, down := (math.Abs(cos)*width+math.Abs(sin)*height)/2, (math.Abs(sin)*width+math.Abs(cos)*height)/2
	if item.Flip {
		width = -width
	}
	area := image.Rect(int(max(x-across, 0)), int(max(y-down, 0)), int(min(x+across, longSide))+1, int(min(y+down, longSide))+1)
	return placement{x, y, 2 * cos / width, 2 * sin / width, -2 * sin / height, 2 * cos / height, area.Intersect(c.Rect)}
}

func (p *placement) at(x, y float64) (u, v float64) {
	x, y = x-p.x, y-p.y
	return x*p.ux + y*p.uy, x*p.vx + y*p.vy
}

// drawSprite gives each pixel the nearest of the sprite's.
func (c *canvas) drawSprite(sprite display.Sprite, item *display.Item, x, y, width, height float64) {
	// Sampling a little off centre settles which of two tiles has a pixel on their border.
	const centre = 0.5 + 1.0/256
	p, tint, size := c.place(item, x, y, width, height), item.Color, sprite.Rect.Size()
	c.spritePixels += p.area.Dx() * p.area.Dy()
	scaled := func(a, b uint8) uint8 { return uint8((int(a)*int(b) + 127) / 255) }
	for row := p.area.Min.Y; row < p.area.Max.Y; row++ {
		for column := p.area.Min.X; column < p.area.Max.X; column++ {
			u, v := p.at(float64(column)+centre, float64(row)+centre)
			if !(math.Abs(u) <= 1 && math.Abs(v) <= 1) {
				continue
			}
			from := sprite.Image.Pixels.NRGBAAt(
				sprite.Rect.Min.X+min(int((u+1)/2*float64(size.X)), size.X-1), sprite.Rect.Min.Y+min(int((v+1)/2*float64(size.Y)), size.Y-1))
			if from.A > 0 {
				c.blend(column, row, color.NRGBA{scaled(from.R, tint.R), scaled(from.G, tint.G), scaled(from.B, tint.B), from.A}, int(tint.A))
			}
		}
	}
}
