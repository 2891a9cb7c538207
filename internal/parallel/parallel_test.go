package parallel

import (
	"sync"
	"sync/atomic"
	"testing"
)

func TestEveryPieceIsDoneOnceBeforeDoReturns(t *testing.T) {
	var callers sync.WaitGroup
	for caller := range 3 {
		callers.Go(func() {
			for round := range 200 {
				threads := 1 + (caller+round)%4
				var next atomic.Int64
				pieces, calls := make([]int, 5000), make([]int, threads)
				Do(threads, func(thread int) {
					calls[thread]++
					for piece := next.Add(1) - 1; piece < int64(len(pieces)); piece = next.Add(1) - 1 {
						pieces[piece]++
					}
				})
				for _, count := range pieces {
					if count != 1 {
						t.Errorf("a piece was done %d times", count)
						return
					}
				}
				for thread, count := range calls {
					if count > 1 || thread == 0 && count == 0 {
						t.Errorf("thread %d ran %d times", thread, count)
					}
				}
			}
		})
	}
	callers.Wait()
}

func TestAHelperWorksBesideTheCaller(t *testing.T) {
	helped := make(chan struct{})
	var once sync.Once
	// This would hang if the helper never came. Earlier tests' helpers may be about to end, so offer none.
	offered.Store(&job{})
	defer offered.Store(nil)
	Do(2, func(thread int) {
		if thread == 1 {
			once.Do(func() { close(helped) })
		}
		<-helped
	})
}
