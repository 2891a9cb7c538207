package inspector

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"image"
	"image/png"
	"math"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/ncsrun/ncs/display"
	"github.com/ncsrun/ncs/runtime/internal/picture"
)

// A frame is a display list as the page gets it. It shares nothing with the game.
type frame struct {
	look
	Bounds *display.Box `json:"bounds"`
	Camera *display.Box `json:"camera"`
	// Origin is what the items' coordinates count from, so that float32 is exact enough.
	Origin  [2]float64          `json:"origin"`
	Layers  []frameLayer        `json:"layers"`
	Items   []byte              `json:"items"`
	Sprites []object            `json:"sprites"`
	Texts   []object            `json:"texts"`
	Images  map[string]pngImage `json:"images"`
}

type frameLayer struct {
	Name   string `json:"name"`
	Color  string `json:"color"`
	Start  int    `json:"start"`
	End    int    `json:"end"`
	InView *int   `json:"in_view,omitempty"` // only for entities
}

// pngImage is compressed as the reply is written, which takes no time from the game.
type pngImage struct{ pixels image.NRGBA }

func (p pngImage) MarshalText() ([]byte, error) {
	var file bytes.Buffer
	err := (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&file, &p.pixels)
	return base64.StdEncoding.AppendEncode(nil, file.Bytes()), err
}

func (i *Inspector) display(l look, shown picture.Scene, query url.Values) any {
	f := frame{look: l}
	if bounds, found := i.builder.Extent(shown, picture.SurveyRows); found {
		f.Bounds = &bounds
	}
	if camera, chosen := shown.CameraView(picture.Aspect); chosen {
		if f.Camera = &camera; query.Has("camera") {
			l.view = camera
		}
	}
	list := i.builder.Build(shown, picture.Sample(l.view, len(shown.Layers), l.effort, l.coarseness))
	f.Origin = [2]float64{l.view.Left/2 + l.view.Right/2, l.view.Top/2 + l.view.Bottom/2}
	f.addLayers(i.builder.Spans)
	f.addItems(list.Items)
	f.addSprites(list.Sprites, strings.Split(query.Get("have"), ","))
	f.addTexts(list.Texts)
	return f
}

func (f *frame) addLayers(spans []picture.Span) {
	f.Layers = make([]frameLayer, 0, len(spans))
	start := 0
	for _, span := range spans {
		c := span.Layer.Color
		layer := frameLayer{Name: span.Layer.Name, Color: fmt.Sprintf("#%02x%02x%02x%02x", c.R, c.G, c.B, c.A), Start: start, End: span.End}
		if span.Layer.Query != nil {
			layer.InView = &span.InView
		}
		f.Layers, start = append(f.Layers, layer), span.End
	}
}

// itemBytes is the size of one item; docs/inspector.md has the layout.
const itemBytes = 40

func (f *frame) addItems(items []display.Item) {
	f.Items = make([]byte, len(items)*itemBytes)
	order := binary.LittleEndian
	for n := range items {
		item, out := &items[n], f.Items[n*itemBytes:][:itemBytes]
		for k, number := range [...]float32{float32(item.X - f.Origin[0]), float32(item.Y - f.Origin[1]), item.Width, item.Height, item.Angle} {
			order.PutUint32(out[4*k:], math.Float32bits(number))
		}
		out[20], out[21], out[22], out[23] = item.Color.R, item.Color.G, item.Color.B, item.Color.A
		order.PutUint32(out[24:], item.Index)
		if out[28] = byte(item.Shape); item.Flip {
			out[29] = 1
		}
		order.PutUint64(out[32:], math.Float64bits(float64(item.Entity)))
	}
}

// addSprites copies the pixels of each image whose digest the page lacks.
func (f *frame) addSprites(sprites []display.Sprite, have []string) {
	f.Sprites, f.Images = make([]object, 0, len(sprites)), map[string]pngImage{}
	for _, sprite := range sprites {
		digest, part := strconv.FormatUint(sprite.Image.Digest, 16), sprite.Rect.Sub(sprite.Image.Pixels.Rect.Min)
		f.Sprites = append(f.Sprites, object{"image": digest, "x": part.Min.X, "y": part.Min.Y, "width": part.Dx(), "height": part.Dy()})
		if _, added := f.Images[digest]; !added && !slices.Contains(have, digest) {
			pixels := *sprite.Image.Pixels
			pixels.Pix = slices.Clone(pixels.Pix)
			f.Images[digest] = pngImage{pixels}
		}
	}
}

func (f *frame) addTexts(texts []display.Text) {
	f.Texts = make([]object, 0, len(texts))
	for _, text := range texts {
		f.Texts = append(f.Texts, object{"line": string(text.Line), "align": text.Align})
	}
}
