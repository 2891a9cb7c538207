package sim

import "github.com/ncsrun/ncs/ecs"

// Peek returns the query as the store knows it, and its position, which stays.
func (q *Query) Peek(w *World) (*ecs.Query, ecs.Tick) { return q.stored(w), q.since }

// Forget moves the query's position to now, so that its change filters pass
// only what happens from here on. O(1) once the query has been used.
func (q *Query) Forget(w *World) {
	if q.Watches() {
		q.stored(w)
		q.since = w.Store.Advance()
	}
}
