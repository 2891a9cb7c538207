// Package guard stops scripts that run too long or take too much memory.
//
// A watchdog goroutine samples the calls in progress and the heap, so running
// code never reads a clock. It only looks at one flag: the dispatch loop does,
// and so does Go code that loops on a script's behalf.
package guard

import (
	"sync"
	"sync/atomic"
	"time"
)

// MaxSpans is how deeply timed spans can nest.
const MaxSpans = 200

// scaleBits is the low part of a span's word, which holds its timeout scale.
const scaleBits = 16

// Stop says why a script must end.
type Stop struct {
	Message   string
	Interrupt bool
}

// Guard watches one Lua state. Only Stopped, Reason and Interrupt may be called
// from other goroutines than the one that runs the state.
type Guard struct {
	timeout     time.Duration
	memoryLimit uint64

	depth  int
	serial uint64
	spans  [MaxSpans]atomic.Uint64 // a serial and scale for each open span, else 0

	onTrial atomic.Bool
	stopped atomic.Bool
	// alert is set while stopped, and while the watchdog decides. That holds the
	// script still, so it cannot outgrow the machine while garbage is collected.
	alert atomic.Bool

	mutex  sync.Mutex
	reason *Stop

	quit chan struct{}
	done sync.WaitGroup
}

// New starts a guard. A zero timeout or memory limit means none.
func New(timeout time.Duration, memoryLimit uint64) *Guard {
	g := &Guard{timeout: timeout, memoryLimit: memoryLimit, quit: make(chan struct{})}
	if timeout > 0 || memoryLimit > 0 {
		g.done.Go(g.watch)
	}
	return g
}

// Close ends the watchdog and waits for it.
func (g *Guard) Close() {
	close(g.quit)
	g.done.Wait()
}

// Alert returns a flag that is clear whenever Reason would return nil at once.
func (g *Guard) Alert() *atomic.Bool { return &g.alert }

// Full reports whether no further span can be opened.
func (g *Guard) Full() bool { return g.depth == MaxSpans }

// Idle reports whether no span is open.
func (g *Guard) Idle() bool { return g.depth == 0 }

// Enter opens a span that may last scale times the timeout, nested spans included.
func (g *Guard) Enter(scale int) {
	g.serial += 1 << scaleBits
	g.spans[g.depth].Store(g.serial | uint64(min(max(scale, 1), 1<<scaleBits-1)))
	g.depth++
}

// Renew restarts the clock of the innermost span. Any goroutine working for
// that span may call it.
func (g *Guard) Renew() { g.spans[g.depth-1].Add(1 << 48) }

// Leave closes the innermost span and returns why it should have stopped, or
// nil. A limit ends with the outermost span; an interrupt stays.
func (g *Guard) Leave() *Stop {
	g.depth--
	g.spans[g.depth].Store(0)
	// The watchdog sets alert before it reads the span, so either it sees
	// the span closed or this sees its verdict.
	if !g.alert.Load() {
		return nil
	}
	g.mutex.Lock()
	defer g.mutex.Unlock()
	reason := g.reason
	if g.depth == 0 && reason != nil && !reason.Interrupt {
		g.set(nil)
	}
	return reason
}

// Stopped reports whether the script must end. It costs one atomic load.
func (g *Guard) Stopped() bool { return g.stopped.Load() }

// Reason returns why the script must end, or nil. It waits for a verdict in progress.
func (g *Guard) Reason() *Stop {
	if !g.alert.Load() {
		return nil
	}
	g.mutex.Lock()
	defer g.mutex.Unlock()
	return g.reason
}

// Nudge makes running code poll, until Settle. Any goroutine may call it.
func (g *Guard) Nudge() { g.alert.Store(true) }

// Settle takes back a Nudge.
func (g *Guard) Settle() {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	g.set(g.reason)
}

// Interrupt stops the script, and every later one until ClearInterrupt.
func (g *Guard) Interrupt() {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	g.set(&Stop{Message: "interrupted", Interrupt: true})
}

// ClearInterrupt lets scripts run again.
func (g *Guard) ClearInterrupt() {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	if g.reason != nil && g.reason.Interrupt {
		g.set(nil)
	}
}

// set needs the mutex.
func (g *Guard) set(reason *Stop) {
	g.reason = reason
	g.stopped.Store(reason != nil)
	g.alert.Store(reason != nil)
}
