package cli

import (
	"fmt"
	"sync"
	"time"

	"github.com/ncsrun/ncs/cmd/internal/console"
	"github.com/ncsrun/ncs/internal/quantity"
	"github.com/ncsrun/ncs/runtime"
)

// progress is the status line of a run. The ticking goroutine writes it and the
// console's reads it.
type progress struct {
	hide    func()
	visible bool
	total   uint64 // ticks to run, or 0

	mutex sync.Mutex
	text  string
	since time.Time
}

func (a *app) showProgress(total uint64) *progress {
	p := &progress{hide: func() {}, visible: a.console.Interactive() && !a.flags.quiet, total: total}
	p.enter("loading")
	if p.visible {
		p.hide = a.console.ShowStatus(p.line)
	}
	return p
}

func (p *progress) enter(text string) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.text, p.since = text, time.Now()
}

// line adds a clock to a status that has stood still, to show that time is going into it.
func (p *progress) line() string {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if waited := time.Since(p.since); waited > 1500*time.Millisecond {
		return fmt.Sprintf("%s (%s)", p.text, waited.Truncate(time.Second))
	}
	return p.text
}

// follow returns the function to call after each tick, or nil if nobody is looking.
func (p *progress) follow(game *runtime.Runtime) func() error {
	if !p.visible {
		return nil
	}
	p.enter("running the first tick")
	began, last := time.Now(), game.Report()
	var shown time.Time
	var done, doneBefore uint64 // counted here, since a rewind takes the world's tick back
	return func() error {
		if done++; time.Since(shown) < 100*time.Millisecond {
			return nil
		}
		now := game.Report()
		perTick := (now.TickTimes.Total - last.TickTimes.Total) / time.Duration(done-doneBefore)
		text := fmt.Sprintf("tick %s · %s a tick · %s entities", quantity.Count(now.Ticks), quantity.Duration(perTick), quantity.Count(now.Entities))
		if p.total > 0 {
			left := time.Duration(min(float64(time.Since(began))*float64(p.total-done)/float64(done), 1e18))
			text = fmt.Sprintf("%s %s left · %s", console.Bar(done, p.total), left.Round(time.Second), text)
		}
		for _, system := range now.Systems {
			if system.Suspended {
				text += " · " + system.Name + " suspended"
			}
		}
		for _, arena := range now.Arenas {
			text += fmt.Sprintf(" · %s %s", arena.Name, quantity.Count(arena.Count))
		}
		p.enter(text)
		shown, last, doneBefore = time.Now(), now, done
		return nil
	}
}
