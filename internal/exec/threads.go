package exec

import (
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/ncsrun/ncs/ecs"
	"github.com/ncsrun/ncs/internal/compiler/ir"
	"github.com/ncsrun/ncs/internal/compiler/kernel"
	"github.com/ncsrun/ncs/internal/parallel"
)

// Tests lower these, so that small worlds use threads too.
var (
	// workPerThread is the least work, in the units of Program.Cost, that pays for waking a thread.
	workPerThread = 1 << 20
	// shareSize is how many neighbouring entities a thread takes at once, for the sake of its prefetcher.
	shareSize = 16 * ir.Lanes
)

// A threadPool runs one wave on several goroutines, none of which ever waits for
// another. Each takes the next share and writes its fields at once. Afterwards
// the shares are accepted in order up to the first exit, and the rest are undone.
type threadPool struct {
	shares  []*share
	claimed atomic.Int64
	// end is the number of shares that can still be accepted.
	end atomic.Int64
}

// A share is what one thread made of some consecutive batches.
type share struct {
	number  int64
	batches []batch
	// progress has an entry for each batch that was started.
	progress []progress
	effects  kernel.Log
	// overwritten holds the old cells of the stored columns, batch after batch.
	overwritten []byte
	marks       []mark
}

// sharePool lets a reloaded script use the buffers of the last, which take longer to
// fault in than its kernels take to compile. The collector takes back those that fall idle.
var sharePool = sync.Pool{New: func() any { return new(share) }}

// A mark is a run of rows to be reported as changed.
type mark struct {
	store      *ecs.Store
	start, end int
}

func (r *run) threadsFor(entities int) int {
	cost := r.kernel.current.cost
	if r.pass.Segments[r.segment].Table == nil {
		cost += 100 // a gather waits for memory
	}
	return min(len(r.threads), entities*cost/workPerThread, entities/shareSize)
}

// divide cuts the wave into shares.
func (r *run) divide() {
	pool, start := &r.pool, r.cursor
	pool.shares = pool.shares[:0]
	for end := r.before + r.waveSize; r.before < end; {
		sh := sharePool.Get().(*share)
		sh.number, pool.shares = int64(len(pool.shares)), append(pool.shares, sh)
		sh.batches, sh.progress, sh.overwritten, sh.marks = sh.batches[:0], sh.progress[:0], sh.overwritten[:0], sh.marks[:0]
		for last := min(r.before+shareSize, end); r.before < last; {
			b := r.take(last - r.before)
			sh.batches = append(sh.batches, b)
			r.advance(b.size)
		}
	}
	r.cursor = start
}

func (r *run) runThreads(threads int) {
	r.divide()
	pool, first := &r.pool, r.kernel.current.workers[0]
	pool.claimed.Store(0)
	pool.end.Store(int64(len(pool.shares)))
	for thread := 1; thread < threads; thread++ {
		r.worker(thread).frame.BindLike(first.frame)
	}
	parallel.Do(threads, func(thread int) { pool.work(r.kernel.current.workers[thread]) })
	for _, sh := range pool.shares {
		if sh.number < pool.end.Load() {
			r.accept(sh)
		} else {
			first.undo(sh)
		}
		clear(sh.marks)
		sharePool.Put(sh)
	}
	clear(pool.shares)
}

func (pool *threadPool) work(w *worker) {
	for {
		number := pool.claimed.Add(1) - 1
		if number >= pool.end.Load() {
			w.share = nil
			return
		}
		w.share = pool.shares[number]
		if w.runShare() {
			continue
		}
		for end := pool.end.Load(); end > number+1 && !pool.end.CompareAndSwap(end, number+1); {
			end = pool.end.Load()
		}
	}
}

// runShare reports whether the wave may go on after the worker's share.
func (w *worker) runShare() bool {
	sh, canExit := w.share, w.kernel.canExit
	for _, b := range sh.batches {
		// A kernel that cannot exit keeps no old cells, so must finish all it starts.
		if canExit && (!w.run.carryOn() || w.givenUp() || sh.effects.Words() > kernel.MaxLogged) {
			return false
		}
		if w.connect(b); canExit {
			w.storedCells(func(cells []byte) { sh.overwritten = append(sh.overwritten, cells...) })
		}
		p := w.compute(b, sh.effects.Keep)
		if sh.progress = append(sh.progress, p); p.exit != ir.NoExit {
			return false
		}
	}
	return true
}

// givenUp reports whether the worker's work will not be used.
func (w *worker) givenUp() bool {
	return w.run.lua.Stopped() || w.share != nil && w.share.number >= w.run.pool.end.Load()
}

// storedCells visits the batch's cells of each field that the kernel stores.
func (w *worker) storedCells(visit func([]byte)) {
	for _, component := range w.kernel.Components {
		for _, column := range component.Columns {
			if column.Stores && len(w.entities) > 0 {
				// The column is connected, with a cell for each lane.
				visit(unsafe.Slice((*byte)(w.frame.Columns[column.Index]), uintptr(len(w.entities))*column.Size))
			}
		}
	}
}

// accept applies what changes how kernels read the world, now that none is running.
func (r *run) accept(sh *share) {
	for _, p := range sh.progress {
		r.pastBatch(p)
	}
	for _, m := range sh.marks {
		m.store.MarkRun(m.start, m.end)
	}
	sh.effects.Replay(r.apply)
}

func (w *worker) undo(sh *share) {
	old := sh.overwritten
	for i, p := range sh.progress {
		w.connect(sh.batches[i])
		w.storedCells(func(cells []byte) { old = old[copy(cells, old):] })
		for k, component := range w.kernel.Components {
			if p.finished > 0 {
				w.scatter(component, &w.placements[k], p.finished)
			}
		}
	}
	sh.effects.Replay(func(*kernel.Effect, []uint64) {})
}
