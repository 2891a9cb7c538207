package spatial

// regions labels each cell with its connected area, and walls with 0. Since
// corners are never cut, straight steps alone decide what is connected.
type regions struct {
	labels []int32
	last   int32
}

// label costs O(cells).
func (r *regions) label(t *terrain) {
	if r.labels == nil {
		r.labels = make([]int32, len(t.open))
	}
	// Each run of open cells in a row is joined to the runs above that it touches.
	parents := []int32{0}
	for cell, open := range t.open {
		if !open {
			r.labels[cell] = 0
			continue
		}
		run := r.labels[cell-1]
		if run == 0 {
			run = int32(len(parents))
			parents = append(parents, run)
		}
		r.labels[cell] = run
		if above := r.labels[cell-t.stride]; above != 0 && (r.labels[cell-1] == 0 || r.labels[cell-t.stride-1] == 0) {
			a, b := root(parents, above), root(parents, run)
			parents[max(a, b)] = min(a, b)
		}
	}
	for run, parent := range parents {
		parents[run] = parents[parent]
	}
	for cell, run := range r.labels {
		r.labels[cell] = parents[run]
	}
	r.last = int32(len(parents))
}

func root(parents []int32, run int32) int32 {
	for parents[run] != run {
		parents[run] = parents[parents[run]]
		run = parents[run]
	}
	return run
}

// update follows an edit in O(1). It returns false if areas have merged or may
// have split, and so need labelling again.
func (r *regions) update(t *terrain, cell int) bool {
	if !t.open[cell] {
		r.labels[cell] = 0
		return !maySplit(t, cell)
	}
	var label int32
	for m := firstStraight; m < arrived; m++ {
		beside := r.labels[t.step(cell, m)]
		if beside != 0 && label != 0 && beside != label {
			return false
		}
		label = max(label, beside)
	}
	if label == 0 {
		r.last++
		label = r.last
	}
	r.labels[cell] = label
	return r.last < 1<<30
}

// maySplit reports whether the open cells beside a new wall fail to reach each
// other through the ring around it.
func maySplit(t *terrain, wall int) bool {
	sides := [5]int{1, t.stride, -1, -t.stride, 1}
	groups := 0
	for i, side := range sides[:4] {
		if next := sides[i+1]; t.open[wall+side] && (!t.open[wall+side+next] || !t.open[wall+next]) {
			groups++
		}
	}
	return groups > 1
}
