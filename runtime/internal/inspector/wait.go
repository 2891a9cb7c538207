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
		i.ration.earn(time.Since(i.released) / tickShares)
	}
	i.afterTick()
	for ctx.Err() == nil && !i.game.Ended() {
		if i.serveWaiting(); i.clock.until() <= 0 {
			i.beforeTick()
			break
		}
		i.idle(min(i.clock.until(), 20*time.Millisecond))
		i.game.TakeUpSaves()
		i.noticeReload()
	}
	i.released = time.Now()
}

// A ration is the time that looking may take. It is earned by ticks, one part
// in tickShares, and by time that the game had no use for.
type ration struct{ left, earned time.Duration }

const tickShares = 25

func (r *ration) earn(share time.Duration) {
	// Savings would be spent in one long pause.
	const most = 4 * time.Millisecond
	r.left, r.earned = min(r.left+share, most), r.earned+share
}

func (r *ration) spend(job func()) {
	began := time.Now()
	job()
	r.left -= time.Since(began)
}

// affordable returns the queue of looks, or nil while they must wait.
func (i *Inspector) affordable() chan func() {
	if i.ration.left < 0 {
		return nil
	}
	return i.looks
}

// serveWaiting never blocks, and leaves the rest of a flood for after the tick.
func (i *Inspector) serveWaiting() {
	const most = 16
	for range most {
		select {
		case job := <-i.changes:
			job()
		case job := <-i.affordable():
			i.ration.spend(job)
		default:
			return
		}
	}
}

// idle waits for one job, for a time at most.
func (i *Inspector) idle(longest time.Duration) {
	began := time.Now()
	if i.ration.left < 0 {
		longest = min(longest, -i.ration.left)
	}
	var change, look func()
	select {
	case change = <-i.changes:
	case look = <-i.affordable():
	case <-i.ctx.Done():
	case <-time.After(longest):
	}
	i.ration.earn(time.Since(began))
	if change != nil {
		change()
	} else if look != nil {
		i.ration.spend(look)
	}
}

func (i *Inspector) noticeReload() {
	if lens := i.game.Lens(); lens != i.lens {
		i.lens, i.timeline.urgent = lens, true
		i.revision++
	}
}

func (i *Inspector) beforeTick() {
	i.clock.advance(i.game.TickRate())
	if i.game.Replaying() {
		return
	}
	i.timeline.branch(i.game.Tick())
	wanted, present := Controls{i.player.take(), i.off}, i.game.Controls()
	if wanted.Input != present.Input || !slices.Equal(wanted.Off, present.Off) {
		_, _ = i.apply(Command{Controls: &wanted}) // Controls cannot fail.
	}
}

func (i *Inspector) afterTick() {
	i.noticeReload()
	i.history.sample(i.game, i.clock.paused)
	i.keepIfDue()
	i.clock.announce()
}
