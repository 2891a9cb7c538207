package scene

import (
	"image"
	"image/color"
	"strconv"
	"strings"

	"golang.org/x/image/colornames"

	"github.com/ncsrun/ncs/arena"
	"github.com/ncsrun/ncs/display"
	"github.com/ncsrun/ncs/ecs"
	"github.com/ncsrun/ncs/spatial"
)

// Layer is one ncs.draw: a grid, cells, a map's tiles, or else the entities that match a query.
type Layer struct {
	Name  string
	Grid  *spatial.Grid
	Cells *Cells
	Tiles *Tiles

	Query *ecs.Query
	Since ecs.Tick     // for the query's change filters
	Arena *arena.Arena // if set, only its members are drawn
	Most  int          // how many to draw at most
	X, Y  Field

	// Shape is empty for a layer of only images or labels.
	Shape string
	// FrameSize cuts the images into frames, unless it is zero.
	FrameSize image.Point
	// Each of these is for entities that lack the component of its field below.
	Color              color.NRGBA
	Size, Frame, Angle float64
	Flip               bool
	Image              *display.Image
	Text               string

	ColorBy, SizeBy, FrameBy, AngleBy, FlipBy, ImageBy, TextBy Field
}

// Cells is a layer of ncs.cells.
type Cells struct {
	Width, Height int
	Field         *ecs.Field
	At            func(index int) ecs.Datum // row by row
	// Low and High are the range of values, if they differ.
	Low, High float64
	// Fades makes a value the opacity of the layer's colour.
	Fades bool
}

// Field is a column of a component. The zero Field is none.
type Field struct {
	Component *ecs.Component
	Number    int
}

// Definition describes the column.
func (f Field) Definition() *ecs.Field { return &f.Component.Fields()[f.Number] }

// Shapes names what an entity can be drawn as, by display.Shape. The first is the default.
var Shapes = []string{"dot", "square", "triangle", "diamond", "ring", "cross"}

var palette = []color.NRGBA{
	{0x44, 0xaa, 0xff, 0xff}, {0xff, 0x8a, 0x4c, 0xff}, {0x4f, 0xd6, 0x8f, 0xff}, {0xf2, 0x5f, 0x8b, 0xff},
	{0xb4, 0x8c, 0xff, 0xff}, {0xf5, 0xd0, 0x4e, 0xff}, {0x45, 0xd8, 0xdc, 0xff}, {0xc9, 0xd1, 0xd9, 0xff},
}

// Palette returns one of a few colours that are easy to tell apart.
func Palette(index uint64) color.NRGBA { return palette[index%uint64(len(palette))] }

// White is the colour of text, and the tint that leaves an image as it is.
var White = color.NRGBA{0xff, 0xff, 0xff, 0xff}

// ParseColor reads #rgb, #rgba, #rrggbb, #rrggbbaa or a CSS colour name. It does
// not allocate, since each entity may have its own.
func ParseColor(text string) (color.NRGBA, bool) {
	digits, numeric := strings.CutPrefix(text, "#")
	if !numeric {
		var lower [len("lightgoldenrodyellow") + 1]byte
		name := lower[:copy(lower[:], text)]
		for i, char := range name {
			if 'A' <= char && char <= 'Z' {
				name[i] += 'a' - 'A'
			}
		}
		named, known := colornames.Map[string(name)]
		return color.NRGBA(named), known
	}
	length := len(digits)
	if length != 3 && length != 4 && length != 6 && length != 8 || strings.Trim(digits, "0123456789abcdefABCDEF") != "" {
		return color.NRGBA{}, false
	}
	channels, width := [4]uint8{3: 0xff}, 1+length/6
	for i := range length / width {
		value, _ := strconv.ParseUint(digits[i*width:][:width], 16, 8) // The digits have been checked.
		if channels[i] = uint8(value); width == 1 {
			channels[i] *= 0x11
		}
	}
	return color.NRGBA{channels[0], channels[1], channels[2], channels[3]}, true
}
