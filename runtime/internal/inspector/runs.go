package inspector

import (
	"fmt"
	"slices"
	"time"

	"github.com/ncsrun/ncs/internal/scene"
)

// A run is the life of one world, from a start, a restart or a load.
type run struct {
	number   int
	timeline timeline
	history  history
	// These are set when another run takes its place.
	leftAt uint64
	plots  scene.Chart
}

// runs keeps the earlier runs, so that a restart can be undone.
type runs struct {
	earlier []*run // in the order in which they were left
	begun   int
	// budget bounds the bytes in the snapshots of all runs, the present one included.
	budget int
}

const mostEarlierRuns = 8

func (r *runs) begin() *run {
	r.begun++
	return &run{number: r.begun}
}

// shelve keeps a run that has been left, if there is a snapshot to return by.
func (r *runs) shelve(left *run, tick uint64, plots scene.Chart) (kept bool) {
	if len(left.timeline.checkpoints) == 0 {
		return false
	}
	left.leftAt, left.plots = tick, plots
	if r.earlier = append(r.earlier, left); len(r.earlier) > mostEarlierRuns {
		r.earlier = slices.Delete(r.earlier, 0, 1)
	}
	return true
}

func (r *runs) bytes(present *run) int {
	total := present.timeline.bytes()
	for _, earlier := range r.earlier {
		total += earlier.timeline.bytes()
	}
	return total
}

// fit thins the largest timeline until all fit the budget. Only when each is
// down to one snapshot does it forget the oldest run.
func (r *runs) fit(present *run) {
	for r.bytes(present) > r.budget {
		largest := &timeline{}
		for _, candidate := range append(slices.Clip(r.earlier), present) {
			if t := &candidate.timeline; len(t.checkpoints) > 1 && t.bytes() > largest.bytes() {
				largest = t
			}
		}
		if len(largest.checkpoints) > 0 {
			largest.thin()
		} else {
			r.earlier = slices.Delete(r.earlier, 0, 1)
		}
	}
}

func (i *Inspector) restart(struct{}) (any, error) {
	// After a rewind, the timeline already leads to the present.
	if !i.rewound() {
		_ = i.keep() // Failing that, an older snapshot may serve.
	}
	left, tick, plots := i.run, i.game.Tick(), i.game.Stage().Plots
	err := i.game.Restart()
	// A startup may fail after the old world has gone.
	if i.game.World() != i.world {
		text := fmt.Sprintf("restarted; run %d can be returned to, at tick %d", left.number, tick)
		if !i.runs.shelve(left, tick, plots) {
			text = fmt.Sprintf("restarted; run %d did not fit into --rewind-memory, so there is no way back", left.number)
		}
		i.journal.Add(noted, text)
		i.beginRun(time.Time{})
	}
	if err != nil {
		return nil, i.described(err)
	}
	return i.state(nil)
}

// noticeNewWorld begins a run if the script or its host has loaded or restarted.
func (i *Inspector) noticeNewWorld() {
	if i.game.World() == i.world {
		return
	}
	// However often a script loads, snapshots keep to their share of the time.
	var notBefore time.Time
	if i.run != nil {
		notBefore = i.run.timeline.notBefore
		i.runs.shelve(i.run, i.run.timeline.latest, i.game.Stage().Plots.Clone())
	}
	i.game.Stage().Plots.ForgetAfter(i.game.Tick())
	i.beginRun(notBefore)
}

func (i *Inspector) beginRun(firstSnapshot time.Time) {
	i.run, i.world = i.runs.begin(), i.game.World()
	i.run.timeline = timeline{latest: i.game.Tick(), notBefore: firstSnapshot}
	i.revision++
	i.run.history.rebase(i.game)
	i.run.history.sampleArenas(i.game)
	i.keepIfDue()
}
