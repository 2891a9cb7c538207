package runtime

import (
	"time"

	"github.com/ncsrun/ncs/internal/arenakey"
	"github.com/ncsrun/ncs/internal/report"
	"github.com/ncsrun/ncs/internal/tooling"
)

// Report is the state of a run in figures. As JSON it is what --report writes.
type Report struct {
	Format   int    `json:"format"`
	Ticks    uint64 `json:"ticks"`
	Entities int    `json:"entities"`
	// Hash is left empty by [Runtime.Report], since it costs a reading of the
	// whole world. Fill it in from [Runtime.Hash].
	Hash           string         `json:"hash,omitempty"`
	Archetypes     int            `json:"archetypes"`
	ArchetypeMoves uint64         `json:"archetype_moves"`
	SIMD           string         `json:"simd"`
	Threads        int            `json:"threads"`
	TickTimes      TickTimes      `json:"tick_ns"`
	Systems        []SystemReport `json:"systems"`
	Startups       []SystemReport `json:"startups"`
	Arenas         []ArenaReport  `json:"arenas"`
	// Seed is the configured one, or that of the snapshot which the run began with.
	Seed uint64 `json:"seed"`
	// Params holds each ncs.param: a float64, a bool or a string. A number that
	// JSON lacks is the string "inf", "-inf" or "nan".
	Params map[string]any `json:"params"`
	// Plots holds the last value of each ncs.plot series.
	Plots map[string]float64 `json:"plots"`
	// Fallback says which machine code this machine cannot run, and why.
	Fallback string `json:"fallback,omitempty"`
}

// TickTimes is how long ticks took. The percentiles are within 0.4%.
type TickTimes struct {
	P50   time.Duration `json:"p50"`
	P99   time.Duration `json:"p99"`
	Max   time.Duration `json:"max"`
	Total time.Duration `json:"total"`
}

// SystemReport is one system's work so far, across reloads. Its fields are those
// of [report.System]: Name, Mode, Runs, Visits, SideExits, Total, Interpreted and so on.
type SystemReport = report.System

// ArenaReport is one arena's Name, the fields of its [arena.Stats], and in Config
// its settings by config key. See [report.Arena].
type ArenaReport = report.Arena

const (
	reportFormat = 1
	nativeMode   = "native"
)

// Report gathers the figures, at a cost that does not grow with the entities.
func (r *Runtime) Report() Report {
	store, ticks := r.World(), &r.tickTimes
	report := Report{
		Format: reportFormat, Ticks: r.Tick(), Entities: store.Len(),
		Archetypes: store.ArchetypeCount(), ArchetypeMoves: store.ArchetypeMoves(),
		SIMD: tooling.SIMD(), Fallback: tooling.Fallback(), Threads: r.live.threads(),
		TickTimes: TickTimes{ticks.Quantile(0.5), ticks.Quantile(0.99), ticks.Max, ticks.Total},
		Systems:   r.systemReports(false), Startups: r.startupReports(), Arenas: []ArenaReport{},
		Seed: r.live.inputs.source.Seed, Params: r.params(), Plots: r.lastPlots(),
	}
	if r.options.NoSIMD || r.options.NoCompile {
		report.SIMD = "none"
	}
	for _, named := range tooling.WorldOf(r.world).Script().Arenas {
		stats := named.Members.Stats()
		report.Arenas = append(report.Arenas, ArenaReport{
			Name: named.Name, Count: stats.Count, Hot: stats.Hot, Warm: stats.Warm, Fallback: stats.Fallback,
			InPlace: stats.InPlace, Tombstones: stats.Tombstones, Peak: stats.Peak, Overflows: stats.Overflows, Rejected: stats.Rejected,
			Bytes: stats.Bytes, Config: arenakey.Values(named.Members.Config()),
		})
	}
	return report
}
