package picture

import (
	"image"
	"image/color"
	"math"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/ncsrun/ncs/display"
	"github.com/ncsrun/ncs/ecs"
	"github.com/ncsrun/ncs/internal/scene"
)

// A raster is the cells of a layer that are in view, as an image.
type raster struct {
	image  display.Image
	pixels image.NRGBA
	// A grid is painted again only when one of these changes.
	window  image.Rectangle
	digest  uint64
	longest int
}

const (
	// These are in pixels. A wider view takes every so many cells.
	longestRaster, longestSampled = 2048, 512
	floorOpacity                  = 40 // of a grid's colour, in 255ths
)

// windowOf is the cells that a view touches, widened to multiples of align so
// that it seldom changes as the view moves.
func windowOf(view Box, width, height, align int) image.Rectangle {
	down := func(x float64, most int) int { return int(min(max(x, 0), float64(most))) / align * align }
	up := func(x float64, most int) int {
		return min((int(math.Ceil(min(max(x, 0), float64(most))))+align-1)/align*align, most)
	}
	return image.Rect(down(view.Left, width), down(view.Top, height), up(view.Right, width), up(view.Bottom, height))
}

func (b *Builder) addRaster(layer *scene.Layer) {
	width, height, _ := groundSize(layer)
	window := windowOf(b.request.View, width, height, 64)
	if window.Empty() {
		return
	}
	r := b.rasters[layer.Name]
	if r == nil {
		if r = new(raster); b.rasters == nil {
			b.rasters = map[string]*raster{}
		}
		b.rasters[layer.Name], r.image.Pixels = r, &r.pixels
	}
	longest := longestRaster
	if b.request.Enough < math.MaxInt {
		longest = longestSampled
	}
	if longest != r.longest {
		r.longest, r.window = longest, image.Rectangle{}
	}
	if layer.Cells != nil {
		b.paintCells(r, layer, window)
	} else if digest := layer.Grid.Digest(); window != r.window || digest != r.digest {
		r.window, r.digest = window, digest
		floor := withOpacity(layer.Color, floorOpacity/255.0)
		r.paint(window, func(x, y int) color.NRGBA {
			if layer.Grid.Walkable(x, y) {
				return floor
			}
			return layer.Color
		})
	}
	list := &b.list
	list.Items = append(list.Items, display.Item{
		X: float64(window.Min.X+window.Max.X) / 2, Y: float64(window.Min.Y+window.Max.Y) / 2, Width: float32(window.Dx()), Height: float32(window.Dy()),
		Color: scene.White, Shape: display.Picture, Index: uint32(len(list.Sprites)),
	})
	list.Sprites = append(list.Sprites, display.Sprite{Image: &r.image, Rect: r.pixels.Rect})
}

func (r *raster) paint(window image.Rectangle, colorAt func(x, y int) color.NRGBA) {
	width, height := min(window.Dx(), r.longest), min(window.Dy(), r.longest)
	pixels := slices.Grow(r.pixels.Pix[:0], 4*width*height)
	for row := range height {
		y := window.Min.Y + (2*row+1)*window.Dy()/(2*height)
		for x := range width {
			if width < window.Dx() {
				x = (2*x + 1) * window.Dx() / (2 * width)
			}
			c := colorAt(window.Min.X+x, y)
			pixels = append(pixels, c.R, c.G, c.B, c.A)
		}
	}
	r.pixels = image.NRGBA{Pix: pixels, Stride: 4 * width, Rect: image.Rect(0, 0, width, height)}
	r.image.Digest = xxh3.HashSeed(pixels, uint64(width))
}

func (b *Builder) paintCells(r *raster, layer *scene.Layer, window image.Rectangle) {
	cells, paint := layer.Cells, &b.rows.paint
	kind := cells.Field.Kind
	paint.reset(cells.Field)
	switch {
	case cells.Low != cells.High:
		paint.low, paint.high = cells.Low, cells.High
	case kind == ecs.Enum:
		paint.low, paint.high = 0, float64(len(cells.Field.Names)-1)
	case !kind.Numeric():
		paint.low, paint.high = 0, 1
	default:
		// An odd step keeps a sample of a huge layer from following its columns.
		count := cells.Width * cells.Height
		for i := 0; i < count; i += count>>20 | 1 {
			paint.learn(kind.Number(cells.At(i)))
		}
		if cells.Fades {
			paint.learn(0)
		}
	}
	r.paint(window, func(x, y int) color.NRGBA {
		switch datum := cells.At(y*cells.Width + x); {
		case cells.Fades:
			return withOpacity(layer.Color, paint.share(kind.Number(datum)))
		case kind == ecs.Bool && datum.Bits != 0:
			return layer.Color
		case kind == ecs.Bool || kind == ecs.Ref && datum.Bits == 0:
			return color.NRGBA{}
		default:
			return paint.color(datum)
		}
	})
}

func withOpacity(c color.NRGBA, share float64) color.NRGBA {
	if !(share > 0) {
		share = 0
	}
	c.A = uint8(float64(c.A)*min(share, 1) + 0.5)
	return c
}
