package scene

import (
	"image/color"
	"math"
)

// Show is what a script has asked to be seen and heard, beside its layers. A
// snapshot holds it, but no script can read it and the hash leaves it out.
type Show struct {
	Camera  Camera   `json:"camera,omitzero"`
	Overlay []Widget `json:"overlay,omitempty"`
	Loops   []Cue    `json:"loops,omitempty"`
}

// Camera is the centre and the width of the view. The zero Camera is none.
type Camera struct {
	X     float64 `json:"x"`
	Y     float64 `json:"y"`
	Width float64 `json:"width"`
	// Declared marks the top level's camera, which a reload replaces. It leaves one that a function has set.
	Declared bool `json:"declared,omitempty"`
}

// Valid reports whether the camera sees anything.
func (c Camera) Valid() bool { return finite(c.X, c.Y, c.Width) && c.Width > 0 }

// Widget is a text, or a box if it has none. Its lengths are shares of the view.
type Widget struct {
	X      float64     `json:"x"`
	Y      float64     `json:"y"`
	Width  float64     `json:"width,omitempty"`
	Height float64     `json:"height"` // of a box, or of a text's font
	Color  color.NRGBA `json:"color"`
	Text   string      `json:"text,omitempty"`
	Align  float32     `json:"align,omitempty"`
}

// TextSize is the height of a text that is given none.
const TextSize = 0.05

// Alignments has the share of a line that lies left of its position, by the name of the alignment.
var Alignments = map[string]float32{"left": 0, "center": 0.5, "centre": 0.5, "right": 1}

// mostWidgets keeps a call for each of millions of entities in bounded memory.
const mostWidgets = 1 << 16

// Full reports whether Add would drop any widget.
func (s *Show) Full() bool { return len(s.Overlay) >= mostWidgets }

// Add puts a widget over the present tick's picture, unless it could not be seen.
func (s *Show) Add(w Widget) {
	visible := finite(w.X, w.Y, w.Width, w.Height) && w.Height > 0 && w.Y < 1 &&
		(w.Text != "" || w.Width > 0 && w.X < 1 && w.X+w.Width > 0 && w.Y+w.Height > 0)
	if visible && !s.Full() {
		s.Overlay = append(s.Overlay, w)
	}
}

// Saved is the part that a snapshot holds. The next tick makes a new overlay, so a huge one is cut short.
func (s *Show) Saved() Show {
	saved, room := *s, 1<<20
	for i, widget := range s.Overlay {
		if room -= 128 + len(widget.Text); room < 0 {
			saved.Overlay = s.Overlay[:i]
			break
		}
	}
	return saved
}

// IsZero lets JSON leave out the Show of a script that shows nothing.
func (s Show) IsZero() bool { return s.Camera == Camera{} && len(s.Overlay)+len(s.Loops) == 0 }

func finite(numbers ...float64) bool {
	for _, x := range numbers {
		if !(math.Abs(x) <= math.MaxFloat64) {
			return false
		}
	}
	return true
}
