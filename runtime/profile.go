package runtime

import (
	"time"

	"github.com/ncsrun/ncs/internal/runtools"
	"github.com/ncsrun/ncs/internal/tooling"
)

func (r *Runtime) startProfile() {
	r.profiling = true
	tooling.WorldOf(r.world).Script().State.StartSampling()
}

func (r *Runtime) profiles() (profiles []runtools.Profile) {
	world := tooling.WorldOf(r.world)
	for i, figures := range r.startupReports() {
		at, samples := r.live.tools.Startups()[i].Position, r.samples(world.StartupStats(figures.Name).Profile, figures.Total)
		profiles = append(profiles, runtools.Profile{Figures: figures, Startup: true, Position: Position(at), Samples: samples})
	}
	for i, figures := range r.systemReports(true) {
		made := runtools.Profile{Figures: figures}
		if system := r.live.schedule[i].script; system != nil {
			made.Position, made.Samples = system.Position, r.samples(tooling.StatsOf(system).Profile, figures.Total)
		}
		profiles = append(profiles, made)
	}
	return profiles
}

// samples divides a measured time as the tree's samples fell.
func (r *Runtime) samples(tree *tooling.Samples, total time.Duration) (samples []runtools.Sample) {
	if tree == nil {
		return nil
	}
	state := tooling.WorldOf(r.world).Script().State
	for _, share := range tree.Shares() {
		sample := runtools.Sample{Time: time.Duration(share.Weight * float64(total))}
		for _, frame := range share.Stack {
			sample.Stack = append(sample.Stack, runtools.Frame{
				Function: frame.Function, Position: Position{File: frame.File, Line: frame.Line}, Source: state.SourceLine(frame.File, frame.Line),
			})
		}
		samples = append(samples, sample)
	}
	return samples
}

// systemReports has totals across reloads. So has the mode, unless it is to be that of the present code.
func (r *Runtime) systemReports(presentCode bool) []SystemReport {
	rows := []SystemReport{}
	for _, system := range r.live.schedule {
		row := SystemReport{
			Name: system.name, Mode: nativeMode, Runs: system.times.Count,
			Total: system.times.Total, P50: system.times.Quantile(0.5), Suspended: system.failure != "",
		}
		if system.script != nil {
			fillFromStats(&row, tooling.StatsOf(system.script), presentCode)
		}
		rows = append(rows, row)
	}
	return rows
}

func (r *Runtime) startupReports() []SystemReport {
	rows := []SystemReport{}
	for _, startup := range r.live.tools.Startups() {
		stats := tooling.WorldOf(r.world).StartupStats(startup.Name)
		row := SystemReport{Name: startup.Name, Total: stats.Time.Total, P50: stats.Time.Total / time.Duration(max(stats.Runs, 1))}
		fillFromStats(&row, stats, false)
		rows = append(rows, row)
	}
	return rows
}

func fillFromStats(row *SystemReport, stats tooling.Stats, presentCode bool) {
	row.Mode, row.Runs, row.Visits, row.SideExits = string(stats.TimedMode()), stats.Runs, stats.Visits, stats.SideExits
	row.Interpreted = time.Duration(stats.Time.InterpretedShare() * float64(row.Total))
	if !presentCode && 2*row.Interpreted > row.Total {
		row.Mode = "interpreted"
	}
}
