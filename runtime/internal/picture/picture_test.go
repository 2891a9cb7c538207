package picture

import (
	"encoding/binary"
	"image/color"
	"math"
	"testing"

	"github.com/ncsrun/ncs/arena"
	"github.com/ncsrun/ncs/ecs"
	"github.com/ncsrun/ncs/internal/scene"
	"github.com/ncsrun/ncs/spatial"
)

type (
	place struct {
		X    float64
		Y    float32
		Heat float64
		Team uint8 `ecs:",enum=red|wolves"`
		Coat string
	}
	tag struct{}
)

// layerOf spawns the places into two tables, and returns the default layer.
func layerOf(t *testing.T, places ...place) (*ecs.World, []scene.Layer) {
	world := ecs.NewWorld()
	tags, component := ecs.MustRegister[tag](world), ecs.MustRegister[place](world)
	for i, p := range places {
		if _, err := world.Spawn([]ecs.Value{component.Value(p), tags.Value(tag{})}[:1+i%3/2]...); err != nil {
			t.Fatal(err)
		}
	}
	return world, OrDefault(nil, world)
}

func line(count int) (places []place) {
	for i := range count {
		places = append(places, place{X: float64(i)})
	}
	return places
}

func abscissas(frame Frame) (xs []float64) {
	for marks := frame.Layers[0].Marks; len(marks) > 0; marks = marks[MarkBytes:] {
		xs = append(xs, frame.Origin[0]+float64(math.Float32frombits(binary.LittleEndian.Uint32(marks))))
	}
	return xs
}

func TestALargeLayerGivesABoundedFairSample(t *testing.T) {
	const count = 300_001
	_, layers := layerOf(t, line(count)...)
	frame := new(Camera).Take(layers, Box{Left: 0, Top: -1, Right: count, Bottom: 1}, math.MaxInt, 0)
	xs, tenths := abscissas(frame), [10]int{}
	if len(xs) < layerMarks || len(xs) > layerMarks+2*sweepRows || frame.Layers[0].InView != count {
		t.Fatalf("%d marks stand for %d", len(xs), frame.Layers[0].InView)
	}
	for _, x := range xs {
		tenths[int(x*10/count)]++
	}
	for _, marks := range tenths {
		if share := float64(marks) / float64(len(xs)); share < 0.09 || share > 0.11 {
			t.Fatalf("the tenths of the line got %v", tenths)
		}
	}
}

func TestZoomingInFindsEachEntityOnceUnlessEffortRunsOut(t *testing.T) {
	_, layers := layerOf(t, line(100_003)...)
	view, seen := Box{Left: 5000, Top: -1, Right: 5999, Bottom: 1}, map[float64]bool{}
	xs := abscissas(new(Camera).Take(layers, view, math.MaxInt, 0))
	for _, x := range xs {
		seen[x] = true
	}
	if len(xs) != 1000 || len(seen) != 1000 {
		t.Errorf("%d marks, %d of them distinct, want 1000", len(xs), len(seen))
	}
	if hasty := len(abscissas(new(Camera).Take(layers, view, 100_000, 2))); hasty < 200 || hasty > 300 {
		t.Errorf("a quarter of the effort found %d", hasty)
	}
}

func TestArenaAndSampleNarrowALayer(t *testing.T) {
	world, layers := layerOf(t, line(50)...)
	members, _ := arena.Attach(world, arena.DefaultConfig(), nil)
	stranger, _ := world.Spawn()
	members.RegisterBatch([]ecs.Entity{world.EntityAt(7), stranger, world.EntityAt(9)})
	layers[0].Arena = members
	if xs := abscissas(new(Camera).Take(layers, Everywhere, math.MaxInt, 0)); len(xs) != 2 || xs[0] != 7 || xs[1] != 9 {
		t.Errorf("the arena gave %v", xs)
	}
	layers[0].Arena, layers[0].Most = nil, 5
	if xs := abscissas(new(Camera).Take(layers, Everywhere, math.MaxInt, 0)); len(xs) != 5 {
		t.Errorf("the sample gave %v", xs)
	}
}

func TestColoursFollowAField(t *testing.T) {
	_, layers := layerOf(t, place{Heat: -5, Coat: "#123"}, place{X: 10, Heat: 5, Team: 1, Coat: "lime"})
	layer := &layers[0]
	layer.Size, layer.Shape = 2, "square"
	for field, want := range map[int][2]color.NRGBA{
		2: {rampStops[0], rampStops[3]}, 3: {{255, 96, 96, 255}, scene.Palette(1)}, 4: {{0x11, 0x22, 0x33, 255}, {0, 255, 0, 255}},
	} {
		layer.ColorBy = scene.Field{Component: layer.X.Component, Number: field}
		drawn := render(t.Context(), Scene{Layers: layers, Stage: new(scene.Stage)})
		middle := drawn.Rect.Dy() / 2
		if got := [2]color.NRGBA{drawn.NRGBAAt(50, middle), drawn.NRGBAAt(longSide-50, middle)}; got != want || drawn.NRGBAAt(longSide/2, middle) != scene.Ground {
			t.Errorf("field %d gave %v, want %v", field, got, want)
		}
	}
}

func TestEveryShapeIsDrawnEvenAmongWildCoordinates(t *testing.T) {
	_, layers := layerOf(t, place{X: math.NaN()}, place{X: math.Inf(1)}, place{X: 1e300}, place{X: 3, Y: 4})
	areas := map[int]string{}
	for _, shape := range scene.Shapes {
		layers[0].Shape, layers[0].Size = shape, 1
		drawn, area := render(t.Context(), Scene{Layers: layers, Stage: new(scene.Stage)}), 0
		for i := 0; i < len(drawn.Pix); i += 4 {
			if drawn.Pix[i] != scene.Ground.R {
				area += 1 + i/drawn.Stride // weighted by row, which tells a triangle from a diamond
			}
		}
		if area == 0 || areas[area] != "" {
			t.Errorf("%s is blank, or looks like %q", shape, areas[area])
		}
		areas[area] = shape
	}
}

func TestADenseLayerOfLargeMarksIsDrawnWithoutGaps(t *testing.T) {
	_, layers := layerOf(t, line(3*denseRows)...)
	layers[0].Size = denseRows
	drawn := render(t.Context(), Scene{Layers: layers, Stage: new(scene.Stage)})
	for x := 2 * margin; x < longSide-200; x++ {
		if got := drawn.NRGBAAt(x, drawn.Rect.Dy()/2); got != layers[0].Color {
			t.Fatalf("pixel %d is %v", x, got)
		}
	}
}

func TestAGridShowsItsWalls(t *testing.T) {
	source, _ := spatial.FromRows([]string{".#", ".."})
	grid, red := spatial.NewGrid(source), color.NRGBA{255, 0, 0, 255}
	layers := []scene.Layer{{Grid: grid, Color: red}}
	if drawn := render(t.Context(), Scene{Layers: layers, Stage: new(scene.Stage)}); drawn.NRGBAAt(800, 200) != red || drawn.NRGBAAt(200, 800) != mix(scene.Ground, red, floorOpacity) {
		t.Error("the wall is not at the top right")
	}
	before := new(Camera).Take(layers, Everywhere, 1, 0).Layers[0].Grid
	if err := grid.SetWalkable(0, 1, false); err != nil {
		t.Fatal(err)
	}
	if walls := CellsOf(grid).Walls[0]; walls != 0b0110 || new(Camera).Take(layers, Everywhere, 1, 0).Layers[0].Grid == before {
		t.Errorf("the edit does not show: walls %04b", walls)
	}
}
