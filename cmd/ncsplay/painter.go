package main

import (
	"bytes"
	"image"
	"image/color"
	"math"
	"strings"
	"sync"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/text/v2"
	"golang.org/x/image/font/gofont/gomedium"

	"github.com/ncsrun/ncs/display"
	"github.com/ncsrun/ncs/internal/scene"
)

// A painter draws display lists. Neighbouring items with one texture go to the graphics card together.
type painter struct {
	screen   *ebiten.Image
	textures textures

	texture  *ebiten.Image
	filter   ebiten.Filter
	vertices []ebiten.Vertex
	indices  []uint32
}

func (p *painter) paint(screen *ebiten.Image, list *display.List, problems []string) {
	p.screen = screen
	screen.Fill(scene.Ground)
	if list != nil {
		p.paintList(list)
	}
	if len(problems) > 0 {
		p.paintProblems(problems)
	}
	p.flush()
	p.textures.endFrame()
}

func (p *painter) paintList(list *display.List) {
	view := list.View
	scale := float64(p.screen.Bounds().Dx()) / (view.Right - view.Left)
	for i := range list.Items {
		item := &list.Items[i]
		x, y := (item.X-view.Left)*scale, (item.Y-view.Top)*scale
		switch item.Shape {
		case display.Label:
			label := list.Texts[item.Index]
			p.write(string(label.Line), x, y, float64(item.Height)*scale, label.Align, item.Color)
		case display.Picture:
			sprite := &list.Sprites[item.Index]
			p.add(p.textures.of(sprite.Image), ebiten.FilterNearest, sprite.Rect, item, x, y, scale)
		case display.Square:
			p.add(masks()[item.Shape], ebiten.FilterNearest, maskArea, item, x, y, scale)
		default:
			p.add(masks()[item.Shape], ebiten.FilterLinear, maskArea, item, x, y, scale)
		}
	}
}

// add queues a part of a texture as an item, with its centre at a pixel.
func (p *painter) add(texture *ebiten.Image, filter ebiten.Filter, part image.Rectangle, item *display.Item, x, y, scale float64) {
	if texture != p.texture || len(p.vertices) >= 1<<16 {
		p.flush()
		p.texture, p.filter = texture, filter
	}
	// Staying a little inside the part keeps its neighbours in a sheet from showing.
	const inset = 1.0 / 128
	left, top, right, bottom := float32(part.Min.X)+inset, float32(part.Min.Y)+inset, float32(part.Max.X)-inset, float32(part.Max.Y)-inset
	if item.Flip {
		left, right = right, left
	}
	sin, cos := 0.0, 1.0
	if item.Angle != 0 {
		sin, cos = math.Sincos(float64(item.Angle))
	}
	across, down, first := float64(item.Width)*scale/2, float64(item.Height)*scale/2, uint32(len(p.vertices))
	vertex := ebiten.Vertex{
		ColorR: float32(item.Color.R) / 255, ColorG: float32(item.Color.G) / 255, ColorB: float32(item.Color.B) / 255, ColorA: float32(item.Color.A) / 255,
	}
	corner := func(dx, dy float64, u, v float32) ebiten.Vertex {
		vertex.DstX, vertex.DstY, vertex.SrcX, vertex.SrcY = float32(x+dx*cos-dy*sin), float32(y+dx*sin+dy*cos), u, v
		return vertex
	}
	p.vertices = append(p.vertices, corner(-across, -down, left, top), corner(across, -down, right, top), corner(-across, down, left, bottom), corner(across, down, right, bottom))
	p.indices = append(p.indices, first, first+1, first+2, first+1, first+3, first+2)
}

func (p *painter) flush() {
	if len(p.vertices) > 0 {
		p.screen.DrawTriangles32(p.vertices, p.indices, p.texture, &ebiten.DrawTrianglesOptions{Filter: p.filter})
		p.vertices, p.indices = p.vertices[:0], p.indices[:0]
	}
}

var font = sync.OnceValue(func() *text.GoTextFaceSource {
	source, _ := text.NewGoTextFaceSource(bytes.NewReader(gomedium.TTF)) // It is part of the program.
	return source
})

func (p *painter) write(line string, x, y, size float64, align float32, paint color.NRGBA) {
	if !(size >= 1 && size <= 2048) {
		return
	}
	p.flush()
	// Each size has its own cache of letters, so a zooming camera must not make one a frame.
	face := &text.GoTextFace{Source: font(), Size: math.Round(2*size) / 2}
	var options text.DrawOptions
	options.PrimaryAlign, options.SecondaryAlign = [...]text.Align{text.AlignStart, text.AlignCenter, text.AlignEnd}[int(2*align)], text.AlignCenter
	options.GeoM.Translate(x, math.Round(y))
	options.ColorScale.ScaleWithColor(paint)
	text.Draw(p.screen, line, face, &options)
}

// paintProblems writes the script's errors across the top of the picture.
func (p *painter) paintProblems(problems []string) {
	const columns, mostLines = 110, 14
	var lines []string
	for line := range strings.Lines(strings.Join(problems, "\n")) {
		for rest := []rune(strings.TrimRight(line, "\n")); len(rest) > 0 && len(lines) < mostLines; rest = rest[min(columns, len(rest)):] {
			lines = append(lines, string(rest[:min(columns, len(rest))]))
		}
	}
	width := float64(p.screen.Bounds().Dx())
	size := width / 60
	spacing := 1.3 * size
	banner := display.Item{Width: float32(width), Height: float32(spacing * float64(len(lines)+1)), Color: color.NRGBA{0x70, 0x10, 0x18, 0xe8}}
	p.add(masks()[display.Square], ebiten.FilterNearest, maskArea, &banner, width/2, float64(banner.Height)/2, 1)
	for i, line := range lines {
		p.write(line, size, spacing*float64(i+1), size, 0, scene.White)
	}
}
