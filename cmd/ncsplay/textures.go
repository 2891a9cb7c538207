package main

import (
	"image"
	"image/color"
	"image/draw"
	"sync"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/ncsrun/ncs/display"
	"github.com/ncsrun/ncs/internal/scene"
)

// textures keeps a copy on the graphics card of each image that was drawn lately.
type textures struct {
	known map[*display.Image]*texture
	last  *texture // which most items want again
	frame int
	// premultiplied is scratch memory: a card wants each colour multiplied by its alpha.
	premultiplied image.RGBA
}

type texture struct {
	*ebiten.Image
	source *display.Image
	digest uint64
	frame  int // in which it was last drawn
}

func (t *textures) of(source *display.Image) *ebiten.Image {
	if t.last != nil && t.last.source == source {
		return t.last.Image
	}
	found := t.known[source]
	if found == nil || found.Bounds() != source.Pixels.Rect {
		if t.known == nil {
			t.known = map[*display.Image]*texture{}
		}
		found = &texture{Image: ebiten.NewImage(source.Pixels.Rect.Dx(), source.Pixels.Rect.Dy()), source: source, digest: ^source.Digest}
		t.known[source] = found
	}
	if found.digest != source.Digest {
		t.premultiplied = image.RGBA{Pix: append(t.premultiplied.Pix[:0], source.Pixels.Pix...), Stride: source.Pixels.Stride, Rect: source.Pixels.Rect}
		draw.Draw(&t.premultiplied, source.Pixels.Rect, source.Pixels, image.Point{}, draw.Src)
		found.WritePixels(t.premultiplied.Pix)
	}
	found.digest, found.frame, t.last = source.Digest, t.frame, found
	return found.Image
}

func (t *textures) endFrame() {
	const keptFrames = 600
	t.last = nil
	t.frame++
	for source, unused := range t.known {
		if t.frame-unused.frame > keptFrames {
			unused.Deallocate()
			delete(t.known, source)
		}
	}
}

var maskArea = image.Rect(0, 0, 256, 256)

// masks has each shape in white, by display.Shape.
var masks = sync.OnceValue(func() (images []*ebiten.Image) {
	const samples = 2
	for shape := range display.Picture {
		mask, side := image.NewAlpha(maskArea), float64(samples*maskArea.Dx())
		for y := range samples * maskArea.Dy() {
			for x := range samples * maskArea.Dx() {
				if scene.Covers(shape, (float64(x)+0.5)/side*2-1, (float64(y)+0.5)/side*2-1) {
					mask.SetAlpha(x/samples, y/samples, color.Alpha{uint8(min(int(mask.AlphaAt(x/samples, y/samples).A)+256/(samples*samples), 255))})
				}
			}
		}
		images = append(images, ebiten.NewImageFromImage(mask))
	}
	return images
})
