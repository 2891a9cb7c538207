package arena

import (
	"golang.org/x/sys/cpu"

	"github.com/ncsrun/ncs/ecs"
)

// survivorShuffles holds, for each set of live slots among four, the order of
// 32-bit lanes that brings them to the front.
var survivorShuffles = func() (shuffles [16][8]uint32) {
	for live := range shuffles {
		lanes := shuffles[live][:0]
		for slot := range uint32(4) {
			if live>>slot&1 != 0 {
				lanes = append(lanes, 2*slot, 2*slot+1)
			}
		}
	}
	return shuffles
}()

// closeHolesVector does the whole blocks of 64 slots from word on, if the
// processor can, and returns where closeHolesPortable goes on.
func closeHolesVector(slots []ecs.Entity, holes []uint64, word, kept int) (nextWord, nowKept int) {
	whole := len(slots) >> 6
	if word >= whole || !cpu.X86.HasAVX2 || !cpu.X86.HasPOPCNT {
		return word, kept
	}
	return whole, kept + compactAVX2(&slots[kept], &slots[word<<6], holes[word:whole], &survivorShuffles)
}

// compactAVX2 copies the survivors of 64*len(holes) slots and counts them.
// It stores four slots at a time, which is safe for any to at or before from:
// a store never reaches past the slots just loaded.
//
//go:noescape
func compactAVX2(to, from *ecs.Entity, holes []uint64, shuffles *[16][8]uint32) int
