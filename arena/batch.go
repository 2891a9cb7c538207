package arena

import (
	"slices"

	"github.com/ncsrun/ncs/ecs"
	"github.com/ncsrun/ncs/internal/prefetch"
)

// shortBatch is the length below which looking ahead costs more than it saves.
const shortBatch = 8

// RegisterBatch registers the entities in order, and returns how many joined.
func (a *Arena) RegisterBatch(entities []ecs.Entity) int {
	before := a.Count()
	a.reserve(entities)
	for batch := range slices.Chunk(entities, prefetch.Batch) {
		eligible := a.prefetch(batch) && a.config.holds(a.Count()+len(batch))
		switch {
		case eligible && a.cluster != nil:
			a.addToCluster(batch...)
		case eligible && a.hot.room() >= len(batch):
			a.addToHot(batch)
		default:
			for _, e := range batch {
				a.Register(e)
			}
		}
	}
	return a.Count() - before
}

// reserve readies the tier that a long batch will go to for its last entity, which is often the highest.
func (a *Arena) reserve(entities []ecs.Entity) {
	if len(entities) <= prefetch.Batch || a.cluster != nil || !a.directory.Alive(entities[len(entities)-1]) {
		return
	}
	if limit := int(entities[len(entities)-1].Index()) + 1; a.hot.room() >= len(entities) {
		a.hot.members.Reserve(limit)
	} else if a.hot.room()+a.warm.room() == 0 && a.config.EnableFallback {
		a.fallback.Reserve(limit)
	}
}

// addToHot takes entities that are alive and admitted, and all fit in the hot tier.
func (a *Arena) addToHot(entities []ecs.Entity) {
	for _, e := range entities {
		if !a.holds(e.Index()) {
			a.willChange()
			a.hot.push(e)
			a.link.noteMember(e)
		}
	}
	a.peak = max(a.peak, a.Count())
}

// MarkInactiveBatch marks the entities inactive, and returns how many left.
func (a *Arena) MarkInactiveBatch(entities []ecs.Entity) int {
	if a.cluster != nil {
		return a.cluster.Remove(entities...)
	}
	before := a.Count()
	for batch := range slices.Chunk(entities, prefetch.Batch) {
		if a.hot.startsWith(batch) {
			// Members are alive, so the world need not be asked.
			a.prefetchTiers(batch)
			a.willChange()
			a.hot.removeFirst(len(batch))
			continue
		}
		if a.prefetch(batch); len(batch) >= shortBatch {
			a.hot.tickets.prefetch(batch)
		}
		for _, e := range batch {
			a.MarkInactive(e)
		}
	}
	return before - a.Count()
}

// prefetch asks for all that a change to a batch of entities will read. It reports
// whether it has found on the way that they are all alive and admitted.
func (a *Arena) prefetch(batch []ecs.Entity) (eligible bool) {
	world, isWorld := a.directory.(*ecs.World)
	if !isWorld || len(batch) < shortBatch {
		return false
	}
	a.prefetchTiers(batch)
	var tables [prefetch.Batch]ecs.TableID
	var rows [prefetch.Batch]uint32
	world.LocateAll(batch, tables[:], rows[:])
	requires := a.link.requires
	for i, table := range tables[:len(batch)] {
		if table == 0 || requires != nil && (i == 0 || table != tables[i-1]) && requires.At(table) == nil {
			return false
		}
	}
	return true
}

func (a *Arena) prefetchTiers(batch []ecs.Entity) {
	if a.cluster != nil {
		return
	}
	var buffer [prefetch.Batch]uint32
	indexes := buffer[:len(batch)]
	for i, e := range batch {
		indexes[i] = e.Index()
	}
	for _, words := range [...][]uint64{a.hot.members.Words(), a.warm.members.Words(), a.fallback.Words()} {
		if len(words) > 0 {
			prefetch.Bits(words, indexes)
		}
	}
}
