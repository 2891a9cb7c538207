package scene

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/draw"
	_ "image/gif" // Each of these registers a format.
	_ "image/jpeg"
	_ "image/png"
	"runtime"
	"sync"
	"weak"

	"github.com/zeebo/xxh3"
	_ "golang.org/x/image/bmp"
	_ "golang.org/x/image/webp"

	"github.com/ncsrun/ncs/display"
)

// ReadFile gives the bytes of a file within the script's reach.
type ReadFile = func(name string) ([]byte, error)

// longestSide is in pixels. Graphics cards take no larger texture.
const longestSide = 8192

// decoded holds a weak pointer to each image in use, by the hash of its file.
// Every reload, load and rewind runs the top level again, and finds its images here.
var decoded sync.Map

// ReadImage reads a PNG, JPEG, GIF, BMP or WebP file. The pixels must not be changed.
func ReadImage(name string, read ReadFile) (*display.Image, error) {
	data, err := read(name)
	if err != nil {
		return nil, err
	}
	key := xxh3.Hash(data)
	if known, found := decoded.Load(key); found {
		if picture := known.(weak.Pointer[display.Image]).Value(); picture != nil {
			return picture, nil
		}
	}
	pixels, err := decode(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	picture := &display.Image{Pixels: pixels, Digest: key}
	pointer := weak.Make(picture)
	decoded.Store(key, pointer)
	runtime.AddCleanup(picture, func(key uint64) { decoded.CompareAndDelete(key, pointer) }, key)
	return picture, nil
}

func decode(data []byte) (*image.NRGBA, error) {
	size, _, err := image.DecodeConfig(bytes.NewReader(data))
	switch {
	case errors.Is(err, image.ErrFormat):
		return nil, errors.New("it is not a PNG, JPEG, GIF, BMP or WebP image")
	case err == nil && (max(size.Width, size.Height) > longestSide || min(size.Width, size.Height) < 1):
		return nil, fmt.Errorf("it is %d by %d pixels, but each side must have from 1 to %d", size.Width, size.Height, longestSide)
	}
	source, _, err := image.Decode(bytes.NewReader(data))
	if err != nil {
		return nil, fmt.Errorf("the image is damaged or cut short (%w)", err)
	}
	pixels := image.NewNRGBA(image.Rect(0, 0, size.Width, size.Height))
	draw.Draw(pixels, pixels.Rect, source, image.Point{}, draw.Src)
	return pixels, nil
}

// MostFrames is how many a sheet may be cut into.
const MostFrames = 1 << 16

// Frames returns the columns and rows of whole frames in an image. One that the
// size does not cut into any, or into too many, is a single frame.
func Frames(picture *display.Image, size image.Point) (columns, rows int, frame image.Point) {
	whole := picture.Pixels.Rect.Size()
	if size.X > 0 && size.Y > 0 {
		if columns, rows = whole.X/size.X, whole.Y/size.Y; columns*rows > 0 && columns*rows <= MostFrames {
			return columns, rows, size
		}
	}
	return 1, 1, whole
}
