package picture

import (
	"encoding/binary"
	"image/color"
	"math"
)

// A shape fits the square from -1 to 1 and mirrors left to right. At height y
// it covers the points where inner <= |x| <= outer.
type shape func(y float64) (inner, outer float64)

var shapes = map[string]shape{
	"dot":      func(y float64) (float64, float64) { return 0, halfChord(1, y) },
	"ring":     func(y float64) (float64, float64) { return halfChord(0.7, y), halfChord(1, y) },
	"square":   func(float64) (float64, float64) { return 0, 1 },
	"diamond":  func(y float64) (float64, float64) { return 0, 1 - math.Abs(y) },
	"triangle": func(y float64) (float64, float64) { return 0, (y + 1) / 2 },
	"cross": func(y float64) (float64, float64) {
		if math.Abs(y) <= 0.25 {
			return 0, 1
		}
		return 0, 0.25
	},
}

func halfChord(radius, y float64) float64 {
	return math.Sqrt(max(float64(radius*radius)-float64(y*y), 0))
}

// fillShape draws a large mark as runs of pixels, with no smoothing of its edge.
func (c canvas) fillShape(s shape, x, y, radius float64, paint color.NRGBA) {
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
func (c canvas) fillRun(row int, left, right float64, paint color.NRGBA) {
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
