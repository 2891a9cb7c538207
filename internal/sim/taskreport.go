package sim

import (
	"encoding/json"
	"math"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"
	"github.com/zeebo/xxh3"

	"github.com/ncsrun/ncs/ecs"
	"github.com/ncsrun/ncs/internal/keyed"
	"github.com/ncsrun/ncs/internal/paths"
	"github.com/ncsrun/ncs/internal/plain"
)

// hashTasks adds nothing for a task without runs. It leaves out lines and the
// variables that will not be read, as neither can change what happens.
func (w *Simulation) hashTasks() (sum keyed.Key) {
	rules, digests := plain.Rules{Paths: w.script.Paths}, map[lua.LValue]uint64{}
	digest := func(s *slot) uint64 {
		if s.other == nil {
			return math.Float64bits(plain.Number(s.number))
		}
		value := s.value(w)
		if number, ok := value.(lua.LNumber); ok {
			return math.Float64bits(plain.Number(float64(number)))
		}
		if known, ok := digests[value]; ok {
			return known
		}
		if table, ok := value.(*lua.LTable); isScalar(value) || ok && (!rules.Paths.Has(table) || !paths.IsClass(table)) {
			digests[value] = plain.DigestData(value)
		} else {
			digests[value] = xxh3.HashString(rules.Path(value))
		}
		return digests[value]
	}
	for name, state := range w.tasks {
		if !state.declared || state.running == 0 {
			continue
		}
		key := label("task", name)
		for _, r := range state.inOrder() {
			key = key.With(r.turn - state.turn).With(uint64(r.owner)).With(uint64(len(r.arguments)))
			for i := range r.arguments {
				key = key.With(digest(&r.arguments[i]))
			}
			for at := &r.frame; at != nil && at.point != nil; at = at.caller {
				key = key.With(xxh3.HashString(at.point.taskName)).With(uint64(at.point.Position))
				for i, variable := range at.point.Variables {
					if variable.Live {
						key = key.With(digest(&at.slots[i]))
					}
				}
			}
		}
		sum += key
	}
	return sum
}

// Run describes one run of a task, for people.
type Run struct {
	Owner ecs.Entity
	Turns uint64 // until it goes on
	// Frames has the task's own first, then those that it awaits. A run that has yet to begin has none.
	Frames []RunFrame
}

// RunFrame is where one task's function waits, and its own locals there.
type RunFrame struct {
	Task, Label string
	Position    Position
	Names       []string
	Values      []lua.LValue
}

// Runs describes at most limit runs of a task, from offset on in the order of their starts. O(n log n) in all of them.
func (w *Simulation) Runs(task string, offset, limit int) (runs []Run) {
	state := w.tasks[task]
	all := state.inOrder()
	all = all[min(max(offset, 0), len(all)):]
	for _, r := range all[:min(max(limit, 0), len(all))] {
		shown := Run{Owner: r.owner, Turns: r.turn - state.turn}
		for at := &r.frame; at != nil && at.point != nil; at = at.caller {
			f := RunFrame{Task: at.point.taskName, Label: at.point.Label, Position: Position{at.point.File, at.point.Line}}
			for i, variable := range at.point.Variables {
				if value := at.saved(w, i); value != absent && !strings.HasPrefix(variable.Name, "(") {
					f.Names, f.Values = append(f.Names, variable.Name), append(f.Values, value)
				}
			}
			shown.Frames = append(shown.Frames, f)
		}
		slices.Reverse(shown.Frames)
		runs = append(runs, shown)
	}
	return runs
}

func (w *Simulation) taskJSON(name string) any {
	runs := []object{}
	for _, r := range w.Runs(name, 0, math.MaxInt) {
		frames := []object{}
		for _, f := range r.Frames {
			locals := object{}
			for i, name := range f.Names {
				locals[name] = json.RawMessage(plain.AppendJSON(nil, f.Values[i]))
			}
			frames = append(frames, object{"task": f.Task, "at": f.Position.String(), "label": f.Label, "locals": locals})
		}
		runs = append(runs, object{"owner": r.Owner, "turns": r.Turns, "frames": frames})
	}
	return object{"dormant": !w.tasks[name].declared, "runs": runs}
}
