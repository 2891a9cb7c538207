package jit

import (
	"unsafe"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/lua51/vm"
)

// HotAfter is how many calls and rounds of loops make a function worth compiling.
// The function of a pass is compiled at once.
var HotAfter = 300

const (
	// worthEntering is the fewest instructions that repay entering and leaving generated code.
	worthEntering = 16
	// An entry that does not repay it so many times in a row rests for so many turns.
	futileRuns, restingTurns = 32, 4096

	maxEntries  = 64 // of one function
	maxRestarts = 3 * patience

	// Near the interpreter's limits on calls and registers, it is the one to reach them.
	deepestEntry, highestEntry = 7000, 200_000
)

// An entry is one way into generated code.
type entry struct {
	entryKey
	// unit is nil until it is needed, and after it has been discarded.
	unit     *unit
	restarts int
	// loads has the slots that the interpreter's registers go to.
	loads  []operand
	futile int
}

// An entryKey is what the code at an entry takes for granted of the frame.
type entryKey struct {
	pc, locals, arguments int
	// open has the registers that closures have captured.
	open registerSet
	// driver is set for an entry that starts a call rather than joins one.
	driver driver
}

func (p *profile) entryFor(key entryKey) *entry {
	for _, en := range p.entries {
		if en.entryKey == key {
			return en
		}
	}
	if len(p.entries) == maxEntries {
		return nil
	}
	p.entries = append(p.entries, &entry{entryKey: key})
	return p.entries[len(p.entries)-1]
}

func hasRoom(l *lua.LState) bool { return vm.Depth(l) < deepestEntry && vm.Top(l) < highestEntry }

// Enter implements vm.Accelerator.
func (e *Engine) Enter(l *lua.LState) {
	base := vm.Current(l)
	p := e.profileOf(base.Fn.Proto)
	if p.heat < HotAfter {
		p.heat++
		return
	}
	key := entryKey{pc: base.Pc, locals: base.LocalBase - base.Base, arguments: int(p.proto.NumParameters)}
	if p.proto.IsVarArg&lua.VarArgIsVarArg != 0 {
		key.arguments = base.NArgs
	}
	if key.arguments > maxArguments || !hasRoom(l) || e.nesting > maxNesting {
		return
	}
	for register := range vm.OpenUpvalues(l, base.LocalBase) {
		key.open.add(register-base.LocalBase, register-base.LocalBase)
	}
	en := p.entryFor(key)
	if en == nil {
		return
	}
	if en.futile++; en.futile > futileRuns && e.loop.Clock.IsInterpreting() {
		if en.futile == restingTurns {
			en.futile = 0
		}
		return
	}
	if u := e.unitOf(p, en); u != nil {
		e.enter(l, u)
	}
}

// unitOf returns an entry's code, or nil if it cannot have any.
func (e *Engine) unitOf(p *profile, en *entry) *unit {
	if en.unit != nil && en.unit.isValid() {
		return en.unit
	}
	if en.restarts >= maxRestarts {
		return nil
	}
	start, fits := &state{isDriven: true}, true
	if en.driver == nil {
		start, fits = en.startingState(p.analysed())
	}
	if fits {
		en.unit = e.newUnit(en, en.driver, start)
	}
	if en.unit == nil {
		en.restarts = maxRestarts
	}
	return en.unit
}

// startingState has a slot for each live register, and fails if there are too many.
func (en *entry) startingState(code *listing) (s *state, fits bool) {
	s = &state{calls: []call{{listing: code, locals: en.locals, arguments: en.arguments}}}
	s.goTo(en.pc)
	en.loads = nil
	slot := int16(firstSlot)
	for index := range en.locals + int(code.proto.NumUsedRegisters) {
		v := &value{kind: dynamic, words: [4]word{{class: pointers, slot: slot}, {class: integers, slot: slot}}}
		switch r := index - en.locals; {
		case index == 0:
			v.kind, v.subject, v.words[extraWord] = function, code.proto, word{}
		case r >= 0 && en.open.has(r):
			v.kind, v.isOpen, v.words[extraWord] = cell, true, word{}
		case r >= 0 && !code.code[en.pc].live.has(r), r < 0 && (index <= int(code.proto.NumParameters) || index > en.arguments):
			continue
		}
		s.put(index, v)
		en.loads, slot = append(en.loads, operand{index, new(*v)}), slot+1
	}
	return s, slot < slotCount-2*maxResults
}

// enter is apart from Enter so that only a run pays for clearing a frame.
//
//go:noinline
func (e *Engine) enter(l *lua.LState, u *unit) {
	base, en := vm.Current(l), u.entry
	var memory frame
	f := onStack(&memory)
	defer e.end(e.begin(f, l, base.Base))
	f.tailCallsBefore = base.TailCall
	registers := vm.Registers(l)[base.Base:]
	f.setPointer(en.loads[0].value, unsafe.Pointer(base.Fn))
	cells := en.loads[1:]
	for _, load := range cells {
		if load.kind == dynamic {
			f.setDynamic(load.value, registers[load.index])
		}
	}
	if en.open != (registerSet{}) {
		for register, upvalue := range vm.OpenUpvalues(l, base.LocalBase) {
			for cells[0].index != register-base.Base {
				cells = cells[1:]
			}
			f.setPointer(cells[0].value, unsafe.Pointer(upvalue))
		}
	}
	// A loop that is left before its second round, as one that yields is, has gained nothing.
	if x := u.run(f); x.state.work >= worthEntering || f.rounds <= roundsPerPoll-2 {
		en.futile = 0
	}
}

// begin readies a frame for a run, and returns what end needs.
func (e *Engine) begin(f *frame, l *lua.LState, origin int) (wasInterpreting bool) {
	f.Engine, f.thread, f.base, f.origin, f.rounds = e, l, vm.Current(l), origin, roundsPerPoll
	e.nesting++
	e.loop.Clock.MachineRuns++
	return e.loop.Clock.Switch(false)
}

func (e *Engine) end(wasInterpreting bool) {
	e.nesting--
	e.loop.Clock.Switch(wasInterpreting)
}
