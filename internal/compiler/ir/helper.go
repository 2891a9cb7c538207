package ir

import "unsafe"

// A Helper is Go code that a program calls for what is no single instruction.
type Helper struct {
	Name   string
	Purity Purity
	Run    func(*Invocation)
	// Inline, if set, emits instructions that give Run's result for the usual
	// arguments, so that a loop of machine code need not stop for the call. It
	// returns the mask of the lanes that it could not do, which Run then gets. It
	// must be safe for any bits as arguments, and the helper may not trap.
	Inline func(b *Builder, args []Value) (result, missed Value)
}

// Purity says what the builder may do with calls of a Helper.
type Purity uint8

const (
	// Acts means that a call runs exactly where it stands.
	Acts Purity = iota
	// Observes means that a call may be dropped if its result is unused.
	Observes
	// Stable means that equal arguments also give equal results within a batch.
	Stable
	// Pure means that they always do, and that any arguments are safe.
	Pure
)

// Vector holds one word for each lane.
type Vector [Lanes]uint64

// Floats views the words as the float64s they hold. Both types are 8 plain bytes.
func (r *Vector) Floats() *[Lanes]float64 { return (*[Lanes]float64)(unsafe.Pointer(r)) }

// MaxLocals is how many words a thread has for Local to read.
const MaxLocals = 8

// An Invocation is what a Helper works on. It must touch only the listed lanes.
type Invocation struct {
	Lanes []uint8
	Args  []*Vector
	Out   *Vector
	// Thread is the executor's state for the calling goroutine, and Locals are
	// that goroutine's words, which are 0 when a batch starts.
	Thread any
	Locals *[MaxLocals]uint64
	// Trapped is the lowest lane given to Trap, or Lanes.
	Trapped int
}

// Trap gives up on a lane and on all after it, so the helper may return at once.
// Only a call made by [Builder.TryCall] may use it.
func (c *Invocation) Trap(lane uint8) { c.Trapped = min(c.Trapped, int(lane)) }
