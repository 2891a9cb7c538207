package jit

import (
	"slices"

	"github.com/ncsrun/ncs/internal/backend"
)

// A move says which word of the present state a word of another one gets.
type move struct {
	to, from *word
	// isIdle marks a word that a loop does not use, which is better left in its slot.
	isIdle bool
}

// transfer emits the code that turns the state into a more general one. If that
// is new, its words are first given places, where possible those that they have.
func (c *compiler) transfer(target *state, isNew bool) {
	var moves []move
	seen := map[*value]bool{}
	var pair func(to, from *value, invariant, idle bool)
	pair = func(to, from *value, invariant, idle bool) {
		if to.constant != nil || seen[to] {
			return
		}
		seen[to] = true
		if c.unpin(); to.kind == dynamic {
			from = c.toDynamic(from)
		} else if to.isCounter {
			from = c.integer(from)
		} else if from = c.concrete(from); to.kind == number && to.has(mainWord) && !from.has(mainWord) {
			c.float(from)
		}
		for i := range to.words {
			if !to.has(i) {
				continue
			}
			if moves = append(moves, move{&to.words[i], &from.words[i], idle}); invariant {
				c.spill(&from.words[i]) // once, so that the loop can take its register for nothing
			}
		}
		if to.contents != nil {
			for i, inner := range to.contents.values {
				pair(inner, from.contents.values[i], invariant, idle)
			}
		}
	}
	now := c.current()
	var varying, used registerSet
	entersLoop := isNew && now.instruction().startsLoop
	if entersLoop {
		varying, used = now.varying(now.pc), now.used(now.pc)
	}
	for index := range target.registers {
		r := index - now.locals
		invariant := entersLoop && (r < 0 || !varying.has(r))
		pair(target.at(index), c.at(index), invariant, invariant && index != now.base && (r < 0 || !used.has(r)))
	}
	if isNew {
		c.place(moves)
	}
	c.emitMoves(moves)
}

// place gives each target the places of its source, unless a copy has taken them.
func (c *compiler) place(moves []move) {
	var layout allocator
	for _, m := range moves {
		if m.from.register != 0 && !m.isIdle && layout.bankOf(m.to.class).owners[m.from.register] == nil {
			m.to.register = m.from.register
		}
		if m.from.slot != 0 && !layout.slotsOf(m.to.class)[m.from.slot] {
			m.to.slot = m.from.slot
		}
		layout.occupy(m.to)
	}
	for _, m := range moves {
		for r, end := c.registerRange(m.to.class); r < end && !m.isIdle && m.to.register == 0 && m.to.slot == 0; r++ {
			if layout.bankOf(m.to.class).owners[r] == nil {
				m.to.register = r
			}
		}
		if m.to.register == 0 && m.to.slot == 0 {
			m.to.slot = layout.newSlot(m.to.class)
		}
		layout.occupy(m.to)
	}
}

// A transport is a move between two single places.
type transport struct{ to, from word }

func samePlace(a, b word) bool {
	if a.register != 0 || b.register != 0 {
		return a.register == b.register && (a.class == floats) == (b.class == floats)
	}
	return a.slot == b.slot && (a.class == pointers) == (b.class == pointers)
}

// emitMoves makes all the moves as if at once.
func (c *compiler) emitMoves(moves []move) {
	var pending []transport
	for _, m := range moves {
		from := word{class: m.from.class, register: m.from.register}
		if from.register == 0 {
			from.slot = m.from.slot
		}
		if m.to.register != 0 && m.to.register != m.from.register {
			pending = append(pending, transport{word{class: m.to.class, register: m.to.register}, from})
		}
		if m.to.slot != 0 && m.to.slot != m.from.slot {
			pending = append(pending, transport{word{class: m.to.class, slot: m.to.slot}, from})
		}
	}
	for len(pending) > 0 {
		free := slices.IndexFunc(pending, func(t transport) bool {
			return !slices.ContainsFunc(pending, func(other transport) bool { return samePlace(other.from, t.to) })
		})
		if free >= 0 {
			c.emitMove(pending[free].to, pending[free].from)
			pending = slices.Delete(pending, free, free+1)
			continue
		}
		// All that is left goes round in circles. A scratch register opens one.
		from := pending[0].from
		scratch := word{class: from.class, register: int8(backend.Scratch0)}
		if from.class == floats {
			scratch.register = int8(backend.FloatScratch1)
		}
		c.emitMove(scratch, from)
		for i := range pending {
			if samePlace(pending[i].from, from) {
				pending[i].from = scratch
			}
		}
	}
}
