// Package picture turns a script's layers into something to look at: a PNG of
// everything, or a bounded sample of what is in view for the inspector.
//
// The x axis points right and the y axis down, as the rows of a map do.
package picture

import (
	"math"

	"github.com/ncsrun/ncs/ecs"
	"github.com/ncsrun/ncs/internal/scene"
)

// OrDefault returns the layers or, if there are none, one of the first
// component that has the numbers x and y.
func OrDefault(layers []scene.Layer, store *ecs.World) []scene.Layer {
	if len(layers) > 0 {
		return layers
	}
	for _, component := range store.Components() {
		if x, y, found := axesOf(component); found {
			return []scene.Layer{{
				Name: component.Name(), Query: store.Query(ecs.Filter{With: []*ecs.Component{component}}),
				Most: math.MaxInt, X: x, Y: y, Shape: scene.Shapes[0], Color: scene.Palette(0),
			}}
		}
	}
	return nil
}

// axesOf finds a component's numbers x and y.
func axesOf(component *ecs.Component) (x, y scene.Field, found bool) {
	axes := map[string]scene.Field{}
	for number, field := range component.Fields() {
		if field.Kind.Numeric() {
			axes[field.Name] = scene.Field{Component: component, Number: number}
		}
	}
	x, y = axes["x"], axes["y"]
	return x, y, x.Component != nil && y.Component != nil
}

// Box is a rectangle of the world.
type Box struct {
	Left   float64 `json:"left"`
	Top    float64 `json:"top"`
	Right  float64 `json:"right"`
	Bottom float64 `json:"bottom"`
}

// farthest is how far out a thing can be drawn. It keeps sums of coordinates finite.
const farthest = 1e15

// Everywhere holds all that can be drawn, and nowhere nothing.
var (
	Everywhere = Box{-farthest, -farthest, farthest, farthest}
	nowhere    = Box{farthest, farthest, -farthest, -farthest}
)

func (b Box) empty() bool { return b.Left > b.Right }

func (b Box) join(other Box) Box {
	return Box{min(b.Left, other.Left), min(b.Top, other.Top), max(b.Right, other.Right), max(b.Bottom, other.Bottom)}
}

// touches is false for a coordinate that is not a number.
func (b Box) touches(x, y, radius float64) bool {
	return x+radius >= b.Left && x-radius <= b.Right && y+radius >= b.Top && y-radius <= b.Bottom
}

func gridBox(layer *scene.Layer) Box {
	return Box{0, 0, float64(layer.Grid.Width()), float64(layer.Grid.Height())}
}
