package tiled

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"compress/zlib"
	"encoding/base64"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/unicode"

	"github.com/ncsrun/ncs/spatial"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func sample(name string) string { return string(must(os.ReadFile("testdata/" + name))) }

// readText reads a map that stands beside the files of testdata.
func readText(text string) (*Map, error) {
	return Read("level", func(name string) ([]byte, error) {
		if name == "level" {
			return []byte(text), nil
		}
		if !strings.HasPrefix(name, "parts/") {
			return nil, fmt.Errorf("cannot open %s", name)
		}
		return os.ReadFile("testdata/" + name)
	})
}

func expect(t *testing.T, got, want any) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

func TestALevelWithEveryPart(t *testing.T) {
	m := must(readText(sample("level.tmx")))
	expect(t, m.Properties, Properties{"story": "One line,\nand another", "rules": Properties{"lives": 3.0}, "waves": []any{2.0, "boss"}})
	expect(t, len(m.Layers), 4)
	expect(t, m.Layers[0].Tiles, []Cell{1, 2, 2, 2 | FlipHorizontal, 1, 1})
	expect(t, *m.Layers[1], Layer{Name: "Roads", Groups: []string{"Town"}, Properties: Properties{}, Tiles: []Cell{0, 3, 4, 0, 0, 0}, Opacity: 0.5, OffsetX: 16})
	expect(t, m.Layers[2].Objects, []Object{
		{ID: 1, Name: "yard", Class: "Zone", Properties: Properties{"safe": true}, X: 1.5, Y: 1, Width: 2, Height: 1},
		{ID: 2, Class: "Chest", Properties: Properties{"gold": 1.0, "wooden": true}, Tile: 5 | FlipVertical, X: 1, Width: 2, Height: 2, Rotation: 90},
		{ID: 3, Name: "hoard", Class: "Chest", Properties: Properties{"gold": 9.0, "wooden": true, "locked": true}, Tile: 5, X: 2, Width: 1, Height: 3},
		{ID: 4, Class: "Patrol", Properties: Properties{}, X: 1, Y: 1, Points: []Point{{1, 1}, {2, 0}}},
	})
	ground := m.Tileset(4)
	expect(t, []any{ground.Image, ground.Margin, ground.Spacing, m.Tile(2).Class, m.Tile(3).Class, m.Tile(5).Image.Path},
		[]any{Image{"art/ground.png", "ff00ff"}, 1, 2, "swamp", "road", "art/chest.png"})
}

func TestEveryWayOfSavingGivesTheSameMap(t *testing.T) {
	text := sample("level.tmx")
	want := must(readText(text))
	wide := must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.Replace(text, "UTF-8", "UTF-16", 1)))
	forms := []string{sample("level.tmj"), "\ufeff" + sample("level.tmj"), strings.ReplaceAll(text, "\n", "\r\n"), wide, strings.ReplaceAll(text, "parts/", `parts\`)}
	for _, compression := range []string{"gzip", "zlib", "zstd"} {
		data := pack(compression, []byte{20: 4, 23: 0})
		forms = append(forms,
			strings.Replace(text, `"base64">AAAAAAAAAAAAAAAAAAAAAAAAAAAEAAAA`, fmt.Sprintf("\"base64\" compression=%q>\n   %s\n  ", compression, data), 1),
			strings.NewReplacer(`"compression": ""`, `"compression": "`+compression+`"`, "AAAAAAAAAAAAAAAAAAAAAAAAAAAEAAAA", data).Replace(sample("level.tmj")))
	}
	for i, form := range forms {
		if got, err := readText(form); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("form %d differs: %v", i, err)
		}
	}
}

func pack(compression string, data []byte) string {
	var packed bytes.Buffer
	out := map[string]io.WriteCloser{"gzip": gzip.NewWriter(&packed), "zlib": zlib.NewWriter(&packed), "zstd": must(zstd.NewWriter(&packed))}[compression]
	must(out.Write(data))
	must(0, out.Close())
	return base64.StdEncoding.EncodeToString(packed.Bytes())
}

func TestObjectsFollowTheirTilesetsAlignment(t *testing.T) {
	m := must(readText(`<map orientation="orthogonal" width="1" height="1" tilewidth="10" tileheight="10">
		<tileset firstgid="1" tilewidth="20" tileheight="40" objectalignment="center"/>
		<objectgroup><object gid="1" x="30" y="30"/></objectgroup></map>`))
	expect(t, m.Layers[0].Objects, []Object{{Properties: Properties{}, Tile: 1, X: 2, Y: 1, Width: 2, Height: 4}})
}

func TestWallsAndTopmostCosts(t *testing.T) {
	m := must(readText(sample("level.tmx")))
	costs := func(walls ...string) (list []float64) {
		g := spatial.NewGrid(must(m.Source(walls)))
		for i := range 6 {
			cost, _ := g.Cost(i%3, i/3)
			list = append(list, cost)
		}
		return list
	}
	expect(t, costs("Walls"), []float64{1, 0.5, 4, 4, 1, 0})
	expect(t, costs("Walls", "Town/Roads"), []float64{1, 0, 0, 4, 1, 0})
	expect(t, costs("Town"), []float64{1, 0, 0, 4, 1, 1})
}

func TestRefusalsNameTheCause(t *testing.T) {
	bomb := func(compression string) string {
		return `"base64" compression="` + compression + `">` + pack(compression, make([]byte, 1<<22))
	}
	const plain = `"base64">AAAAAAAAAAAAAAAAAAAAAAAAAAAEAAAA`
	for _, c := range []struct{ file, old, new, want string }{
		{"tmx", "orthogonal", "isometric", "level: the map is isometric"},
		{"tmj", `"infinite": false`, `"infinite": true`, "the map is infinite"},
		{"tmx", `width="3" height="2" tilew`, `width="9000" height="9000" tilew`, "too large"},
		{"tmx", `width="3" height="2" tilew`, `width="8000" height="8000" tilew`, "3 layers of 8000 by 8000 are too large"},
		{"tmx", `width="3" height="2" tilew`, `width="three" height="2" tilew`, `level:2: the file is damaged: the value "three"`},
		{"tmj", `"width": 3`, `"width": "3"`, `"width" cannot be this string`},
		{"tmx", `tilewidth="16"`, `tilewidth="0"`, "at least one pixel"},
		{"tmx", "</map>", "", "the file is damaged: unexpected EOF"},
		{"tmj", `"tilesets":`, `"tilesets"`, "level:7: the file is damaged"},
		{"tmj", `"type": "map"`, `"type": "tileset"`, `expected a Tiled map, but the file holds a "tileset"`},
		{"tmx", "1,2,2,", "1,2,", `layer "Ground": it has 5 tiles, but the map has 6 cells`},
		{"tmx", "1,2,2,", "1,x,2,", `tile 2 is "x"`},
		{"tmx", plain, bomb("zlib"), "unpacks to more than the map's 6 cells"},
		{"tmx", plain, bomb("zstd"), "unpacks to more than the map's 6 cells"},
		{"tmx", plain, `"base64" compression="gzip">AAAA`, "its data is damaged"},
		{"tmx", plain, `"base64" compression="lzma">AAAA`, `the compression "lzma"`},
		{"tmx", "parts/props.tsx", "gone.tsx", "level: cannot open gone.tsx"},
		{"tmx", "parts/props.tsx", "level", `expected a Tiled tileset`},
		{"tmx", `value="9"`, `value="nine"`, `object 3: property "gold": "nine" is not of the type int`},
		{"tmx", `x="8"`, `x="NaN"`, "not a finite number"},
		{"tmx", `value="0.5"`, `value="0,5"`, `the cost of tile 2 of the tileset "ground" must be a number above 0 and at most 1e9, not "0,5"`},
		{"tmx", `name="Walls"`, `name="Wall"`, `no tile layer "Walls" (did you mean "Wall"?)`},
	} {
		m, err := readText(strings.Replace(sample("level."+c.file), c.old, c.new, 1))
		if err == nil {
			_, err = m.Source([]string{"Walls"})
		}
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %s", err, c.want)
		}
	}
}

// Tiled's own examples are not part of the project. NCSRUN_TEST_TILED names their folder.
func TestTiledsOwnExamples(t *testing.T) {
	folder := cmp.Or(os.Getenv("NCSRUN_TEST_TILED"), filepath.Join("..", "..", "..", "shared", "tiled"))
	if _, err := os.Stat(folder); err != nil {
		t.Skipf("no examples in %s; set NCSRUN_TEST_TILED to the examples folder of Tiled", folder)
	}
	read := func(name string) ([]byte, error) { return os.ReadFile(filepath.Join(folder, name)) }
	outside := must(Read("orthogonal-outside.tmx", read))
	objects := outside.Layers[2].Objects
	sign := objects[len(objects)-2]
	expect(t, []any{len(outside.Layers[1].Tiles), sign.Class, sign.Y, sign.Properties["text"]}, []any{45 * 31, "Sign", 71.0 / 16, "East West"})
	expect(t, must(Read("perspective_walls.tmx", read)).Tile(14).Properties["door"], "true")
	if _, err := Read("hexagonal-mini.tmx", read); err == nil || !strings.Contains(err.Error(), "is hexagonal") {
		t.Errorf("got %v", err)
	}
}

func FuzzRead(f *testing.F) {
	f.Add(sample("level.tmx"))
	f.Add(sample("level.tmj"))
	for _, compression := range []string{"gzip", "zlib", "zstd"} {
		f.Add(`<map orientation="orthogonal" width="2" height="1" tilewidth="1" tileheight="1"><layer name="Walls"><data encoding="base64" compression="` +
			compression + `">` + pack(compression, []byte{7: 0}) + `</data></layer></map>`)
	}
	f.Fuzz(func(t *testing.T, text string) {
		m, err := readText(text)
		if err != nil {
			if !strings.HasPrefix(err.Error(), "level:") {
				t.Fatalf("the error names no file: %v", err)
			}
			return
		}
		for _, layer := range m.Layers {
			if layer.Tiles != nil && len(layer.Tiles) != m.Width*m.Height {
				t.Fatalf("a layer has %d tiles in a map of %d by %d", len(layer.Tiles), m.Width, m.Height)
			}
		}
		if source, err := m.Source([]string{"Walls"}); err == nil && (source.Width() != m.Width || source.Height() != m.Height) {
			t.Fatalf("the grid is %d by %d", source.Width(), source.Height())
		}
	})
}
