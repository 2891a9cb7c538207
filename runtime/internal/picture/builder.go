package picture

import (
	"math"
	"strings"
	"unicode/utf8"

	"github.com/ncsrun/ncs/display"
	"github.com/ncsrun/ncs/ecs"
	"github.com/ncsrun/ncs/internal/scene"
)

// Scene is all that a list is built from. It holds until the world next changes.
type Scene struct {
	Layers []scene.Layer
	Stage  *scene.Stage
	Assets *scene.Assets
}

// Aspect is the width of a camera's view over its height.
const Aspect = 16.0 / 9

// CameraView returns what the script's camera sees on a screen of some aspect, if there is a camera.
func (s Scene) CameraView(aspect float64) (view Box, chosen bool) {
	camera := s.Stage.Show.Camera
	if !camera.Valid() {
		return view, false
	}
	across := min(camera.Width, farthest) / 2
	down := across / aspect
	return Box{Left: camera.X - across, Top: camera.Y - down, Right: camera.X + across, Bottom: camera.Y + down}, true
}

// Request says which part of a scene to list, and how much of it.
type Request struct {
	View Box
	// Screen is what the overlay is laid over, and becomes the list's view. If it is
	// zero, that is the camera's view, or View without a camera.
	Screen Box
	// Pixel is a pixel's width in the world. Unless it is 0, small things are enlarged until they show.
	Pixel float64
	// A layer stops at about Enough items, or after Effort rows, with an even sample. 0 is no limit.
	Enough, Effort int

	// drain, if set, is given a layer's items piece by piece, and the list keeps none.
	drain func(list *display.List, layer int)
}

// Span is one layer's part of a list: the items from the End of the span before it.
type Span struct {
	Layer *scene.Layer
	End   int
	// InView is an estimate if it exceeds the number of items.
	InView int
}

// Builder makes display lists. Each one reuses the memory of the last, so that
// a steady game allocates nothing.
type Builder struct {
	// Spans cuts the latest list into layers. What follows the last is the overlay.
	Spans []Span

	list    display.List
	text    []byte
	request Request

	rows    layerRows
	sheets  map[string]sheet // of the layer at hand, by path
	tiles   map[int]uint32   // the sprite of each gid in the layer at hand
	rasters map[string]*raster
	// fallback is the layer of a script without any, for as long as its assets and its world stay.
	fallback []scene.Layer
	assets   *scene.Assets
	world    *ecs.World

	listener
}

// Scene looks at a running script. One without layers shows the first component that has x and y.
func (b *Builder) Scene(lens scene.Lens, world *ecs.World, stage *scene.Stage) Scene {
	s := Scene{lens.Layers(), stage, lens.Assets()}
	if s.Assets != b.assets || world != b.world {
		b.assets, b.world, b.fallback = s.Assets, world, nil
		clear(b.rasters)
	}
	if len(s.Layers) == 0 {
		b.fallback = OrDefault(b.fallback, world)
		s.Layers = b.fallback
	}
	return s
}

// Extent finds the box around all layers, reading about effort rows of each at most.
// It reports whether there is anything in it.
func (b *Builder) Extent(s Scene, effort int) (bounds Box, found bool) {
	bounds = nowhere
	for i := range s.Layers {
		if width, height, isGround := groundSize(&s.Layers[i]); isGround {
			bounds = join(bounds, Box{Right: float64(width), Bottom: float64(height)})
		} else {
			b.rows.gather(&s.Layers[i])
			bounds = join(bounds, b.rows.survey(effort))
		}
	}
	return bounds, !empty(bounds)
}

// groundSize is the size in cells of a layer that has no entities.
func groundSize(layer *scene.Layer) (width, height int, isGround bool) {
	switch {
	case layer.Grid != nil:
		return layer.Grid.Width(), layer.Grid.Height(), true
	case layer.Cells != nil:
		return layer.Cells.Width, layer.Cells.Height, true
	case layer.Tiles != nil:
		return layer.Tiles.Map.Width, layer.Tiles.Map.Height, true
	}
	return 0, 0, false
}

// Build lists what is in view. The list holds until the next call. O(rows read + cells in view).
func (b *Builder) Build(s Scene, request Request) *display.List {
	for _, limit := range []*int{&request.Enough, &request.Effort} {
		if *limit == 0 {
			*limit = math.MaxInt
		}
	}
	list := &b.list
	*list = display.List{Items: list.Items[:0], Sprites: list.Sprites[:0], Texts: list.Texts[:0], Sounds: list.Sounds[:0]}
	b.request, b.Spans, b.text = request, b.Spans[:0], b.text[:0]
	if list.View, list.Camera = s.CameraView(Aspect); request.Screen != (Box{}) {
		list.View = request.Screen
	} else if !list.Camera {
		list.View = request.View
	}
	for i := range s.Layers {
		layer, start, inView := &s.Layers[i], len(list.Items), 0
		switch {
		case layer.Tiles != nil:
			b.addTiles(layer)
		case layer.Query == nil:
			b.addRaster(layer)
		default:
			inView = b.addEntities(layer, s.Assets)
		}
		inView = max(inView, len(list.Items)-start)
		b.drain(0)
		b.Spans = append(b.Spans, Span{layer, len(list.Items), inView})
	}
	b.addOverlay(s.Stage.Show.Overlay)
	b.drain(0)
	return list
}

// drain hands on the items so far, if they are wanted piece by piece and there are more than least.
func (b *Builder) drain(least int) {
	if list := &b.list; b.request.drain != nil && len(list.Items) > least {
		b.request.drain(list, len(b.Spans))
		list.Items, list.Texts, b.text = list.Items[:0], list.Texts[:0], b.text[:0]
	}
}

func (b *Builder) addOverlay(widgets []scene.Widget) {
	screen := b.list.View
	width, height := screen.Right-screen.Left, screen.Bottom-screen.Top
	for i := range widgets {
		w := &widgets[i]
		if w.Text == "" {
			// Cut to the view, which the inspector may show the surroundings of.
			left, top, right, bottom := max(w.X, 0), max(w.Y, 0), min(w.X+w.Width, 1), min(w.Y+w.Height, 1)
			b.list.Items = append(b.list.Items, display.Item{
				X: screen.Left + (left+right)/2*width, Y: screen.Top + (top+bottom)/2*height,
				Width: float32((right - left) * width), Height: float32((bottom - top) * height), Color: w.Color, Shape: display.Square,
			})
		} else if size := min(w.Height, 2); max(math.Abs(w.X), math.Abs(w.Y)) < 1e6 {
			first := display.Item{X: screen.Left + w.X*width, Y: screen.Top + (w.Y+size/2)*height, Height: float32(size * height), Color: w.Color}
			b.addLines(first, w.Text, w.Align)
		}
	}
}

const (
	// lineSpacing is in font sizes.
	lineSpacing = 1.2
	// Text beyond these is cut off. No screen could show it.
	longestLine, mostLines = 1024, 256
)

// addLines adds a label for each line of a text, downwards from the first.
func (b *Builder) addLines(item display.Item, text string, align float32) {
	for lines := 0; text != "" && lines < mostLines; lines++ {
		var line string
		line, text, _ = strings.Cut(text, "\n")
		start := len(b.text)
		for _, char := range line[:min(len(line), longestLine)] {
			if char == '\t' {
				b.text = append(b.text, "    "...)
			} else if char >= ' ' {
				b.text = utf8.AppendRune(b.text, char)
			}
		}
		b.addLabel(item, start, align)
		item.Y += lineSpacing * float64(item.Height)
	}
}

// addLabel adds a label of the text that has been written since start.
func (b *Builder) addLabel(item display.Item, start int, align float32) {
	if list, end := &b.list, len(b.text); end > start {
		item.Shape, item.Index = display.Label, uint32(len(list.Texts))
		list.Items, list.Texts = append(list.Items, item), append(list.Texts, display.Text{Line: b.text[start:end:end], Align: align})
	}
}
