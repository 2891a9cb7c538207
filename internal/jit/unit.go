package jit

import (
	"runtime"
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
	world  *sim.Simulation

	memory *execmem.Memory
	// cold has the stubs and rare paths, so that hot is dense.
	hot, cold    backend.Code
	asm, coldAsm backend.Scalar
	exits        []*exit
	versions     map[string][]version
	// chained has the functions seen in long chains of tail calls, which each inlined call would copy.
	chained    map[*listing]bool
	deepCopies map[*listing]int
	kept       map[unsafe.Pointer]struct{}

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
		versions: map[string][]version{}, chained: map[*listing]bool{}, deepCopies: map[*listing]int{}, kept: map[unsafe.Pointer]struct{}{},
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
	ended := u.runFrom(f, u.exits[0])
	runtime.KeepAlive(f) // while a subroutine runs, nothing else points at it
	return ended
}

func (u *unit) runFrom(f *frame, x *exit) *exit {
	enter, address := u.target.Enter, u.memory.Address()
	for {
		resume, goesOn := x.resume, true
		switch {
		case x.helper != nil:
			if !x.helper(f, x.args) {
				x = x.otherwise
				continue
			}
		case x.ends:
			return x
		case x.step != nil && x.step.retry != 0 && u.canDeepen(f):
			return u.deepen(f, &exit{resume: x.step.retry})
		case x.step != nil:
			goesOn = u.runStep(f, x)
		case x.isStub && !u.isFull():
			reached := &exit{state: x.state.clone(false)}
			if u.extend(x, f) != nil {
				u.discard()
			}
			if resume, goesOn = x.resume, !u.discarded; !goesOn {
				x = reached
				u.resign(f, x)
			}
		case x.state != nil:
			u.resign(f, x)
			goesOn = false
		}
		// If the interpreter has finished a subroutine, its caller may yet go on.
		for !goesOn {
			if !x.state.isSubroutine {
				return x
			}
			f = f.neighbour(f.shallower)
			x, f.isPushed = u.exits[f.site], false
			resume, goesOn = x.resume, u.finishStep(f, x)
		}
		// A frame starts with the saved registers.
		index, saved := enter(address+uintptr(resume), (*backend.Saved)(unsafe.Pointer(f)))
		x, f = u.exits[index], (*frame)(unsafe.Pointer(saved))
	}
}

func (u *unit) discard() {
	if !u.discarded {
		u.discarded, u.entry.unit = true, nil
		u.entry.restarts++
		u.withdrawAssumptions()
	}
}
