package spatial

import "slices"

// A scan is one query's run of slots. nearall_amd64.s knows its layout.
type scan struct {
	circle
	from, to uint32
	// end is set to the number of hits there are after it.
	end   int
	query int
}

// overrun is how many elements offerScans may read beyond a run, and write beyond the hits.
const overrun = 4

// NearAll is [Space.Near] for each of many points, and quicker, since it overlaps their
// cache misses. The hits of point i end at ends[i], where those of the next begin. It
// stops soon after hits has come to hold limit, and returns how many points it has done.
func (s *Space) NearAll(hits *Hits, xs, ys, radii []float64, ends []int, limit int) (done int) {
	const mostRows, mostCandidates = 8, 1 << 12
	var buffer [128]scan
	c, scans, candidates := &s.index, buffer[:0], 0
	flush := func() {
		hits.grow(candidates + overrun)
		offerScans(hits, &c.points, scans)
		for i := range scans {
			ends[scans[i].query] = scans[i].end
		}
		scans, candidates = scans[:0], 0
	}
	columns := c.bounds.right - c.bounds.left + 1
	for ; done < len(xs) && len(hits.DX) < limit; done++ {
		x, y := s.torus.wrap(xs[done], ys[done])
		query, area := s.cover(x, y, radii[done])
		left, right := max(area.left, c.bounds.left)-c.bounds.left, min(area.right, c.bounds.right)-c.bounds.left
		top, bottom := max(area.top, c.bounds.top)-c.bounds.top, min(area.bottom, c.bounds.bottom)-c.bounds.top
		if len(c.starts) == 0 || s.overflow.count > 0 || left > right || uint(bottom-top) >= mostRows ||
			s.torus.crosses(x, y, radii[done]) || int(c.starts[bottom*columns+right+1])+overrun > len(c.entities) {
			flush()
			s.Near(hits, x, y, radii[done])
			ends[done] = len(hits.DX)
			continue
		}
		for row := top; row <= bottom; row++ {
			scans = scans[:len(scans)+1]
			next := &scans[len(scans)-1]
			next.x, next.y, next.squared, next.query = query.x, query.y, query.squared, done
			next.from, next.to = c.starts[row*columns+left], c.starts[row*columns+right+1]
			candidates += int(next.to - next.from)
		}
		if len(scans) > len(buffer)-mostRows || candidates > mostCandidates {
			flush()
		}
	}
	flush()
	return done
}

func (h *Hits) grow(more int) {
	if len(h.Entities)+more > min(cap(h.Entities), cap(h.DX), cap(h.DY)) {
		h.Entities, h.DX, h.DY = slices.Grow(h.Entities, more), slices.Grow(h.DX, more), slices.Grow(h.DY, more)
	}
}

func offerEach(hits *Hits, p *points, scans []scan) {
	for i := range scans {
		hits.offerRun(scans[i].circle, p, int(scans[i].from), int(scans[i].to))
		scans[i].end = len(hits.DX)
	}
}
