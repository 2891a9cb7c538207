package inspector

import (
	"net/http"
	"sync"
	"time"

	"github.com/ncsrun/ncs/internal/scene"
)

// lease is how long keys stay down without word, so that a browser that
// vanishes does not hold them for ever.
const lease = 2 * time.Second

// A player gathers input between two ticks.
type player struct {
	mutex sync.Mutex
	input scene.Input
	heard time.Time
}

func (p *player) report(next scene.Input) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	next.Pressed = next.Pressed.Or(p.input.Pressed).Or(next.Down.Without(p.input.Down))
	p.input, p.heard = next, time.Now()
}

// take returns one tick's input. A key tapped between ticks is down for that tick.
func (p *player) take() scene.Input {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if time.Since(p.heard) > lease {
		p.input.Down = scene.Keys{}
	}
	input := p.input
	input.Down, p.input.Pressed = input.Down.Or(input.Pressed), scene.Keys{}
	return input
}

func (i *Inspector) takeInput(r *http.Request) (any, error) {
	input, err := decode[scene.Input](r)
	if err == nil {
		i.player.report(input)
	}
	return object{}, err
}
