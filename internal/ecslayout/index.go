// Package ecslayout tells machine code how an ecs.World lies in memory, which
// is no part of that package's public API.
package ecslayout

// An entity is FirstEntity + index<<GenerationBits + generation. Its slot is one
// word: from the top, the generation, the table's id, and in the low 32 bits the row.
const (
	FirstEntity    = 1 << 27
	GenerationBits = 14
	// ReservedRow is the row of a slot in table 0 whose entity is waiting to be spawned.
	ReservedRow = 1
)

// Package ecs sets these. Each takes an *ecs.World, and its result holds until the next structural change.
var (
	// Slots returns the slots by index.
	Slots func(world any) []uint64
	// Tables returns a number that is above every table's id.
	Tables func(world any) int
)

// QueryVersion takes an *ecs.Query, and is set by package ecs too. Its result differs from the
// last if an entity that was alive then, and did not match, may now have the right components. O(terms).
var QueryVersion func(query any) uint64
