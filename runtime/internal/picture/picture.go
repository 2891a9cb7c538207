// Package picture turns a script's layers, overlay and sounds into a display
// list, and a list into a PNG or into the inspector's bounded sample.
//
// The x axis points right and the y axis down, as the rows of a map do.
package picture

import (
	"math"

	"github.com/ncsrun/ncs/display"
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
type Box = display.Box

// farthest is how far out a thing can be drawn. It keeps sums of coordinates finite.
const farthest = 1e15

// Everywhere holds all that can be drawn, and nowhere nothing.
var (
	Everywhere = Box{Left: -farthest, Top: -farthest, Right: farthest, Bottom: farthest}
	nowhere    = Box{Left: farthest, Top: farthest, Right: -farthest, Bottom: -farthest}
)

func empty(b Box) bool { return b.Left > b.Right }

func join(a, b Box) Box {
	return Box{Left: min(a.Left, b.Left), Top: min(a.Top, b.Top), Right: max(a.Right, b.Right), Bottom: max(a.Bottom, b.Bottom)}
}

// touches is false for a coordinate that is not a number.
func touches(b *Box, x, y, radius float64) bool {
	return x+radius >= b.Left && x-radius <= b.Right && y+radius >= b.Top && y-radius <= b.Bottom
}
