package sim

import (
	"fmt"
	"time"

	"github.com/ncsrun/ncs/internal/lua51/profile"
)

// Stats is the work of a system or startup so far. Without a loop of its own,
// its Outcome is that of the passes it starts.
type Stats struct {
	Outcome
	Runs uint64
	// Time counts across reloads, and Recent since the last one.
	Time, Recent Times
	// Profile is empty unless the script's state is sampling.
	Profile *profile.Tree

	// HasVisited says that the present code has made a visit, so that Mode means something.
	HasVisited bool

	hasLoop, isTask bool
}

// Times says where some runs spent their time. A library call counts with its caller.
type Times struct {
	Total, Interpreted time.Duration
	vector             time.Duration // in passes of that mode, less their side exits, and in spawn_many
}

func (t *Times) add(more Times) {
	t.Total, t.Interpreted, t.vector = t.Total+more.Total, t.Interpreted+more.Interpreted, t.vector+more.vector
}

// InterpretedShare is from 0 to 1.
func (t Times) InterpretedShare() float64 { return float64(t.Interpreted) / float64(max(t.Total, 1)) }

// TimedMode is the mode of the present code, by where its time has gone.
func (s Stats) TimedMode() Mode {
	switch compiled := s.Recent.Total - s.Recent.Interpreted; {
	case s.Recent.InterpretedShare() > 0.5:
		return Interpreted
	case s.hasLoop || s.Recent.Total == 0:
		return s.Mode
	case 3*s.Recent.vector >= compiled:
		return Vector
	}
	return Serial
}

// stopwatch is the readings at the start of some work.
type stopwatch struct {
	began       time.Time
	interpreted time.Duration
	machineRuns uint64
}

func (w *Simulation) startStopwatch() stopwatch {
	clock := w.script.State.Clock()
	return stopwatch{time.Now(), clock.Interpreted(), clock.MachineRuns}
}

func (w *Simulation) timesSince(start stopwatch) Times {
	interpreted := w.script.State.Clock().Interpreted() - start.interpreted
	total := time.Since(start.began)
	return Times{Total: total, Interpreted: min(interpreted, total)}
}

// measure adds a run of work to stats. The call must have begun.
func (w *Simulation) measure(stats *Stats, start stopwatch, work func() (Outcome, error)) error {
	state := w.script.State
	if stats.Profile == nil {
		stats.Profile = &profile.Tree{}
	}
	defer state.SampleInto(state.SampleInto(stats.Profile))
	w.call.tally, w.call.busiest = Outcome{Mode: Interpreted}, 0
	outcome, err := work()

	times := w.timesSince(start)
	times.vector = w.call.vector
	// Without compiled code, the work around the interpreter is the interpreter's too.
	idle := (stats.hasLoop || stats.isTask) && outcome.Visits == 0
	if w.interpretsAll() || outcome.Mode == Interpreted && !idle && state.Clock().MachineRuns == start.machineRuns && w.call.vector == 0 {
		times.Interpreted = times.Total
	}
	stats.Time.add(times)
	stats.Recent.add(times)
	stats.Runs++
	stats.HasVisited = stats.HasVisited || outcome.Visits > 0
	stats.Visits += outcome.Visits
	stats.SideExits += outcome.SideExits
	if outcome.Visits > 0 || stats.Mode == "" {
		stats.Mode = outcome.Mode
	}
	return err
}

// beginColumnWork starts Go work on whole columns, which counts as vector time
// rather than as its caller's.
func (w *Simulation) beginColumnWork() (began time.Time, interpreting bool) {
	return time.Now(), w.script.State.Clock().Switch(false)
}

func (w *Simulation) endColumnWork(began time.Time, interpreting bool) {
	if w.script.State.Clock().Switch(interpreting); w.depth == 0 {
		w.call.vector += time.Since(began)
	}
}

func (w *Simulation) interpretsAll() bool {
	_, off := w.script.Executor.(Interpret)
	return off && w.script.Scalar == nil
}

// RunStartup is Within for a startup, whose work it counts.
func (w *Simulation) RunStartup(name string, work func() error) error {
	if w.startupStats == nil {
		w.startupStats = map[string]*Stats{}
	}
	if w.startupStats[name] == nil {
		w.startupStats[name] = &Stats{}
	}
	return w.Within("startup "+name, func() error {
		return w.measure(w.startupStats[name], w.startStopwatch(), func() (Outcome, error) {
			err := work()
			return w.call.tally, err
		})
	})
}

// StartupStats returns the work of a startup in this process.
func (w *Simulation) StartupStats(name string) Stats {
	if stats := w.startupStats[name]; stats != nil {
		return *stats
	}
	return Stats{Outcome: Outcome{Mode: Interpreted}}
}

// enoughToWarn is the time after which the start of a system no longer decides its mode.
const enoughToWarn = 100 * time.Millisecond

// WarnIfInterpreted warns, once, if the system has compiled = true and has spent
// most of its time in the interpreter. That is a timing, and so never an error.
func (s *System) WarnIfInterpreted(w *Simulation) {
	recent := s.state.stats.Recent
	if !s.MustCompile || s.warned || recent.InterpretedShare() <= 0.5 || w.interpretsAll() {
		return
	}
	s.warned = true
	w.script.Warn(fmt.Sprintf("%s: system %q has compiled = true, but %.0f%% of its time was interpreted; `ncsrun explain --ticks N` names the lines",
		s.Position, s.Name, 100*recent.InterpretedShare()))
}
