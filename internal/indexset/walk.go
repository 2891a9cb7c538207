package indexset

import "math/bits"

// Walk is a position in an ascending walk over a Set. The zero Walk is at the
// start. Indexes already returned may be removed on the way.
type Walk struct {
	nextWord int
	unread   uint64 // of the word before nextWord
}

// From starts a walk at the first index that is not below from.
func (s *Set) From(from uint32) Walk {
	w := Walk{nextWord: int(from>>6) + 1}
	if words := s.Words(); w.nextWord <= len(words) {
		w.unread = words[from>>6] &^ (1<<(from&63) - 1)
	}
	return w
}

// More reports whether an index is left. Peek and Take may follow only if so.
func (w *Walk) More(set *Set) bool { return w.unread != 0 || w.refill(set) }

func (w *Walk) refill(set *Set) bool {
	w.nextWord, w.unread = set.nextWord(w.nextWord)
	w.nextWord++
	return w.unread != 0
}

// Peek returns the next index.
func (w *Walk) Peek() uint32 { return uint32((w.nextWord-1)<<6 + bits.TrailingZeros64(w.unread)) }

// Take is Peek, and moves on.
func (w *Walk) Take() uint32 {
	index := w.Peek()
	w.unread &= w.unread - 1
	return index
}

// NextAbsent returns the first index at or after from that is not in the set.
func (s *Set) NextAbsent(from uint32) uint32 {
	if absent, found := s.bits.NextClear(uint(from)); found {
		return uint32(absent)
	}
	return max(from, uint32(s.bits.Len()))
}

// AppendFrom appends the indexes that are not below from, ascending.
func (s *Set) AppendFrom(list []uint32, from uint32) []uint32 {
	start, words, summary := s.From(from), s.Words(), s.summary.Words()
	for start.unread != 0 {
		list = append(list, start.Take())
	}
	skipped := uint64(1)<<(start.nextWord&63) - 1
	for group := start.nextWord >> 6; group < len(summary); group = FirstOccupied(summary, group+1) {
		for occupied := summary[group] &^ skipped; occupied != 0; occupied &= occupied - 1 {
			position := group<<6 + bits.TrailingZeros64(occupied)
			for word := words[position]; word != 0; word &= word - 1 {
				list = append(list, uint32(position<<6+bits.TrailingZeros64(word)))
			}
		}
		skipped = 0
	}
	return list
}

// AppendAbsent appends the lowest count indexes that are not in the set, which
// must all lie below its highest.
func (s *Set) AppendAbsent(list []uint32, count int) []uint32 {
	end := len(list) + count
	for position, words := 0, s.Words(); len(list) < end; position++ {
		for word := ^words[position]; word != 0; word &= word - 1 {
			list = append(list, uint32(position<<6+bits.TrailingZeros64(word)))
		}
	}
	return list[:end]
}
