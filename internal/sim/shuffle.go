package sim

import (
	"math/bits"
	"slices"

	"github.com/ncsrun/ncs/ecs"
	"github.com/ncsrun/ncs/internal/keyed"
	"github.com/ncsrun/ncs/internal/slack"
)

// shuffler puts entities in a random order, in memory that it reuses. It sorts
// them by a keyed hash of their ids, so the order does not depend on how they are stored.
type shuffler struct {
	ranked slack.Buffer[rankedEntity]
	starts slack.Buffer[uint32]
}

type rankedEntity struct {
	rank   keyed.Key // differs for every entity
	entity ecs.Entity
}

// shuffle is a bucket sort, which is O(n) since the ranks are spread evenly.
func (s *shuffler) shuffle(list []ecs.Entity, key keyed.Key) {
	// No entity and no sample is numbered 0, so this stream is nobody else's.
	key = key.With(0).With(0)
	bucketBits := bits.Len(uint(len(list)))
	s.ranked.Items = slices.Grow(s.ranked.Reset(), len(list))[:len(list)]
	s.starts.Items = slices.Grow(s.starts.Reset(), 1<<bucketBits+1)[:1<<bucketBits+1]
	ranked, starts, shift := s.ranked.Items, s.starts.Items, uint(64-bucketBits)
	clear(starts)
	for _, e := range list {
		starts[key.With(uint64(e))>>shift+1]++
	}
	for i := range starts[1:] {
		starts[i+1] += starts[i]
	}
	for _, e := range list {
		rank := key.With(uint64(e))
		ranked[starts[rank>>shift]] = rankedEntity{rank, e}
		starts[rank>>shift]++
	}
	for i, next := range ranked {
		for ; i > 0 && ranked[i-1].rank > next.rank; i-- {
			ranked[i] = ranked[i-1]
		}
		ranked[i] = next
	}
	for i := range list {
		list[i] = ranked[i].entity
	}
}

func (s *shuffler) trim() {
	s.ranked.Trim()
	s.starts.Trim()
}
