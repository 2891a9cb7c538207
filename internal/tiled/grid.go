package tiled

import (
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/ncsrun/ncs/internal/spell"
	"github.com/ncsrun/ncs/spatial"
)

// IsMap tells a Tiled map's file by its extension.
func IsMap(name string) bool {
	return slices.Contains([]string{".tmx", ".tmj", ".json"}, strings.ToLower(path.Ext(name)))
}

// Path is the layer's name after those of its groups, with slashes between.
func (l *Layer) Path() string { return strings.Join(append(slices.Clip(l.Groups), l.Name), "/") }

// TileLayers returns those with a name or Path, or in a group of that name. It is an error if there is none.
func (m *Map) TileLayers(name string) (found []*Layer, err error) {
	var names []string
	for _, layer := range m.Layers {
		named := layer.Name == name || layer.Path() == name
		switch {
		case layer.Tiles == nil && named:
			err = fmt.Errorf("%s: the layer %q holds objects, not tiles", m.Name, name)
		case layer.Tiles == nil:
		case named || slices.Contains(layer.Groups, name):
			found = append(found, layer)
		default:
			names = append(names, layer.Name)
		}
	}
	switch {
	case len(found) > 0:
		return found, nil
	case err != nil:
		return nil, err
	}
	return nil, fmt.Errorf("%s has no tile layer %q%s", m.Name, name, spell.Hint(name, names))
}

// Source is the map as a grid, whose characters are '#' and '.'. A cell with a
// tile in one of the named layers is a wall. A cell costs what the topmost of its
// tiles with the property "cost" says. Hidden layers count like any other.
func (m *Map) Source(walls []string) (*spatial.Source, error) {
	chars := slices.Repeat([]byte{'.'}, m.Width*m.Height)
	for _, name := range walls {
		layers, err := m.TileLayers(name)
		if err != nil {
			return nil, err
		}
		for _, layer := range layers {
			for i, cell := range layer.Tiles {
				if cell.GID() != 0 {
					chars[i] = '#'
				}
			}
		}
	}
	var rows []string
	for row := range slices.Chunk(chars, m.Width) {
		rows = append(rows, string(row))
	}
	source, err := spatial.FromRows(rows)
	if err != nil {
		return nil, err
	}
	costs, err := m.costs(chars)
	if err != nil {
		return nil, err
	}
	return source.WithCellCosts(costs)
}

// costs overlooks a bad cost in a wall, where designers write 0 or -1 for "no way".
func (m *Map) costs(chars []byte) ([]float64, error) {
	costs := make([]float64, len(chars))
	for _, layer := range slices.Backward(m.Layers) {
		gid, given := 0, any(nil)
		for i, cell := range layer.Tiles {
			if cell.GID() != gid {
				gid, given = cell.GID(), m.Tile(cell.GID()).Properties["cost"]
			}
			if given == nil || costs[i] != 0 {
				continue
			}
			cost, _ := given.(float64)
			if text, isText := given.(string); isText { // the type that a new property has
				cost, _ = strconv.ParseFloat(strings.TrimSpace(text), 64)
			}
			if cost > 0 && cost <= spatial.MaxCost {
				costs[i] = cost
			} else if tileset := m.Tileset(gid); chars[i] == '.' {
				return nil, fmt.Errorf("%s: the cost of tile %d of the tileset %q must be a number above 0 and at most 1e9, not %.40q",
					m.Name, gid-tileset.FirstGID, tileset.Name, fmt.Sprint(given))
			}
		}
	}
	for i, cost := range costs {
		if cost == 0 {
			costs[i] = 1
		}
	}
	return costs, nil
}
