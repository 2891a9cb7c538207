package sim

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/lua51/resumable"
	"github.com/ncsrun/ncs/internal/plain"
)

// taskMigration carries waiting runs over to a new script.
type taskMigration struct {
	*Migration
	scrubber *plain.Scrubber
	tasks    map[string]*Task
	moves    map[moveKey]*move
	restarts map[string]int // by the reason
}

type moveKey struct {
	from    *resumePoint
	dormant bool
}

// move is how frames at one point carry over.
type move struct {
	to      *resumePoint
	sources []int  // for each variable of to, its old slot, or -1
	problem string // why they cannot
}

func (p *Migration) commitTasks(scrubber *plain.Scrubber) {
	w := p.world
	m := taskMigration{Migration: p, scrubber: scrubber, tasks: map[string]*Task{}, moves: map[moveKey]*move{}}
	for _, task := range p.script.Tasks {
		if m.tasks[task.Name] = task; w.tasks[task.Name] == nil {
			w.tasks[task.Name] = newTaskState()
		}
		task.state = w.tasks[task.Name]
	}
	for _, name := range sortedKeys(w.tasks) {
		state, task := w.tasks[name], m.tasks[name]
		if task != nil && !state.declared && state.running > 0 {
			p.note("task %s is back", name)
		} else if task == nil && state.declared && state.running > 0 {
			p.note("task %s is dormant", name)
		}
		m.migrate(name, state, task)
		if state.declared = task != nil; task == nil && state.running == 0 {
			state.sweep()
			delete(w.tasks, name)
		}
	}
}

// migrate is given no task if it is dormant. O(runs log runs).
func (m *taskMigration) migrate(name string, state *taskState, task *Task) {
	runs, scale := state.inOrder(), 1.0
	if task != nil {
		scale, state.step = state.step/task.runner.step, task.runner.step
	}
	state.due, state.last, state.ended, m.restarts = map[uint64]*wakeList{}, nil, 0, map[string]int{}
	for _, r := range runs {
		for i := range r.arguments {
			value := m.scrubber.Scrub(r.arguments[i].value(m.world), fmt.Sprintf("task %s's argument %d", name, i+1))
			r.arguments[i].set(cmp.Or(value, lua.LNil))
		}
		turns := uint64(1)
		if problem := m.migrateFrames(r.run, name, task == nil); problem != "" {
			r.frame = frame{}
			m.restarts[problem]++
		} else if r.point != nil {
			turns = wholeTurns(float64(r.turn-state.turn) * scale)
		}
		state.schedule(r.waiting, state.turn+turns)
	}
	for _, problem := range sortedKeys(m.restarts) {
		which := "a run starts again from its arguments"
		if count := m.restarts[problem]; count > 1 {
			which = fmt.Sprint(count, " runs start again from their arguments")
		}
		m.script.Warn(fmt.Sprintf("%s: task %q: %s, since %s", task.Position, name, which, problem))
	}
}

// migrateFrames returns why a run must start again, or "".
func (m *taskMigration) migrateFrames(r *run, name string, dormant bool) (problem string) {
	for at := &r.frame; at != nil && at.point != nil; at = at.caller {
		move := m.moveOf(at.point, dormant)
		if move.problem != "" {
			return move.problem
		}
		slots := make([]slot, len(move.sources))
		for i, source := range move.sources {
			variable, value := move.to.Variables[i], absent
			if source >= 0 {
				value = at.saved(m.world, source)
			}
			if value != absent && !isScalar(value) {
				value = cmp.Or(m.scrubber.Scrub(value, "task "+name+"'s "+variable.Name), absent)
			}
			if value == absent && variable.Live && !dormant {
				return fmt.Sprintf("the code after %s needs %s, which was not kept there", describePoint(move.to), describeVariable(variable))
			}
			slots[i].set(value)
		}
		at.point, at.slots = move.to, slots
	}
	return ""
}

// saved returns a variable as it passes to another script, or absent.
func (f *frame) saved(w *Simulation, i int) lua.LValue {
	value, isCell := resumable.Contents(f.slots[i].get(w))
	if isCell && !f.point.Variables[i].Live && !isScalar(value) {
		return absent
	}
	return value
}

func (m *taskMigration) moveOf(from *resumePoint, dormant bool) *move {
	key := moveKey{from, dormant}
	if m.moves[key] != nil {
		return m.moves[key]
	}
	result := &move{}
	m.moves[key] = result
	switch task := m.tasks[from.taskName]; {
	case dormant:
		result.to = &resumePoint{Point: from.Point, taskName: from.taskName}
	case task == nil:
		result.problem = fmt.Sprintf("the task %q that was being awaited is no longer declared", from.taskName)
		return result
	case task.code.Match(from.Point) == nil:
		result.problem = describePoint(from) + " has no match in the new code"
		if from.Label == "" && !from.Await {
			result.problem += `, which has another number of waits; a label would keep its place, as in ncs.wait(2, "rest")`
		}
		return result
	default:
		result.to = &task.points[task.code.Match(from.Point).Number-1]
	}
	for _, variable := range result.to.Variables {
		result.sources = append(result.sources, slices.IndexFunc(from.Variables, func(old resumable.Variable) bool { return old.Name == variable.Name }))
	}
	return result
}

func describePoint(point *resumePoint) string {
	switch {
	case point.Await:
		return fmt.Sprint("the await on line ", point.Line)
	case point.Label != "":
		return fmt.Sprintf("the wait %q on line %d", point.Label, point.Line)
	}
	return fmt.Sprint("the wait on line ", point.Line)
}

func describeVariable(variable resumable.Variable) string {
	if phrase, hidden := strings.CutPrefix(variable.Name, "("); hidden {
		return "the " + strings.Replace(phrase, ")", "", 1)
	}
	name, _, _ := strings.Cut(variable.Name, "#")
	return "the local " + name
}
