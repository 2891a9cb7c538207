package arena

import (
	"github.com/ncsrun/ncs/ecs"
	"github.com/ncsrun/ncs/internal/prefetch"
)

// RegisterBatch registers the entities in order, and returns how many joined.
func (a *Arena) RegisterBatch(entities []ecs.Entity) int {
	before := a.Count()
	if a.cluster != nil && a.admitsAll(entities) {
		a.addToCluster(entities...)
		return a.Count() - before
	}
	for i, e := range entities {
		if i%prefetch.Batch == 0 {
			a.prefetch(entities[i:])
		}
		a.Register(e)
	}
	return a.Count() - before
}

// MarkInactiveBatch marks the entities inactive, and returns how many left.
func (a *Arena) MarkInactiveBatch(entities []ecs.Entity) int {
	if a.cluster != nil {
		return a.cluster.Remove(entities...)
	}
	before := a.Count()
	for i, e := range entities {
		if i%prefetch.Batch == 0 {
			a.prefetch(entities[i:])
		}
		a.MarkInactive(e)
	}
	return before - a.Count()
}

// prefetch asks for what the tiers hold about the first entities of a list.
func (a *Arena) prefetch(entities []ecs.Entity) {
	const few = 8
	if len(entities) < few {
		return
	}
	var buffer [prefetch.Batch]uint32
	indexes := buffer[:min(len(entities), len(buffer))]
	for i := range indexes {
		indexes[i] = entities[i].Index()
	}
	for _, words := range [...][]uint64{a.hot.members.Words(), a.warm.members.Words(), a.fallback.Words()} {
		if len(words) > 0 {
			prefetch.Bits(words, indexes)
		}
	}
	if tickets := &a.hot.tickets; len(tickets.entries) > 0 {
		for i, index := range indexes {
			indexes[i] = uint32(tickets.home(index + 1))
		}
		prefetch.Slice(tickets.entries, indexes)
	}
}
