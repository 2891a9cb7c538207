// Package tune looks for better arena settings by running the real workload.
//
// One survey run finds each arena's peak and churn, from which a few candidate
// settings follow. Arenas are then tuned one at a time, largest first, each
// with the choices made so far. Every candidate runs several times, in turns
// with the others, so that a busy moment on the machine hurts all alike.
package tune

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"github.com/ncsrun/ncs/runtime"
)

// Plan says what to run and how hard to look.
type Plan struct {
	Options runtime.Options
	Ticks   uint64 // of each run
	Rounds  int    // runs of each candidate
	Budget  int    // bytes for all arenas together; 0 for no limit
	// Progress is told before each run how many of how many are done.
	Progress func(done, total int, doing string)
}

// Keys are arena settings by config key, written as in a config file.
type Keys map[string]string

// Arena is the findings for one arena.
type Arena struct {
	Name    string
	Current Keys
	Peak    int
	Median  int // of the members at the end of a tick
	Churn   int // members that arrive or leave in a tick, on average
	// Growing is set if the members were still on the rise when the run ended.
	Growing bool
	// Candidates starts with the current settings.
	Candidates []*Candidate
	Chosen     *Candidate

	bytes int // the most that it held, under the settings chosen so far
}

// Candidate is one set of changes, and what it measured.
type Candidate struct {
	Changes             Keys
	Times               []time.Duration // the mean tick of each run, ascending
	Bytes               int             // the most that the arena held
	Overflows, Rejected int
	OverBudget          bool
	HashDiffers         bool
	Err                 error // the script failed under these settings

	hash string
}

// Time is the median of the runs.
func (c *Candidate) Time() time.Duration { return c.Times[len(c.Times)/2] }

// Clusters reports whether the candidate turns clustering on.
func (c *Candidate) Clusters() bool { return c.Changes["clustered"] == "true" }

// Run tunes every arena that the script declares.
func Run(ctx context.Context, plan Plan) ([]*Arena, error) {
	plan.Progress(0, 1, "surveying the arenas")
	arenas, err := survey(ctx, plan)
	if err != nil {
		return nil, err
	}
	// The survey has shown the warnings once.
	plan.Options.Log = func(runtime.Message) {}
	t := &tuner{Plan: plan}
	for _, arena := range arenas {
		arena.Candidates = candidatesFor(arena)
		t.total += len(arena.Candidates) * plan.Rounds
	}
	for _, arena := range slices.SortedStableFunc(slices.Values(arenas), func(a, b *Arena) int { return cmp.Compare(b.bytes, a.bytes) }) {
		if err := t.measure(ctx, arena); err != nil {
			return nil, err
		}
		room := plan.Budget + arena.bytes
		for _, other := range arenas {
			room -= other.bytes
		}
		for _, candidate := range arena.Candidates {
			candidate.OverBudget = plan.Budget > 0 && candidate.Bytes > room
		}
		arena.Chosen = choose(arena.Candidates)
		arena.bytes = arena.Chosen.Bytes
		t.Options = withChanges(t.Options, arena.Name, arena.Chosen.Changes)
	}
	return arenas, nil
}

type tuner struct {
	Plan
	done, total int
}

func (t *tuner) measure(ctx context.Context, arena *Arena) error {
	current := arena.Candidates[0]
	for round := range t.Rounds {
		for _, candidate := range arena.Candidates {
			t.Progress(t.done, t.total, arena.Name+": "+candidate.Changes.String())
			t.done++
			hopeless := candidate.Err != nil || round >= 2 && candidate.Times[0] > 2*current.Times[len(current.Times)-1]
			if hopeless {
				continue
			}
			candidate.Err = t.trial(ctx, arena.Name, candidate)
			if err := cmp.Or(ctx.Err(), current.Err); err != nil {
				return err
			}
			candidate.HashDiffers = candidate.HashDiffers || candidate.hash != current.hash
		}
	}
	return nil
}

// trial runs a candidate once, in a new world.
func (t *tuner) trial(ctx context.Context, name string, candidate *Candidate) error {
	report, err := play(ctx, withChanges(t.Options, name, candidate.Changes), t.Ticks, func(game *runtime.Runtime) {
		stats := game.Arena(name).Stats()
		candidate.Bytes = max(candidate.Bytes, stats.Bytes)
		candidate.Overflows, candidate.Rejected = stats.Overflows, stats.Rejected
	})
	if err != nil {
		return err
	}
	candidate.hash = report.Hash
	candidate.Times = append(candidate.Times, report.TickTimes.Total/time.Duration(max(report.Ticks, 1)))
	slices.Sort(candidate.Times)
	return nil
}

func withChanges(options runtime.Options, arena string, changes Keys) runtime.Options {
	options.Set = slices.Clone(options.Set)
	for _, key := range slices.Sorted(maps.Keys(changes)) {
		options.Set = append(options.Set, "arenas."+arena+"."+key+"="+changes[key])
	}
	return options
}
