package sim

import (
	"fmt"
	"math"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/lua51"
	"github.com/ncsrun/ncs/internal/lua51/resumable"
	"github.com/ncsrun/ncs/internal/plain"
)

// slot is a variable or argument of a waiting run. A number is kept out of its
// box, which would pin the block that it came from.
type slot struct {
	number float64
	other  *lua.LValue // nil for a number
}

var (
	boxedNil, boxedFalse, boxedTrue lua.LValue = lua.LNil, lua.LFalse, lua.LTrue
	// absent stands for a variable that was not kept, since the code had no more use for it.
	absent lua.LValue = &lua.LUserData{Metatable: lua.LNil}
)

func isScalar(value lua.LValue) bool {
	switch value.(type) {
	case lua.LNumber, lua.LBool, lua.LString, *lua.LNilType:
		return true
	}
	return false
}

func (s *slot) get(w *Simulation) lua.LValue {
	if s.other == nil {
		return w.Number(s.number)
	}
	return *s.other
}

// value is get for anyone but the step function.
func (s *slot) value(w *Simulation) lua.LValue {
	value, _ := resumable.Contents(s.get(w))
	return value
}

func (s *slot) set(value lua.LValue) {
	if number, ok := value.(lua.LNumber); ok {
		*s = slot{number: float64(number)}
		return
	}
	switch {
	case s.other != nil && *s.other == value:
	case value == lua.LNil:
		s.other = &boxedNil
	case value == lua.LFalse:
		s.other = &boxedFalse
	case value == lua.LTrue:
		s.other = &boxedTrue
	case value == absent:
		s.other = &absent
	default:
		s.other = new(value)
	}
}

// checkBudget is how many entries of a variable's tables a wait looks at. A save
// or reload warns of whatever lies beyond.
const checkBudget = 1000

func (w *Simulation) checkSavable(value lua.LValue, name string) error {
	err := plain.Rules{Paths: w.script.Paths, Handles: true}.Check(value, name, checkBudget)
	if data, ok := value.(*lua.LUserData); ok && err != nil {
		if _, isRecord := data.Value.(*Record); isRecord {
			return fmt.Errorf("%w; ncs.fields makes such a table of it", err)
		}
	}
	return err
}

// Path implements plain.Findable.
func (v *View) Path() string { return fmt.Sprintf(viewPath, v.Component.Name, v.Entity) }

const viewPath = "view(%q, %d)"

// suspend makes a frame of what a step function has returned. It checks
// everything before it writes to slots, whose memory it reuses.
func (t *TaskRunner) suspend(point *resumePoint, returned []lua.LValue, slots []slot) frame {
	if !point.Await {
		t.turns = t.turnsOf(returned[1], point)
	}
	values := returned[2:]
	for i, value := range values {
		if _, isNumber := value.(lua.LNumber); !isNumber && !isScalar(value) {
			values[i] = t.keep(value, point.Variables[i], point)
		}
	}
	if len(values) > cap(slots) {
		slots = make([]slot, len(values))
	} else if len(values) != len(slots) {
		clear(slots[len(values):cap(slots)])
		slots = slots[:len(values)]
	}
	for i := range slots {
		slots[i].set(values[i])
	}
	return frame{point: point, slots: slots}
}

func (t *TaskRunner) turnsOf(seconds lua.LValue, point *resumePoint) uint64 {
	x, isNumber := seconds.(lua.LNumber)
	if !isNumber && seconds != lua.LNil || math.IsNaN(float64(x)) {
		t.failAt(point, "ncs.wait: the seconds must be a number, not "+Show(seconds))
	}
	return wholeTurns(float64(x) / t.step)
}

func wholeTurns(turns float64) uint64 { return uint64(min(max(1, math.Round(turns)), 1<<53)) }

// keep returns what to save of a variable that is not a scalar. One that the code
// will not read again is kept only if that costs nothing, in case an edit wants it.
func (t *TaskRunner) keep(value lua.LValue, variable resumable.Variable, point *resumePoint) lua.LValue {
	contents, isCell := resumable.Contents(value)
	if !variable.Live {
		if isCell || slices.ContainsFunc(t.run.arguments, func(s slot) bool { return s.other != nil && *s.other == value }) {
			return value
		}
		return absent
	}
	err := t.world.checkSavable(contents, variable.Name)
	switch {
	case err == nil || t.run.ended:
	case strings.HasPrefix(variable.Name, resumable.IteratorPrefix) && contents.Type() == lua.LTFunction:
		t.failAt(point, "the "+strings.Trim(variable.Name, "()")+" cannot be saved at this wait: "+
			"only numeric for, ipairs and pairs keep their place, so list the items in a table first")
	default:
		t.failAt(point, "a local that lives across this wait cannot be saved: "+err.Error())
	}
	return value
}

func (t *TaskRunner) failAt(point *resumePoint, message string) {
	lua51.Raise(t.state.ErrorAt(point.File, point.Line, message))
}
