package jit

import (
	"encoding/binary"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/backend"
)

// longestName bounds the constant strings that generated code compares by itself.
const longestName = 40

func isShort(s lua.LString) bool { return len(s) > 0 && len(s) <= longestName }

// bytesOf returns the registers with a string's bytes and length. They may be Scratch0 and Scratch1.
func (c *compiler) bytesOf(v *value) (data, length backend.Register) {
	if v.kind == text {
		return c.pointer(v), c.load(v, extraWord)
	}
	return c.fetch(backend.Scratch0, c.member(v, 0)), c.fetch(backend.Scratch1, c.member(v, lengthField))
}

// unlessBytes jumps unless the bytes at data, of which there are enough, start with s. It uses scratch.
func (c *compiler) unlessBytes(data, scratch backend.Register, s lua.LString) (jumps []backend.Jump) {
	size, width := 8, backend.Bits64
	switch {
	case len(s) < 2:
		size, width = 1, backend.Bits8
	case len(s) < 4:
		size, width = 2, backend.Bits16
	case len(s) < 8:
		size, width = 4, backend.Bits32
	}
	for start := 0; start < len(s); start += size {
		start = min(start, len(s)-size) // the last piece overlaps, so as not to read past the end
		var piece [8]byte
		copy(piece[:], s[start:start+size])
		c.asm.Load(width, scratch, field(data, int64(start)))
		jumps = append(jumps, c.asm.BranchConstant(backend.NotEqual, scratch, int64(binary.LittleEndian.Uint64(piece[:]))))
	}
	return jumps
}

// unlessString jumps unless v is s.
func (c *compiler) unlessString(v *value, s lua.LString) []backend.Jump {
	if names := namesOf(v); names != nil {
		return []backend.Jump{c.asm.BranchConstant(backend.NotEqual, c.load(v, extraWord), int64(slices.Index(names, string(s))))}
	}
	data, length := c.bytesOf(v)
	return append([]backend.Jump{c.asm.BranchConstant(backend.NotEqual, length, int64(len(s)))}, c.unlessBytes(data, backend.Scratch1, s)...)
}

// identifyString is identify for a key, which is often one of a few names.
func (c *compiler) identifyString(v *value) bool {
	const bets = 6
	if v.constant == nil && c.misses < bets {
		if sample := sampleOf[lua.LString](v); isShort(sample) {
			c.bet(c.unlessString(v, sample)...)
			c.settle(v, sample)
		}
	}
	return v.constant != nil
}

func (c *compiler) equalStrings(a, b *value) {
	if a.constant != nil {
		a, b = b, a
	}
	if names := namesOf(a); names != nil {
		if other := c.positionIn(names, b); other != nil {
			c.compareNumbers(backend.Equal, c.positionIn(names, a), other)
			return
		}
	}
	x, y := sampleOf[lua.LString](a), sampleOf[lua.LString](b)
	switch in := c.current().instruction(); {
	case a.constant != nil || a == b:
		c.decide(x == y)
	case b.constant != nil && len(y) <= longestName:
		differences := c.unlessString(a, y)
		if x == y {
			c.fork(func(s *state) { s.goTo(in.after(false)) }, differences...)
		} else {
			c.fork(func(s *state) { s.goTo(in.after(true)) }, c.asm.Jump())
			c.bind(differences...)
		}
		c.decide(x == y)
	case !c.expectBetween(len(x) == len(y), backend.Equal, c.load(c.stringLength(a), extraWord), c.load(c.stringLength(b), extraWord)):
		c.decide(false)
	default:
		c.decideInGo(func(x, y string) bool { return x == y }, a, b)
	}
}

func (c *compiler) stringLength(v *value) *value {
	length := &value{kind: number}
	if sample, ok := v.sample.(lua.LString); ok {
		length.sample = lua.LNumber(len(sample))
	}
	if v.kind == text {
		from := c.load(v, extraWord)
		c.asm.Move(c.define(length, extraWord, integers), from)
	} else {
		from := c.member(v, lengthField)
		c.asm.Load(backend.Bits64, c.define(length, extraWord, integers), from)
	}
	return length
}
