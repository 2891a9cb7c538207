// Package parallel shares short pieces of work among goroutines.
//
// Waking a sleeping core takes a tenth of a millisecond or more, and a tick has
// many parallel steps of about a millisecond each. So a helper stays awake for a
// while after its work, in case more follows. It never spends longer waiting than
// it has spent working, and then it ends: nothing needs closing.
package parallel

import (
	"runtime"
	"sync/atomic"
	"time"
)

// longestWait is about the longest serial stretch of a busy tick.
const longestWait = 2 * time.Millisecond

// A job is one call of Do.
type job struct {
	work    func(thread int)
	threads int64
	// joined counts the threads that have begun, and is past threads once no more may.
	joined, finished atomic.Int64
}

var (
	offered atomic.Pointer[job] // what waiting helpers look at
	waiting atomic.Int64
)

// Do calls work(0), and at the same time work with any of the numbers from 1 up
// to threads on other goroutines. It returns when all calls have. A helper that
// comes after work(0) has returned does nothing, so each call must take pieces
// from a common supply until none is left.
func Do(threads int, work func(thread int)) {
	j := &job{work: work, threads: int64(threads)}
	j.joined.Store(1)
	missing := j.threads - 1
	if offered.CompareAndSwap(nil, j) {
		missing -= waiting.Load()
	}
	for range missing {
		go help(j)
	}
	defer j.close()
	work(0)
}

// close waits for the helpers, which are all at their last piece.
func (j *job) close() {
	offered.CompareAndSwap(j, nil)
	helpers := min(j.joined.Swap(j.threads), j.threads) - 1
	for began := time.Now(); j.finished.Load() < helpers; {
		if runtime.Gosched(); time.Since(began) > longestWait {
			time.Sleep(longestWait / 10)
		}
	}
}

func help(j *job) {
	var credit time.Duration
	for j != nil {
		began := time.Now()
		thread := j.joined.Add(1) - 1
		if thread < j.threads {
			j.work(int(thread))
		}
		credit = min(credit+time.Since(began), longestWait)
		// The caller's next job must find this helper counted.
		if waiting.Add(1); thread < j.threads {
			j.finished.Add(1)
		}
		began = time.Now()
		j = awaitJob(j, credit)
		waiting.Add(-1)
		credit -= time.Since(began)
	}
}

// awaitJob returns the next job on offer, or nil if none comes in time.
func awaitJob(last *job, patience time.Duration) *job {
	const looks = 1000
	for began := time.Now(); time.Since(began) < patience; runtime.Gosched() {
		for range looks {
			if j := offered.Load(); j != nil && j != last {
				return j
			}
		}
	}
	return nil
}
