package inspector

import (
	"bytes"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/ncsrun/ncs/internal/scene"
)

// rewound reports whether there are later ticks to return to.
func (i *Inspector) rewound() bool { return i.game.Tick() < i.run.timeline.latest }

// branch makes the present the end of the timeline.
func (i *Inspector) branch() {
	if i.rewound() {
		i.game.Stage().Plots.ForgetAfter(i.game.Tick())
		i.run.timeline.branch(i.game.Tick())
	}
}

// Reloaded must be called when another version of the script has been put in force.
func (i *Inspector) Reloaded() {
	if i.rerunning {
		return
	}
	// In a world that has not been noticed yet, the new version is simply the first.
	if i.source = i.game.Source(); i.game.World() == i.world {
		i.run.timeline.record(event{tick: i.game.Tick(), reload: i.source})
		i.run.history.rebase(i.game)
		i.revision++
	}
}

// Rerunning reports whether the ticks being run are a rewind's, and have been run before.
func (i *Inspector) Rerunning() bool { return i.rerunning }

type rewindRequest struct {
	Tick *uint64 `json:"tick"`
	Run  *int    `json:"run"`
}

func (i *Inspector) rewind(request rewindRequest) (any, error) {
	to, tick := i.run, request.Tick
	if request.Run != nil && *request.Run != to.number {
		at := slices.IndexFunc(i.runs.earlier, func(r *run) bool { return r.number == *request.Run })
		if at < 0 {
			return nil, failf(http.StatusNotFound, "run %d is not among those that are kept", *request.Run)
		}
		if to = i.runs.earlier[at]; tick == nil {
			tick = new(max(to.leftAt, to.timeline.checkpoints[0].tick))
		}
	}
	switch t := &to.timeline; {
	case tick == nil:
		return nil, errors.New("name the tick to go to")
	case len(t.checkpoints) == 0:
		return nil, errors.New("no snapshot has been kept; keep one now to come back to, or raise --rewind-memory")
	case *tick < t.checkpoints[0].tick || *tick > t.latest:
		return nil, fmt.Errorf("tick %d is out of reach; the timeline runs from %d to %d", *tick, t.checkpoints[0].tick, t.latest)
	}
	if err := i.travel(to, *tick); err != nil {
		return nil, i.described(err)
	}
	return i.state(nil)
}

// travel goes to a tick that is within reach and pauses, or else stays where it is.
func (i *Inspector) travel(to *run, tick uint64) error {
	from, _ := to.timeline.before(tick)
	if to != i.run && !i.rewound() {
		_ = i.keep() // Failing that, an older snapshot may serve.
	}
	i.keepIfUrgent()
	// A new snapshot may have pushed out the one to go by, or may be nearer.
	if nearer, found := to.timeline.before(tick); found && nearer.tick >= from.tick {
		from = nearer
	}
	home, homeTick := i.run, i.game.Tick()
	err := i.seek(&to.timeline, from, tick)
	if i.game.World() == i.world {
		return err
	}
	if err != nil {
		back, found := home.timeline.before(homeTick)
		if found && i.seek(&home.timeline, back, homeTick) == nil {
			to, err = home, fmt.Errorf("cannot go to tick %d: %w", tick, err)
		} else {
			i.source, err = i.game.Source(), fmt.Errorf("an earlier version of the script is in force until the next save: %w", err)
		}
	}
	if to != home {
		i.runs.earlier = slices.DeleteFunc(i.runs.earlier, func(r *run) bool { return r == to })
		i.runs.shelve(home, homeTick, i.game.Stage().Plots)
		i.game.Stage().Plots, to.plots = to.plots, scene.Chart{}
	}
	i.run, i.world = to, i.game.World()
	i.run.history.rebase(i.game)
	i.clock.setPaused(true)
	return err
}

// seek restores a checkpoint and reruns the ticks after it, each under the script
// and the inputs that it had. Only then does the present script take over.
func (i *Inspector) seek(t *timeline, from checkpoint, target uint64) error {
	i.rerunning = true
	defer func() { i.rerunning = false }()
	defer i.mutePlots()()
	if err := i.game.Restore(from.source, bytes.NewReader(from.snapshot)); err != nil {
		return err
	}
	_, _ = i.game.Apply(Command{Extras: &from.extras}) // It cannot fail.
	t.cursor, t.pending = from.cursor, nil
	source, lacking := from.source, []string(nil)
	for {
		for ; t.cursor < len(t.events) && t.events[t.cursor].tick <= i.game.Tick(); t.cursor++ {
			e := &t.events[t.cursor]
			if e.reload == nil {
				lacking = append(lacking, without(e.needs, i.game.Lens().ConsoleVariables())...)
				_, _ = i.game.Apply(e.Command) // If it fails, so it did the first time, and was reported then.
			} else if err := i.game.Reload(e.reload); err != nil {
				return err
			} else {
				source = e.reload
			}
		}
		if i.game.Tick() >= target || i.ctx.Err() != nil || i.game.Ended() {
			break
		}
		if err := i.game.Rerun(); err != nil {
			return err
		}
	}
	if target > from.tick {
		lacking = append(lacking, from.variables...)
	}
	i.warnOfLacking(lacking)
	if source == i.source {
		return nil
	}
	err := i.game.Reload(i.source)
	if err == nil {
		t.record(event{tick: i.game.Tick(), reload: i.source})
	}
	return err
}

// mutePlots keeps what is plotted in the past from replacing the points that
// came later. Its result ends that, and returns what was plotted meanwhile.
func (i *Inspector) mutePlots() (unmute func() scene.Chart) {
	stage := i.game.Stage()
	plots := stage.Plots
	stage.Plots = scene.Chart{}
	return func() scene.Chart {
		stage.Plots, plots = plots, stage.Plots
		return plots
	}
}

// warnOfLacking says, once for each set of names, why a rewind may not be exact.
func (i *Inspector) warnOfLacking(variables []string) {
	names := strings.Join(slices.Compact(slices.Sorted(slices.Values(variables))), ", ")
	if names != "" && names != i.lacked {
		i.lacked = names
		i.journal.Add(Warning, fmt.Sprintf("warning: snapshots do not hold the Lua variables %.300s, so the ticks that a rewind "+
			"reruns may differ from those that were played; keep such state in an ncs.resource", names))
	}
}

func without(names, unwanted []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return slices.Contains(unwanted, name) })
}
