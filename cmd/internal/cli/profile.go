package cli

import (
	"io"
	"slices"
	"time"

	"github.com/google/pprof/profile"

	"github.com/ncsrun/ncs/internal/runtools"
	"github.com/ncsrun/ncs/runtime"
)

// writeProfile writes the figures of each system and startup for `go tool pprof`.
// Each is a function, called by one named after its mode, and calls its sampled lines.
func writeProfile(out io.Writer, game *runtime.Runtime) error {
	p := pprofBuilder{functions: map[[2]string]*profile.Function{}, Profile: &profile.Profile{
		SampleType: []*profile.ValueType{
			{Type: "time", Unit: "nanoseconds"}, {Type: "visits", Unit: "count"}, {Type: "side_exits", Unit: "count"},
			{Type: "interpreted", Unit: "nanoseconds"},
		},
		DefaultSampleType: "time",
	}}
	profiles := runtools.Of(game).Profiles()
	startups := len(profiles) - len(game.Report().Systems)
	for _, spent := range slices.Concat(profiles[startups:], profiles[:startups]) {
		figures, name := spent.Figures, spent.Figures.Name
		if spent.Startup {
			name = "startup " + name
		}
		root := []*profile.Location{p.locate(name, spent.Position), p.locate("mode:"+figures.Mode, runtime.Position{})}
		own := p.add(root, figures.Total)
		own.Value[1], own.Value[2], own.Value[3] = int64(figures.Visits), int64(figures.SideExits), int64(figures.Interpreted)
		for _, sample := range spent.Samples {
			var stack []*profile.Location
			for _, frame := range sample.Stack {
				stack = append(stack, p.locate(frame.Function, frame.Position))
			}
			if len(stack) > 0 {
				p.add(append(stack, root...), sample.Time)
				own.Value[0] = max(own.Value[0]-int64(sample.Time), 0)
			}
		}
		p.DurationNanos += int64(figures.Total)
	}
	return p.Write(out)
}

type pprofBuilder struct {
	*profile.Profile
	functions map[[2]string]*profile.Function // by name and file
}

func (p *pprofBuilder) locate(name string, at runtime.Position) *profile.Location {
	function := p.functions[[2]string{name, at.File}]
	if function == nil {
		function = &profile.Function{ID: uint64(len(p.Function) + 1), Name: name, Filename: at.File}
		p.functions[[2]string{name, at.File}], p.Function = function, append(p.Function, function)
	}
	location := &profile.Location{ID: uint64(len(p.Location) + 1), Line: []profile.Line{{Function: function, Line: int64(at.Line)}}}
	p.Location = append(p.Location, location)
	return location
}

func (p *pprofBuilder) add(stack []*profile.Location, spent time.Duration) *profile.Sample {
	sample := &profile.Sample{Location: stack, Value: []int64{int64(spent), 0, 0, 0}}
	p.Sample = append(p.Sample, sample)
	return sample
}
