package sim

import (
	"github.com/ncsrun/ncs/ecs"
	"github.com/ncsrun/ncs/internal/ecslayout"
)

// upcoming is the next matches of a query over an arena. A loop that takes the
// first match and makes it stop matching leaves ever more members to skip, and
// this list spares it from skipping them each time.
type upcoming struct {
	matches []ecs.Entity
	// at changes if a member that was skipped may match, or the order may differ.
	at struct{ query, reorders, visits uint64 }
}

// First returns the first match or 0, without moving the query's position. Of a
// sample or a shuffle it returns any one, so that the pick is fair.
func (q *Query) First(w *Simulation) ecs.Entity {
	if q.Random() {
		one := *q
		one.compiled, one.Sample = q.stored(w), min(1, q.Sample)
		if w.sampler.first = one.listNow(w, w.sampler.first[:0]); len(w.sampler.first) > 0 {
			return w.sampler.first[0]
		}
		return 0
	}
	if rows := q.byRows(w); rows != nil {
		return rows.First(q.since)
	}
	return q.firstMember(w)
}

func (q *Query) firstMember(w *Simulation) ecs.Entity {
	query, members, u := q.stored(w), q.Arena.Members, &q.upcoming
	before := u.at
	if u.at.query, u.at.reorders, u.at.visits = ecslayout.QueryVersion(query), q.Arena.state.reorders, w.arenaVisits; u.at != before || q.Watches() {
		u.matches = u.matches[:0]
	}
	for ; len(u.matches) > 0; u.matches = u.matches[1:] {
		if e := u.matches[0]; members.Contains(e) && query.Matches(e, 0) {
			return e
		}
	}
	var one [1]ecs.Entity
	cursor, skipped := members.Cursor(), 0
	for ; ; skipped++ {
		if cursor.Next(one[:]) == 0 {
			return 0
		}
		if query.Matches(one[0], q.since) {
			break
		}
	}
	first := one[0]
	if skipped < shortRun || q.Watches() {
		return first
	}
	// Looking as far ahead as it has come at most doubles the cost of this call.
	u.matches = append(u.matches, first)
	for ; skipped > 0 && cursor.Next(one[:]) > 0; skipped-- {
		if query.Matches(one[0], 0) {
			u.matches = append(u.matches, one[0])
		}
	}
	return first
}
