package spatial

import (
	"math"
	"math/bits"
	"slices"

	"github.com/ncsrun/ncs/ecs"
)

// A place says where a member is kept: a slot of the index, or the index's length
// plus a node of the overflow.
const noPlace = math.MaxUint32

// memberAt returns the member at a place.
func (s *Space) memberAt(place uint32) member {
	if c := &s.index; int(place) < len(c.entities) {
		return member{cellAt(c.xs[place], c.ys[place], s.perUnit), c.entities[place], c.xs[place], c.ys[place]}
	}
	return s.overflow.nodes[s.node(place)].member
}

func (s *Space) node(place uint32) uint32 { return place - uint32(len(s.index.entities)) }

func (s *Space) entityAt(place uint32) ecs.Entity {
	if int(place) < len(s.index.entities) {
		return s.index.entities[place]
	}
	return s.overflow.nodes[s.node(place)].entity
}

// Set inserts a member or moves it, at once. O(1) amortised. To move more than
// about an eighth of the members, a rebuild is quicker.
func (s *Space) Set(e ecs.Entity, x, y float64) {
	if x, y = s.torus.wrap(x, y); math.IsNaN(x) || math.IsNaN(y) {
		s.Remove(e)
		return
	}
	c, moved := &s.index, member{cellAt(x, y, s.perUnit), e, x, y}
	place, entry := s.find(e)
	switch {
	case place == noPlace:
	case int(place) >= len(c.entities):
		s.overflow.move(s.node(place), moved)
		return
	case cellAt(c.xs[place], c.ys[place], s.perUnit) == moved.cell:
		c.xs[place], c.ys[place] = x, y
		return
	default:
		c.xs[place] = math.NaN()
	}
	s.setPlace(e, entry, uint32(len(c.entities))+s.overflow.add(moved))
	// Queries are slower in the overflow, so it is kept to a small share.
	if s.overflow.count > 64+len(c.entities)/8 {
		s.rebuild()
	}
}

// Remove takes out e, if it is a member. O(1) amortised.
func (s *Space) Remove(e ecs.Entity) {
	place, entry := s.find(e)
	if place == noPlace {
		return
	}
	if s.setPlace(e, entry, noPlace); int(place) >= len(s.index.entities) {
		s.overflow.remove(s.node(place))
		return
	}
	s.index.xs[place] = math.NaN()
	if s.removed++; s.removed > 64+len(s.index.entities)/2 {
		s.rebuild()
	}
}

// find returns e's place, and the entry of byEntity that holds it or is free to.
// Without an entry, the place is kept in newcomers.
func (s *Space) find(e ecs.Entity) (place uint32, entry *uint64) {
	entry = s.index.entryOf(e.Index())
	if entry != nil && uint32(*entry) != noPlace {
		if s.entityAt(uint32(*entry)) == e {
			return uint32(*entry), entry
		}
		entry = nil // it is another generation's
	}
	if place, found := s.newcomers[e]; found {
		return place, nil
	}
	return noPlace, entry
}

func (s *Space) setPlace(e ecs.Entity, entry *uint64, place uint32) {
	switch {
	case entry != nil:
		*entry = *entry>>32<<32 | uint64(place)
	case place == noPlace:
		delete(s.newcomers, e)
	default:
		s.newcomers[e] = place
	}
}

// entryOf finds an entity index in byEntity, or returns nil. A table of where each
// range of indices starts leaves only a few entries to search.
func (c *cellIndex) entryOf(index uint32) *uint64 {
	if len(c.byEntity) == 0 {
		return nil
	}
	if len(c.ranges) == 0 {
		c.makeRanges()
	}
	number := int(index >> c.rangeBits)
	if number+1 >= len(c.ranges) {
		return nil
	}
	entries := c.byEntity[c.ranges[number]:c.ranges[number+1]]
	if i, _ := slices.BinarySearch(entries, uint64(index)<<32); i < len(entries) && uint32(entries[i]>>32) == index {
		return &entries[i]
	}
	return nil
}

// makeRanges waits for the first change, so a space that is only rebuilt never pays for it.
func (c *cellIndex) makeRanges() {
	highest := c.byEntity[len(c.byEntity)-1] >> 32
	c.rangeBits = bits.Len64(4 * highest / uint64(len(c.byEntity)))
	c.ranges = resized(c.ranges, int(highest>>c.rangeBits)+2)
	clear(c.ranges)
	for _, entry := range c.byEntity {
		c.ranges[entry>>32>>c.rangeBits+1]++
	}
	runningTotals(c.ranges)
}

// rebuild folds the changes into the index.
func (s *Space) rebuild() {
	s.Reset()
	// Going by entity spares the build a sort.
	for _, entry := range s.index.byEntity {
		if uint32(entry) != noPlace {
			m := s.memberAt(uint32(entry))
			s.staged.add(m.entity, m.x, m.y)
		}
	}
	for _, place := range s.newcomers {
		m := s.memberAt(place)
		s.staged.add(m.entity, m.x, m.y)
	}
	s.Build()
}
