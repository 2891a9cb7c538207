package arena

import (
	"math/bits"
	"slices"

	"github.com/ncsrun/ncs/ecs"
	"github.com/ncsrun/ncs/internal/indexset"
	"github.com/ncsrun/ncs/internal/slack"
)

// packed is a tier that stores whole entities side by side.
//
// A member that leaves makes a hole in the slice and a tombstone in the
// accounts. Only the accounts can be observed, so holes are closed when that is
// cheap: a full tier reclaims a tombstone for each arrival without moving every
// survivor each time.
type packed struct {
	capacity        int
	sorted, indexed bool

	members    indexset.Set
	tombstones int

	slots   []ecs.Entity
	holes   []uint64 // one bit for each slot
	slotUse slack.Gauge
	front   int // every earlier slot is a hole

	// Members that left without their slot being known. Only the slots from
	// unplacedFrom on, filled since the first of them, can repeat an index.
	unplaced, unplacedFrom int

	ordered  int          // in a sorted tier, the slots before this ascend
	arrivals []ecs.Entity // scratch for merging the others in

	tickets ticketTable
	// ticketed is the first slot that tickets does not know yet. It learns of arrivals
	// in batches, and never of those that have left from the front by then.
	ticketed int
	isQueue  bool // the last member to leave was the first
	ranges   rangeTable
}

func newPacked(capacity int, config Config) packed {
	return packed{capacity: capacity, sorted: config.Sorted, indexed: config.EnableReverseLookup}
}

func (p *packed) room() int { return p.capacity - p.members.Len() - p.tombstones }

func (p *packed) isHole(slot int) bool { return p.holes[slot>>6]>>(slot&63)&1 != 0 }

func (p *packed) makeHole(slot int) { p.holes[slot>>6] |= 1 << (slot & 63) }

// push needs room.
func (p *packed) push(e ecs.Entity) {
	if len(p.slots) == cap(p.slots) {
		p.makeSpace()
	}
	slot := len(p.slots)
	switch {
	case p.sorted && p.ordered == slot && (slot == 0 || p.slots[slot-1] < e):
		p.ordered++
	case !p.sorted && p.indexed && !p.isQueue:
		if p.tickets.makeRoom(p.members.Len()); slot-p.ticketed >= mostWithoutTickets {
			p.issueTickets()
		}
	}
	p.slots = append(p.slots, e)
	p.slotUse.Use(len(p.slots))
	p.members.Add(e.Index())
}

// makeSpace doubles the slots up to an eighth over the capacity. There it
// compacts instead, which that eighth makes O(1) amortised.
func (p *packed) makeSpace() {
	limit := p.capacity + p.capacity/8
	if len(p.slots) >= limit {
		p.compact()
		return
	}
	size := min(max(2*len(p.slots), 64), limit)
	p.slots = append(make([]ecs.Entity, 0, size), p.slots...)
	p.holes = append(make([]uint64, 0, size/64+1), p.holes...)[:size/64+1]
}

// remove takes a member of this tier and leaves a tombstone.
func (p *packed) remove(e ecs.Entity) {
	p.members.Remove(e.Index())
	p.tombstones++
	if slot, found := p.takeSlot(e); found {
		p.makeHole(slot)
		return
	}
	if p.unplaced == 0 {
		p.unplacedFrom = len(p.slots)
	}
	p.unplaced++
}

// takeSlot finds a member's slot where that needs no scan.
func (p *packed) takeSlot(e ecs.Entity) (slot int, found bool) {
	if !p.sorted {
		if p.isQueue = p.startsWith([]ecs.Entity{e}); p.isQueue {
			return p.front, true
		}
		if !p.indexed {
			return 0, false
		}
		p.issueTickets()
		return p.tickets.take(e.Index()), true
	}
	from, to := 0, p.ordered
	if p.indexed && to > 0 {
		from, to = p.ranges.narrow(p.slots[:to], e.Index())
	}
	slot, found = slices.BinarySearch(p.slots[from:to], e)
	return from + slot, found && !p.isHole(from+slot)
}

// placeHoles finds the slots of all unplaced leavers in one scan. It goes
// backwards, because an index that left and came back lives in its last slot.
func (p *packed) placeHoles() {
	if p.unplaced == 0 {
		return
	}
	for slot := len(p.slots) - 1; slot >= p.unplacedFrom; slot-- {
		if index := p.slots[slot].Index(); !p.isHole(slot) && p.members.Has(index) {
			p.members.Remove(index)
		} else {
			p.makeHole(slot)
		}
	}
	words := p.members.Words()
	for slot := p.ordered; slot < p.unplacedFrom; slot++ {
		index := p.slots[slot].Index()
		p.holes[slot>>6] |= (^words[index>>6] >> (index & 63) & 1) << (slot & 63)
	}
	for slot := p.unplacedFrom; slot < len(p.slots); slot++ {
		if !p.isHole(slot) {
			p.members.Add(p.slots[slot].Index())
		}
	}
	p.unplaced = 0
}

// settle makes the slots that are not holes exactly the members, in visiting order.
func (p *packed) settle() {
	p.placeHoles()
	if p.sorted && p.ordered < len(p.slots) {
		p.compact()
	}
	p.skipHoles()
}

// compact closes the holes and, in a sorted tier, merges the arrivals in.
func (p *packed) compact() {
	p.placeHoles()
	if p.members.Len() < len(p.slots) {
		p.ordered -= countBits(p.holes, p.ordered)
		p.ticketed -= countBits(p.holes, p.ticketed)
		used := p.holes[:(len(p.slots)+63)/64]
		p.slots = p.slots[:closeHoles(p.slots, used)]
		clear(used)
		p.front = 0
		p.tickets.compacted()
		p.ranges.invalidate()
	}
	if p.sorted && p.ordered < len(p.slots) {
		p.mergeArrivals()
	}
}

// countBits counts the set bits before position end.
func countBits(words []uint64, end int) int {
	count := bits.OnesCount64(words[end>>6] & (1<<(end&63) - 1))
	for _, word := range words[:end>>6] {
		count += bits.OnesCount64(word)
	}
	return count
}

// mergeArrivals costs O(n + m log m) for m arrivals, and moves each member once.
func (p *packed) mergeArrivals() {
	p.arrivals = append(p.arrivals[:0], p.slots[p.ordered:]...)
	slices.Sort(p.arrivals)
	slots, end := p.slots, p.ordered
	for i, e := range slices.Backward(p.arrivals) {
		for ; end > 0 && slots[end-1] > e; end-- {
			slots[end+i] = slots[end-1]
		}
		slots[end+i] = e
	}
	p.ordered = len(slots)
	p.ranges.invalidate()
}

// popFront takes the first member out of a settled tier, leaving no tombstone.
func (p *packed) popFront() ecs.Entity {
	e := p.slots[p.front]
	p.members.Remove(e.Index())
	p.makeHole(p.front)
	if p.front < p.ticketed {
		p.tickets.take(e.Index())
	}
	return e
}

// read copies members of a settled tier, from slot on, until buffer is full.
func (p *packed) read(slot int, buffer []ecs.Entity) (nextSlot, count int) {
	if p.members.Len() == len(p.slots)-p.front {
		count = copy(buffer, p.slots[slot:])
		return slot + count, count
	}
	for ; slot < len(p.slots) && count < len(buffer); slot++ {
		buffer[count] = p.slots[slot]
		count += int(^p.holes[slot>>6] >> (slot & 63) & 1)
	}
	return slot, count
}

// clear keeps the memory.
func (p *packed) clear() {
	p.members.Clear()
	p.tickets.clear()
	p.ranges.invalidate()
	clear(p.holes[:(len(p.slots)+63)/64])
	p.slots = p.slots[:0]
	p.tombstones, p.front, p.unplaced, p.ordered, p.ticketed = 0, 0, 0, 0, 0
}

func (p *packed) bytes() int {
	return 8*(cap(p.slots)+cap(p.holes)+cap(p.arrivals)) + 4*cap(p.ranges.starts) + p.members.Bytes() + p.tickets.bytes()
}
