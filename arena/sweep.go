package arena

import (
	"github.com/ncsrun/ncs/internal/indexset"
	"github.com/ncsrun/ncs/internal/slack"
)

func (a *Arena) tombstones() int { return a.hot.tombstones + a.warm.tombstones }

// EndTick sweeps if the policy in [Config.Sweep] says so. Now and then it also
// gives back memory that has been unused for some hundreds of ticks.
func (a *Arena) EndTick() {
	if a.ticks++; a.ticks%slack.Period == 0 {
		a.trim()
	}
	used := a.hot.members.Len() + a.warm.members.Len() + a.tombstones()
	// Dividing makes 7 of 100 meet a share of 0.07; multiplying would round past it.
	if a.config.Sweep != SweepManual && (used == 0 || SweepPolicy(a.tombstones())/SweepPolicy(used) >= a.config.Sweep) {
		a.Sweep()
	}
	a.issueTickets()
}

func (a *Arena) issueTickets() {
	a.hot.issueTickets()
	a.warm.issueTickets()
}

// Sweep reclaims the slots of members that left and returns how many there
// were. With [Config.Migrate], overflow then moves into the freed slots: the
// warm tier's first members into the hot tier, then the bitset's lowest.
// O(n) in the packed members, and O(1) when there is nothing to do.
// A clustered arena has no tombstones, and sweeps by [Arena.Arrange].
func (a *Arena) Sweep() int {
	a.Arrange(1)
	reclaimed := a.tombstones()
	if reclaimed == 0 && !a.canMigrate() {
		return 0
	}
	a.willChange()
	a.hot.tombstones, a.warm.tombstones = 0, 0
	a.hot.compact()
	if a.config.Migrate {
		a.promoteWarm()
	}
	a.warm.compact()
	if a.config.Migrate {
		a.promoteFallback()
	}
	if a.warm.members.Len() == 0 {
		a.releaseWarm()
	}
	return reclaimed
}

func (a *Arena) canMigrate() bool {
	return a.config.Migrate && (a.hot.room() > 0 && a.warm.members.Len() > 0 ||
		a.hot.room()+a.warm.room() > 0 && a.fallback.Len() > 0)
}

// reclaim is the sweep of a full arena that would otherwise refuse. It may run
// for every arrival, so it leaves the holes for later.
func (a *Arena) reclaim() {
	a.hot.tombstones, a.warm.tombstones = 0, 0
	// A new arrival must not overtake the warm tier. Sorted, it cannot.
	if a.config.Migrate && !a.config.Sorted {
		a.promoteWarm()
	}
}

func (a *Arena) promoteWarm() {
	for a.hot.room() > 0 && a.warm.members.Len() > 0 {
		a.warm.settle()
		a.hot.push(a.warm.popFront())
	}
}

func (a *Arena) promoteFallback() {
	var walk indexset.Walk
	for range min(a.hot.room()+a.warm.room(), a.fallback.Len()) {
		walk.More(&a.fallback)
		index := walk.Take()
		a.fallback.Remove(index)
		a.place(a.directory.EntityAt(index))
	}
}
