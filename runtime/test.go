package runtime

import (
	"context"
	"io"
	"iter"
	"sync/atomic"
	"time"
)

// TestResult is the outcome of one ncs.test case.
type TestResult struct {
	Name     string
	Duration time.Duration
	Err      error // nil if it passed
}

// Test loads a script and returns its ncs.test cases whose names satisfy
// wanted, or all if that is nil. Each runs as the sequence reaches it, in a new
// Lua state and an empty world.
func Test(ctx context.Context, options Options, wanted func(name string) bool) (iter.Seq[TestResult], error) {
	options.Watch, options.Snapshot, options.Record, options.Replay = false, nil, nil, nil
	first, err := Open(ctx, options)
	if err != nil {
		return nil, err
	}
	defer first.Close()
	tests := first.live.tools.Tests()
	return func(yield func(TestResult) bool) {
		for _, test := range tests {
			if wanted != nil && !wanted(test.Name) {
				continue
			}
			began := time.Now()
			err := runTest(ctx, first.options, test.Name)
			if !yield(TestResult{test.Name, time.Since(began), err}) || ctx.Err() != nil {
				return
			}
		}
	}, nil
}

// runTest runs one case in a runtime of its own. What the top level prints or warns
// of is dropped, since Test has shown it once.
func runTest(ctx context.Context, options Options, name string) error {
	gate, log := &gatedWriter{target: options.Stdout}, options.Log
	options.Stdout = gate
	options.Log = func(message Message) {
		if gate.open.Load() {
			log(message)
		}
	}
	r, err := Open(ctx, options)
	if err != nil {
		return err
	}
	defer r.Close()
	gate.open.Store(true)
	r.slots.inMemory = map[string][]byte{}
	return r.exclusively(func() (err error) {
		defer guard(&err)
		return r.live.tools.RunTest(name)
	})
}

type gatedWriter struct {
	target io.Writer
	open   atomic.Bool
}

func (w *gatedWriter) Write(text []byte) (int, error) {
	if !w.open.Load() {
		return len(text), nil
	}
	return w.target.Write(text)
}
