package scene

import (
	"fmt"
	"image"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/ncsrun/ncs/display"
	"github.com/ncsrun/ncs/internal/tiled"
)

// Tiles is some tile layers of a Tiled map, with the art of each tile that they use.
type Tiles struct {
	Map    *tiled.Map
	Layers []*tiled.Layer
	Art    map[int]TileArt // by gid
	// Reach is how many cells a tile may stick out of its own.
	Reach float64
}

// TileArt is how one tile is drawn. A tile that has no picture has no art.
type TileArt struct {
	display.Sprite
	// Offset moves it, in the map's pixels.
	OffsetX, OffsetY float64
}

// ReadTiles reads a map and its images. Without names it takes the visible tile
// layers. A layer that is named is drawn even if hidden, unlike the layers of a named group.
func ReadTiles(path string, names []string, read ReadFile) (*Tiles, error) {
	level, err := tiled.Read(path, read)
	if err != nil {
		return nil, err
	}
	var named []*tiled.Layer
	for _, name := range names {
		layers, err := level.TileLayers(name)
		if err != nil {
			return nil, err
		}
		named = append(named, slices.DeleteFunc(layers, func(l *tiled.Layer) bool { return !l.Visible && l.Name != name && l.Path() != name })...)
	}
	t, images := &Tiles{Map: level, Art: map[int]TileArt{}}, map[tiled.Image]*display.Image{}
	seen := map[int]bool{0: true}
	for _, layer := range level.Layers {
		if layer.Tiles == nil || !slices.Contains(named, layer) && (len(names) > 0 || !layer.Visible) {
			continue
		}
		t.Layers = append(t.Layers, layer)
		for i, cell := range layer.Tiles {
			if i > 0 && cell == layer.Tiles[i-1] || seen[cell.GID()] {
				continue
			}
			seen[cell.GID()] = true
			if err := t.addArt(cell.GID(), images, read); err != nil {
				return nil, fmt.Errorf("%s: %w", path, err)
			}
		}
	}
	return t, nil
}

func (t *Tiles) addArt(gid int, images map[tiled.Image]*display.Image, read ReadFile) (err error) {
	set := t.Map.Tileset(gid)
	if set == nil {
		return nil
	}
	tile, file := t.Map.Tile(gid), set.Image
	if file.Path == "" {
		file = tile.Image
	}
	if file.Path == "" {
		return nil
	}
	if images[file] == nil {
		if images[file], err = ReadImage(file.Path, read); err != nil {
			return fmt.Errorf("tileset %q: %w", set.Name, err)
		}
		images[file] = withoutColor(images[file], file.Transparent)
	}
	picture := images[file]
	area := picture.Pixels.Rect
	if set.Image.Path != "" {
		across, down := set.TileWidth+set.Spacing, set.TileHeight+set.Spacing
		columns, id := set.Columns, gid-set.FirstGID
		if columns < 1 {
			columns = max((area.Dx()-set.Margin+set.Spacing)/max(across, 1), 1)
		}
		area = image.Rect(0, 0, set.TileWidth, set.TileHeight).Add(image.Pt(set.Margin+id%columns*across, set.Margin+id/columns*down))
	} else if tile.Width > 0 && tile.Height > 0 {
		area = image.Rect(tile.X, tile.Y, tile.X+tile.Width, tile.Y+tile.Height)
	}
	if area = area.Intersect(picture.Pixels.Rect); !area.Empty() {
		t.Art[gid] = TileArt{display.Sprite{Image: picture, Rect: area}, set.OffsetX, set.OffsetY}
		pixels := float64(max(area.Dx(), area.Dy())) + max(set.OffsetX, -set.OffsetX, set.OffsetY, -set.OffsetY)
		t.Reach = max(t.Reach, pixels/float64(min(t.Map.TileWidth, t.Map.TileHeight))-1)
	}
	return nil
}

// withoutColor makes the pixels of one colour, given as rrggbb, transparent.
func withoutColor(picture *display.Image, digits string) *display.Image {
	key, given := ParseColor("#" + digits)
	if !given {
		return picture
	}
	pixels := *picture.Pixels
	pixels.Pix = slices.Clone(pixels.Pix)
	for pixel := range slices.Chunk(pixels.Pix, 4) {
		if pixel[0] == key.R && pixel[1] == key.G && pixel[2] == key.B {
			clear(pixel)
		}
	}
	return &display.Image{Pixels: &pixels, Digest: xxh3.HashStringSeed(digits, picture.Digest)}
}
