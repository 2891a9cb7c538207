package inspector

import (
	"time"

	"github.com/ncsrun/ncs/internal/report"
	"github.com/ncsrun/ncs/internal/scene"
)

// A history samples the figures of systems and arenas ten times a second, so
// that its cost does not follow the tick rate.
type history struct {
	series  map[[2]string]*scene.Series // by measure and name
	meters  map[string]*meter           // by system
	at      time.Time                   // of the last sample
	tick    uint64
	perTick time.Duration
	rate    float64 // ticks a second
}

const historyPoints, recentSamples = 300, 10

// work is a system's counters at a tick, or what they gained over so many ticks.
type work struct {
	Ticks     uint64        `json:"ticks"`
	Runs      uint64        `json:"runs"`
	Visits    uint64        `json:"visits"`
	SideExits uint64        `json:"side_exits"`
	Total     time.Duration `json:"total_ns"`
}

func workOf(system report.System, tick uint64) work {
	return work{tick, system.Runs, system.Visits, system.SideExits, system.Total}
}

func (w work) since(earlier work) work {
	return work{w.Ticks - earlier.Ticks, w.Runs - earlier.Runs, w.Visits - earlier.Visits, w.SideExits - earlier.SideExits, w.Total - earlier.Total}
}

// A meter tells the work of a system's present code from the report's totals,
// which also count earlier versions and the ticks that rewinds have rerun.
type meter struct {
	loaded  work   // the counters when that code was put in force
	samples []work // the latest, and never none
}

// rebase starts the meters afresh, after a reload or a rewind.
func (h *history) rebase(game Game) {
	h.meters, h.tick, h.at, h.perTick = map[string]*meter{}, game.Tick(), time.Now(), 0
	series := map[[2]string]*scene.Series{}
	// Building the map anew forgets what a reload has removed.
	carry := func(measure, name string) {
		key := [2]string{measure, name}
		if series[key] = h.series[key]; series[key] == nil {
			series[key] = &scene.Series{Name: measure}
		}
	}
	for _, system := range game.Systems() {
		now := workOf(system, h.tick)
		h.meters[system.Name] = &meter{now, []work{now}}
		carry("ns", system.Name)
	}
	for _, arena := range game.Arenas() {
		for measure := range measures(arena) {
			carry(measure, arena.Name)
		}
	}
	h.series = series
}

func (h *history) sample(game Game, always bool) {
	tick, elapsed := game.Tick(), time.Since(h.at)
	if tick == h.tick || elapsed < 100*time.Millisecond && !always {
		return
	}
	ticks := tick - h.tick
	h.perTick, h.rate, h.at, h.tick = 0, float64(ticks)/elapsed.Seconds(), time.Now(), tick
	for _, system := range game.Systems() {
		m := h.meters[system.Name]
		spent := (system.Total - m.samples[len(m.samples)-1].Total) / time.Duration(ticks)
		m.samples = append(m.samples[max(len(m.samples)-recentSamples, 0):], workOf(system, tick))
		h.perTick += spent
		h.series[[2]string{"ns", system.Name}].Add(tick, float64(spent))
	}
	h.sampleArenas(game)
}

func (h *history) sampleArenas(game Game) {
	for _, arena := range game.Arenas() {
		for measure, value := range measures(arena) {
			h.series[[2]string{measure, arena.Name}].Add(game.Tick(), float64(value))
		}
	}
}

func (h *history) recent(measure, name string, tick uint64) scene.Series {
	return h.series[[2]string{measure, name}].Until(tick, historyPoints)
}
