package arena

import "github.com/ncsrun/ncs/ecs"

// A clustered arena leaves its tiers empty, and keeps its members in an
// ecs.Cluster. The capacities still decide refusals and telemetry.

// layOut replaces the storage with an empty one for config.
func (a *Arena) layOut(config Config) {
	a.layOutTiers(config)
	if a.cluster != nil {
		a.cluster.Reset(nil, 0)
		a.cluster, a.idleCluster = nil, a.cluster
	}
	if world, isWorld := a.directory.(*ecs.World); isWorld && config.clusters() {
		if a.cluster = a.idleCluster; a.cluster == nil {
			a.cluster = world.NewCluster(a.willChange)
		}
	}
}

func (a *Arena) registerInCluster(e ecs.Entity) bool {
	count := a.cluster.Len()
	switch {
	case !a.link.admits(e):
		return false
	case !a.config.holds(count + 1):
		if a.directory.Alive(e) && !a.cluster.Contains(e) {
			a.refuse()
		}
		return a.cluster.Contains(e)
	case !a.cluster.Add(e):
		return a.cluster.Contains(e)
	}
	if first := a.config.firstCapacity(); first > 0 && count >= first {
		a.overflows++
	}
	a.link.noteMember(e)
	a.peak = max(a.peak, count+1)
	return true
}

// Arrange moves the rows of a clustered arena's members to the front of their
// tables, on up to threads goroutines. Call it before a loop over [Arena.Within].
// It is a structural change to the world if any row moves; see [ecs.Cluster.Arrange].
// It does nothing to an arena that is not clustered.
func (a *Arena) Arrange(threads int) {
	if a.cluster != nil {
		a.cluster.Arrange(threads)
	}
}

// Within returns query narrowed to the members, or nil if the arena is not
// clustered. The result may be kept, and is right whenever the arena is clustered.
func (a *Arena) Within(query *ecs.Query) *ecs.Query {
	if a.cluster == nil {
		return nil
	}
	return query.Within(a.cluster)
}

// clusterStats fills the tiers in turn, as if there were never a tombstone.
func (a *Arena) clusterStats(stats *Stats) {
	stats.Hot = min(stats.Count, a.config.HotCapacity)
	stats.Warm = min(stats.Count-stats.Hot, a.config.WarmCapacity)
	stats.Fallback = stats.Count - stats.Hot - stats.Warm
	inPlace, bytes := a.cluster.Stats()
	stats.InPlace, stats.Bytes = inPlace, stats.Bytes+bytes
}
