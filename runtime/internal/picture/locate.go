package picture

import (
	"slices"

	"github.com/ncsrun/ncs/ecs"
	"github.com/ncsrun/ncs/internal/scene"
)

// Place is where one entity is, and how wide it is drawn.
type Place struct {
	Entity ecs.Entity `json:"id"`
	X      float64    `json:"x"`
	Y      float64    `json:"y"`
	Size   float64    `json:"size"`
}

// Locate finds an entity whether or not it is in view or in a sample: by the top
// layer that draws it, or else by any component with the numbers x and y. It
// returns nil if the entity has no position. O(layers + components).
func Locate(layers []scene.Layer, world *ecs.World, e ecs.Entity) *Place {
	if !world.Alive(e) {
		return nil
	}
	for _, layer := range slices.Backward(layers) {
		if layer.Query != nil && layer.Query.Matches(e, layer.Since) && (layer.Arena == nil || layer.Arena.Contains(e)) {
			return placeOf(e, layer.X, layer.Y, layer.SizeBy, layer.Size)
		}
	}
	for _, component := range world.ComponentsOf(e) {
		if x, y, found := axesOf(component); found {
			return placeOf(e, x, y, scene.Field{}, 0)
		}
	}
	return nil
}

func placeOf(e ecs.Entity, x, y, sizeBy scene.Field, size float64) *Place {
	read := func(field scene.Field, fallback float64) float64 {
		if field.Component == nil || !field.Component.Has(e) {
			return fallback
		}
		store, row := field.Component.Locate(e)
		return field.Definition().Kind.Number(store.Get(field.Number, row))
	}
	place := &Place{e, read(x, 0), read(y, 0), read(sizeBy, size)}
	if !(place.Size >= 0 && place.Size <= farthest) {
		place.Size = 0
	}
	if !touches(&Everywhere, place.X, place.Y, 0) {
		return nil
	}
	return place
}

// Around returns a box of the same size whose middle is at a place.
func Around(b Box, place *Place) Box {
	across, down := (b.Right-b.Left)/2, (b.Bottom-b.Top)/2
	return Box{Left: place.X - across, Top: place.Y - down, Right: place.X + across, Bottom: place.Y + down}
}
