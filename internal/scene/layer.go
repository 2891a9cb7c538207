package scene

import (
	"encoding/hex"
	"image/color"
	"strings"

	"golang.org/x/image/colornames"

	"github.com/ncsrun/ncs/arena"
	"github.com/ncsrun/ncs/ecs"
	"github.com/ncsrun/ncs/spatial"
)

// Layer is one ncs.draw: a grid, or else the entities that match a query.
type Layer struct {
	Name string
	Grid *spatial.Grid

	Query *ecs.Query
	Since ecs.Tick     // for the query's change filters
	Arena *arena.Arena // if set, only its members are drawn
	Most  int          // how many to draw at most
	X, Y  Field

	Shape string
	// Color and Size are for entities that lack the component of ColorBy or SizeBy.
	Color           color.NRGBA
	Size            float64
	ColorBy, SizeBy Field
}

// Field is a column of a component. The zero Field is none.
type Field struct {
	Component *ecs.Component
	Number    int
}

// Definition describes the column.
func (f Field) Definition() *ecs.Field { return &f.Component.Fields()[f.Number] }

// Shapes lists what an entity can be drawn as. The first is the default.
var Shapes = []string{"dot", "square", "triangle", "diamond", "ring", "cross"}

var palette = []color.NRGBA{
	{0x44, 0xaa, 0xff, 0xff}, {0xff, 0x8a, 0x4c, 0xff}, {0x4f, 0xd6, 0x8f, 0xff}, {0xf2, 0x5f, 0x8b, 0xff},
	{0xb4, 0x8c, 0xff, 0xff}, {0xf5, 0xd0, 0x4e, 0xff}, {0x45, 0xd8, 0xdc, 0xff}, {0xc9, 0xd1, 0xd9, 0xff},
}

// Palette returns one of a few colours that are easy to tell apart.
func Palette(index uint64) color.NRGBA { return palette[index%uint64(len(palette))] }

// ParseColor reads #rgb, #rgba, #rrggbb, #rrggbbaa or a CSS colour name.
func ParseColor(text string) (color.NRGBA, bool) {
	digits, numeric := strings.CutPrefix(text, "#")
	if !numeric {
		named, known := colornames.Map[strings.ToLower(text)]
		return color.NRGBA(named), known
	}
	if len(digits) == 3 || len(digits) == 4 {
		var doubled []byte
		for _, digit := range []byte(digits) {
			doubled = append(doubled, digit, digit)
		}
		digits = string(doubled)
	}
	channels, err := hex.DecodeString(digits)
	if err != nil || len(channels) != 3 && len(channels) != 4 {
		return color.NRGBA{}, false
	}
	channels = append(channels, 0xff)
	return color.NRGBA{channels[0], channels[1], channels[2], channels[3]}, true
}
