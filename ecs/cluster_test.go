package ecs

import (
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func membersOf(c *Cluster) (members []Entity) {
	var buffer [7]Entity
	for count, position := len(buffer), uint64(0); count == len(buffer); {
		count, position = c.Read(buffer[:], position)
		members = append(members, buffer[:count]...)
	}
	return members
}

// clusterModel is a cluster of the state machine, with the set that it should hold.
type clusterModel struct {
	cluster *Cluster
	members map[Entity]bool
	within  []*Query // one for each watcher
	// listed is the order at the last check, or nil if willChange has come since.
	listed []Entity
}

func (m *machine) attachClusters() {
	for i := range m.clusters {
		c := &m.clusters[i]
		old := c.cluster
		if c.cluster, c.within = m.world.NewCluster(func() { c.listed = nil }), nil; old == nil {
			c.members = map[Entity]bool{}
		} else {
			inPlace, _ := old.Stats()
			c.cluster.Reset(membersOf(old), inPlace)
			c.listed = membersOf(old)
		}
		for _, w := range m.watchers {
			c.within = append(c.within, w.query.Within(c.cluster))
		}
	}
}

func (m *machine) JoinOrLeave(t *rapid.T) {
	c, joins := &m.clusters[rapid.IntRange(0, len(m.clusters)-1).Draw(t, "cluster")], rapid.IntRange(0, 2).Draw(t, "way") > 0
	step := rapid.IntRange(1, 5).Draw(t, "step")
	var batch []Entity
	changes := 0
	for i := rapid.IntRange(0, len(m.issued)).Draw(t, "from"); i < len(m.issued); i += step {
		e := m.issued[i]
		if m.model.entities[e] != nil && c.members[e] != joins {
			changes++
		}
		batch, c.members[e] = append(batch, e), joins
	}
	if joins {
		equal(t, c.cluster.Add(batch...), changes)
	} else {
		equal(t, c.cluster.Remove(batch...), changes)
	}
}

func (m *machine) Arrange(t *rapid.T) {
	c, moves := m.clusters[rapid.IntRange(0, len(m.clusters)-1).Draw(t, "cluster")].cluster, m.world.ArchetypeMoves()
	c.Arrange(1)
	equal(t, m.world.ArchetypeMoves(), moves)
	for _, e := range membersOf(c) {
		table, row := m.world.locate(e)
		if g := table.clustering; g.owner == nil || g.owner == c && row >= g.rows.Len() {
			t.Fatalf("member %d is in row %d of %d", e, row, g.rows.Len())
		}
	}
}

func (m *machine) checkClusters(t *rapid.T) {
	for i := range m.clusters {
		c := &m.clusters[i]
		maps.DeleteFunc(c.members, func(e Entity, member bool) bool { return !member || m.model.entities[e] == nil })
		listed := membersOf(c.cluster)
		if c.listed != nil {
			equalSlices(t, listed, c.listed)
		}
		c.listed = listed
		equalSlices(t, slices.Sorted(slices.Values(listed)), slices.Sorted(maps.Keys(c.members)))
		equal(t, c.cluster.Len(), len(listed))
		for k, w := range m.watchers {
			want := slices.DeleteFunc(slices.Clone(listed), func(e Entity) bool { return !w.query.Matches(e, w.since) })
			equalSlices(t, c.within[k].Entities(w.since, nil), want)
			equal(t, c.within[k].First(w.since), append(want, 0)[0])
		}
	}
}

func TestThreadsArrangeAlikeAndLeaveOneRun(t *testing.T) {
	var orders [2][]Entity
	for i, threads := range []int{1, 3} {
		w, random := NewWorld(), rand.New(rand.NewPCG(1, 2))
		c := define(w, "c", false, Field{Name: "x"}, Field{Name: "small", Kind: Uint8})
		cluster := w.NewCluster(nil)
		for _, e := range spawnMany(w, 80_000, c.Value()) {
			if write(c, e, "x", number(Float64, float64(e))); random.IntN(4) == 0 {
				cluster.Add(e)
			}
		}
		cluster.Arrange(threads)
		checkConsistent(t, w)
		store := c.Stores()[0]
		for row, x := range Column[float64](store, 0) {
			equal(t, Entity(x), store.table.entities[row])
		}
		equalSlices(t, w.Query(Filter{}).Within(cluster).Spans(0, nil), []Span{{store.table, 0, cluster.Len()}})
		orders[i] = store.table.entities
	}
	equalSlices(t, orders[0], orders[1])
}

func TestATableFollowsTheFirstClusterUntilThatLeaves(t *testing.T) {
	w := NewWorld()
	entities, first, second := spawnMany(w, 10), w.NewCluster(nil), w.NewCluster(nil)
	inPlace := func(c *Cluster) int { count, _ := c.Stats(); return count }
	first.Add(entities[9])
	second.Add(entities[5:8]...)
	second.Arrange(1)
	equalSlices(t, []int{inPlace(first), inPlace(second)}, []int{1, 0})
	first.Remove(entities[9])
	second.Arrange(1)
	equalSlices(t, []int{inPlace(first), inPlace(second)}, []int{0, 3})
	equalSlices(t, w.tables[rootTable].entities[:3], entities[5:8])
}

func TestArrangingLeavesAHeldListAsItWas(t *testing.T) {
	w := NewWorld()
	span, cluster := must(w.SpawnMany(10)), w.NewCluster(nil)
	held, _ := span.Hold()
	want := slices.Clone(held)
	cluster.Add(held[9])
	cluster.Arrange(1)
	equalSlices(t, held, want)
}
