package main

import (
	"cmp"
	"image"
	"math"
	"strings"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/inpututil"

	"github.com/ncsrun/ncs/display"
	"github.com/ncsrun/ncs/internal/scene"
)

// keyNames has the name in ncs.input of each key that has one.
var keyNames = func() map[ebiten.Key]string {
	renamed := map[string]string{
		"minus": "-", "equal": "=", "bracketleft": "[", "bracketright": "]", "backslash": `\`, "semicolon": ";",
		"quote": "'", "comma": ",", "period": ".", "slash": "/", "backquote": "`",
	}
	names := map[ebiten.Key]string{}
	for key := range ebiten.KeyMax + 1 {
		name := strings.NewReplacer("digit", "", "arrow", "", "numpad", "").Replace(strings.ToLower(key.String()))
		name = cmp.Or(renamed[name], name)
		if _, err := scene.ParseKey(name); err == nil {
			names[key] = name
		}
	}
	return names
}()

var buttonNames = map[ebiten.MouseButton]string{ebiten.MouseButtonLeft: "mouse1", ebiten.MouseButtonRight: "mouse2", ebiten.MouseButtonMiddle: "mouse3"}

// controls is the keyboard and the mouse, as a script is to see them.
type controls struct {
	down []string
	x, y float64
	// pointing is set once the mouse has been over the picture.
	pointing bool
}

func (c *controls) read(view display.Box, width, height int) {
	c.down = c.down[:0]
	if ebiten.IsKeyPressed(ebiten.KeyAlt) && inpututil.IsKeyJustPressed(ebiten.KeyEnter) {
		ebiten.SetFullscreen(!ebiten.IsFullscreen())
	}
	// A tap may be over before the next tick is due.
	for key, name := range keyNames {
		if ebiten.IsKeyPressed(key) || inpututil.IsKeyJustPressed(key) {
			c.down = append(c.down, name)
		}
	}
	for button, name := range buttonNames {
		if ebiten.IsMouseButtonPressed(button) || inpututil.IsMouseButtonJustPressed(button) {
			c.down = append(c.down, name)
		}
	}
	cursor := image.Pt(ebiten.CursorPosition())
	if c.pointing = c.pointing || cursor.In(image.Rect(1, 1, width, height)); !c.pointing {
		return
	}
	x := view.Left + (float64(cursor.X)+0.5)/float64(width)*(view.Right-view.Left)
	y := view.Top + (float64(cursor.Y)+0.5)/float64(height)*(view.Bottom-view.Top)
	if !math.IsInf(x, 0) && !math.IsInf(y, 0) {
		c.x, c.y = x, y
	}
}
