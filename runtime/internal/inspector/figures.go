package inspector

import (
	"net/url"
	"slices"

	"github.com/ncsrun/ncs/internal/report"
	"github.com/ncsrun/ncs/internal/scene"
)

// Explanation is what a system touches, and what slows it.
type Explanation struct {
	Position string   `json:"position,omitempty"`
	Reads    []string `json:"reads,omitempty"`
	Writes   []string `json:"writes,omitempty"`
	Notes    []Note   `json:"notes,omitempty"`
	// InterpretedShare is of the present code's time, from 0 to 1.
	InterpretedShare float64 `json:"interpreted_share"`
	// Error is why it is suspended.
	Error string `json:"error,omitempty"`
}

// Note is a line that slows a system.
type Note struct {
	Position string `json:"position"`
	Source   string `json:"source"`
	Reason   string `json:"reason"`
	Advice   string `json:"advice"`
	Exits    uint64 `json:"exits"`
}

// measures picks the figures of an arena that have a history.
func measures(a report.Arena) map[string]int {
	return map[string]int{"hot": a.Hot, "warm": a.Warm, "fallback": a.Fallback, "overflows": a.Overflows, "rejected": a.Rejected}
}

// Setting is one config key in effect.
type Setting struct {
	Key string `json:"key"`
	Origin
	// Edited is set if the inspector gave the value. Overrides is then what it would be otherwise.
	Edited    bool    `json:"edited,omitempty"`
	Overrides *Origin `json:"overrides,omitempty"`
}

// Origin is a setting's value, and where that came from.
type Origin struct {
	Value  string `json:"value"`
	Source string `json:"source"`
}

func (i *Inspector) state(url.Values) (any, error) {
	game, kept, earlier, speed := i.game, []uint64{}, []object{}, i.clock.speed
	for _, c := range i.run.timeline.checkpoints {
		kept = append(kept, c.tick)
	}
	for _, left := range i.runs.earlier {
		earlier = append(earlier, object{"run": left.number, "tick": left.leftAt})
	}
	if i.clock.fast {
		speed = 0
	}
	return object{
		"script": game.Script(), "tick": game.Tick(), "tick_rate": game.TickRate(), "revision": i.revision,
		"entities": game.World().Len(), "bytes": game.World().Bytes(), "replaying": game.Replaying(),
		"paused": i.clock.paused, "speed": speed, "tick_ns": i.run.history.perTick, "ticks_per_second": i.run.history.rate,
		"run": i.run.number, "earlier_runs": earlier, "problems": append([]string{}, game.Problems()...),
		"timeline": object{
			"kept": kept, "latest": i.run.timeline.latest, "automatic": i.automaticSnapshots(),
			"bytes": i.runs.bytes(i.run), "budget": i.runs.budget,
		},
	}, nil
}

func (i *Inspector) hash(url.Values) (any, error) {
	return object{"tick": i.game.Tick(), "hash": i.game.Hash()}, nil
}

func (i *Inspector) systems(url.Values) (any, error) {
	type row struct {
		report.System
		Suspended bool `json:"suspended"` // also when false, unlike the report's
		Explanation
		On        bool         `json:"on"`
		History   scene.Series `json:"history"`
		Recent    work         `json:"recent"`
		SinceLoad work         `json:"since_load"`
	}
	rows := []row{}
	for _, system := range i.game.Systems() {
		name, now, meter := system.Name, workOf(system, i.game.Tick()), i.run.history.meters[system.Name]
		rows = append(rows, row{
			System: system, Suspended: system.Suspended, Explanation: i.game.Explain(name), On: !slices.Contains(i.off, name),
			History: i.run.history.recent("ns", name, i.game.Tick()), Recent: now.since(meter.samples[0]), SinceLoad: now.since(meter.loaded),
		})
	}
	return object{"systems": rows, "startups": i.game.Startups()}, nil
}

func (i *Inspector) arenas(url.Values) (any, error) {
	type row struct {
		report.Arena
		History map[string]scene.Series `json:"history"`
	}
	rows := []row{}
	for _, arena := range i.game.Arenas() {
		past := map[string]scene.Series{}
		for measure := range measures(arena) {
			past[measure] = i.run.history.recent(measure, arena.Name, i.game.Tick())
		}
		rows = append(rows, row{arena, past})
	}
	return object{"arenas": rows}, nil
}

func (i *Inspector) settings(url.Values) (any, error) {
	return object{"settings": i.game.Settings()}, nil
}

func (i *Inspector) resources(url.Values) (any, error) {
	return object{"resources": append([]scene.Values{}, i.game.Lens().ResourceValues()...)}, nil
}
