package ecs

import (
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
)

// ErrConflict is wrapped by the errors of TryRead and TryWrite, and by the
// panics of Read, Write and structural changes.
var ErrConflict = errors.New("ecs: conflicting access")

// exclusive is the state of a borrow counter with one writer.
const exclusive = -1

var errNestedChange = fmt.Errorf(
	"%w: a structural change began inside another, from a hook or a second goroutine; queue it in Commands", ErrConflict)

// borrowState keeps a world's guards and structural changes apart.
type borrowState struct {
	access atomic.Int32 // guards held, or exclusive
	// changing stands in for an exclusive access until guarded is 1. See lock.
	changing   int32
	guarded    atomic.Int32
	firstGuard sync.Once
}

// busy tells whether a guard is held or a structural change is under way.
func (b *borrowState) busy() bool { return b.access.Load() != 0 || b.isChanging() }

func (b *borrowState) isChanging() bool { return atomic.LoadInt32(&b.changing) != 0 }

// Guard is a claim on a component's storage, which any goroutine may take.
// Read guards share; a write guard stands alone. A conflict is reported at
// once and never waited for. While any guard is held, a structural change
// panics, because it would move rows and the index that all components share.
//
// Guards are for goroutines to keep out of each other's way: reads and writes
// of fields do not check that one is held.
type Guard struct {
	component *Component
	write     bool
	released  atomic.Bool
}

// Read takes a shared guard, and panics on a conflict. O(1).
func (c *Component) Read() *Guard { return must(c.TryRead()) }

// Write takes an exclusive guard, and panics on a conflict. O(1).
func (c *Component) Write() *Guard { return must(c.TryWrite()) }

// TryRead is Read with an error instead of a panic.
func (c *Component) TryRead() (*Guard, error) { return c.borrow(false) }

// TryWrite is Write with an error instead of a panic.
func (c *Component) TryWrite() (*Guard, error) { return c.borrow(true) }

func (c *Component) borrow(write bool) (*Guard, error) {
	if c.world.expectGuards(); c.world.isChanging() || !share(&c.world.access) {
		return nil, fmt.Errorf("%w: cannot guard component %q during a structural change", ErrConflict, c.name)
	}
	if write && c.borrows.CompareAndSwap(0, exclusive) || !write && share(&c.borrows) {
		return &Guard{component: c, write: write}, nil
	}
	c.world.access.Add(-1)
	if write {
		return nil, fmt.Errorf("%w: cannot write component %q while another guard on it is held", ErrConflict, c.name)
	}
	return nil, fmt.Errorf("%w: cannot read component %q while a write guard on it is held", ErrConflict, c.name)
}

// Release gives the guard up. Later calls do nothing.
func (g *Guard) Release() {
	if g.released.Swap(true) {
		return
	}
	if g.write {
		g.component.borrows.Store(0)
	} else {
		g.component.borrows.Add(-1)
	}
	g.component.world.access.Add(-1)
}

func share(counter *atomic.Int32) bool {
	for {
		held := counter.Load()
		if held == exclusive {
			return false
		}
		if counter.CompareAndSwap(held, held+1) {
			return true
		}
	}
}

func (w *World) lockAtomically() {
	if !w.access.CompareAndSwap(0, exclusive) {
		panic(w.conflict())
	}
}

func (w *World) conflict() error {
	if w.access.Load() == exclusive || w.isChanging() {
		return errNestedChange
	}
	var guarded []string
	for _, c := range w.components {
		if c.borrows.Load() != 0 {
			guarded = append(guarded, c.name)
		}
	}
	return fmt.Errorf("%w: structural change while a guard is held on %s; release it first, or queue the change in Commands",
		ErrConflict, strings.Join(guarded, ", "))
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
