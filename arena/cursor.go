package arena

import (
	"slices"

	"github.com/ncsrun/ncs/ecs"
	"github.com/ncsrun/ncs/internal/indexset"
)

// Cursor reads the members in order, a batch at a time. It is the fast way to
// visit an arena that does not change meanwhile: any change, sweeps and despawns
// of members included, ends its validity. So does any structural change to the
// world if the arena is clustered. A copy resumes from the same place.
type Cursor struct {
	arena     *Arena
	hot, warm int // next slots
	fallback  indexset.Walk
	position  uint64 // in the cluster
}

// Cursor starts at the first member. O(1), but for the first call after changes
// that left arrivals to merge or marks to place.
func (a *Arena) Cursor() Cursor {
	a.hot.settle()
	a.warm.settle()
	return Cursor{arena: a, hot: a.hot.front, warm: a.warm.front}
}

// Next fills buffer with the next members and returns how many. Fewer than
// len(buffer) means that there are no more. It does not allocate.
func (c *Cursor) Next(buffer []ecs.Entity) int {
	a := c.arena
	if a.cluster != nil {
		count, next := a.cluster.Read(buffer, c.position)
		c.position = next
		return count
	}
	if a.config.Sorted && max(a.hot.members.Len(), a.warm.members.Len(), a.fallback.Len()) < a.Count() {
		return c.merge(buffer)
	}
	var fromHot, fromWarm int
	c.hot, fromHot = a.hot.read(c.hot, buffer)
	c.warm, fromWarm = a.warm.read(c.warm, buffer[fromHot:])
	count := fromHot + fromWarm
	for ; count < len(buffer) && c.fallback.More(&a.fallback); count++ {
		buffer[count] = a.directory.EntityAt(c.fallback.Take())
	}
	return count
}

const exhausted = ^ecs.Entity(0)

// merge reads three ascending tiers as one.
func (c *Cursor) merge(buffer []ecs.Entity) int {
	a := c.arena
	hot, warm, fallback := a.hot.peek(&c.hot), a.warm.peek(&c.warm), c.peekFallback()
	for count := range buffer {
		lowest := min(hot, warm, fallback)
		switch lowest {
		case exhausted:
			return count
		case hot:
			c.hot++
			hot = a.hot.peek(&c.hot)
		case warm:
			c.warm++
			warm = a.warm.peek(&c.warm)
		default:
			c.fallback.Take()
			fallback = c.peekFallback()
		}
		buffer[count] = lowest
	}
	return len(buffer)
}

// peek moves slot past any holes and returns the member there.
func (p *packed) peek(slot *int) ecs.Entity {
	for ; *slot < len(p.slots); *slot++ {
		if !p.isHole(*slot) {
			return p.slots[*slot]
		}
	}
	return exhausted
}

func (c *Cursor) peekFallback() ecs.Entity {
	if !c.fallback.More(&c.arena.fallback) {
		return exhausted
	}
	return c.arena.directory.EntityAt(c.fallback.Peek())
}

// AppendTo appends every member to list, in order. O(n).
func (a *Arena) AppendTo(list []ecs.Entity) []ecs.Entity {
	list = slices.Grow(list, a.Count())
	cursor := a.Cursor()
	return list[:len(list)+cursor.Next(list[len(list):len(list)+a.Count()])]
}
