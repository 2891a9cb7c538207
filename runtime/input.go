package runtime

import (
	"fmt"
	"math"
	"sync"

	"github.com/ncsrun/ncs/internal/scene"
	"github.com/ncsrun/ncs/runtime/internal/inspector"
)

// hostInput gathers what [Runtime.SetInput] is given between two ticks.
type hostInput struct {
	mutex sync.Mutex
	input scene.Input
	given bool
	// The mouse is the host's or the inspector's, whichever moved last.
	page, mouse [2]float64
}

// SetInput says where the mouse is in the world and which keys are down, by their names
// in ncs.input. It holds from the next tick until the next call. A key that is down in any
// call between two ticks is down, and pressed, for one.
//
// Recordings capture it, and a replay ignores it. Any goroutine may call it at any time.
func (r *Runtime) SetInput(mouseX, mouseY float64, down ...string) error {
	var keys scene.Keys
	for _, name := range down {
		key, err := scene.ParseKey(name)
		if err != nil {
			return err
		}
		keys.Set(key, true)
	}
	if !(max(math.Abs(mouseX), math.Abs(mouseY)) <= math.MaxFloat64) {
		return fmt.Errorf("the mouse must be at finite coordinates, not at %v, %v", mouseX, mouseY)
	}
	h := &r.hostInput
	h.mutex.Lock()
	defer h.mutex.Unlock()
	if mouseX != h.input.X || mouseY != h.input.Y {
		h.mouse = [2]float64{mouseX, mouseY}
	}
	h.input = scene.Input{Down: keys, Pressed: h.input.Pressed.Or(keys.Without(h.input.Down)), X: mouseX, Y: mouseY}
	h.given = true
	return nil
}

// take returns one tick's input, with that of the inspector's page.
func (h *hostInput) take(page scene.Input) scene.Input {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	if at := [2]float64{page.X, page.Y}; at != h.page {
		h.page, h.mouse = at, at
	}
	pressed := h.input.Pressed
	h.input.Pressed = scene.Keys{}
	return scene.Input{Down: page.Down.Or(h.input.Down).Or(pressed), Pressed: page.Pressed.Or(pressed), X: h.mouse[0], Y: h.mouse[1]}
}

func (h *hostInput) inUse() bool {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	return h.given
}

// applyHostInput is for the start of a tick. An inspector does this itself, so that its rewinds have the input.
func (r *Runtime) applyHostInput() {
	c := &r.inspection
	if c.inspector != nil || r.replaying() || !r.hostInput.inUse() {
		return
	}
	if next := r.hostInput.take(scene.Input{}); next != c.stage.Next {
		if c.stage.Next = next; r.recorder.log != nil {
			r.recordCommand(inspectorCommand, inspector.Command{Controls: &inspector.Controls{Input: next, Off: c.off}})
		}
	}
}
