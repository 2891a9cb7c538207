package picture

import (
	"encoding/binary"
	"image"
	"image/color"
	"math"

	"github.com/ncsrun/ncs/display"
	"github.com/ncsrun/ncs/internal/scene"
)

// Several samples to a pixel smooth the edge of a mark up to so wide.
const samples, smoothWidth = 3, 48

func (c *canvas) smoothShape(s scene.Outline, x, y, radius float64, paint color.NRGBA) {
	area := image.Rect(int(x-radius), int(y-radius), int(x+radius)+1, int(y+radius)+1).Intersect(c.Rect)
	for row := area.Min.Y; row < area.Max.Y; row++ {
		var covered [smoothWidth + 2]int
		for sample := range samples {
			height := (float64(row) + (float64(sample)+0.5)/samples - y) / radius
			if math.Abs(height) > 1 {
				continue
			}
			inner, outer := s(height)
			inner, outer = inner*radius, outer*radius
			for across := range area.Dx() * samples {
				if distance := math.Abs(float64(area.Min.X) + (float64(across)+0.5)/samples - x); inner <= distance && distance <= outer {
					covered[across/samples]++
				}
			}
		}
		for i, count := range covered[:area.Dx()] {
			if count > 0 {
				c.blend(area.Min.X+i, row, paint, 255*count/(samples*samples))
			}
		}
	}
}

func (c *canvas) drawTurnedShape(item *display.Item, x, y, width float64) {
	p, side := c.place(item, x, y, width, width), samples
	if width > smoothWidth || c.taken != nil {
		side = 1
	}
	for row := p.area.Min.Y; row < p.area.Max.Y; row++ {
		for column := p.area.Min.X; column < p.area.Max.X; column++ {
			count := 0
			for i := range side * side {
				u, v := p.at(float64(column)+(float64(i%side)+0.5)/float64(side), float64(row)+(float64(i/side)+0.5)/float64(side))
				if scene.Covers(item.Shape, u, v) {
					count++
				}
			}
			if count > 0 {
				c.blend(column, row, item.Color, 255*count/(side*side))
			}
		}
	}
}

func (c *canvas) drawBox(x, y, width, height float64, paint color.NRGBA) {
	for row := int(max(math.Round(y-height/2), 0)); row < min(int(math.Round(y+height/2)), c.Rect.Max.Y); row++ {
		c.fillRun(row, x-width/2, x+width/2, paint)
	}
}

// fillShape draws a large mark as runs of pixels, with no smoothing of its edge.
func (c *canvas) fillShape(s scene.Outline, x, y, radius float64, paint color.NRGBA) {
	for row := int(max(math.Ceil(y-radius-0.5), 0)); row < c.Rect.Max.Y && float64(row)+0.5 <= y+radius; row++ {
		inner, outer := s((float64(row) + 0.5 - y) / radius)
		inner, outer = float64(inner*radius), float64(outer*radius)
		if inner > 0 {
			c.fillRun(row, x-outer, x-inner, paint)
			c.fillRun(row, x+inner, x+outer, paint)
		} else {
			c.fillRun(row, x-outer, x+outer, paint)
		}
	}
}

// fillRun paints the pixels of a row whose centres lie from left to right. It is
// mix, for two pixels at once: each 16 bits of a word work on one channel.
func (c *canvas) fillRun(row int, left, right float64, paint color.NRGBA) {
	first, end := int(max(math.Ceil(left-0.5), 0)), int(min(math.Floor(right+0.5), float64(c.Rect.Max.X)))
	if first >= end {
		return
	}
	const lanes, ones, twice = 0x00ff00ff00ff00ff, 0x0001000100010001, 1<<32 + 1
	amount := uint64(paint.A)
	redBlue := (uint64(paint.R)|uint64(paint.B)<<16)*twice*amount + 128*ones
	greenAlpha := (uint64(paint.G)|0xff<<16)*twice*amount + 128*ones
	pixels := c.Pix[c.PixOffset(first, row):c.PixOffset(end, row)]
	for ; len(pixels) >= 8; pixels = pixels[8:] {
		under := binary.LittleEndian.Uint64(pixels)
		even, odd := under&lanes*(255-amount)+redBlue, under>>8&lanes*(255-amount)+greenAlpha
		// (n + n>>8) >> 8 divides by 255.
		binary.LittleEndian.PutUint64(pixels, (even+even>>8&lanes)>>8&lanes|(odd+odd>>8&lanes)&^lanes)
	}
	if len(pixels) > 0 {
		c.blend(end-1, row, paint, 255)
	}
}
