package sim

import (
	"slices"

	"github.com/ncsrun/ncs/ecs"
	"github.com/ncsrun/ncs/spatial"
)

// Neighbours is a loop over the members of a space that were near a point. In a
// pass, generated code takes them from Hits itself.
type Neighbours struct {
	Cursor
	spatial.Hits
	// Taken counts those that the loop has had, and Ended is set once it has asked for another.
	Taken int
	Ended bool
	// isHidden says that no script can still call it once it has ended.
	isHidden bool
}

// Near lists the neighbours at once, so the loop's body may change anything.
// Outside a pass, those that it takes out of the space are passed over.
func (s *Space) Near(w *Simulation, x, y, radius float64, isHidden bool) *Neighbours {
	// A loop that breaks off never ends, so the oldest makes way.
	slot := slices.IndexFunc(s.loops[:], func(n *Neighbours) bool { return n != nil && n.Ended })
	if slot < 0 {
		slot, s.oldestLoop = s.oldestLoop, (s.oldestLoop+1)%len(s.loops)
	}
	n := s.loops[slot]
	if n == nil || !n.Ended || !n.isHidden {
		fresh := s.newLoop(w)
		if n != nil && n.Ended {
			fresh.Hits, n.Hits = n.Hits, fresh.Hits
		} else {
			const usual = 32
			fresh.Hits = spatial.Hits{Entities: make([]ecs.Entity, 0, usual), DX: make([]float64, 0, usual), DY: make([]float64, 0, usual)}
		}
		n, s.loops[slot] = fresh, fresh
	}
	n.Taken, n.Ended, n.isHidden = 0, false, isHidden
	n.Reset()
	s.Index(w).Near(&n.Hits, x, y, radius)
	return n
}

func (s *Space) newLoop(w *Simulation) *Neighbours {
	n := &Neighbours{Cursor: Cursor{Query: s.Query, HasOffsets: true}}
	n.Next = func(cursor *Cursor) ecs.Entity {
		for ; n.Taken < len(n.Entities); n.Taken++ {
			if e := n.Entities[n.Taken]; w.InPass() || s.Member(w, e) {
				cursor.DX, cursor.DY, n.Taken = n.Hits.DX[n.Taken], n.Hits.DY[n.Taken], n.Taken+1
				return e
			}
		}
		n.Ended = true
		return 0
	}
	s.MakeCallable(&n.Cursor)
	return n
}
