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
	switch {
	case !a.directory.Alive(e) || !a.link.admits(e):
		return false
	case a.config.holds(a.cluster.Len() + 1):
		a.addToCluster(e)
	case !a.cluster.Contains(e):
		a.refuse()
		return false
	}
	return true
}

// addToCluster takes entities that are alive and admitted, and for which there is room.
func (a *Arena) addToCluster(entities ...ecs.Entity) {
	joined := a.cluster.Add(entities...)
	count := a.cluster.Len()
	if first := a.config.firstCapacity(); first > 0 {
		a.overflows += max(0, min(joined, count-first))
	}
	a.peak = max(a.peak, count)
	for i := 0; a.link.number >= alwaysAsked && i < len(entities); i++ {
		a.link.noteMember(entities[i])
	}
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
