package ecs

import (
	"unsafe"

	"github.com/ncsrun/ncs/internal/ecslayout"
)

// This compiles only while package ecslayout has the true constants.
var _ = [1]struct{}{}[(ecslayout.FirstEntity^firstEntity)|(ecslayout.GenerationBits^generationBits)|(ecslayout.ReservedRow^slotReserved)|unsafe.Offsetof(slot{}.row)]

func init() {
	ecslayout.Slots = func(world any) []uint64 {
		slots := world.(*World).slots
		// A slot is two halves of a word, and machine code is made only for little-endian processors.
		return unsafe.Slice((*uint64)(unsafe.Pointer(unsafe.SliceData(slots))), len(slots))
	}
	ecslayout.Tables = func(world any) int { return len(world.(*World).tables) }
	ecslayout.QueryVersion = func(query any) uint64 { return query.(*Query).version() }
}
