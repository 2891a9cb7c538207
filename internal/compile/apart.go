package compile

import (
	"slices"

	"github.com/ncsrun/ncs/internal/compile/heap"
	"github.com/ncsrun/ncs/internal/kernel"
)

// In "counts[kind] = counts[kind] + STATS[kind].speed", nothing proves that
// STATS[kind] is not counts. It hardly ever is, so rather than go serial the
// kernel checks, and a lane in which it is so exits.

// keepApart emits that check for an access whose table differs from lane to lane.
//
//go:noinline
func (c *compiler) keepApart(a *access, object value) {
	if a.table != nil || !c.checksApart {
		return
	}
	a.samples = union(a.samples, object.samples, maxSamples)
	c.tryCall(perLane("apart", kernel.Stable, func(w *worker, table, _ uint64) (uint64, bool) {
		return 0, len(a.apart) == 0 || !w.cache.Inherits(table, a.apart)
	}), "a table that was looked up is also used by its own name", object.bits)
}

// listApart works out what the checks look for in this wave.
func (k *compiled) listApart(words *heap.Words) {
	if !k.checksApart {
		return
	}
	for _, accesses := range [...][]*access{k.reads, k.writes} {
		for _, a := range accesses {
			a.apart = a.apart[:0]
		}
	}
	for _, write := range k.writes {
		for _, accesses := range [...][]*access{k.reads, k.writes} {
			for _, other := range accesses {
				k.separate(write, other, words)
			}
		}
	}
}

func (k *compiled) separate(write, other *access, words *heap.Words) {
	switch {
	case (write.table == nil) == (other.table == nil) || !write.sharesKey(other) || k.touches(write, other):
	case other.table == nil:
		other.avoid(words.Word(write.table.value))
	default:
		for table := range chain(other.table.value) {
			write.avoid(words.Word(table))
		}
	}
}

func (a *access) avoid(table uint64) {
	if !slices.Contains(a.apart, table) {
		a.apart = append(a.apart, table)
	}
}
