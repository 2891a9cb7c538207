package inspector

import (
	"errors"
	"math"
	"net/url"
	"slices"

	"github.com/ncsrun/ncs/internal/scene"
)

// plotPoints is about how many points of a series are sent at once.
const plotPoints = 1800

func (i *Inspector) plots(query url.Values) (any, error) {
	from, badFrom := count(query, "from", 0, math.MaxInt64)
	to, badTo := count(query, "to", i.game.Tick(), math.MaxInt64)
	if err := errors.Join(badFrom, badTo); err != nil {
		return nil, err
	}
	plots, first := []scene.Series{}, i.run.timeline.latest
	for _, series := range i.game.Stage().Plots.All {
		if len(series.Ticks) == 0 {
			continue
		}
		first = min(first, series.Ticks[0])
		if query.Has("from") || query.Has("to") {
			plots = append(plots, outline(series, from, max(from, to)))
		} else if past := series.Until(to, plotPoints); len(past.Ticks) > 0 {
			plots = append(plots, past)
		}
	}
	return object{"plots": plots, "first": first}, nil
}

// outline copies the points in a span of ticks, and one beyond each end so that a
// line reaches the edges. Of too many it keeps each stretch's lowest and highest,
// so that no spike is lost.
func outline(series *scene.Series, from, to uint64) scene.Series {
	start, _ := slices.BinarySearch(series.Ticks, from+1)
	end, _ := slices.BinarySearch(series.Ticks, to)
	start, end = max(start-1, 0), min(end+1, len(series.Ticks))
	stretch := 1
	if end-start > plotPoints+2 {
		stretch = 2*(end-start)/plotPoints + 1
	}
	kept := scene.Series{Name: series.Name, Ticks: []uint64{}, Values: []float64{}}
	for at := start; at < end; at += stretch {
		values := series.Values[at:min(at+stretch, end)]
		extremes := []int{at + slices.Index(values, slices.Min(values)), at + slices.Index(values, slices.Max(values))}
		slices.Sort(extremes)
		for _, index := range slices.Compact(extremes) {
			kept.Ticks, kept.Values = append(kept.Ticks, series.Ticks[index]), append(kept.Values, series.Values[index])
		}
	}
	return kept
}

// readings gives each series' last point up to a tick.
func (i *Inspector) readings(query url.Values) (any, error) {
	tick, err := count(query, "tick", i.game.Tick(), math.MaxInt64)
	readings := []object{}
	for _, series := range i.game.Stage().Plots.All {
		if last := series.Until(tick, 1); len(last.Ticks) > 0 {
			readings = append(readings, object{"name": series.Name, "tick": last.Ticks[0], "value": last.Values[0]})
		}
	}
	return object{"tick": tick, "readings": readings}, err
}
