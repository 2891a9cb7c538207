package runtime

import (
	"context"
	"io"

	"github.com/ncsrun/ncs/display"
	"github.com/ncsrun/ncs/internal/scene"
	"github.com/ncsrun/ncs/runtime/internal/picture"
)

// A screen is the state behind [Runtime.Display].
type screen struct {
	builder picture.Builder
	fitter  picture.Fitter
	version *version
	lens    scene.Lens // that of version
}

func (r *Runtime) scene() picture.Scene {
	s := &r.screen
	if s.version != r.live {
		s.version, s.lens, s.fitter = r.live, r.live.tools.Lens(), picture.Fitter{}
	}
	return s.builder.Scene(s.lens, r.World(), &r.inspection.stage)
}

// Display lists what the script shows on a screen of so many pixels, and the sounds
// since the last call. The view is as wide as the script's camera says, and as high as the
// screen makes it. Without a camera it holds all that has been seen since the last reload.
//
// Call it between ticks. The list holds until the next call, which reuses its memory,
// so a steady game allocates nothing. O(entities in the layers + cells in view).
func (r *Runtime) Display(width, height int) *display.List {
	width, height = max(width, 1), max(height, 1)
	shown, builder, aspect := r.scene(), &r.screen.builder, float64(width)/float64(height)
	view, chosen := shown.CameraView(aspect)
	if !chosen {
		view = r.screen.fitter.Fit(builder, shown, aspect)
	}
	list := builder.Build(shown, picture.Request{View: view, Screen: view, Pixel: (view.Right - view.Left) / float64(width)})
	builder.Listen(shown)
	return list
}

// WritePNG draws what the script shows, between ticks: its camera's view at 1024 by 576,
// or else the whole world. Without layers it draws the first component that has x and y.
// The end of Open's context interrupts it. O(entities drawn).
func (r *Runtime) WritePNG(out io.Writer) error {
	return r.betweenTicks(func() error {
		shown := r.scene()
		if len(shown.Layers)+len(shown.Stage.Show.Overlay) == 0 {
			r.log(Message{Kind: Warning, Text: "the picture is blank: the script has no ncs.draw, and no component with the numbers x and y"})
		}
		ctx := r.ctx
		if ctx.Err() != nil { // A game that was interrupted earlier is still worth its picture.
			ctx = context.WithoutCancel(ctx)
		}
		return picture.WritePNG(ctx, out, shown)
	})
}
