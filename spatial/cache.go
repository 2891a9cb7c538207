package spatial

import (
	"math"
	"sync/atomic"
)

// goalPaths is the cached paths to one goal: a few A* routes, or a flow field,
// which holds every cell's first move. Queries read it without a lock, so a
// change of shape publishes a new one in its place.
type goalPaths struct {
	moves    []move // the flow field, or nil
	lengths  lengthTable
	routes   routeTable
	outdated *goalPaths // a flow field that waits for repair

	lastUse atomic.Uint64 // on the cache's clock
	walked  atomic.Int64  // steps that Distance has followed the field, having no lengths
	entry   *cacheEntry
}

// cacheEntry is the cache's bookkeeping for one goal. It outlives an evicted flow
// field, so that a goal which keeps being evicted finds it harder to get another.
type cacheEntry struct {
	goal     int
	position int // in cache.entries
	paths    *goalPaths

	routeCells int
	starts     []node  // of the routes, with their costs
	edited     []int32 // cells changed since the flow field was set aside

	searches, work int    // A* searches, and the cells they reached, since the last flow field
	since          uint64 // when that count began
	evictions      int
}

const entryBytes = 320 // a cacheEntry and its goalPaths, roughly

func (g *goalPaths) move(cell int) move {
	if g.moves != nil {
		return g.moves[cell]
	}
	m, _ := g.routes.find(cell)
	return m
}

func (g *goalPaths) bytes() int {
	if g.outdated != nil {
		return g.outdated.bytes()
	}
	return entryBytes + len(g.moves) + narrowLengthBytes*(len(g.lengths.low)+len(g.lengths.high)) + routeEntryBytes*len(g.routes)
}

const pageBits = 8

type pathsPage [1 << pageBits]atomic.Pointer[goalPaths]

// cache finds paths by goal cell and keeps them within a budget. Only find may
// be called without the grid's lock.
type cache struct {
	pages []atomic.Pointer[pathsPage]
	clock atomic.Uint64 // ticks on misses only, so hits seldom write

	entries       []*cacheEntry
	cursor        int
	bytes, budget int

	landmarks landmarks
}

func (c *cache) find(goal int) *goalPaths {
	page := c.pages[goal>>pageBits].Load()
	if page == nil {
		return nil
	}
	found := page[goal&(1<<pageBits-1)].Load()
	if now := c.clock.Load(); found != nil && found.lastUse.Load() != now {
		found.lastUse.Store(now)
	}
	return found
}

func (c *cache) slot(goal int) *atomic.Pointer[goalPaths] {
	page := &c.pages[goal>>pageBits]
	if page.Load() == nil {
		page.Store(new(pathsPage))
	}
	return &page.Load()[goal&(1<<pageBits-1)]
}

// open returns a goal's entry, which it adds if there is none.
func (c *cache) open(goal int) *cacheEntry {
	if found := c.find(goal); found != nil {
		return found.entry
	}
	opened := &cacheEntry{goal: goal, position: len(c.entries), since: c.clock.Load()}
	c.entries = append(c.entries, opened)
	c.publish(opened, new(goalPaths))
	return opened
}

func (c *cache) publish(a *cacheEntry, next *goalPaths) {
	if a.paths != nil {
		c.bytes -= a.paths.bytes()
	}
	c.bytes += next.bytes()
	next.entry, a.paths = a, next
	next.lastUse.Store(c.clock.Load())
	c.slot(a.goal).Store(next)
}

// close forgets a goal. The last entry takes its position.
func (c *cache) close(a *cacheEntry) {
	c.bytes -= a.paths.bytes()
	c.slot(a.goal).Store(nil)
	last := len(c.entries) - 1
	c.entries[a.position], c.entries[last].position = c.entries[last], a.position
	c.entries[last], c.entries = nil, c.entries[:last]
}

func (c *cache) clear() {
	for len(c.entries) > 0 {
		c.close(c.entries[0])
	}
	c.dropLandmarks()
}

// evictAny lets makeRoom evict paths however recently they were used.
const evictAny = math.MaxUint64

// makeRoom evicts paths, other than keep's, that were last used before
// idleSince, until extra bytes fit. It reports whether they do.
func (c *cache) makeRoom(extra int, keep *cacheEntry, idleSince uint64) bool {
	for c.bytes+extra > c.budget {
		victim := c.idlest(keep)
		if victim == nil || victim.paths.lastUse.Load() >= idleSince {
			return false
		}
		c.shrink(victim)
	}
	return true
}

// idlest is the least recently used of a few entries, taken in turn.
func (c *cache) idlest(keep *cacheEntry) (idlest *cacheEntry) {
	const sample = 16
	for range min(sample, len(c.entries)) {
		c.cursor = (c.cursor + 1) % len(c.entries)
		if a := c.entries[c.cursor]; a != keep && (idlest == nil || a.paths.lastUse.Load() < idlest.paths.lastUse.Load()) {
			idlest = a
		}
	}
	return idlest
}

// shrink gives up what is cheapest to do without: lengths, then the field, then the rest.
func (c *cache) shrink(a *cacheEntry) {
	switch old := a.paths; {
	case old.lengths.low != nil:
		c.publish(a, &goalPaths{moves: old.moves})
		a.paths.lastUse.Store(old.lastUse.Load())
	case old.moves != nil:
		c.publish(a, new(goalPaths))
		a.evictions++
		a.searches, a.work, a.since = 0, 0, c.clock.Load()
	default:
		c.close(a)
	}
}
