package spatial

// A goal is served by A* routes until they have cost about as much as a flood
// would. So a lone walker never floods the map, and a crowd wastes at most one
// flood's time. Each eviction doubles the price, which ends thrashing when the
// fields in use outgrow the budget.
const (
	searchesBeforeFlood = 3
	floodSpeedup        = 3 // a flood reaches this many cells while A* reaches one
	maxDoublings        = 16
)

// pathsFrom returns paths that include one from start, or nil if there is no way. It
// locks only if it must search.
func (g *Grid) pathsFrom(start, goal int) *goalPaths {
	known := g.cache.find(goal)
	if known != nil && known.outdated != nil {
		known = g.repaired(goal)
	}
	switch {
	case known != nil && known.move(start) != noWay:
		return known
	case known != nil && known.moves != nil, !g.connected(start, goal):
		return nil
	}
	return g.search(start, goal)
}

func (g *Grid) search(start, goal int) *goalPaths {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	g.cache.clock.Add(1)
	a := g.cache.open(goal)
	if a.paths.move(start) == noWay { // unless another goroutine got here first
		if g.admitsField(a) {
			g.addField(a)
		} else {
			g.addRoute(a, start)
		}
		g.cache.makeRoom(0, a, evictAny)
	}
	return a.paths
}

func (g *Grid) addField(a *cacheEntry) {
	g.floods++
	g.cache.publish(a, &goalPaths{moves: g.searcher.flood(&g.terrain, a.goal)})
	a.routeCells, a.starts = 0, nil
}

// repaired returns a goal's paths once they are up to date, or nil if they were evicted.
func (g *Grid) repaired(goal int) *goalPaths {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	known := g.cache.find(goal)
	if known == nil || known.outdated == nil {
		return known
	}
	// No query has seen the field since the edits, so it can be changed in place.
	a, field := known.entry, &goalPaths{moves: known.outdated.moves, lengths: known.outdated.lengths}
	if g.searcher.repair(&g.terrain, field, a.edited) {
		g.repairs++
		g.cache.publish(a, field)
	} else {
		g.addField(a)
	}
	a.edited = a.edited[:0]
	g.cache.makeRoom(0, a, evictAny)
	return a.paths
}

func (g *Grid) connected(start, goal int) bool {
	if !g.open[start] || !g.open[goal] {
		return false
	}
	if !g.labelled.Load() {
		g.mutex.Lock()
		if !g.labelled.Load() {
			g.regions.label(&g.terrain)
			g.labelled.Store(true)
		}
		g.mutex.Unlock()
	}
	return g.regions.labels[start] == g.regions.labels[goal]
}

// admitsField decides whether a goal has earned a flow field, and makes room for it.
func (g *Grid) admitsField(a *cacheEntry) bool {
	extra := len(g.open) - routeEntryBytes*len(a.paths.routes)
	doublings := min(a.evictions, maxDoublings)
	switch {
	case a.searches < searchesBeforeFlood<<doublings:
		return false
	case extra <= 0: // the routes have outgrown a field
		return true
	case a.work*floodSpeedup>>doublings < len(g.open):
		return false
	case g.cache.makeRoom(extra, a, a.since):
		return true
	}
	a.work, a.since = 0, g.cache.clock.Load()
	return false
}

func (g *Grid) addRoute(a *cacheEntry, start int) {
	g.considerLandmarks(start, a)
	path, work := g.searcher.route(&g.terrain, &g.cache.landmarks, start, a.goal)
	if l := &g.cache.landmarks; !l.cover(start) {
		l.work += work
	}
	g.searches++
	a.searches++
	a.work += work
	if size := routeTableSize(a.routeCells + len(path) + 1); size > len(a.paths.routes) {
		g.cache.publish(a, &goalPaths{routes: a.paths.routes.grown(size)})
	}
	total, added := a.paths.routes.addPath(&g.terrain, a.goal, path)
	a.routeCells += added
	a.starts = append(a.starts, node{g.costOf(total), start})
}

// lengthFrom takes paths that include one from start. A flow field gets its table of
// lengths, four or eight times its own size, once walking it has cost as much as making that.
func (g *Grid) lengthFrom(known *goalPaths, start int) length {
	if known.moves == nil {
		_, total := known.routes.find(start)
		return total
	}
	if known.lengths.low != nil {
		return known.lengths.at(start)
	}
	total, steps := walk(&g.terrain, known.moves, start)
	if known.walked.Add(int64(steps)) > 2*int64(len(g.open)) {
		known.walked.Store(0)
		g.addLengths(known)
	}
	return total
}

func (g *Grid) addLengths(known *goalPaths) {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	a := known.entry
	if g.cache.find(a.goal) != known {
		return
	}
	// Lengths may displace only what has been idle since they last asked.
	idleSince := a.since
	a.since = g.cache.clock.Add(1)
	if g.cache.makeRoom(narrowLengthBytes*len(g.open)<<oneIf(g.weighted()), a, idleSince) {
		g.cache.publish(a, &goalPaths{moves: known.moves, lengths: g.searcher.measure(&g.terrain, known.moves)})
		g.cache.makeRoom(0, a, evictAny)
	}
}
