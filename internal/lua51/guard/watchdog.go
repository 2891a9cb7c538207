package guard

import (
	"fmt"
	"runtime"
	"runtime/metrics"
	"sync/atomic"
	"time"
)

const (
	sampleInterval = 10 * time.Millisecond
	// longestSample caps what one sample counts, so that a suspended process
	// or a sleeping laptop does not wake to a timeout.
	longestSample = 500 * time.Millisecond
	// largestValue bounds one string when there is no memory limit.
	largestValue = 1 << 31
	// smallValue is the size below which Reserve leaves it to the watchdog.
	smallValue = 1 << 20
)

// clock is how long the watchdog has seen one span open.
type clock struct {
	span    uint64
	elapsed time.Duration
}

func (g *Guard) watch() {
	ticker := time.NewTicker(sampleInterval)
	defer ticker.Stop()
	var clocks [MaxSpans]clock
	for last := time.Now(); ; {
		select {
		case <-g.quit:
			return
		case <-ticker.C:
		}
		now := time.Now()
		g.checkMemory()
		g.checkTime(&clocks, min(now.Sub(last), longestSample))
		last = now
	}
}

func (g *Guard) checkTime(clocks *[MaxSpans]clock, passed time.Duration) {
	for level := 0; level < MaxSpans && g.timeout > 0 && !g.Stopped(); level++ {
		span, c := g.spans[level].Load(), &clocks[level]
		if span == 0 {
			return
		}
		if span != c.span {
			*c = clock{span: span}
			continue
		}
		c.elapsed += passed
		if scale := time.Duration(span & (1<<scaleBits - 1)); c.elapsed/scale >= g.timeout {
			g.decide(func() bool { return g.spans[level].Load() == span }, g.timeoutMessage(scale))
		}
	}
}

func (g *Guard) timeoutMessage(scale time.Duration) string {
	allowed := g.timeout.String()
	if scale > 1 {
		allowed = fmt.Sprintf("%v, %d times the timeout", g.timeout*scale, int(scale))
	}
	return "timeout: one call ran for more than " + allowed + " (look for an endless loop, or raise timeout)"
}

func (g *Guard) checkMemory() {
	running := func() bool { return g.spans[0].Load() != 0 }
	if g.memoryLimit == 0 || !running() || used() <= g.memoryLimit {
		return
	}
	g.decide(func() bool { return running() && !g.fits(0) }, g.memoryMessage())
}

// decide stops the script if guilty says so. Spans cannot close meanwhile.
func (g *Guard) decide(guilty func() bool, message string) {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	if g.reason != nil {
		return
	}
	g.alert.Store(true)
	if guilty() {
		g.set(&Stop{Message: message})
	} else {
		g.set(nil)
	}
}

// Reserve returns why a value of this many bytes must not be made, or nil.
func (g *Guard) Reserve(bytes float64) *Stop {
	switch {
	case bytes < smallValue:
		return nil
	case g.memoryLimit > 0 && (bytes > float64(g.memoryLimit) || !g.fits(uint64(bytes))):
		return &Stop{Message: g.memoryMessage() + ", asking for " + size(bytes) + " at once"}
	case bytes > largestValue:
		return &Stop{Message: fmt.Sprintf("out of memory: a value of %s is over the limit of %s for one value, whatever memory_limit is",
			size(bytes), size(largestValue))}
	}
	return nil
}

// trials counts the states on trial. Like the heap, it belongs to the whole process.
var trials atomic.Int32

// Trial makes this state the one to blame for a full heap until end is called,
// so that a new version which takes too much cannot stop the running one.
func (g *Guard) Trial() (end func()) {
	g.onTrial.Store(true)
	trials.Add(1)
	return func() {
		trials.Add(-1)
		g.onTrial.Store(false)
	}
}

// Trying reports whether the heap holds a state that is on trial.
func Trying() bool { return trials.Load() > 0 }

// fits collects garbage before it says no.
func (g *Guard) fits(extra uint64) bool {
	excused := func() bool { return used()+extra <= g.memoryLimit || Trying() && !g.onTrial.Load() }
	if excused() {
		return true
	}
	runtime.GC()
	return excused()
}

func (g *Guard) memoryMessage() string {
	return "out of memory: the script passed memory_limit (" + size(float64(g.memoryLimit)) + ")"
}

// used returns the bytes in Go's heap and stacks, garbage included.
func used() uint64 {
	samples := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}, {Name: "/memory/classes/heap/stacks:bytes"}}
	metrics.Read(samples)
	return samples[0].Value.Uint64() + samples[1].Value.Uint64()
}

func size(bytes float64) string {
	if bytes >= 1e9 {
		return fmt.Sprintf("%.3gGB", bytes/1e9)
	}
	return fmt.Sprintf("%.3gMB", bytes/1e6)
}
