package compile

import (
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/ncsrun/ncs/ecs"
	"github.com/ncsrun/ncs/internal/kernel"
)

// workPerThread is the least work, in the units of Program.Cost, that pays for waking a thread.
var workPerThread = 1 << 20

// shareSize is how many neighbouring batches a thread takes at once, for the sake of its prefetcher.
var shareSize = 16

// A crew runs one wave on several goroutines, none of which ever waits for
// another. Each takes the next share and writes its fields at once. Afterwards
// the shares are accepted in order up to the first exit, and the rest are undone.
type crew struct {
	batches []batch
	shares  []*share
	claimed atomic.Int64
	// end is the number of shares that can still be accepted.
	end  atomic.Int64
	done sync.WaitGroup
}

// A share is what one thread made of a run of batches.
type share struct {
	number  int64
	batches []batch
	// finished has the lanes finished in each batch that was started. The last
	// one stopped after passed entities, at exit.
	finished     []int
	passed, exit int
	effects      effectLog
	// overwritten holds the old cells of the stored columns, batch after batch.
	overwritten []byte
	marks       []mark
}

// sharePool lets a reloaded script use the buffers of the last, which take longer
// to fault in than its kernels take to compile.
var sharePool = sync.Pool{New: func() any { return new(share) }}

// A mark is a run of rows to be reported as changed.
type mark struct {
	store      *ecs.Store
	start, end int
}

func (r *run) threadsFor(entities int) int {
	if r.kernel.mode != vector {
		return 1
	}
	cost := r.kernel.cost
	if r.next.segment.Table == nil {
		cost += 100 // a gather waits for memory
	}
	return min(len(r.workers), entities*cost/workPerThread, entities/(shareSize*kernel.Lanes))
}

func (r *run) runThreads(size, threads int) {
	c := &r.crew
	next, segment := r.next, r.segment
	c.batches = c.batches[:0]
	for end := r.next.before + size; r.next.before < end; {
		c.batches = append(c.batches, r.take(end-r.next.before))
		r.advance(c.batches[len(c.batches)-1].size)
	}
	r.next, r.segment = next, segment
	count := (len(c.batches) + shareSize - 1) / shareSize
	c.shares = c.shares[:0]
	for i := range count {
		sh := sharePool.Get().(*share)
		sh.number, c.shares = int64(i), append(c.shares, sh)
		sh.batches = c.batches[i*shareSize : min((i+1)*shareSize, len(c.batches))]
		sh.finished, sh.overwritten, sh.marks = sh.finished[:0], sh.overwritten[:0], sh.marks[:0]
	}
	c.claimed.Store(0)
	c.end.Store(int64(count))
	for thread := 1; thread < threads; thread++ {
		s := r.station(thread)
		c.done.Go(func() { c.work(s) })
	}
	c.work(r.kernel.stations[0])
	c.done.Wait()
	for _, sh := range c.shares {
		if sh.number < c.end.Load() {
			r.accept(sh)
		} else {
			r.kernel.stations[0].undo(sh)
		}
		sh.batches = nil
		clear(sh.marks)
		sharePool.Put(sh)
	}
}

func (c *crew) work(s *station) {
	for {
		number := c.claimed.Add(1) - 1
		if number >= c.end.Load() {
			s.share = nil
			return
		}
		s.share = c.shares[number]
		if s.runShare() {
			continue
		}
		for end := c.end.Load(); end > number+1 && !c.end.CompareAndSwap(end, number+1); {
			end = c.end.Load()
		}
	}
}

// runShare reports whether the wave may go on after the station's share.
func (s *station) runShare() bool {
	sh := s.share
	for _, b := range sh.batches {
		// A kernel that cannot exit keeps no old cells, so must finish all it starts.
		if s.kernel.canExit && (!s.run.carryOn() || s.givenUp() || len(sh.effects.words) > maxLogged) {
			return false
		}
		finished, exit := s.compute(b)
		if s.kernel.canExit {
			s.storedCells(finished, func(cells []byte) { sh.overwritten = append(sh.overwritten, cells...) })
		}
		s.commit(finished)
		s.log.drain(finished, sh.effects.keep)
		sh.finished, sh.passed, sh.exit = append(sh.finished, finished), s.passed(b, finished, exit), exit
		if exit != kernel.NoTrap {
			return false
		}
	}
	return true
}

// givenUp reports whether the station's work will not be used.
func (s *station) givenUp() bool {
	return s.run.lua.Stopped() || s.share != nil && s.share.number >= s.run.crew.end.Load()
}

// storedCells visits the first n cells of each column that the kernel stores.
func (s *station) storedCells(n int, visit func([]byte)) {
	for _, f := range s.kernel.feeds {
		for _, column := range f.columns {
			if column.stores && n > 0 {
				// The feed has connected the column, with a cell for each lane.
				visit(unsafe.Slice((*byte)(s.frame.Columns[column.index]), uintptr(n)*column.size))
			}
		}
	}
}

// accept applies what changes how kernels read the world, now that none is running.
func (r *run) accept(sh *share) {
	for i, finished := range sh.finished {
		if i < len(sh.finished)-1 {
			r.pastBatch(sh.batches[i].size, finished, kernel.NoTrap)
		} else {
			r.pastBatch(sh.passed, finished, sh.exit)
		}
	}
	for _, m := range sh.marks {
		m.store.MarkRun(m.start, m.end)
	}
	sh.effects.replay(r.applyNow)
}

func (s *station) undo(sh *share) {
	old := sh.overwritten
	for i, finished := range sh.finished {
		if finished > 0 {
			s.connect(sh.batches[i])
			s.storedCells(finished, func(cells []byte) { old = old[copy(cells, old):] })
			for k, f := range s.kernel.feeds {
				f.scatter(s, &s.placements[k], finished)
			}
		}
	}
	sh.effects.replay(func(*effect, []uint64) {})
}

// mark reports a write. A watcher must not hear of one that may yet be undone.
func (s *station) mark(store *ecs.Store, start, end int, watched bool) {
	switch {
	case watched && s.share != nil && s.kernel.canExit:
		s.share.marks = append(s.share.marks, mark{store, start, end})
	case end == start+1:
		store.MarkChanged(start)
	default:
		store.MarkRun(start, end)
	}
}
