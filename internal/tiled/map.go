// Package tiled reads the orthogonal, finite maps of the Tiled editor, in XML
// (.tmx) or JSON (.tmj), with the tilesets and templates that they name.
package tiled

import "sort"

// Map is a map with all its files read. Paths in it are relative to where its own is.
type Map struct {
	Name                  string
	Width, Height         int // in cells
	TileWidth, TileHeight int // of a cell, in pixels
	Properties            Properties
	Tilesets              []*Tileset // by ascending FirstGID
	// Layers has the tile and object layers of all groups, the bottom one first.
	Layers []*Layer
}

// Layer holds either Tiles or Objects.
type Layer struct {
	Name string
	// Groups names the groups that hold it, the outermost first.
	Groups     []string
	Properties Properties
	// Tiles goes row by row. It is nil in an object layer.
	Tiles   []Cell
	Objects []Object

	// These include the effect of its groups. The offset is in pixels.
	Visible          bool
	Opacity          float64
	OffsetX, OffsetY float64
}

// Cell is a tile's global id (gid) with the bits that flip it. 0 is no tile.
type Cell uint32

// The flips. To draw a tile, swap its x and y first.
const (
	FlipHorizontal Cell = 1 << 31
	FlipVertical   Cell = 1 << 30
	FlipDiagonal   Cell = 1 << 29
)

// GID drops the flips, and a fourth bit that rotates hexagons.
func (c Cell) GID() int { return int(c & (1<<28 - 1)) }

// Object is a shape or a free-standing tile, with what it inherits from its
// template and its tile.
type Object struct {
	ID          int
	Name, Class string
	Properties  Properties
	Tile        Cell
	// X and Y are its top left corner before Rotation. All four are in cells.
	X, Y, Width, Height float64
	Rotation            float64 // degrees, clockwise
	// Points is the corners of a polygon or polyline, in the cells of the map.
	Points []Point
}

// Point is a position.
type Point struct{ X, Y float64 }

// Tileset is either one image cut into tiles, or a collection with an image for each.
type Tileset struct {
	Name     string
	FirstGID int
	Count    int // 0 if the file does not say
	// Tiles has those that the file describes, by gid minus FirstGID.
	Tiles map[int]*Tile

	Image                 Image // without a Path in a collection
	TileWidth, TileHeight int
	Margin, Spacing       int // pixels around the tiles, and between them
	Columns               int // 0 if the file does not say; the image's width then tells
	OffsetX, OffsetY      float64

	source    string // its file, unless it is embedded
	alignment string
}

// Image is a picture file.
type Image struct {
	Path string
	// Transparent is a colour to leave out, as rrggbb, or empty.
	Transparent string
}

// Tile is what a tileset says of one tile.
type Tile struct {
	Class      string
	Properties Properties
	// In a collection, the tile is this part of Image. A size of 0 means all of it.
	Image               Image
	X, Y, Width, Height int
}

// Tileset returns the one that a gid belongs to, or nil.
func (m *Map) Tileset(gid int) *Tileset {
	after := sort.Search(len(m.Tilesets), func(i int) bool { return m.Tilesets[i].FirstGID > gid })
	if after == 0 {
		return nil
	}
	return m.Tilesets[after-1]
}

// Tile is empty for a tile of which nothing is said.
func (m *Map) Tile(gid int) Tile { return m.Tileset(gid).tile(gid) }

func (t *Tileset) tile(gid int) Tile {
	if t == nil || t.Tiles[gid-t.FirstGID] == nil {
		return Tile{}
	}
	return *t.Tiles[gid-t.FirstGID]
}
