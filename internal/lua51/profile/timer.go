package profile

import (
	"sync"
	"sync/atomic"
	"time"
)

const (
	// interval is short enough for a run of a few ticks to get dozens of samples.
	interval = 50 * time.Microsecond
	// longestPause keeps a sample that a busy machine has delayed from outweighing the rest.
	longestPause = 20 * interval
)

// Timer says when a sample is due, and how much time it stands for.
type Timer struct {
	due     atomic.Int64 // nanoseconds that no sample has taken
	stopped atomic.Bool
	done    sync.WaitGroup
}

// StartTimer calls alert from a goroutine of its own whenever a sample falls due.
func StartTimer(alert func()) *Timer {
	t := &Timer{}
	t.done.Go(func() {
		for last := time.Now(); !t.stopped.Load(); {
			pause(interval)
			passed := time.Since(last)
			last = last.Add(passed)
			t.due.Add(int64(min(passed, longestPause)))
			alert()
		}
	})
	return t
}

// Due reports whether it is time for a sample.
func (t *Timer) Due() bool { return t.due.Load() > 0 }

// Take returns the time that a sample now stands for.
func (t *Timer) Take() time.Duration { return time.Duration(t.due.Swap(0)) }

// Stop ends the goroutine and waits for it.
func (t *Timer) Stop() {
	t.stopped.Store(true)
	t.done.Wait()
}
