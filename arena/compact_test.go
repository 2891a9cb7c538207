package arena

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/ncsrun/ncs/ecs"
)

var compactions = []struct {
	name  string
	close func([]ecs.Entity, []uint64) int
}{
	{"chosen", closeHoles},
	{"portable", func(slots []ecs.Entity, holes []uint64) int { return closeHolesPortable(slots, holes, 0, 0) }},
}

func holedSlots(size, percent int) (slots []ecs.Entity, holes []uint64, survivors []ecs.Entity) {
	random := rand.New(rand.NewPCG(uint64(size), uint64(percent)))
	holes = make([]uint64, (size+63)/64)
	for slot := range size {
		slots = append(slots, ecs.Entity(random.Uint64()))
		if random.IntN(100) < percent {
			holes[slot>>6] |= 1 << (slot & 63)
		} else {
			survivors = append(survivors, slots[slot])
		}
	}
	return slots, holes, survivors
}

func TestCompactionKeepsTheSurvivorsInOrder(t *testing.T) {
	for _, compaction := range compactions {
		for size := range 400 {
			for _, percent := range []int{0, 1, 50, 99, 100} {
				slots, holes, want := holedSlots(size, percent)
				guarded := append(slots, 7)
				if kept := compaction.close(guarded[:size], holes); !slices.Equal(guarded[:kept], want) || guarded[size] != 7 {
					t.Fatalf("%s is wrong for %d slots with %d%% holes", compaction.name, size, percent)
				}
			}
		}
	}
}

func BenchmarkCompact100K(b *testing.B) {
	for _, percent := range []int{1, 10, 50, 90} {
		for _, compaction := range compactions {
			b.Run(fmt.Sprintf("tombstones=%d%%/%s", percent, compaction.name), func(b *testing.B) {
				slots, holes, _ := holedSlots(100_000, percent)
				for b.Loop() {
					compaction.close(slots, holes)
				}
			})
		}
	}
}
