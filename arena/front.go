package arena

import (
	"slices"

	"github.com/ncsrun/ncs/ecs"
	"github.com/ncsrun/ncs/internal/prefetch"
)

// Many arenas are filled and then emptied in the same order, within one tick.
// Their members leave from the front of the tier, where no lookup is needed. So
// the reverse lookup hears of arrivals only when another member leaves, when the
// tick ends, or when this many have gathered in a tier that is not used as a queue.
const mostWithoutTickets = 1 << 16

func (p *packed) skipHoles() {
	for p.front < len(p.slots) && p.isHole(p.front) {
		p.front++
	}
}

// startsWith reports whether these are the first members, and can go without a lookup.
func (p *packed) startsWith(entities []ecs.Entity) bool {
	if p.skipHoles(); p.sorted || p.unplaced > 0 || p.front < p.ticketed || len(entities) > len(p.slots)-p.front {
		return false
	}
	for i, e := range entities {
		if p.slots[p.front+i] != e || p.isHole(p.front+i) {
			return false
		}
	}
	return true
}

// removeFirst is remove for the members that startsWith has found.
func (p *packed) removeFirst(count int) {
	for _, e := range p.slots[p.front:][:count] {
		p.members.Remove(e.Index())
		p.makeHole(p.front)
		p.front++
	}
	p.tombstones, p.isQueue = p.tombstones+count, true
}

// issueTickets brings the reverse lookup up to date.
func (p *packed) issueTickets() {
	if p.sorted || !p.indexed || p.ticketed == len(p.slots) {
		return
	}
	p.tickets.makeRoom(p.members.Len())
	for batch := range slices.Chunk(p.slots[p.ticketed:], prefetch.Batch) {
		if len(batch) >= shortBatch {
			p.tickets.prefetch(batch)
		}
		for _, e := range batch {
			if p.isHole(p.ticketed) {
				p.tickets.addLeaver(p.ticketed)
			} else {
				p.tickets.add(e.Index(), p.ticketed)
			}
			p.ticketed++
		}
	}
}
