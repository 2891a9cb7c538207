package arena

import (
	"github.com/ncsrun/ncs/ecs"
	"github.com/ncsrun/ncs/internal/indexset"
)

// Directory says which entities exist. *ecs.World is one.
type Directory interface {
	// Alive reports whether e exists. It must accept any value.
	Alive(e ecs.Entity) bool
	// EntityAt is the live entity that has this index.
	EntityAt(index uint32) ecs.Entity
}

// Arena is a set of active entities. Contains, Count and the Next of separate
// cursors may run on several goroutines while nothing changes; everything else
// needs the arena to itself.
type Arena struct {
	directory Directory
	config    Config

	hot, warm   packed
	fallback    indexset.Set
	cluster     *ecs.Cluster // set if it holds the members in place of the tiers
	idleCluster *ecs.Cluster // kept for the queries that Within has made

	ticks        int  // calls of EndTick
	fallbackUsed bool // since the last trim

	peak, overflows, rejected int
	onRefusal                 func()

	link  worldLink
	walks *sharedWalk // of the iterators begun since the last change
	spare *sharedWalk
}

// New makes an empty arena over any directory. It takes memory only as members
// arrive. The caller must mark an entity inactive before it stops being alive;
// [Attach] does that for a world.
func New(directory Directory, config Config) (*Arena, error) {
	if err := config.Validate(); err != nil {
		return nil, err
	}
	a := &Arena{directory: directory}
	a.layOut(config)
	return a, nil
}

func (a *Arena) layOutTiers(config Config) {
	a.config = config
	a.hot, a.warm = newPacked(config.HotCapacity, config), newPacked(config.WarmCapacity, config)
	a.fallback = indexset.Set{}
}

// Config returns the settings in force.
func (a *Arena) Config() Config { return a.config }

// Count is the number of members. O(1).
func (a *Arena) Count() int {
	if a.cluster != nil {
		return a.cluster.Len()
	}
	return a.hot.members.Len() + a.warm.members.Len() + a.fallback.Len()
}

// Contains reports whether e is a member. It accepts any value. O(1).
func (a *Arena) Contains(e ecs.Entity) bool {
	if a.cluster != nil {
		return a.cluster.Contains(e)
	}
	return a.holds(e.Index()) && a.directory.Alive(e)
}

func (a *Arena) holds(index uint32) bool {
	return a.hot.members.Has(index) || a.fallback.Has(index) || a.warm.members.Has(index)
}

// Register makes e a member and reports whether it now is one. It is not if it
// is dead, lacks the required component, or the arena is full; only the last
// counts as a refusal. O(1) amortised.
func (a *Arena) Register(e ecs.Entity) bool {
	if a.cluster != nil {
		return a.registerInCluster(e)
	}
	if !a.directory.Alive(e) {
		return false
	}
	if a.holds(e.Index()) {
		return true
	}
	if !a.link.admits(e) {
		return false
	}
	if !a.config.holds(a.Count() + 1) {
		a.refuse()
		return false
	}
	a.willChange()
	if !a.config.EnableFallback && a.hot.room() == 0 && a.warm.room() == 0 {
		a.reclaim()
	}
	if a.hot.room() == 0 && a.overflowing() {
		a.overflows++
	}
	a.place(e)
	a.link.noteMember(e)
	a.peak = max(a.peak, a.Count())
	return true
}

// overflowing reports, with no room in the hot tier, whether an arrival is
// turned away from the first tier that the arena has.
func (a *Arena) overflowing() bool {
	return a.hot.capacity > 0 || a.warm.capacity > 0 && a.warm.room() == 0
}

func (a *Arena) place(e ecs.Entity) {
	switch {
	case a.cluster != nil:
		a.cluster.Add(e)
	case a.hot.room() > 0:
		a.hot.push(e)
	case a.warm.room() > 0:
		a.warm.push(e)
	default:
		a.fallback.Add(e.Index())
		a.fallbackUsed = true
	}
}

func (a *Arena) refuse() {
	a.rejected++
	if notify := a.onRefusal; notify != nil {
		a.onRefusal = nil
		notify()
	}
}

// OnNextRefusal calls notify once, the next time the arena is too full for an entity.
func (a *Arena) OnNextRefusal(notify func()) { a.onRefusal = notify }

// MarkInactive takes e out at once and reports whether it was a member. In a
// packed tier its slot stays behind as a tombstone until a sweep.
//
// O(1) with the reverse lookup. Without it, O(log n) if the arena is sorted;
// otherwise the next sweep or iteration finds the slots of all m marks in O(n + m).
func (a *Arena) MarkInactive(e ecs.Entity) bool {
	if a.cluster != nil {
		return a.cluster.Remove(e) > 0
	}
	if !a.Contains(e) {
		return false
	}
	a.evict(e)
	return true
}

// evict takes out the current holder of an index, if it is a member.
func (a *Arena) evict(e ecs.Entity) {
	switch index := e.Index(); {
	case a.cluster != nil:
		a.cluster.Remove(e)
	case a.hot.members.Has(index):
		a.willChange()
		a.hot.remove(e)
	case a.fallback.Has(index):
		a.willChange()
		a.fallback.Remove(index)
	case a.warm.members.Has(index):
		a.willChange()
		a.warm.remove(e)
	}
}

// Clear takes out every member and tombstone. The counters stay.
func (a *Arena) Clear() {
	a.willChange()
	if a.cluster != nil {
		a.cluster.Reset(nil, 0)
	}
	a.hot.clear()
	a.fallback.Clear()
	a.releaseWarm()
}

func (a *Arena) releaseWarm() { a.warm = newPacked(a.config.WarmCapacity, a.config) }

// Stats is an arena's telemetry.
type Stats struct {
	// Count is the number of members: Hot + Warm + Fallback.
	Count, Hot, Warm, Fallback int
	// Tombstones counts the packed slots that wait for a sweep.
	Tombstones int
	// Peak is the highest Count so far.
	Peak int
	// Overflows counts the arrivals that found the first tier full and joined a later one.
	Overflows int
	// Rejected counts the arrivals refused for lack of room.
	Rejected int
	// Bytes is the memory that the arena holds.
	Bytes int
	// InPlace counts the members in tables that follow this arena, if it is clustered.
	InPlace int
}

// Stats returns the telemetry. O(1).
func (a *Arena) Stats() Stats {
	stats := Stats{
		Count: a.Count(), Hot: a.hot.members.Len(), Warm: a.warm.members.Len(), Fallback: a.fallback.Len(),
		Tombstones: a.tombstones(), Peak: a.peak, Overflows: a.overflows, Rejected: a.rejected,
		Bytes: a.hot.bytes() + a.warm.bytes() + a.fallback.Bytes() + a.walks.bytes() + a.spare.bytes(),
	}
	if a.cluster != nil {
		a.clusterStats(&stats)
	}
	return stats
}
