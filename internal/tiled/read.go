package tiled

import (
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"slices"

	"github.com/ncsrun/ncs/spatial"
)

const (
	// maxTiles bounds the cells of all layers together, so that a small file cannot unpack without end.
	maxTiles = 1 << 27
	// maxDepth bounds groups within groups.
	maxDepth = 64
)

type mapElement struct {
	XMLName     xml.Name          `json:"-"`
	Type        string            `xml:"-"`
	Orientation string            `xml:"orientation,attr"`
	Infinite    bool              `xml:"infinite,attr"`
	Width       int               `xml:"width,attr"`
	Height      int               `xml:"height,attr"`
	TileWidth   int               `xml:"tilewidth,attr"`
	TileHeight  int               `xml:"tileheight,attr"`
	Properties  []propertyElement `xml:"properties>property"`
	Tilesets    []tilesetElement  `xml:"tileset"`
	Layers      []layerElement    `xml:",any"`
}

type layerElement struct {
	XMLName    xml.Name          `json:"-"`
	Type       string            `xml:"-"`
	Name       string            `xml:"name,attr"`
	Width      int               `xml:"width,attr"`
	Height     int               `xml:"height,attr"`
	OffsetX    float64           `xml:"offsetx,attr"`
	OffsetY    float64           `xml:"offsety,attr"`
	Opacity    *float64          `xml:"opacity,attr"`
	Visible    *bool             `xml:"visible,attr"`
	Properties []propertyElement `xml:"properties>property"`
	Objects    []objectElement   `xml:"object"`
	Layers     []layerElement    `xml:",any"`

	Data dataElement `xml:"data"`
	// JSON has these beside the data, and XML on it.
	Encoding, Compression string `xml:"-"`
}

func (e *layerElement) hasTiles() bool { return e.kind() == "layer" || e.kind() == "tilelayer" }

// reader is one call of Read.
type reader struct {
	*Map
	read      ReadFile
	templates map[string]*template
	tilesets  map[string]*Tileset // the external ones, by path
}

// Read reads a map and the files that it names, images aside. An error starts with
// the name of a file.
func Read(name string, read ReadFile) (*Map, error) {
	var file mapElement
	if err := decode(read, name, "map", &file); err != nil {
		return nil, err
	}
	r := reader{
		Map:  &Map{Name: name, Width: file.Width, Height: file.Height, TileWidth: file.TileWidth, TileHeight: file.TileHeight},
		read: read, templates: map[string]*template{}, tilesets: map[string]*Tileset{},
	}
	if err := r.readMap(&file); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return r.Map, nil
}

func (r *reader) readMap(file *mapElement) (err error) {
	if err := file.check(); err != nil {
		return err
	}
	if r.Properties, err = readProperties(file.Properties); err != nil {
		return err
	}
	for i := range file.Tilesets {
		tileset, err := r.tileset(r.Name, &file.Tilesets[i])
		if err != nil {
			return err
		}
		r.Tilesets = append(r.Tilesets, tileset)
	}
	slices.SortStableFunc(r.Tilesets, func(a, b *Tileset) int { return cmp.Compare(a.FirstGID, b.FirstGID) })
	return r.addLayers(file.Layers, Layer{Visible: true, Opacity: 1})
}

func (e *mapElement) check() error {
	switch {
	case e.Orientation == "":
		return errors.New("this is not a Tiled map: it gives no orientation")
	case e.Orientation != "orthogonal":
		return fmt.Errorf("the map is %.40s, and only orthogonal maps can be read", e.Orientation)
	case e.Infinite:
		return errors.New("the map is infinite, and only finite maps can be read; clear Infinite in its properties")
	case e.TileWidth < 1 || e.TileHeight < 1:
		return fmt.Errorf("a tile needs at least one pixel, but the map's are %d by %d", e.TileWidth, e.TileHeight)
	}
	if _, err := spatial.NewCells[struct{}](e.Width, e.Height, false); err != nil {
		return err
	}
	if layers := countTileLayers(e.Layers); layers > maxTiles/(e.Width*e.Height) {
		return fmt.Errorf("%d layers of %d by %d are too large: the limit is %d cells in all", layers, e.Width, e.Height, maxTiles)
	}
	return nil
}

func countTileLayers(layers []layerElement) (count int) {
	for i := range layers {
		if count += countTileLayers(layers[i].Layers); layers[i].hasTiles() {
			count++
		}
	}
	return count
}

// addLayers takes what the enclosing groups pass down as a layer.
func (r *reader) addLayers(elements []layerElement, group Layer) (err error) {
	for i := range elements {
		e := &elements[i]
		layer := Layer{
			Name: e.Name, Groups: group.Groups, OffsetX: group.OffsetX + e.OffsetX, OffsetY: group.OffsetY + e.OffsetY,
			Visible: group.Visible && valueOr(e.Visible, true), Opacity: group.Opacity * valueOr(e.Opacity, 1),
		}
		switch {
		case e.kind() == "group" && len(group.Groups) == maxDepth:
			return fmt.Errorf("groups are nested more than %d deep", maxDepth)
		case e.kind() == "group":
			layer.Groups = append(slices.Clip(group.Groups), e.Name)
			err = r.addLayers(e.Layers, layer)
		case e.hasTiles() || e.kind() == "objectgroup":
			if err = r.addLayer(e, &layer); err != nil {
				err = fmt.Errorf("layer %.60q: %w", e.Name, err)
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (r *reader) addLayer(e *layerElement, layer *Layer) (err error) {
	r.Layers = append(r.Layers, layer)
	if layer.Properties, err = readProperties(e.Properties); err != nil {
		return err
	}
	if e.hasTiles() {
		if cmp.Or(e.Width, r.Width) != r.Width || cmp.Or(e.Height, r.Height) != r.Height {
			return fmt.Errorf("it is %d by %d, but the map is %d by %d", e.Width, e.Height, r.Width, r.Height)
		}
		e.Data.Encoding, e.Data.Compression = cmp.Or(e.Data.Encoding, e.Encoding), cmp.Or(e.Data.Compression, e.Compression)
		layer.Tiles, err = e.Data.cells(r.Width * r.Height)
		return err
	}
	for _, element := range e.Objects {
		object, err := r.object(element, layer)
		if err != nil {
			return fmt.Errorf("object %d: %w", element.ID, err)
		}
		layer.Objects = append(layer.Objects, object)
	}
	return nil
}

func valueOr[T any](given *T, otherwise T) T {
	if given == nil {
		return otherwise
	}
	return *given
}
