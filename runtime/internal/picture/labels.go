package picture

import (
	"image"
	"image/color"
	"math"
	"sync"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gomedium"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"

	"github.com/ncsrun/ncs/display"
)

// Font is the TrueType file that labels are set in.
var Font = gomedium.TTF

var parsedFont = sync.OnceValue(func() *opentype.Font {
	parsed, _ := opentype.Parse(Font) // It is part of the program.
	return parsed
})

// fonts has a face for each size, in quarters of a pixel.
type fonts map[int]font.Face

func (c *canvas) drawLabel(text display.Text, x, y, size float64, paint color.NRGBA) {
	// The rasteriser works in 26 bits, and needs memory for the whole of a letter.
	if size < 1 || size > 2*longSide || max(math.Abs(x), math.Abs(y)) > 1<<22 {
		return
	}
	quarters := int(math.Round(4 * size))
	if c.fonts == nil || len(c.fonts) > 256 {
		c.fonts = fonts{}
	}
	if c.fonts[quarters] == nil {
		c.fonts[quarters], _ = opentype.NewFace(parsedFont(), &opentype.FaceOptions{Size: float64(quarters) / 4, DPI: 72}) // It cannot fail.
	}
	// The canvas is opaque, so its pixels are also those of an RGBA, which is drawn on faster.
	pen := font.Drawer{Dst: (*image.RGBA)(c.NRGBA), Src: image.NewUniform(paint), Face: c.fonts[quarters]}
	metrics, width := pen.Face.Metrics(), pen.MeasureBytes(text.Line)
	pen.Dot.X = fixed.Int26_6(x*64 - float64(text.Align)*float64(width))
	pen.Dot.Y = fixed.I((fixed.Int26_6(y*64) + (metrics.Ascent-metrics.Descent)/2).Round())
	pen.DrawBytes(text.Line)
}
