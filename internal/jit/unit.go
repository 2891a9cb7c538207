package jit

import (
	"unsafe"

	"github.com/ncsrun/ncs/internal/backend"
	"github.com/ncsrun/ncs/internal/backend/execmem"
	"github.com/ncsrun/ncs/internal/sim"
)

const (
	// regionSize is the room for each of a unit's two regions of code.
	regionSize = 256 << 10
	// regionMargin is more than one instruction can take.
	regionMargin = 48 << 10
)

// A unit is all the code that is reached from one entry. It grows as its stubs are.
type unit struct {
	*Engine
	entry *entry
	// driver makes the outermost call, or is nil if the interpreter has.
	driver driver
	world  *sim.World

	memory *execmem.Memory
	// cold has the stubs and rare paths, so that hot is dense.
	hot, cold    backend.Code
	asm, coldAsm backend.Scalar
	exits        []*exit
	versions     map[string][]version
	kept         map[unsafe.Pointer]struct{}

	assumptions []assumption
	// checked is the epoch in which they last held.
	checked   uint64
	discarded bool
}

// A driver generates code that calls one function again and again.
type driver interface {
	// begin compiles what comes before a call, and enters the function.
	begin(c *compiler)
	// end compiles what follows its return, and ends the path.
	end(c *compiler, results []*value)
}

// newUnit returns code that is only a stub, or nil if the system refuses it memory.
func (e *Engine) newUnit(en *entry, d driver, start *state) *unit {
	memory, err := execmem.New(2 * regionSize)
	if err != nil {
		return nil
	}
	u := &unit{
		Engine: e, entry: en, driver: d, world: e.module.World(), memory: memory, cold: backend.Code{Origin: regionSize},
		versions: map[string][]version{}, kept: map[unsafe.Pointer]struct{}{},
	}
	u.asm, u.coldAsm = e.target.Assemble(&u.hot), e.target.Assemble(&u.cold)
	(&compiler{unit: u, state: start}).pause()
	return u
}

func (u *unit) isFull() bool {
	return max(len(u.hot.Bytes), len(u.cold.Bytes)) > regionSize-regionMargin
}

// run executes the unit from its start, and returns the exit at which it ended.
// If that has a state, the interpreter's frames and registers now hold it.
func (u *unit) run(f *frame) *exit {
	// A frame starts with the saved registers.
	saved, enter, address := (*backend.Saved)(unsafe.Pointer(f)), u.target.Enter, u.memory.Address()
	x := u.exits[0]
	for {
		switch {
		case x.helper != nil:
			if !x.helper(f, x.args) {
				x = x.otherwise
				continue
			}
		case x.ends:
			return x
		case x.step != nil:
			if !u.runStep(f, x) {
				return x
			}
		case x.isStub && !u.isFull():
			reached := exit{state: x.state.clone(false)}
			if u.extend(x, f) != nil {
				u.discard()
			}
			if u.discarded {
				return u.resign(f, &reached)
			}
		case x.state != nil:
			return u.resign(f, x)
		}
		x = u.exits[enter(address+uintptr(x.resume), saved)]
	}
}

func (u *unit) discard() {
	if !u.discarded {
		u.discarded, u.entry.unit = true, nil
		u.entry.restarts++
		u.withdrawAssumptions()
	}
}
