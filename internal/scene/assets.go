package scene

import (
	"bytes"
	"fmt"
	"image"

	"github.com/ncsrun/ncs/display"
)

// Assets is the images that fields name and the sounds that calls do. Each is read
// when someone first looks or listens, so a fault in one can only be a warning.
type Assets struct {
	Read ReadFile
	Warn func(string)

	images map[string]*display.Image
	sounds map[string][]byte
}

// mostAssets bounds the paths that are tried, and so the warnings.
const mostAssets = 4096

// missing stands in for an image that cannot be read: a check of magenta and black.
var missing = &display.Image{Digest: 1, Pixels: &image.NRGBA{
	Pix: []byte{255, 0, 255, 255, 0, 0, 0, 255, 0, 0, 0, 255, 255, 0, 255, 255}, Stride: 8, Rect: image.Rect(0, 0, 2, 2),
}}

// Image never returns nil.
func (a *Assets) Image(path string) *display.Image {
	return remember(a, &a.images, path, missing, "drawn", func() (*display.Image, error) { return ReadImage(path, a.Read) })
}

// Sound returns a WAV or Ogg file, or nil.
func (a *Assets) Sound(path string) []byte {
	return remember(a, &a.sounds, path, nil, "played", func() ([]byte, error) {
		data, err := a.Read(path)
		if err == nil && !bytes.HasPrefix(data, []byte("RIFF")) && !bytes.HasPrefix(data, []byte("OggS")) {
			err = fmt.Errorf("%s: it is neither WAV nor Ogg Vorbis", path)
		}
		return data, err
	})
}

func remember[T any](a *Assets, known *map[string]T, path string, otherwise T, use string, read func() (T, error)) T {
	if asset, found := (*known)[path]; found {
		return asset
	}
	if len(*known) >= mostAssets {
		return otherwise
	}
	asset, err := read()
	if err != nil {
		asset = otherwise
		a.Warn(fmt.Sprintf("%.200q cannot be %s: %.400v", path, use, err))
	}
	if *known == nil {
		*known = map[string]T{}
	}
	(*known)[path] = asset
	return asset
}
