package picture

import (
	"encoding/binary"
	"fmt"
	"math"
	"strconv"

	"github.com/ncsrun/ncs/ecs"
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
	surveyRows             = 2048
)

// Camera takes frames. It keeps its working memory between them.
type Camera struct{ scratch []ecs.Entity }

// Take samples each layer, reading about effort rows of it at most. Each step of
// coarseness halves both the effort and the number of marks.
func (c *Camera) Take(layers []scene.Layer, view Box, effort, coarseness int) Frame {
	frame, bounds := Frame{Origin: [2]float64{(view.Left + view.Right) / 2, (view.Top + view.Bottom) / 2}, Layers: []FrameLayer{}}, nowhere
	for i := range layers {
		layer := &layers[i]
		shown := FrameLayer{
			Name: layer.Name, Shape: layer.Shape, Marks: []byte{},
			Color: fmt.Sprintf("#%02x%02x%02x%02x", layer.Color.R, layer.Color.G, layer.Color.B, layer.Color.A),
		}
		if layer.Grid != nil {
			bounds = bounds.join(gridBox(layer))
			shown.Grid = strconv.FormatUint(layer.Grid.Digest(), 16)
		} else {
			entities := gather(layer, &c.scratch)
			bounds = bounds.join(entities.survey(surveyRows))
			shown.sample(entities, view, frame.Origin, min(layerMarks, frameMarks/len(layers))>>coarseness+1, effort>>coarseness)
		}
		frame.Layers = append(frame.Layers, shown)
	}
	if !bounds.empty() {
		frame.Bounds = &bounds
	}
	return frame
}

func (l *FrameLayer) sample(c *layerRows, view Box, origin [2]float64, enough, effort int) {
	marks, order := make([]byte, 0, min(c.rows, enough+2*sweepRows)*MarkBytes), binary.LittleEndian
	read := c.walk(view, enough, effort, func(m mark) {
		for _, number := range [...]float64{m.x - origin[0], m.y - origin[1], m.size} {
			marks = order.AppendUint32(marks, math.Float32bits(float32(number)))
		}
		marks = order.AppendUint64(append(marks, m.color.R, m.color.G, m.color.B, m.color.A), math.Float64bits(float64(m.entity)))
	})
	l.Marks, l.InView = marks, len(marks)/MarkBytes*c.rows/max(read, 1)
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
