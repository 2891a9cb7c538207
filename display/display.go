// Package display is the display list: all that a game shows at one moment, as
// things to draw and sounds to play. A host gets it from a runtime and needs only
// a loop over it. The inspector, --png and ncsplay draw the same list.
//
// Lengths are in world units. The x axis points right and the y axis down.
package display

import (
	"image"
	"image/color"

	"github.com/ncsrun/ncs/ecs"
)

// List is one picture, and the sounds since the one before.
type List struct {
	// View is the part of the world to show. Items outside it are left out.
	View Box
	// Camera is set if the script chose View. Otherwise it is fitted around the world.
	Camera bool
	// Items is in the order to draw them in, those of ncs.text and ncs.box last.
	Items   []Item
	Sprites []Sprite
	Texts   []Text
	Sounds  []Sound
}

// Box is a rectangle of the world.
type Box struct {
	Left   float64 `json:"left"`
	Top    float64 `json:"top"`
	Right  float64 `json:"right"`
	Bottom float64 `json:"bottom"`
}

// Item is one thing to draw: scale it, mirror it, turn it, and put its centre at X, Y.
type Item struct {
	Entity        ecs.Entity // or 0
	X, Y          float64
	Width, Height float32
	Angle         float32 // radians, clockwise
	// Color fills a shape or a Label, and multiplies the pixels of a Picture.
	Color color.NRGBA
	// Index is into Sprites for a Picture, and into Texts for a Label.
	Index uint32
	Shape Shape
	Flip  bool // left to right
}

// Shape is the kind of an [Item].
type Shape uint8

// The first six touch all sides of their Width and Height. A Triangle points up,
// a Ring's hole is 0.7 of its width, and a Cross has bars of a quarter of it.
const (
	Dot Shape = iota
	Square
	Triangle
	Diamond
	Ring
	Cross
	// Picture is a sprite, a tile, or the cells of a grid, with sharp pixels.
	Picture
	// Label is one upright line of text, whose middle is at Y. Height is the size of the font, and Width is 0.
	Label
)

// Sprite is a part of an image.
type Sprite struct {
	Image *Image
	Rect  image.Rectangle
}

// Image is the pixels of a file, or of a layer of cells. Those of cells change in place.
// A host only reads them.
type Image struct {
	Pixels *image.NRGBA
	// Digest is equal only for equal pixels, so it tells when a texture is out of date.
	Digest uint64
}

// Text is the content of a [Label].
type Text struct {
	Line []byte // UTF-8
	// Align is the share of the line that lies left of X: 0, 0.5 or 1.
	Align float32
}

// Sound is an order to start or stop playing.
type Sound struct {
	Path string
	// Data is the file, WAV or Ogg Vorbis. It is the same slice until the next reload.
	Data   []byte
	Volume float64 // from 0 to 1
	// Loop repeats it until it is stopped. If Path is looping already, only the volume changes.
	Loop bool
	// Stop ends all that plays from Path, or every sound if Path is empty.
	Stop bool
}
