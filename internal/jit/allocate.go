package jit

import (
	"unsafe"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/backend"
)

// An allocator gives words their machine registers and slots. It is rebuilt from
// the state at each instruction, which frees whatever that no longer holds.
type allocator struct {
	integers, floats bank
	// taken has the slots in use, of frame.words and of frame.pointers.
	taken [2][slotCount]bool
	uses  int
}

// A bank is the machine registers of one sort.
type bank struct {
	owners  [backend.MaxRegisters]*word
	lastUse [backend.MaxRegisters]int
	// pinned has those that the code being emitted is about to use.
	pinned [backend.MaxRegisters]bool
}

func (a *allocator) bankOf(class class) *bank {
	if class == floats {
		return &a.floats
	}
	return &a.integers
}

func (a *allocator) slotsOf(class class) *[slotCount]bool {
	if class == pointers {
		return &a.taken[1]
	}
	return &a.taken[0]
}

func (a *allocator) rebuild(s *state) {
	a.unpin()
	clear(a.integers.owners[:])
	clear(a.floats.owners[:])
	clear(a.taken[:])
	for v := range s.values() {
		for i := range v.words {
			a.occupy(&v.words[i])
		}
	}
}

func (a *allocator) occupy(w *word) {
	if w.register != 0 {
		a.bankOf(w.class).owners[w.register] = w
	}
	if w.slot != 0 {
		a.slotsOf(w.class)[w.slot] = true
	}
}

// unpin lets the registers handed out so far be taken for other words.
func (a *allocator) unpin() {
	clear(a.integers.pinned[:])
	clear(a.floats.pinned[:])
}

// drop frees a word that nothing needs any more.
func (a *allocator) drop(w *word) {
	if w.register != 0 {
		a.bankOf(w.class).owners[w.register] = nil
	}
	*w = word{}
}

func (a *allocator) newSlot(class class) int16 {
	taken := a.slotsOf(class)
	for slot := int16(firstSlot); slot < slotCount; slot++ {
		if !taken[slot] {
			taken[slot] = true
			return slot
		}
	}
	panic(abandoned)
}

func (a *allocator) pin(w *word) {
	b := a.bankOf(w.class)
	a.uses++
	b.pinned[w.register], b.lastUse[w.register] = true, a.uses
}

// registerRange returns the first register of a class, and one past the last.
func (c *compiler) registerRange(class class) (first, end int8) {
	if class == floats {
		return int8(backend.FirstFloat), int8(c.target.Floats)
	}
	return int8(backend.FirstRegister), int8(c.target.Registers)
}

// take gives w a free register, or the one that was used longest ago.
func (c *compiler) take(w *word) {
	b, best := c.bankOf(w.class), int8(0)
	for r, end := c.registerRange(w.class); r < end; r++ {
		if b.owners[r] == nil {
			best = r
			break
		}
		if !b.pinned[r] && (best == 0 || b.lastUse[r] < b.lastUse[best]) {
			best = r
		}
	}
	if best == 0 {
		panic(abandoned)
	}
	if owner := b.owners[best]; owner != nil {
		c.spill(owner)
		owner.register = 0
	}
	w.register, b.owners[best] = best, w
	c.pin(w)
}

// spill makes sure that a word is in a slot.
func (c *compiler) spill(w *word) {
	if w.slot == 0 {
		slot := c.newSlot(w.class)
		c.emitMove(word{class: w.class, slot: slot}, *w)
		w.slot = slot
	}
}

// emitMove copies a word to a register or a slot. It may use Scratch1.
func (c *compiler) emitMove(to, from word) {
	target, source := slotAddress(to.class, to.slot), slotAddress(from.class, from.slot)
	switch isFloat := to.class == floats; {
	case to.slot == 0 && from.register != 0 && isFloat:
		c.asm.MoveFloat(backend.Float(to.register), backend.Float(from.register))
	case to.slot == 0 && from.register != 0:
		c.asm.Move(backend.Register(to.register), backend.Register(from.register))
	case to.slot == 0 && isFloat:
		c.asm.LoadFloat(backend.Bits64, backend.Float(to.register), source)
	case to.slot == 0:
		c.asm.Load(backend.Bits64, backend.Register(to.register), source)
	case from.register != 0 && isFloat:
		c.asm.StoreFloat(backend.Bits64, target, backend.Float(from.register))
	case from.register != 0:
		c.asm.Store(backend.Bits64, target, backend.Register(from.register))
	default:
		c.asm.Load(backend.Bits64, backend.Scratch1, source)
		c.asm.Store(backend.Bits64, target, backend.Scratch1)
	}
}

// The functions below return a pinned register. Each may emit a spill, which
// leaves scratch registers alone, but must not come after a branch that skips it.

// define gives a new part of v a register, for the caller to fill.
func (c *compiler) define(v *value, part int, class class) backend.Register {
	v.words[part] = word{class: class}
	c.take(&v.words[part])
	return backend.Register(v.words[part].register)
}

// newNumber returns a number and the register to compute it in.
func (c *compiler) newNumber(sample any) (*value, backend.Float) {
	v := &value{kind: number, sample: sample}
	return v, backend.Float(c.define(v, mainWord, floats))
}

// load returns the register of a part that v has.
func (c *compiler) load(v *value, part int) backend.Register {
	w := &v.words[part]
	if w.register == 0 {
		c.take(w)
		c.emitMove(word{class: w.class, register: w.register}, word{class: w.class, slot: w.slot})
	}
	c.pin(w)
	return backend.Register(w.register)
}

// concrete returns v, or a copy in a register if v is a constant.
func (c *compiler) concrete(v *value) *value {
	if x, isNumber := v.constant.(lua.LNumber); isNumber {
		loaded, register := c.newNumber(x)
		c.asm.FloatConstant(register, float64(x))
		return loaded
	}
	if v.constant != nil {
		loaded := &value{kind: v.kind, sample: v.constant}
		c.asm.Constant(c.define(loaded, mainWord, pointers), uint64(c.addressOf(partsOf(v.constant).data)))
		return loaded
	}
	if namesOf(v) != nil && !v.has(mainWord) {
		c.pointAtName(v)
	}
	return v
}

func (c *compiler) pointer(v *value) backend.Register { return c.load(c.concrete(v), mainWord) }

func (c *compiler) float(v *value) backend.Float {
	if v = c.concrete(v); !v.has(mainWord) {
		whole := c.load(v, extraWord)
		c.asm.Convert(backend.Float(c.define(v, mainWord, floats)), whole)
	}
	return backend.Float(c.load(v, mainWord))
}

// member returns the address of a field of what v points at.
func (c *compiler) member(v *value, offset int64) backend.Address {
	if v.constant != nil {
		return absolute(c.addressOf(partsOf(v.constant).data) + offset)
	}
	return field(c.pointer(v), offset)
}

// addressOf keeps an object alive as long as the code, which may then hold its
// address: the collector never moves one.
func (c *compiler) addressOf(p unsafe.Pointer) int64 {
	c.kept[p] = struct{}{}
	return int64(uintptr(p))
}

func absolute(address int64) backend.Address { return field(backend.NoRegister, address) }

func field(base backend.Register, offset int64) backend.Address {
	return backend.Address{Base: base, Index: backend.NoRegister, Offset: offset}
}

func element(base, index backend.Register, shift uint8) backend.Address {
	return backend.Address{Base: base, Index: index, Shift: shift}
}
