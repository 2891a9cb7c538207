package scene

import (
	"math"
	"slices"
)

// The limits of a Chart, which keep an endless run in bounded memory.
const (
	MostSeries = 256
	MostPoints = 1800
	// inspectedPoints stands for MostPoints while someone can scroll back: five minutes at 60 ticks a second.
	inspectedPoints = 18_000
)

// Series is a value over time. Its ticks ascend.
type Series struct {
	Name   string    `json:"name"`
	Ticks  []uint64  `json:"ticks"`
	Values []float64 `json:"values"`
}

// Add sets the value at a tick, and forgets later ones: they are of a future
// that was rewound. A value that is not finite leaves a gap. Amortized O(1).
func (s *Series) Add(tick uint64, value float64) { s.add(tick, value, MostPoints) }

// add keeps at least the latest most points.
func (s *Series) add(tick uint64, value float64, most int) {
	keep := len(s.Ticks)
	for keep > 0 && s.Ticks[keep-1] >= tick {
		keep--
	}
	s.Ticks, s.Values = s.Ticks[:keep], s.Values[:keep]
	if math.IsNaN(value) || math.IsInf(value, 0) {
		return
	}
	if keep/2 >= most {
		s.Ticks, s.Values = slices.Delete(s.Ticks, 0, most), slices.Delete(s.Values, 0, most)
	}
	s.Ticks, s.Values = append(s.Ticks, tick), append(s.Values, value)
}

// Until copies the latest points, at most count of them, that are not after a tick.
func (s *Series) Until(tick uint64, count int) Series {
	end, _ := slices.BinarySearch(s.Ticks, tick+1)
	start := max(end-count, 0)
	return Series{s.Name, append([]uint64{}, s.Ticks[start:end]...), append([]float64{}, s.Values[start:end]...)}
}

// Chart is series by name. The zero value is empty.
type Chart struct {
	// All is in the order of their first points.
	All    []*Series
	byName map[string]*Series
}

// ForgetAfter drops the points that are later than a tick. O(series).
func (c *Chart) ForgetAfter(tick uint64) {
	for _, series := range c.All {
		end, _ := slices.BinarySearch(series.Ticks, tick+1)
		series.Ticks, series.Values = series.Ticks[:end], series.Values[:end]
	}
}

// Clone copies every point.
func (c *Chart) Clone() Chart {
	clone := Chart{byName: map[string]*Series{}}
	for _, series := range c.All {
		copied := &Series{series.Name, slices.Clone(series.Ticks), slices.Clone(series.Values)}
		clone.All, clone.byName[series.Name] = append(clone.All, copied), copied
	}
	return clone
}

// Series finds or starts a series. It returns nil if the chart is full. O(1).
func (c *Chart) Series(name string) *Series { return c.series(name, MostSeries) }

func (c *Chart) series(name string, most int) *Series {
	series := c.byName[name]
	if series == nil && len(c.All) < most {
		if c.byName == nil {
			c.byName = map[string]*Series{}
		}
		series = &Series{Name: name}
		c.All, c.byName[name] = append(c.All, series), series
	}
	return series
}

// Plot adds a point to the stage's chart, and reports whether there was room for its series.
func (s *Stage) Plot(name string, tick uint64, value float64) bool {
	mostSeries, mostPoints := MostSeries, MostPoints
	if s.KeepAllPoints {
		mostSeries, mostPoints = math.MaxInt, math.MaxInt
	} else if s.Inspected {
		mostPoints = inspectedPoints
	}
	series := s.Plots.series(name, mostSeries)
	if series != nil {
		series.add(tick, value, mostPoints)
	}
	return series != nil
}
