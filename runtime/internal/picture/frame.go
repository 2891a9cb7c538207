package picture

import (
	"encoding/binary"
	"fmt"
	"math"
	"strconv"

	"github.com/ncsrun/ncs/display"
	"github.com/ncsrun/ncs/internal/scene"
	"github.com/ncsrun/ncs/spatial"
)

// Frame is a bounded sample of what is in view. It shares nothing with the world.
type Frame struct {
	// Bounds is about where everything is, in view or not; nil if there is nothing.
	Bounds *Box `json:"bounds"`
	// Origin is what the marks' coordinates count from, so that float32 is exact enough.
	Origin [2]float64   `json:"origin"`
	Layers []FrameLayer `json:"layers"`
}

// FrameLayer is one layer of a Frame.
type FrameLayer struct {
	Name  string `json:"name"`
	Color string `json:"color"`
	Shape string `json:"shape,omitempty"`
	// Grid is set for a grid, and changes whenever its cells do.
	Grid string `json:"grid,omitempty"`
	// Marks has MarkBytes for each, little-endian: x, y and size as float32, the
	// bytes red, green, blue and alpha, and the entity as float64.
	Marks []byte `json:"marks"`
	// InView is an estimate if it exceeds the number of marks.
	InView int `json:"in_view"`
}

// MarkBytes is the size of one mark in [FrameLayer.Marks].
const MarkBytes = 24

const (
	layerMarks, frameMarks = 20_000, 120_000
	// SurveyRows is enough of a layer to tell about how far it reaches.
	SurveyRows = 2048
)

// Sample asks for no more of so many layers than a browser can draw, reading about
// effort rows of each at most. Each step of coarseness halves both.
func Sample(view Box, layers, effort, coarseness int) Request {
	return Request{View: view, Enough: min(layerMarks, frameMarks/max(layers, 1))>>coarseness + 1, Effort: max(effort>>coarseness, 1)}
}

// Camera takes frames. It keeps its working memory between them.
type Camera struct{ builder Builder }

// Take takes a [Sample] of each layer. A sprite is a square mark, and a layer of cells, tiles or labels has none.
func (c *Camera) Take(layers []scene.Layer, view Box, effort, coarseness int) Frame {
	frame := Frame{Origin: [2]float64{(view.Left + view.Right) / 2, (view.Top + view.Bottom) / 2}, Layers: []FrameLayer{}}
	if bounds, found := c.builder.Extent(Scene{Layers: layers}, SurveyRows); found {
		frame.Bounds = &bounds
	}
	for _, layer := range layers {
		shown := FrameLayer{
			Name: layer.Name, Marks: []byte{},
			Color: fmt.Sprintf("#%02x%02x%02x%02x", layer.Color.R, layer.Color.G, layer.Color.B, layer.Color.A),
		}
		if layer.Grid != nil {
			shown.Grid = strconv.FormatUint(layer.Grid.Digest(), 16)
		} else if layer.Query != nil {
			if layer.Image != nil || layer.ImageBy.Component != nil {
				layer.Shape = scene.Shapes[display.Square]
			}
			layer.Image, layer.ImageBy, layer.Text, layer.TextBy = nil, scene.Field{}, "", scene.Field{}
			list := c.builder.Build(Scene{Layers: []scene.Layer{layer}, Stage: &noStage}, Sample(view, len(layers), effort, coarseness))
			shown.Shape, shown.Marks, shown.InView = layer.Shape, marksOf(list.Items, frame.Origin), c.builder.Spans[0].InView
		}
		frame.Layers = append(frame.Layers, shown)
	}
	return frame
}

// noStage has no camera and no overlay.
var noStage scene.Stage

func marksOf(items []display.Item, origin [2]float64) []byte {
	marks, order := make([]byte, 0, len(items)*MarkBytes), binary.LittleEndian
	for _, item := range items {
		for _, number := range [...]float32{float32(item.X - origin[0]), float32(item.Y - origin[1]), item.Width} {
			marks = order.AppendUint32(marks, math.Float32bits(number))
		}
		marks = order.AppendUint64(append(marks, item.Color.R, item.Color.G, item.Color.B, item.Color.A), math.Float64bits(float64(item.Entity)))
	}
	return marks
}

// Cells is a grid's walls.
type Cells struct {
	Width  int `json:"width"`
	Height int `json:"height"`
	// Walls has a bit for each cell, row by row, lowest bit first.
	Walls []byte `json:"walls"`
}

// CellsOf copies a grid. O(cells).
func CellsOf(grid *spatial.Grid) Cells {
	cells := Cells{grid.Width(), grid.Height(), make([]byte, (grid.Width()*grid.Height()+7)/8)}
	for y := range cells.Height {
		for x := range cells.Width {
			if index := y*cells.Width + x; !grid.Walkable(x, y) {
				cells.Walls[index/8] |= 1 << (index % 8)
			}
		}
	}
	return cells
}
