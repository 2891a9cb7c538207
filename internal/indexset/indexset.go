// Package indexset is a set of entity indexes or row numbers that costs about
// one bit for each, and can be walked quickly however sparse it is.
package indexset

import (
	"math/bits"

	"github.com/bits-and-blooms/bitset"
)

// Set is a bitset with a summary that has one bit for each word that is not
// empty, so a walk skips 4,096 absent indexes at a time. The zero Set is empty.
type Set struct {
	bits    bitset.BitSet
	summary bitset.BitSet
	count   int
	// first is the first word of the summary that is not empty, if there is one.
	// With it, taking the lowest index again and again never rescans.
	first int
}

// Len counts the indexes.
func (s *Set) Len() int { return s.count }

// Has accepts any index.
func (s *Set) Has(index uint32) bool { return s.bits.Test(uint(index)) }

// Words returns the bits, 64 indexes to a word, for reading.
func (s *Set) Words() []uint64 { return s.bits.Words() }

// Add takes an index that is not in the set.
func (s *Set) Add(index uint32) {
	if uint(index) >= s.bits.Len() {
		s.resize(int(index>>6) + 1)
	}
	if group := int(index >> 12); group < s.first || s.count == 0 {
		s.first = group
	}
	s.bits.Words()[index>>6] |= 1 << (index & 63)
	s.summary.Words()[index>>12] |= 1 << (index >> 6 & 63)
	s.count++
}

// Reserve makes room for the indexes below limit. Otherwise a batch in ascending
// order would copy the set many times over.
func (s *Set) Reserve(limit int) {
	if uint(limit) > s.bits.Len() {
		s.resize((limit + 63) >> 6)
	}
}

// Remove takes an index that is in the set.
func (s *Set) Remove(index uint32) {
	s.count--
	word := &s.bits.Words()[index>>6]
	if *word &^= 1 << (index & 63); *word != 0 {
		return
	}
	summary := s.summary.Words()
	if summary[index>>12] &^= 1 << (index >> 6 & 63); summary[s.first] == 0 && s.count > 0 {
		s.first = FirstOccupied(summary, s.first)
	}
}

// resize leaves a sixteenth to spare. The library would double, and the point
// of this set is to cost about one bit for each index.
func (s *Set) resize(words int) {
	words += words/16 + 7
	resize(&s.bits, words)
	resize(&s.summary, (words+63)/64)
}

func resize(set *bitset.BitSet, words int) {
	resized := make([]uint64, words)
	copy(resized, set.Words())
	set.SetBitsetFrom(resized)
}

// nextWord finds the first word at or after from that is not empty.
func (s *Set) nextWord(from int) (position int, word uint64) {
	summary := s.summary.Words()
	from = max(from, s.first<<6)
	group := from >> 6
	if s.count == 0 || group >= len(summary) {
		return from, 0
	}
	occupied := summary[group] &^ (1<<(from&63) - 1)
	if occupied == 0 {
		group = FirstOccupied(summary, group+1)
		if group == len(summary) {
			return group << 6, 0
		}
		occupied = summary[group]
	}
	position = group<<6 + bits.TrailingZeros64(occupied)
	return position, s.bits.Words()[position]
}

// FirstOccupied is the first non-zero word at or after from, or len(words).
func FirstOccupied(words []uint64, from int) int {
	rest := words[from:]
	for len(rest) >= 4 && rest[0]|rest[1]|rest[2]|rest[3] == 0 {
		rest = rest[4:]
	}
	for len(rest) > 0 && rest[0] == 0 {
		rest = rest[1:]
	}
	return len(words) - len(rest)
}

// Clear keeps the memory and touches only the words in use.
func (s *Set) Clear() {
	words, summary := s.bits.Words(), s.summary.Words()
	for group := FirstOccupied(summary, s.first); group < len(summary); group = FirstOccupied(summary, group+1) {
		for occupied := summary[group]; occupied != 0; occupied &= occupied - 1 {
			words[group<<6+bits.TrailingZeros64(occupied)] = 0
		}
		summary[group] = 0
	}
	s.count = 0
}

// Bytes is the memory that the set holds.
func (s *Set) Bytes() int { return 8 * (cap(s.bits.Words()) + cap(s.summary.Words())) }
