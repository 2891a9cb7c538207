package cli

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/ncsrun/ncs/internal/runtools"
	"github.com/ncsrun/ncs/runtime"
)

// A costlyLine is the time of one line, with that of the lines of other files that it leads to.
type costlyLine struct {
	position runtime.Position
	source   string
	time     time.Duration
	within   lineCosts
}

// lineCosts goes by the text too, since work outside Lua is shown at a line that may have code of its own.
type lineCosts map[lineKey]*costlyLine

type lineKey struct {
	position runtime.Position
	source   string
}

func (c lineCosts) add(position runtime.Position, source string, spent time.Duration) *costlyLine {
	key := lineKey{position, source}
	if c[key] == nil {
		c[key] = &costlyLine{position: position, source: strings.TrimSpace(source), within: lineCosts{}}
	}
	c[key].time += spent
	return c[key]
}

// costliest returns up to count lines, leaving out those below a fiftieth of total.
func (c lineCosts) costliest(count int, total time.Duration) []*costlyLine {
	lines := slices.SortedFunc(maps.Values(c), func(a, b *costlyLine) int {
		return cmp.Or(cmp.Compare(b.time, a.time), cmp.Compare(a.position.String(), b.position.String()))
	})
	return slices.DeleteFunc(lines[:min(count, len(lines))], func(line *costlyLine) bool { return line.time < total/50 })
}

// costsOf charges each sample to the last line that it passed in the system's own
// file, since that is the call which its author can change, and then to the
// innermost line if that is in a library.
func costsOf(profile runtools.Profile) lineCosts {
	costs := lineCosts{}
	for _, sample := range profile.Samples {
		if len(sample.Stack) == 0 {
			costs.add(profile.Position, "(outside Lua: finding matches, applying changes, compiling)", sample.Time)
			continue
		}
		innermost, call := sample.Stack[0], sample.Stack[len(sample.Stack)-1]
		for _, frame := range sample.Stack {
			if frame.Position.File == call.Position.File {
				call = frame
				break
			}
		}
		if line := costs.add(call.Position, call.Source, sample.Time); innermost.Position != call.Position {
			line.within.add(innermost.Position, innermost.Source, sample.Time)
		}
	}
	return costs
}
