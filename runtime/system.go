package runtime

import (
	"errors"
	"fmt"
	"slices"

	"github.com/ncsrun/ncs/internal/schedule"
	"github.com/ncsrun/ncs/internal/tooling"
	"github.com/ncsrun/ncs/luabind"
	"github.com/ncsrun/ncs/runtime/internal/timing"
)

// A scheduledSystem is one system's place in the schedule. Either script or native is set.
type scheduledSystem struct {
	name    string
	script  *luabind.System
	native  *System
	times   *timing.Histogram
	failure string // why it is suspended, or ""
	// formerMode is the mode under the last version, until this one has run.
	formerMode  string
	loopChecked bool // that this version has not traded its pass for a loop
}

func checkSystems(systems []System) error {
	for _, system := range systems {
		switch {
		case system.Name == "" || system.Run == nil:
			return fmt.Errorf("the Go system %q needs both a Name and a Run function", system.Name)
		case system.Offset >= max(system.Every, 1):
			return fmt.Errorf("the Go system %q would never run: its Offset must be below its Every", system.Name)
		}
	}
	return nil
}

func newSchedule(script *luabind.Script, native []System) ([]*scheduledSystem, error) {
	scripted := script.Systems()
	var slots []*scheduledSystem
	var entries []schedule.Entry
	for _, system := range scripted {
		slots = append(slots, &scheduledSystem{name: system.Name, script: system})
		entries = append(entries, schedule.Entry{Name: system.Name, Before: system.Before, After: system.After})
	}
	for _, system := range native {
		slots = append(slots, &scheduledSystem{name: system.Name, native: &system})
		entries = append(entries, schedule.Entry{Name: system.Name, Before: system.Before, After: system.After})
	}
	order, err := schedule.Order(entries)
	if fault, ok := errors.AsType[*schedule.Error](err); ok && fault.Index < len(scripted) {
		at := scripted[fault.Index].Position
		err = tooling.Of(script).ErrorAt(at.File, at.Line, fault.Message)
	}
	if err != nil {
		return nil, err
	}
	ordered := make([]*scheduledSystem, len(order))
	for i, index := range order {
		ordered[i] = slots[index]
	}
	return ordered, nil
}

var modesBySpeed = []string{"vector", "serial", "interpreted"}

// warnIfSlower compares the modes before and after a reload, once the new one is
// known. It goes by what was compiled, since timings would cry wolf.
func (s *scheduledSystem) warnIfSlower(r *Runtime) {
	stats := tooling.StatsOf(s.script)
	former, mode := s.formerMode, string(stats.Mode)
	if !stats.HasVisited {
		if former != "vector" || s.loopChecked {
			return
		}
		if s.loopChecked = true; !tooling.OnlyIterates(s.script) {
			return
		}
		mode = string(stats.TimedMode())
	} else if mode == "serial" && s.script.Explain().IR != "" {
		mode = "vector" // it has that form, and only a timing chose the other
	}
	if s.formerMode = ""; slices.Index(modesBySpeed, mode) > slices.Index(modesBySpeed, former) {
		r.log(Message{Kind: Warning, Text: fmt.Sprintf("%s: system %q has dropped from %s to the slower %s mode; `ncsrun explain` says why",
			s.script.Position, s.name, former, mode)})
	}
}

// run runs the system if it is due.
func (s *scheduledSystem) run(r *Runtime) (ran bool, err error) {
	off := slices.Contains(r.inspection.off, s.name)
	if s.native != nil {
		if off || r.Tick()%max(s.native.Every, 1) != s.native.Offset {
			return false, nil
		}
		// A panic here is the host's own, and it will want the stack.
		if err := s.native.Run(r); err != nil {
			return true, fmt.Errorf("system %q: %w", s.name, err)
		}
		return true, nil
	}
	defer guard(&err)
	if s.failure != "" || off {
		s.script.Skip()
		return false, nil
	}
	return s.script.Run()
}
