package tiled

import (
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"strings"
)

type tilesetElement struct {
	XMLName         xml.Name `json:"-"`
	Type            string   `xml:"-"`
	FirstGID        int      `xml:"firstgid,attr"`
	Source          string   `xml:"source,attr"`
	Name            string   `xml:"name,attr"`
	TileWidth       int      `xml:"tilewidth,attr"`
	TileHeight      int      `xml:"tileheight,attr"`
	Margin          int      `xml:"margin,attr"`
	Spacing         int      `xml:"spacing,attr"`
	TileCount       int      `xml:"tilecount,attr"`
	Columns         int      `xml:"columns,attr"`
	ObjectAlignment string   `xml:"objectalignment,attr"`
	TileOffset      struct {
		X float64 `xml:"x,attr"`
		Y float64 `xml:"y,attr"`
	} `xml:"tileoffset"`
	Image            imageElement  `xml:"image"`
	TransparentColor string        `xml:"-"`
	Tiles            []tileElement `xml:"tile"`
}

type tileElement struct {
	classed
	ID                      int               `xml:"id,attr"`
	X                       int               `xml:"x,attr"`
	Y                       int               `xml:"y,attr"`
	Width                   int               `xml:"width,attr"`
	Height                  int               `xml:"height,attr"`
	Image                   imageElement      `xml:"image"`
	ImageWidth, ImageHeight int               `xml:"-"`
	Properties              []propertyElement `xml:"properties>property"`
}

// tileset reads one that the file from embeds or names.
func (r *reader) tileset(from string, e *tilesetElement) (*Tileset, error) {
	if e.FirstGID < 1 || e.FirstGID != Cell(e.FirstGID).GID() {
		return nil, fmt.Errorf("the tileset %.60q cannot start at tile %d", cmp.Or(e.Name, e.Source), e.FirstGID)
	}
	if e.Source == "" {
		return e.convert(from)
	}
	source := beside(from, e.Source)
	if r.tilesets[source] == nil {
		var file tilesetElement
		if err := decode(r.read, source, "tileset", &file); err != nil {
			return nil, err
		}
		tileset, err := file.convert(source)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", source, err)
		}
		r.tilesets[source] = tileset
	}
	numbered := *r.tilesets[source]
	numbered.FirstGID, numbered.source = e.FirstGID, source
	return &numbered, nil
}

func (e *tilesetElement) convert(file string) (*Tileset, error) {
	if min(e.TileWidth, e.TileHeight, e.Margin, e.Spacing, e.TileCount, e.Columns) < 0 {
		return nil, fmt.Errorf("the tileset %.60q has a size below 0", e.Name)
	}
	e.Image.Trans = cmp.Or(e.Image.Trans, e.TransparentColor)
	t := &Tileset{
		Name: e.Name, FirstGID: e.FirstGID, Count: e.TileCount, Tiles: map[int]*Tile{}, Image: e.Image.convert(file),
		TileWidth: e.TileWidth, TileHeight: e.TileHeight, Margin: e.Margin, Spacing: e.Spacing, Columns: e.Columns,
		OffsetX: e.TileOffset.X, OffsetY: e.TileOffset.Y, alignment: e.ObjectAlignment,
	}
	for _, tile := range e.Tiles {
		properties, err := readProperties(tile.Properties)
		if err == nil && tile.ID != Cell(tile.ID).GID() {
			err = errors.New("no tile can have this id")
		}
		if err != nil {
			return nil, fmt.Errorf("tile %d of the tileset %.60q: %w", tile.ID, e.Name, err)
		}
		t.Tiles[tile.ID] = &Tile{
			Class: cmp.Or(tile.Class, tile.Type), Properties: properties, Image: tile.Image.convert(file), X: tile.X, Y: tile.Y,
			Width: cmp.Or(tile.Width, tile.Image.Width, tile.ImageWidth), Height: cmp.Or(tile.Height, tile.Image.Height, tile.ImageHeight),
		}
	}
	return t, nil
}

func (e imageElement) convert(file string) Image {
	return Image{Path: beside(file, e.Source), Transparent: strings.TrimPrefix(e.Trans, "#")}
}

// anchor is the point by which the tileset's objects are placed, as shares of
// their width and height from the top left.
func (t *Tileset) anchor() Point {
	if t != nil {
		if anchor, known := anchors[t.alignment]; known {
			return anchor
		}
	}
	return anchors["bottomleft"]
}

var anchors = map[string]Point{
	"topleft": {0, 0}, "top": {0.5, 0}, "topright": {1, 0},
	"left": {0, 0.5}, "center": {0.5, 0.5}, "right": {1, 0.5},
	"bottomleft": {0, 1}, "bottom": {0.5, 1}, "bottomright": {1, 1},
}
