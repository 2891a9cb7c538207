package inspector

import (
	"net/http"
	"sync"
	"time"

	"github.com/ncsrun/ncs/internal/scene"
)

// keyTimeout is how long keys stay down without a request, so that a browser that
// vanishes does not hold them for ever.
const keyTimeout = 2 * time.Second

// An inputBuffer gathers the player's input between two ticks.
type inputBuffer struct {
	mutex sync.Mutex
	input scene.Input
	heard time.Time
}

func (b *inputBuffer) report(next scene.Input) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	next.Pressed = next.Pressed.Or(b.input.Pressed).Or(next.Down.Without(b.input.Down))
	b.input, b.heard = next, time.Now()
}

// take returns one tick's input. A key tapped between ticks is down for that tick.
func (b *inputBuffer) take() scene.Input {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if time.Since(b.heard) > keyTimeout {
		b.input.Down = scene.Keys{}
	}
	input := b.input
	input.Down, b.input.Pressed = input.Down.Or(input.Pressed), scene.Keys{}
	return input
}

func (i *Inspector) takeInput(r *http.Request) (any, error) {
	input, err := decode[scene.Input](r)
	if err == nil {
		i.input.report(input)
	}
	return object{}, err
}
