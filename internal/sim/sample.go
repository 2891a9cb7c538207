package sim

import (
	"math/bits"
	"slices"

	"github.com/ncsrun/ncs/ecs"
	"github.com/ncsrun/ncs/internal/keyed"
)

// sampler picks distinct matches at random, in memory that it reuses.
type sampler struct {
	taken []uint64 // a bit for each candidate, all clear between calls
	picks []uint32
	spans []ecs.Span
	first []ecs.Entity
}

// pick returns count distinct numbers below total, or all of them, by Floyd's
// method. They ascend, so the visits go through memory in order. O(count log count).
func (s *sampler) pick(total, count int, key keyed.Key) []uint32 {
	count = min(count, total)
	words := (total + 63) / 64
	if words > len(s.taken) {
		s.taken = make([]uint64, words+words/4)
	}
	// No entity is 0, so this stream is not an entity's.
	key, s.picks = key.With(0), s.picks[:0]
	for last := uint64(total - count); last < uint64(total); last++ {
		pick, _ := bits.Mul64(key.Bits(last), last+1)
		if s.taken[pick/64]&(1<<(pick%64)) != 0 {
			pick = last
		}
		s.taken[pick/64] |= 1 << (pick % 64)
		s.picks = append(s.picks, uint32(pick))
	}
	// Reading a word costs about a fiftieth of sorting one pick.
	if words > 50*count {
		slices.Sort(s.picks)
		for _, pick := range s.picks {
			s.taken[pick/64] = 0
		}
		return s.picks
	}
	s.picks = s.picks[:0]
	for i, word := range s.taken[:words] {
		for ; word != 0; word &= word - 1 {
			s.picks = append(s.picks, uint32(i*64+bits.TrailingZeros64(word)))
		}
	}
	clear(s.taken[:words])
	return s.picks
}

// fromList thins list in place.
func (s *sampler) fromList(list []ecs.Entity, count int, key keyed.Key) []ecs.Entity {
	picks := s.pick(len(list), count, key)
	for i, pick := range picks {
		list[i] = list[pick]
	}
	return list[:len(picks)]
}

// fromQuery appends the sample to list. Whole tables are counted, not read.
func (s *sampler) fromQuery(query *ecs.Query, since ecs.Tick, count int, key keyed.Key, list []ecs.Entity) []ecs.Entity {
	s.spans = query.Spans(since, s.spans[:0])
	total := 0
	for _, span := range s.spans {
		total += span.Len()
	}
	picks, passed := s.pick(total, count, key), 0
	for _, span := range s.spans {
		entities := span.Entities()
		for ; len(picks) > 0 && int(picks[0]) < passed+len(entities); picks = picks[1:] {
			list = append(list, entities[int(picks[0])-passed])
		}
		passed += len(entities)
	}
	return list
}
