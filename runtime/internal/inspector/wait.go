package inspector

import (
	"context"
	"slices"
	"time"
)

// Wait returns when the next tick is due, which the caller must then run, or
// when the game or ctx has ended. Meanwhile it answers requests. With fast, a
// tick is due at once unless the game is paused.
func (i *Inspector) Wait(ctx context.Context, fast bool) {
	i.ctx = ctx
	if i.released.IsZero() {
		i.clock.fast = fast
	} else {
		i.readBudget.earn(time.Since(i.released) / tickShares)
	}
	i.afterTick()
	for ctx.Err() == nil && !i.game.Ended() {
		if i.serveWaiting(); i.clock.until() <= 0 {
			i.beforeTick()
			break
		}
		i.idle(min(i.clock.until(), 20*time.Millisecond))
		i.game.TakeUpSaves()
	}
	i.released = time.Now()
}

// A timeBudget is a token bucket that limits the time spent on read requests. It
// gains one part in tickShares of each tick's time, and all idle time.
type timeBudget struct{ left, earned time.Duration }

const tickShares = 25

func (b *timeBudget) earn(share time.Duration) {
	// A larger bucket could be emptied at once, and delay a tick noticeably.
	const most = 4 * time.Millisecond
	b.left, b.earned = min(b.left+share, most), b.earned+share
}

func (b *timeBudget) spend(job func()) {
	began := time.Now()
	job()
	b.left -= time.Since(began)
}

// affordable returns the queue of read requests, or nil while the budget is overdrawn.
func (i *Inspector) affordable() chan func() {
	if i.readBudget.left < 0 {
		return nil
	}
	return i.reads
}

// serveWaiting runs the jobs that are queued, but only so many that a tick is not starved.
func (i *Inspector) serveWaiting() {
	const most = 16
	for range most {
		select {
		case job := <-i.changes:
			job()
		case job := <-i.affordable():
			i.readBudget.spend(job)
		default:
			return
		}
	}
}

// idle waits for one job, for a time at most.
func (i *Inspector) idle(longest time.Duration) {
	began := time.Now()
	if i.readBudget.left < 0 {
		longest = min(longest, -i.readBudget.left)
	}
	var change, read func()
	select {
	case change = <-i.changes:
	case read = <-i.affordable():
	case <-i.ctx.Done():
	case <-time.After(longest):
	}
	i.readBudget.earn(time.Since(began))
	if change != nil {
		change()
	} else if read != nil {
		i.readBudget.spend(read)
	}
}

func (i *Inspector) beforeTick() {
	i.clock.advance(i.game.TickRate())
	if i.game.Replaying() {
		return
	}
	i.branch()
	i.keepIfUrgent()
	wanted, present := Controls{i.game.WithHostInput(i.input.take()), i.off}, i.game.Controls()
	if wanted.Input != present.Input || !slices.Equal(wanted.Off, present.Off) {
		_, _ = i.apply(event{Command: Command{Controls: &wanted}}) // Controls cannot fail.
	}
}

func (i *Inspector) afterTick() {
	i.noticeNewWorld()
	i.run.timeline.latest = max(i.run.timeline.latest, i.game.Tick())
	i.run.history.sample(i.game, i.clock.paused)
	i.keepIfDue()
	i.clock.announce()
}
