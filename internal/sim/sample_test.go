package sim

import (
	"maps"
	"math/bits"
	"slices"
	"testing"

	"github.com/ncsrun/ncs/internal/keyed"
)

// Recordings depend on the picks, so they must be exactly those of the plain method.
func TestPicksAreThoseOfFloydsMethod(t *testing.T) {
	var s sampler
	for _, total := range []int{0, 1, 2, 7, 64, 300, 5000, 70_000, 20_000_000} {
		for _, count := range []int{0, 1, 2, 63, 64, 200, 299, 4000} {
			for seed := range keyed.Key(4) {
				taken := map[uint32]bool{}
				for last := uint64(total - min(count, total)); last < uint64(total); last++ {
					pick, _ := bits.Mul64(seed.With(0).Bits(last), last+1)
					if taken[uint32(pick)] {
						pick = last
					}
					taken[uint32(pick)] = true
				}
				if got := s.pick(total, count, seed); !slices.Equal(got, slices.Sorted(maps.Keys(taken))) {
					t.Fatalf("%d of %d with key %d: got %v", count, total, seed, got)
				}
			}
		}
	}
}
