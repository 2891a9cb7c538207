package scene

import (
	"image/color"
	"math"

	"github.com/ncsrun/ncs/display"
)

// Ground is the colour behind everything.
var Ground = color.NRGBA{0x0b, 0x0e, 0x14, 0xff}

// An Outline fits the square from -1 to 1 and mirrors left to right. At height y
// it covers the points where inner <= |x| <= outer.
type Outline func(y float64) (inner, outer float64)

// Outlines has that of each shape.
var Outlines = [...]Outline{
	display.Dot:      func(y float64) (float64, float64) { return 0, halfChord(1, y) },
	display.Ring:     func(y float64) (float64, float64) { return halfChord(0.7, y), halfChord(1, y) },
	display.Square:   func(float64) (float64, float64) { return 0, 1 },
	display.Diamond:  func(y float64) (float64, float64) { return 0, 1 - math.Abs(y) },
	display.Triangle: func(y float64) (float64, float64) { return 0, (y + 1) / 2 },
	display.Cross: func(y float64) (float64, float64) {
		if math.Abs(y) <= 0.25 {
			return 0, 1
		}
		return 0, 0.25
	},
}

func halfChord(radius, y float64) float64 {
	return math.Sqrt(max(float64(radius*radius)-float64(y*y), 0))
}

// Covers reports whether a point, with both axes from -1 to 1, lies in one of the six shapes.
func Covers(shape display.Shape, x, y float64) bool {
	inner, outer := Outlines[shape](y)
	return math.Abs(y) <= 1 && inner <= math.Abs(x) && math.Abs(x) <= outer
}
