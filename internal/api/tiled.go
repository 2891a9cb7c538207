package api

import (
	"fmt"
	"maps"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/lua51/vm"
	"github.com/ncsrun/ncs/internal/plain"
	"github.com/ncsrun/ncs/internal/tiled"
)

var _ = provide(map[string]wrapper{"tiled": (*Module).tiled})

// mostUnusedTiles bounds the entries for tiles that the map neither uses nor describes.
const mostUnusedTiles = 1 << 16

func (m *Module) tiled(c call) int {
	level, err := tiled.Read(c.text(c.Get(1), "the path"), m.State.ReadFile)
	c.check(err)
	table := c.toLua(fields{
		"width": level.Width, "height": level.Height, "tile_width": level.TileWidth, "tile_height": level.TileHeight,
		"properties": level.Properties, "layers": m.layersByName(c, level),
	})
	table.RawSetString("tiles", c.tilesTable(level))
	return c.result(table)
}

type fields = map[string]any

func (c call) toLua(value fields) *lua.LTable {
	table, err := plain.FromGo(value)
	c.check(err)
	return table.(*lua.LTable)
}

// tilesTable has an entry for every tile, so that a script can index it by any gid of a layer.
func (c call) tilesTable(level *tiled.Map) *lua.LTable {
	gids := map[int]bool{}
	for _, tileset := range level.Tilesets {
		for id := 0; id < tileset.Count && len(gids) < mostUnusedTiles && tileset.Image.Path != ""; id++ {
			gids[tileset.FirstGID+id] = true
		}
		for id := range tileset.Tiles {
			gids[tileset.FirstGID+id] = true
		}
	}
	for _, layer := range level.Layers {
		for i, cell := range layer.Tiles {
			if i == 0 || cell != layer.Tiles[i-1] {
				gids[cell.GID()] = true
			}
		}
		for _, object := range layer.Objects {
			gids[object.Tile.GID()] = true
		}
	}
	delete(gids, 0)
	table := plain.NewTable(0, 0)
	for _, gid := range slices.Sorted(maps.Keys(gids)) {
		tile := level.Tile(gid)
		vm.Store(table, lua.LNumber(gid), c.toLua(fields{"class": tile.Class, "properties": tile.Properties}))
	}
	return table
}

// layersByName gives a name to the topmost layer that has it. Layers that share one also go by their paths.
func (m *Module) layersByName(c call, level *tiled.Map) fields {
	byName, counts := fields{}, map[string]int{}
	for _, layer := range level.Layers {
		if counts[layer.Name]++; counts[layer.Name] == 2 {
			m.warnOfTwins(c, level.Name, layer)
		}
	}
	for _, layer := range level.Layers {
		if byName[layer.Name] = layerFields(layer); counts[layer.Name] > 1 {
			byName[layer.Path()] = byName[layer.Name]
		}
	}
	return byName
}

func (m *Module) warnOfTwins(c call, file string, layer *tiled.Layer) {
	warning := fmt.Sprintf(`%s: %s has several layers named %q. That name gives the topmost; rename the others, or reach one in a group as "Group/%s"`,
		c.position(), file, layer.Name, layer.Name)
	if m.world == nil {
		m.warnings = append(m.warnings, warning)
	} else {
		m.Warn(warning)
	}
}

func layerFields(layer *tiled.Layer) fields {
	if layer.Tiles != nil {
		gids := make([]int32, len(layer.Tiles))
		for i, cell := range layer.Tiles {
			gids[i] = int32(cell.GID())
		}
		return fields{"tiles": gids, "properties": layer.Properties}
	}
	var objects []fields
	for _, o := range layer.Objects {
		object := fields{
			"id": o.ID, "name": o.Name, "class": o.Class, "properties": o.Properties,
			"x": o.X, "y": o.Y, "width": o.Width, "height": o.Height, "rotation": o.Rotation,
		}
		if o.Tile.GID() != 0 {
			object["gid"] = o.Tile.GID()
		}
		var points []fields
		for _, point := range o.Points {
			points = append(points, fields{"x": point.X, "y": point.Y})
		}
		if points != nil {
			object["points"] = points
		}
		objects = append(objects, object)
	}
	return fields{"objects": objects, "properties": layer.Properties}
}
