package picture

import (
	"math"

	"github.com/ncsrun/ncs/display"
	"github.com/ncsrun/ncs/internal/scene"
	"github.com/ncsrun/ncs/internal/tiled"
)

// turns has Tiled's flips as a mirroring and quarter turns, by their three bits.
var turns = [8]struct {
	flip     bool
	quarters float32
}{{false, 0}, {true, -1}, {true, 2}, {false, -1}, {true, 0}, {false, 1}, {false, 2}, {true, 1}}

// mostTiles bounds one layer of a map. When more are in view they are specks,
// and each that is listed is enlarged to stand for its neighbours.
const mostTiles = 1 << 18

func (b *Builder) addTiles(layer *scene.Layer) {
	if clear(b.tiles); b.tiles == nil {
		b.tiles = map[int]uint32{}
	}
	list, level, view, reach := &b.list, layer.Tiles.Map, b.request.View, layer.Tiles.Reach
	across, down := 1/float64(level.TileWidth), 1/float64(level.TileHeight) // a pixel, in cells
	for _, tiles := range layer.Tiles.Layers {
		left, top := tiles.OffsetX*across, tiles.OffsetY*down
		window := windowOf(Box{
			Left: view.Left - left - reach, Top: view.Top - top - reach, Right: view.Right - left + reach, Bottom: view.Bottom - top + reach,
		}, level.Width, level.Height, 1)
		step := max(int(math.Ceil(math.Sqrt(float64(window.Dx()*window.Dy())/float64(min(b.request.Enough, mostTiles))))), 1)
		tint := withOpacity(layer.Color, tiles.Opacity)
		for y := window.Min.Y / step * step; y < window.Max.Y; y += step {
			for x := window.Min.X / step * step; x < window.Max.X; x += step {
				cell := tiles.Tiles[y*level.Width+x]
				art, drawn := layer.Tiles.Art[cell.GID()]
				if !drawn {
					continue
				}
				index, listed := b.tiles[cell.GID()]
				if !listed {
					index, list.Sprites = uint32(len(list.Sprites)), append(list.Sprites, art.Sprite)
					b.tiles[cell.GID()] = index
				}
				pixels, turn := art.Rect.Size().Mul(step), turns[cell/tiled.FlipDiagonal]
				sideways := cell&tiled.FlipDiagonal != 0
				if sideways {
					pixels.X, pixels.Y = pixels.Y, pixels.X
				}
				// A tile stands on the bottom left corner of its cell.
				width, height := float64(pixels.X)*across, float64(pixels.Y)*down
				item := display.Item{
					X: float64(x) + left + art.OffsetX*across + width/2, Y: float64(y+step) + top + art.OffsetY*down - height/2,
					Width: float32(width), Height: float32(height), Angle: turn.quarters * math.Pi / 2, Flip: turn.flip,
					Color: tint, Shape: display.Picture, Index: index,
				}
				if sideways {
					item.Width, item.Height = item.Height, item.Width
				}
				list.Items = append(list.Items, item)
			}
		}
	}
}
