package runtime

import "io"

// WritePlots writes the ncs.plot series as CSV, up to the present tick: a row
// for each tick that has a point, and a column for each series. Without
// [Options.KeepPlots] only the latest points are there to write.
func (r *Runtime) WritePlots(out io.Writer) error {
	return r.inspection.stage.Plots.WriteCSV(out, r.Tick())
}

// lastPlots is each series' latest value that is not of a rewound future.
func (r *Runtime) lastPlots() map[string]float64 {
	last := map[string]float64{}
	for _, series := range r.inspection.stage.Plots.All {
		if points := series.Until(r.Tick(), 1); len(points.Values) > 0 {
			last[series.Name] = points.Values[0]
		}
	}
	return last
}
