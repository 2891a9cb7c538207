package sim

import (
	"math/bits"
	"slices"

	"github.com/ncsrun/ncs/ecs"
	"github.com/ncsrun/ncs/internal/keyed"
	"github.com/ncsrun/ncs/internal/prefetch"
	"github.com/ncsrun/ncs/internal/slack"
)

// sampler picks distinct matches at random, in memory that it reuses.
type sampler struct {
	draws, spare slack.Buffer[draw]
	// taken has a bit for each of the highest candidates, as many as there are picks.
	taken slack.Buffer[uint64]
	picks slack.Buffer[uint32]
	spans slack.Buffer[ecs.Span]
	first []ecs.Entity
}

// draw is a candidate's number, in the upper half, and the step that drew it.
type draw uint64

// pick returns count distinct numbers below total, or all of them. They ascend,
// so the visits go through memory in order. O(count).
//
// It is Floyd's method: with base = total - count, step i draws a number up to
// base + i, and takes base + i itself if that number is taken. Repeats below base
// are found by sorting, since a bit for each candidate would miss the cache.
func (s *sampler) pick(total, count int, key keyed.Key) []uint32 {
	count = min(count, total)
	base := uint64(total - count)
	// No entity is 0, so this stream is not an entity's.
	key = key.With(0)
	low, high := resize(&s.draws, count)[:0], resize(&s.spare, count)[count:]
	for step := range uint64(count) {
		if drawn, _ := bits.Mul64(key.Bits(base+step), base+step+1); drawn < base {
			low = append(low, draw(drawn<<32|step))
		} else {
			// The high draws take the part of spare that sorting the low ones does not need.
			high = s.spare.Items[count-len(high)-1:]
			high[0] = draw((drawn-base)<<32 | step)
		}
	}
	taken, picks := resize(&s.taken, count/64+1), resize(&s.picks, count)[:0]
	clear(taken)
	for _, d := range sortDraws(low, s.spare.Items[:len(low)], bits.Len64(base)) {
		if len(picks) == 0 || picks[len(picks)-1] != uint32(d>>32) {
			picks = append(picks, uint32(d>>32))
		} else {
			taken[uint32(d)/64] |= 1 << (d % 64)
		}
	}
	// A step draws no number that only a later one could take, so the bits set above do no harm.
	for _, d := range slices.Backward(high) {
		pick := uint32(d >> 32)
		if taken[pick/64]>>(pick%64)&1 != 0 {
			pick = uint32(d)
		}
		taken[pick/64] |= 1 << (pick % 64)
	}
	for i, word := range taken {
		for ; word != 0; word &= word - 1 {
			picks = append(picks, uint32(base)+uint32(i*64+bits.TrailingZeros64(word)))
		}
	}
	return picks
}

func resize[T any](b *slack.Buffer[T], length int) []T {
	b.Items = slices.Grow(b.Reset(), length)[:length]
	return b.Items
}

// sortDraws is a radix sort of draws whose numbers have width bits. Equal numbers
// keep their order. The result lies in draws or in spare.
func sortDraws(draws, spare []draw, width int) []draw {
	const few, digit = 128, 8
	if len(draws) < few {
		slices.Sort(draws)
		return draws
	}
	for shift := 32; shift < 32+width; shift += digit {
		var starts [1 << digit]uint32
		for _, d := range draws {
			starts[uint8(d>>(shift&63))]++
		}
		sum := uint32(0)
		for i, count := range &starts {
			starts[i], sum = sum, sum+count
		}
		for _, d := range draws {
			place := &starts[uint8(d>>(shift&63))]
			spare[*place] = d
			*place++
		}
		draws, spare = spare, draws
	}
	return draws
}

func (s *sampler) trim() {
	s.draws.Trim()
	s.spare.Trim()
	s.taken.Trim()
	s.picks.Trim()
	s.spans.Trim()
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
	s.spans.Items = query.Spans(since, s.spans.Reset())
	total := 0
	for _, span := range s.spans.Items {
		total += span.Len()
	}
	picks, passed := s.pick(total, count, key), 0
	for _, span := range s.spans.Items {
		entities := span.Entities()
		for len(picks) > 0 && int(picks[0]) < passed+len(entities) {
			count := 0
			for ; count < min(len(picks), prefetch.Batch) && int(picks[count]) < passed+len(entities); count++ {
				picks[count] -= uint32(passed)
			}
			prefetch.Slice(entities, picks[:count])
			for _, row := range picks[:count] {
				list = append(list, entities[row])
			}
			picks = picks[count:]
		}
		passed += len(entities)
	}
	return list
}
