package indexset

import (
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestTenMillionIndexesFitTheirBudget(t *testing.T) {
	// The worst case is a set that had to grow for the very last index.
	var gradual, sudden Set
	sudden.Add(9_999_999)
	for index := uint32(63); index < 10_000_000; index += 64 {
		gradual.Add(index)
	}
	if bytes := max(gradual.Bytes(), sudden.Bytes()); bytes > 1_400_000 {
		t.Fatalf("%d bytes", bytes)
	}
}

func TestEveryWalkAgreesWithAMap(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	// Indexes crowd round the edges of words and of summary words.
	draw := func() uint32 { return []uint32{0, 60, 4090, 8190, 1 << 20}[random.IntN(5)] + random.Uint32N(8) }
	var set Set
	model := map[uint32]bool{}
	for step := range 5000 {
		if index := draw(); step%200 == 0 {
			set.Clear()
			clear(model)
		} else if model[index] {
			set.Remove(index)
			delete(model, index)
		} else {
			set.Add(index)
			model[index] = true
		}
		from := draw()
		want := slices.DeleteFunc(slices.Sorted(maps.Keys(model)), func(index uint32) bool { return index < from })
		var walked []uint32
		for walk := set.From(from); walk.More(&set); {
			walked = append(walked, walk.Take())
		}
		if listed := set.AppendFrom(nil, from); !slices.Equal(walked, want) || !slices.Equal(listed, want) || set.Len() != len(model) {
			t.Fatalf("from %d: walked %v, listed %v, want %v", from, walked, listed, want)
		}
		absent := from
		for model[absent] {
			absent++
		}
		if got := set.NextAbsent(from); got != absent {
			t.Fatalf("the first absent from %d is %d, not %d", from, absent, got)
		}
	}
}
