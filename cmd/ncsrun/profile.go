package main

import (
	"io"

	"github.com/google/pprof/profile"

	"github.com/ncsrun/ncs/runtime"
)

// writeProfile writes each system's time, visits and side exits for `go tool
// pprof`. A system is a function, called by one named after its mode.
func writeProfile(out io.Writer, game *runtime.Runtime) error {
	p := &profile.Profile{
		SampleType:        []*profile.ValueType{{Type: "time", Unit: "nanoseconds"}, {Type: "visits", Unit: "count"}, {Type: "side_exits", Unit: "count"}},
		DefaultSampleType: "time",
	}
	locate := func(name, file string, line int) *profile.Location {
		id := uint64(len(p.Location) + 1)
		function := &profile.Function{ID: id, Name: name, Filename: file, StartLine: int64(line)}
		location := &profile.Location{ID: id, Line: []profile.Line{{Function: function, Line: int64(line)}}}
		p.Function, p.Location = append(p.Function, function), append(p.Location, location)
		return location
	}
	figures := game.Report().Systems
	for i, system := range game.Explain() {
		spent := figures[i]
		p.DurationNanos += int64(spent.Total)
		p.Sample = append(p.Sample, &profile.Sample{
			Location: []*profile.Location{locate(spent.Name, system.Position.File, system.Position.Line), locate("mode:"+spent.Mode, "", 0)},
			Value:    []int64{int64(spent.Total), int64(spent.Visits), int64(spent.SideExits)},
		})
	}
	return p.Write(out)
}
