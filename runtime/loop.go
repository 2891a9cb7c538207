package runtime

import (
	"context"
	"time"
)

// Loop says how [Runtime.Run] paces itself. The zero value runs in real time until stopped.
type Loop struct {
	// Ticks is how many to run; 0 means no limit.
	Ticks uint64
	// Fast runs each tick straight after the last, not at the tick rate.
	Fast bool
	// AfterTick, if set, is called between ticks. An error from it ends the run.
	AfterTick func() error
	// Idle, if set, is called often while the inspector holds back the next tick. A host
	// that draws can then show the edits and rewinds of a paused game.
	Idle func()
}

// maxLag is how far a real-time run may fall behind and still catch up. Beyond
// it the lost time is written off, so that a stall is not followed by a sprint.
const maxLag = 250 * time.Millisecond

// Run starts the world and steps it until the ticks are done, it is stopped, a
// tick fails or ctx ends. Only a failure is an error. It runs no shutdown.
func (r *Runtime) Run(ctx context.Context, loop Loop) error {
	if err := r.Start(); err != nil {
		return err
	}
	due := time.Now()
	for done := uint64(0); loop.Ticks == 0 || done < loop.Ticks; done++ {
		if !r.awaitInspector(ctx, loop) && !loop.Fast && !r.stopped {
			due = r.keepTime(ctx, due)
		}
		if r.stopped || ctx.Err() != nil {
			return nil
		}
		if err := r.Step(); err != nil {
			return err
		}
		if loop.AfterTick != nil {
			if err := loop.AfterTick(); err != nil {
				return err
			}
		}
	}
	return nil
}

// keepTime waits until a tick is due, and returns when the next is.
func (r *Runtime) keepTime(ctx context.Context, due time.Time) time.Time {
	if time.Since(due) > maxLag {
		due = time.Now()
	}
	r.sleepUntil(ctx, due)
	return due.Add(time.Second / time.Duration(r.TickRate()))
}

// sleepUntil applies reloads as they come, so that a slow tick rate does not delay them.
func (r *Runtime) sleepUntil(ctx context.Context, due time.Time) {
	var attempts <-chan attempt
	if r.reloader != nil {
		attempts = r.reloader.attempts
	}
	for wait := time.Until(due); wait > 0; wait = time.Until(due) {
		select {
		case <-ctx.Done():
			return
		case <-r.ctx.Done():
			return
		case saved := <-attempts:
			r.applyReload(saved)
		case <-time.After(wait):
		}
	}
}
