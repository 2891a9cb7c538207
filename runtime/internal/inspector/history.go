package inspector

import (
	"time"

	"github.com/ncsrun/ncs/internal/scene"
)

// A history samples the figures of systems and arenas ten times a second, so
// that its cost does not follow the tick rate.
type history struct {
	series  map[[2]string]*scene.Series // by measure and name
	totals  map[string]time.Duration    // of each system, at the last sample
	at      time.Time
	tick    uint64
	ticks   int // since the last sample
	perTick time.Duration
	rate    float64 // ticks a second
}

const historyPoints = 300

func (h *history) sample(game Game, always bool) {
	h.ticks++
	elapsed := time.Since(h.at)
	if elapsed < 100*time.Millisecond && !always {
		return
	}
	// Building the maps anew forgets what a reload has removed.
	tick, series, totals := game.Tick(), map[[2]string]*scene.Series{}, map[string]time.Duration{}
	add := func(measure, name string, value float64) {
		key := [2]string{measure, name}
		if series[key] = h.series[key]; series[key] == nil {
			series[key] = &scene.Series{Name: measure}
		}
		series[key].Add(tick, value)
	}
	// Ticks that a rewind ran again are in the totals, but were not counted here.
	unbroken := h.totals != nil && tick == h.tick+uint64(h.ticks)
	if unbroken {
		h.perTick, h.rate = 0, float64(h.ticks)/elapsed.Seconds()
	}
	for _, system := range game.Systems() {
		totals[system.Name] = system.Total
		if key := [2]string{"ns", system.Name}; unbroken {
			spent := max(system.Total-h.totals[system.Name], 0) / time.Duration(h.ticks)
			h.perTick += spent
			add("ns", system.Name, float64(spent))
		} else {
			series[key] = h.series[key]
		}
	}
	for _, arena := range game.Arenas() {
		for measure, value := range measures(arena) {
			add(measure, arena.Name, float64(value))
		}
	}
	h.series, h.totals, h.at, h.tick, h.ticks = series, totals, time.Now(), tick, 0
}

func (h *history) recent(measure, name string, tick uint64) scene.Series {
	series := h.series[[2]string{measure, name}]
	if series == nil {
		series = &scene.Series{Name: measure}
	}
	return series.Until(tick, historyPoints)
}
