package sim

import "github.com/ncsrun/ncs/ecs"

// Position is the change tick from which the query's change filters count.
func (q *Query) Position() ecs.Tick { return q.since }

// SetPosition puts the query where it was when the world's snapshot was taken.
func (q *Query) SetPosition(w *Simulation, since ecs.Tick) {
	// A query that had not been used had not made its components track changes either.
	if q.since = since; since != 0 {
		q.stored(w)
	}
}
