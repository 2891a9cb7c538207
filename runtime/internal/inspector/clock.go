package inspector

import (
	"math"
	"net/http"
	"time"
)

// A clock says when the next tick is due.
type clock struct {
	paused, fast bool
	speed        float64
	due          time.Time
	// steps is how many ticks are still to run in spite of the pause.
	steps   uint64
	waiting []chan struct{} // closed when those are done
}

func (c *clock) until() time.Duration {
	switch {
	case c.steps > 0 || c.fast && !c.paused:
		return 0
	case c.paused:
		return math.MaxInt64
	}
	return time.Until(c.due)
}

// advance counts a tick as begun. Time lost in a stall or a pause is written off.
func (c *clock) advance(tickRate int) {
	const mostLag = 100 * time.Millisecond
	if now := time.Now(); now.Sub(c.due) > mostLag || c.fast || c.paused {
		c.due = now
	}
	c.due = c.due.Add(time.Duration(float64(time.Second) / c.speed / float64(tickRate)))
	c.steps -= min(c.steps, 1)
}

func (c *clock) announce() {
	if c.steps == 0 {
		for _, waiter := range c.waiting {
			close(waiter)
		}
		c.waiting = nil
	}
}

func (c *clock) setPaused(paused bool) {
	c.paused, c.steps, c.due = paused, 0, time.Now()
	c.announce()
}

type timeRequest struct {
	Paused *bool    `json:"paused"`
	Speed  *float64 `json:"speed"`
}

func (i *Inspector) setTime(request timeRequest) (any, error) {
	const slowest, fastest = 0.01, 1000
	if speed := request.Speed; speed != nil {
		if *speed != 0 && (*speed < slowest || *speed > fastest) {
			return nil, failf(http.StatusBadRequest, "speed must be from %v to %v, or 0 for as fast as possible", slowest, fastest)
		}
		if i.clock.fast, i.clock.due = *speed == 0, time.Now(); !i.clock.fast {
			i.clock.speed = *speed
		}
	}
	if request.Paused != nil {
		i.clock.setPaused(*request.Paused)
		i.run.history.sample(i.game, true)
		i.run.history.at = time.Now() // A pause is no part of the rate.
	}
	return i.state(nil)
}

type stepRequest struct {
	Ticks uint32 `json:"ticks"`
}

// step answers once its ticks have run.
func (i *Inspector) step(r *http.Request) (any, error) {
	done := make(chan struct{})
	_, err := act(i, func(request stepRequest) (any, error) {
		i.clock.paused = true
		i.clock.steps += uint64(max(request.Ticks, 1))
		i.clock.waiting = append(i.clock.waiting, done)
		return nil, nil
	})(r)
	if err != nil {
		return nil, err
	}
	select {
	case <-done:
	case <-i.closed:
	case <-r.Context().Done():
	}
	return i.read(i.state)(r)
}
