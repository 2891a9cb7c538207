package arena

import (
	"math/bits"

	"github.com/ncsrun/ncs/ecs"
	"github.com/ncsrun/ncs/internal/indexset"
)

// closeHoles moves each survivor once, keeping their order, and returns how
// many there are. holes has one bit for each slot.
func closeHoles(slots []ecs.Entity, holes []uint64) int {
	first := indexset.FirstOccupied(holes, 0)
	word, kept := closeHolesVector(slots, holes, first, min(first<<6, len(slots)))
	return closeHolesPortable(slots, holes, word, kept)
}

// closeHolesPortable goes on from a word of holes, with kept survivors in place.
func closeHolesPortable(slots []ecs.Entity, holes []uint64, word, kept int) int {
	for ; word < len(holes); word++ {
		block := slots[word<<6 : min(word<<6+64, len(slots))]
		if holes[word] == 0 {
			kept += copy(slots[kept:], block)
			continue
		}
		for live := ^holes[word] & (1<<len(block) - 1); live != 0; live &= live - 1 {
			slots[kept] = block[bits.TrailingZeros64(live)]
			kept++
		}
	}
	return kept
}
