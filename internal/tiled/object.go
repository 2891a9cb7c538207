package tiled

import (
	"cmp"
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
)

// objectElement has pointers where an instance may leave a value to its template.
type objectElement struct {
	classed
	ID         int               `xml:"id,attr"`
	Template   string            `xml:"template,attr"`
	Name       *string           `xml:"name,attr"`
	GID        Cell              `xml:"gid,attr"`
	X          float64           `xml:"x,attr"`
	Y          float64           `xml:"y,attr"`
	Width      *float64          `xml:"width,attr"`
	Height     *float64          `xml:"height,attr"`
	Rotation   *float64          `xml:"rotation,attr"`
	Polygon    *outline          `xml:"polygon"`
	Polyline   *outline          `xml:"polyline"`
	Properties []propertyElement `xml:"properties>property"`
}

// outline is corners in pixels, from the object's position.
type outline struct {
	Points corners `xml:"points,attr"`
}

type corners []Point

// UnmarshalJSON takes a list of points.
func (o *outline) UnmarshalJSON(data []byte) error { return json.Unmarshal(data, &o.Points) }

// UnmarshalXMLAttr takes "x,y x,y ...".
func (c *corners) UnmarshalXMLAttr(attribute xml.Attr) error {
	for pair := range strings.FieldsSeq(attribute.Value) {
		first, second, _ := strings.Cut(pair, ",")
		x, xError := strconv.ParseFloat(first, 64)
		y, yError := strconv.ParseFloat(second, 64)
		if xError != nil || yError != nil {
			return fmt.Errorf("%.40q is not a point", pair)
		}
		*c = append(*c, Point{x, y})
	}
	return nil
}

type templateElement struct {
	XMLName xml.Name        `json:"-"`
	Type    string          `xml:"-"`
	Tileset *tilesetElement `xml:"tileset"`
	Object  objectElement   `xml:"object"`
}

// template is an object that others are instances of. Its gid counts in its own tileset.
type template struct {
	object     objectElement
	properties Properties
	tileset    *Tileset
}

func (r *reader) template(name string) (t *template, err error) {
	if name == "" {
		return &template{}, nil
	}
	if name = beside(r.Name, name); r.templates[name] != nil {
		return r.templates[name], nil
	}
	var file templateElement
	if err := decode(r.read, name, "template", &file); err != nil {
		return nil, err
	}
	t = &template{object: file.Object}
	if t.properties, err = readProperties(file.Object.Properties); err == nil && file.Tileset != nil {
		t.tileset, err = r.tileset(name, file.Tileset)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	r.templates[name] = t
	return t, nil
}

// renumbered is a template's tile by the map's numbers, or 0 if the map lacks its tileset.
func (r *reader) renumbered(t *template) Cell {
	for _, tileset := range r.Tilesets {
		if t.tileset != nil && tileset.source != "" && tileset.source == t.tileset.source {
			return t.object.GID + Cell(tileset.FirstGID-t.tileset.FirstGID)
		}
	}
	return 0
}

func (r *reader) object(e objectElement, layer *Layer) (Object, error) {
	t, err := r.template(e.Template)
	if err != nil {
		return Object{}, err
	}
	own, err := readProperties(e.Properties)
	if err != nil {
		return Object{}, err
	}
	base, cell, gid, tileset := &t.object, e.GID, e.GID.GID(), r.Tileset(e.GID.GID())
	if gid == 0 && base.GID != 0 {
		cell, gid, tileset = r.renumbered(t), base.GID.GID(), t.tileset
	}
	tile := tileset.tile(gid)
	x, y := e.X+layer.OffsetX, e.Y+layer.OffsetY
	width, height := valueOr(cmp.Or(e.Width, base.Width), 0), valueOr(cmp.Or(e.Height, base.Height), 0)
	if tileset != nil {
		width = cmp.Or(width, float64(cmp.Or(tile.Width, tileset.TileWidth)))
		height = cmp.Or(height, float64(cmp.Or(tile.Height, tileset.TileHeight)))
	}
	if anchor := tileset.anchor(); gid != 0 {
		x, y = x-float64(anchor.X*width), y-float64(anchor.Y*height)
	}
	cellWidth, cellHeight := float64(r.TileWidth), float64(r.TileHeight)
	object := Object{
		ID: e.ID, Name: valueOr(cmp.Or(e.Name, base.Name), ""), Class: cmp.Or(e.Class, e.Type, base.Class, base.Type, tile.Class),
		Properties: tile.Properties.overriddenBy(t.properties).overriddenBy(own), Tile: cell,
		X: x / cellWidth, Y: y / cellHeight, Width: width / cellWidth, Height: height / cellHeight,
		Rotation: valueOr(cmp.Or(e.Rotation, base.Rotation), 0),
	}
	sum := x + y + width + height + object.Rotation
	for _, corner := range cmp.Or(e.Polygon, e.Polyline, base.Polygon, base.Polyline, &outline{}).Points {
		object.Points, sum = append(object.Points, Point{(x + corner.X) / cellWidth, (y + corner.Y) / cellHeight}), sum+corner.X+corner.Y
	}
	if math.IsNaN(sum) || math.IsInf(sum, 0) {
		return Object{}, errors.New("its position or size is not a finite number")
	}
	return object, nil
}
