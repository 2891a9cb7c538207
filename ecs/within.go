package ecs

// Within returns the query narrowed to a cluster's members, which it gives in
// the cluster's order. After Cluster.Arrange, the members in a table that
// follows the cluster are one run of rows.
func (q *Query) Within(cluster *Cluster) *Query {
	if cluster.world != q.world {
		panic("ecs: the cluster belongs to another world")
	}
	return &Query{world: q.world, filter: q.filter, required: q.required, within: cluster}
}

// scanCluster is scan for a query within a cluster.
func (q *Query) scanCluster(since Tick, yield func(Span) bool) {
	mixed := q.namesSparse()
	for _, t := range q.within.tables {
		if !q.admits(t.id) {
			continue
		}
		members := &t.clustering.rows
		for walk := members.From(0); walk.More(members); {
			start, end := walk.Peek(), uint32(members.Len())
			if !t.clustering.arranged {
				end = members.NextAbsent(start)
			}
			if !q.scanRows(Span{t, int(start), int(end)}, since, mixed, yield) {
				return
			}
			walk = members.From(end)
		}
	}
	q.scanScattered(since, yield)
}

func (q *Query) scanScattered(since Tick, yield func(Span) bool) {
	members, byTable := &q.within.scattered, !q.namesSparse() && q.changeTerms() == 0
	for walk := members.From(0); walk.More(members); {
		e := q.world.EntityAt(walk.Take())
		t, row := q.world.locate(e)
		if q.admits(t.id) && (byTable || q.filter.matches(e, since)) && !yield(Span{t, row, row + 1}) {
			return
		}
	}
}
