package sim

import (
	"math/bits"

	"github.com/ncsrun/ncs/ecs"
	"github.com/ncsrun/ncs/internal/indexset"
	"github.com/ncsrun/ncs/internal/keyed"
	"github.com/ncsrun/ncs/internal/slack"
)

// sampler picks distinct matches at random, in memory that it reuses.
type sampler struct {
	taken indexset.Set // empty between calls
	picks slack.Buffer[uint32]
	spans slack.Buffer[ecs.Span]
	first []ecs.Entity
}

// pick returns count distinct numbers below total, or all of them, by Floyd's
// method. They ascend, so the visits go through memory in order. O(count).
func (s *sampler) pick(total, count int, key keyed.Key) []uint32 {
	// No entity is 0, so this stream is not an entity's.
	key = key.With(0)
	for last := uint64(total - min(count, total)); last < uint64(total); last++ {
		pick, _ := bits.Mul64(key.Bits(last), last+1)
		if s.taken.Has(uint32(pick)) {
			pick = last
		}
		s.taken.Add(uint32(pick))
	}
	s.picks.Items = s.taken.AppendFrom(s.picks.Reset(), 0)
	s.taken.Clear()
	return s.picks.Items
}

func (s *sampler) trim() {
	if s.spans.Trim(); len(s.picks.Items) == 0 {
		s.taken = indexset.Set{} // nothing was sampled since the last time
	}
	s.picks.Trim()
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
		for ; len(picks) > 0 && int(picks[0]) < passed+len(entities); picks = picks[1:] {
			list = append(list, entities[int(picks[0])-passed])
		}
		passed += len(entities)
	}
	return list
}
