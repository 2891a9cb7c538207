package arena

import (
	"math/bits"

	"github.com/bits-and-blooms/bitset"
)

// indexSet is a set of entity indexes. Its summary has one bit for each word
// that is not empty, so a sparse set in a huge world skips 4,096 indexes at a time.
type indexSet struct {
	bits    bitset.BitSet
	summary bitset.BitSet
	count   int
}

func (s *indexSet) has(index uint32) bool { return s.bits.Test(uint(index)) }

// add takes an index that is not in the set.
func (s *indexSet) add(index uint32) {
	if uint(index) >= s.bits.Len() {
		s.grow(index)
	}
	s.bits.Set(uint(index))
	s.summary.Set(uint(index >> 6))
	s.count++
}

// remove takes an index that is in the set.
func (s *indexSet) remove(index uint32) {
	s.bits.Clear(uint(index))
	if s.bits.Words()[index>>6] == 0 {
		s.summary.Clear(uint(index >> 6))
	}
	s.count--
}

// grow leaves a sixteenth to spare. The library would double, and the point
// of this tier is to cost about one bit for each entity.
func (s *indexSet) grow(index uint32) {
	words := int(index>>6) + 1
	words += words/16 + 7
	resize(&s.bits, words)
	resize(&s.summary, (words+63)/64)
}

func resize(set *bitset.BitSet, words int) {
	grown := make([]uint64, words)
	copy(grown, set.Words())
	set.SetBitsetFrom(grown)
}

// nextWord finds the first word at or after from that is not empty.
func (s *indexSet) nextWord(from int) (position int, word uint64) {
	summary := s.summary.Words()
	group := from >> 6
	if s.count == 0 || group >= len(summary) {
		return from, 0
	}
	occupied := summary[group] &^ (1<<(from&63) - 1)
	if occupied == 0 {
		group = firstOccupied(summary, group+1)
		if group == len(summary) {
			return group << 6, 0
		}
		occupied = summary[group]
	}
	position = group<<6 + bits.TrailingZeros64(occupied)
	return position, s.bits.Words()[position]
}

// firstOccupied is the first non-zero word at or after from, or len(words).
func firstOccupied(words []uint64, from int) int {
	rest := words[from:]
	for len(rest) >= 4 && rest[0]|rest[1]|rest[2]|rest[3] == 0 {
		rest = rest[4:]
	}
	for len(rest) > 0 && rest[0] == 0 {
		rest = rest[1:]
	}
	return len(words) - len(rest)
}

// clear keeps the memory and touches only the words in use.
func (s *indexSet) clear() {
	for position, word := s.nextWord(0); word != 0; position, word = s.nextWord(position + 1) {
		s.bits.Words()[position] = 0
	}
	s.summary.ClearAll()
	s.count = 0
}

func (s *indexSet) bytes() int { return 8 * (cap(s.bits.Words()) + cap(s.summary.Words())) }

// indexWalk is a position in an ascending walk over an indexSet. Indexes
// already returned may be removed on the way.
type indexWalk struct {
	nextWord int
	unread   uint64 // of the word before nextWord
}

func (w *indexWalk) next(set *indexSet) (index uint32, ok bool) {
	if w.unread == 0 && !w.refill(set) {
		return 0, false
	}
	return w.take(), true
}

func (w *indexWalk) refill(set *indexSet) bool {
	w.nextWord, w.unread = set.nextWord(w.nextWord)
	w.nextWord++
	return w.unread != 0
}

// take needs unread to have a bit set.
func (w *indexWalk) take() uint32 {
	index := uint32((w.nextWord-1)<<6 + bits.TrailingZeros64(w.unread))
	w.unread &= w.unread - 1
	return index
}
