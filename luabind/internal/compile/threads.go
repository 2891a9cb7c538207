package compile

import (
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/ncsrun/ncs/luabind/internal/kernel"
)

// workPerThread is the least work, in the units of Program.Cost, that pays for waking a thread.
var workPerThread = 1 << 20

// A crew runs one wave on several goroutines. Each takes the next few batches.
// If the kernel can exit or has effects, batches then take turns to commit, so
// that none after an exit does, and effects line up in visit order.
type crew struct {
	batches []batch
	claimed atomic.Int64
	_       [56]byte // keeps the counters on cache lines of their own
	// turn is the batch that may commit, or past the last once the wave is cut short.
	turn    atomic.Int64
	_       [56]byte
	visits  atomic.Uint64
	effects effectLog
	done    sync.WaitGroup
}

func (r *run) threadsFor(entities int) int {
	if r.kernel.mode != vector {
		return 1
	}
	cost := r.kernel.cost
	if r.next.segment.Table == nil {
		cost += 100 // a gather waits for memory
	}
	return min(len(r.workers), entities*cost/workPerThread, entities/kernel.Lanes)
}

func (r *run) runThreads(size, threads int) {
	c := &r.crew
	next, segment := r.next, r.segment
	c.batches = c.batches[:0]
	for end := r.next.before + size; r.next.before < end; {
		c.batches = append(c.batches, r.take(end-r.next.before))
		r.advance(c.batches[len(c.batches)-1].size)
	}
	work := r.workFreely
	if r.kernel.ordered {
		work, r.next, r.segment = r.workInTurn, next, segment
	}
	c.claimed.Store(0)
	c.turn.Store(0)
	for thread := 1; thread < threads; thread++ {
		s := r.station(thread)
		c.done.Go(func() { work(s) })
	}
	work(r.kernel.stations[0])
	c.done.Wait()
	r.outcome.Visits += c.visits.Swap(0)
	// Effects change what kernels read, so they wait until none is running.
	c.effects.replay(r)
}

func (r *run) workFreely(s *station) {
	// Neighbouring batches stay with one core, for the sake of its prefetcher.
	const share = 16
	c := &r.crew
	for {
		first := int(c.claimed.Add(share)) - share
		if first >= len(c.batches) {
			return
		}
		visits := 0
		for _, b := range c.batches[first:min(first+share, len(c.batches))] {
			finished, _ := s.compute(b)
			s.commit(finished)
			visits += finished
		}
		c.visits.Add(uint64(visits))
	}
}

func (r *run) workInTurn(s *station) {
	c := &r.crew
	count := int64(len(c.batches))
	for {
		mine := c.claimed.Add(1) - 1
		if mine >= count || c.turn.Load() > mine {
			return
		}
		finished, exit := s.compute(c.batches[mine])
		if !c.await(mine) {
			s.log.drain(0, nil)
			return
		}
		s.log.drain(finished, c.effects.keep)
		r.pastBatch(s, c.batches[mine], finished, exit)
		if exit == kernel.NoTrap && r.carryOn() && len(c.effects.words) < maxLogged {
			c.turn.Store(mine + 1)
		} else {
			c.turn.Store(count + 1)
		}
		s.commit(finished)
	}
}

// await reports whether a batch's turn came.
func (c *crew) await(batch int64) bool {
	for spins := 1; ; spins++ {
		if turn := c.turn.Load(); turn >= batch {
			return turn == batch
		}
		if spins%1024 == 0 {
			runtime.Gosched()
		}
	}
}
