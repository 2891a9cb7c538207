package spatial

import (
	"math"
	"sync/atomic"
)

// guide is what is known of the ways to one goal: routes or a flow field.
// Queries read it without a lock, so it is replaced rather than reshaped.
type guide struct {
	moves    []move // the flow field, or nil
	lengths  lengthTable
	routes   routeTable
	outdated *guide // a flow field that waits for repair

	lastUse atomic.Uint64 // on the cache's clock
	walked  atomic.Int64  // steps taken along the field for want of lengths
	account *account
}

// account is the cache's record of one goal. It outlives an evicted flow field.
type account struct {
	goal     int
	position int // in cache.accounts
	guide    *guide

	routeCells int
	starts     []node  // of the routes, with their costs
	edited     []int32 // cells changed since the flow field was set aside

	searches, work int    // toward a flow field
	since          uint64 // when that count began
	evictions      int
}

const accountBytes = 320 // an account and its guide, roughly

func (g *guide) move(cell int) move {
	if g.moves != nil {
		return g.moves[cell]
	}
	m, _ := g.routes.find(cell)
	return m
}

func (g *guide) bytes() int {
	if g.outdated != nil {
		return g.outdated.bytes()
	}
	return accountBytes + len(g.moves) + narrowLengthBytes*(len(g.lengths.low)+len(g.lengths.high)) + routeEntryBytes*len(g.routes)
}

const pageBits = 8

type guidePage [1 << pageBits]atomic.Pointer[guide]

// cache finds guides by goal cell and keeps them within a budget. Only find may
// be called without the grid's lock.
type cache struct {
	pages []atomic.Pointer[guidePage]
	clock atomic.Uint64 // ticks on misses only, so hits seldom write

	accounts      []*account
	hand          int
	bytes, budget int
}

func (c *cache) find(goal int) *guide {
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

func (c *cache) slot(goal int) *atomic.Pointer[guide] {
	page := &c.pages[goal>>pageBits]
	if page.Load() == nil {
		page.Store(new(guidePage))
	}
	return &page.Load()[goal&(1<<pageBits-1)]
}

// open returns a goal's account, which it starts if there is none.
func (c *cache) open(goal int) *account {
	if found := c.find(goal); found != nil {
		return found.account
	}
	opened := &account{goal: goal, position: len(c.accounts), since: c.clock.Load()}
	c.accounts = append(c.accounts, opened)
	c.publish(opened, new(guide))
	return opened
}

func (c *cache) publish(a *account, next *guide) {
	if a.guide != nil {
		c.bytes -= a.guide.bytes()
	}
	c.bytes += next.bytes()
	next.account, a.guide = a, next
	next.lastUse.Store(c.clock.Load())
	c.slot(a.goal).Store(next)
}

// close forgets a goal. The last account takes its position.
func (c *cache) close(a *account) {
	c.bytes -= a.guide.bytes()
	c.slot(a.goal).Store(nil)
	last := len(c.accounts) - 1
	c.accounts[a.position], c.accounts[last].position = c.accounts[last], a.position
	c.accounts[last], c.accounts = nil, c.accounts[:last]
}

// evictAny lets makeRoom take a guide however lately it was used.
const evictAny = math.MaxUint64

// makeRoom evicts guides, other than keep's, that were last used before
// idleSince, until extra bytes fit. It reports whether they do.
func (c *cache) makeRoom(extra int, keep *account, idleSince uint64) bool {
	for c.bytes+extra > c.budget {
		victim := c.idlest(keep)
		if victim == nil || victim.guide.lastUse.Load() >= idleSince {
			return false
		}
		c.shrink(victim)
	}
	return true
}

// idlest is the least recently used of a few accounts, taken in turn.
func (c *cache) idlest(keep *account) (idlest *account) {
	const sample = 16
	for range min(sample, len(c.accounts)) {
		c.hand = (c.hand + 1) % len(c.accounts)
		if a := c.accounts[c.hand]; a != keep && (idlest == nil || a.guide.lastUse.Load() < idlest.guide.lastUse.Load()) {
			idlest = a
		}
	}
	return idlest
}

// shrink gives up what is cheapest to do without: lengths, then the field, then the rest.
func (c *cache) shrink(a *account) {
	switch old := a.guide; {
	case old.lengths.low != nil:
		c.publish(a, &guide{moves: old.moves})
		a.guide.lastUse.Store(old.lastUse.Load())
	case old.moves != nil:
		c.publish(a, new(guide))
		a.evictions++
		a.searches, a.work, a.since = 0, 0, c.clock.Load()
	default:
		c.close(a)
	}
}
