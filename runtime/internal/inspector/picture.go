package inspector

import (
	"math"
	"net/http"
	"net/url"
	"strconv"

	"github.com/ncsrun/ncs/runtime/internal/picture"
)

// runningEffort is how many rows of a layer are searched for what is in view
// while ticks are waiting. A paused world is searched through.
const runningEffort = 1 << 18

func (i *Inspector) picture(query url.Values) (any, error) {
	view := picture.Everywhere
	for name, edge := range map[string]*float64{"left": &view.Left, "top": &view.Top, "right": &view.Right, "bottom": &view.Bottom} {
		if query.Has(name) {
			value, err := strconv.ParseFloat(query.Get(name), 64)
			if err != nil || !(math.Abs(value) <= math.MaxFloat32) {
				return nil, failf(http.StatusBadRequest, "%s must be a finite number, not %.40q", name, query.Get(name))
			}
			*edge = value
		}
	}
	effort := runningEffort
	if i.clock.paused && i.clock.steps == 0 {
		effort = math.MaxInt
	}
	return struct {
		Tick uint64 `json:"tick"`
		picture.Frame
	}{i.game.Tick(), i.camera.Take(picture.OrDefault(i.game.Lens().Layers(), i.game.World()), view, effort)}, nil
}

func (i *Inspector) grid(query url.Values) (any, error) {
	for _, layer := range i.game.Lens().Layers() {
		if layer.Grid != nil && layer.Name == query.Get("layer") {
			return picture.CellsOf(layer.Grid), nil
		}
	}
	return nil, failf(http.StatusNotFound, "no layer %.100q draws a grid", query.Get("layer"))
}
