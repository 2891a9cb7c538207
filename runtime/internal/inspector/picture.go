package inspector

import (
	"errors"
	"math"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"github.com/ncsrun/ncs/ecs"
	"github.com/ncsrun/ncs/runtime/internal/picture"
)

// runningEffort is how many rows of a layer are searched for what is in view
// while ticks are waiting. A paused world is searched through.
const runningEffort = 1 << 18

// detail is the picture's level of detail. When a busy game leaves little time for
// reads, fewer entities are sampled, until ten pictures a second can be afforded.
type detail struct {
	coarseness int
	// at is when the last picture was done, and earned the read budget's total then.
	at     time.Time
	earned time.Duration
}

func (d *detail) adjust(cost, elapsed, earned time.Duration) {
	const frame, coarsest = 100 * time.Millisecond, 3
	// The gap between the two bounds keeps the picture from flickering between levels.
	switch affordable := float64(earned) / float64(max(elapsed, 1)) * float64(frame); {
	case float64(cost) > affordable:
		d.coarseness = min(d.coarseness+1, coarsest)
	case float64(cost) < affordable/3:
		d.coarseness = max(d.coarseness-1, 0)
	}
}

// A look is what the picture and display routes are asked for. Its fields begin both answers.
type look struct {
	Tick     uint64         `json:"tick"`
	Run      int            `json:"run"`
	Selected *picture.Place `json:"selected,omitempty"`

	view               picture.Box
	effort, coarseness int
}

// looking reads a request for a picture, and learns from the time that take needs what detail the next can afford.
func (i *Inspector) looking(take func(look, picture.Scene, url.Values) any) func(url.Values) (any, error) {
	return func(query url.Values) (any, error) {
		view, badView := viewOf(query)
		follow, badFollow := count(query, "follow", 0, largestEntity)
		chosen, badSelect := count(query, "select", follow, largestEntity)
		if err := errors.Join(badView, badFollow, badSelect); err != nil {
			return nil, err
		}
		shown, d := i.builder.Scene(i.game.Lens(), i.game.World(), i.game.Stage()), &i.detail
		l := look{i.game.Tick(), i.run.number, picture.Locate(shown.Layers, i.game.World(), ecs.Entity(chosen)), view, runningEffort, d.coarseness}
		if l.Selected != nil && follow != 0 {
			l.view = picture.Around(view, l.Selected)
		}
		if i.clock.paused && i.clock.steps == 0 {
			l.effort, l.coarseness = math.MaxInt, 0
		}
		began := time.Now()
		answer := take(l, shown, query)
		if !d.at.IsZero() {
			d.adjust(time.Since(began), began.Sub(d.at), i.readBudget.earned-d.earned)
		}
		d.at, d.earned = time.Now(), i.readBudget.earned
		return answer, nil
	}
}

func viewOf(query url.Values) (picture.Box, error) {
	view := picture.Everywhere
	for name, edge := range map[string]*float64{"left": &view.Left, "top": &view.Top, "right": &view.Right, "bottom": &view.Bottom} {
		if query.Has(name) {
			value, err := strconv.ParseFloat(query.Get(name), 64)
			if err != nil || !(math.Abs(value) <= math.MaxFloat32) {
				return view, failf(http.StatusBadRequest, "%s must be a finite number, not %.40q", name, query.Get(name))
			}
			*edge = value
		}
	}
	return view, nil
}

func (i *Inspector) picture(l look, shown picture.Scene, _ url.Values) any {
	return struct {
		look
		picture.Frame
	}{l, i.camera.Take(shown.Layers, l.view, l.effort, l.coarseness)}
}

func (i *Inspector) grid(query url.Values) (any, error) {
	for _, layer := range i.game.Lens().Layers() {
		if layer.Grid != nil && layer.Name == query.Get("layer") {
			return picture.CellsOf(layer.Grid), nil
		}
	}
	return nil, failf(http.StatusNotFound, "no layer %.100q draws a grid", query.Get("layer"))
}
