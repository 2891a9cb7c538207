package sim

import (
	"cmp"
	"fmt"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/lua51"
	"github.com/ncsrun/ncs/internal/lua51/argument"
	"github.com/ncsrun/ncs/internal/lua51/resumable"
	"github.com/ncsrun/ncs/internal/lua51/vm"
)

// TaskRunner compiles and runs the tasks of one script.
type TaskRunner struct {
	state    *lua51.State
	compiler *resumable.Compiler
	step     float64
	world    *Simulation

	// The turn under way.
	task  *Task
	woken []waiting
	run   *run

	results []lua.LValue // of the latest await to finish
	// When an await stops, these are the frames that have stopped so far, and the turns to wait.
	innermost, outermost *frame
	turns                uint64
	arguments            []lua.LValue
}

// NewTaskRunner must be called before the top level runs. Wait is ncs.wait, and step is ncs.dt.
func NewTaskRunner(state *lua51.State, wait lua.LValue, step float64) *TaskRunner {
	t := &TaskRunner{state: state, step: step}
	t.compiler = resumable.NewCompiler(state, resumable.Hooks{Wait: wait, Await: t.await, Results: t.pushResults})
	return t
}

// Compile readies a task, once the top level has ended.
func (t *TaskRunner) Compile(task *Task) (err error) {
	if task.code, err = t.compiler.Compile(task.Function); err != nil {
		return err
	}
	task.runner = t
	for _, point := range task.code.Points {
		task.points = append(task.points, resumePoint{point, task.Name, task})
	}
	return nil
}

// turn wakes the runs that are due, and returns how many. A run changes only when
// it reaches a wait, so one that fails is still at its last. O(runs that are due).
func (task *Task) turn(w *Simulation) (woken uint64, err error) {
	s, t := task.state, task.runner
	s.turn++
	list := s.due[s.turn]
	if list == nil {
		s.sweep()
		return 0, nil
	}
	delete(s.due, s.turn)
	s.last = nil
	slices.SortFunc(list.runs, func(a, b waiting) int { return cmp.Compare(a.number, b.number) })
	t.world, t.task, t.woken = w, task, list.runs
	key := w.call.stream.Key
	defer w.endInterpreting(w.beginInterpreting())
	err = t.state.Protect(1, func(l *lua.LState) {
		for ; len(t.woken) > 0; t.woken = t.woken[1:] {
			r := t.woken[0]
			if !r.ended {
				// One run's draws do not depend on the others'.
				w.call.stream = Stream{Key: key.With(uint64(r.owner)).With(r.drawNumber())}
				t.run, woken = r.run, woken+1
				t.state.Renew()
				t.wake(l)
			}
			if r.ended {
				s.ended = max(s.ended-1, 0)
			} else {
				s.schedule(r, s.turn+t.turns)
			}
		}
	})
	if len(t.woken) > 0 {
		err = Blame(t.woken[0].owner, err)
	}
	for _, r := range t.woken {
		s.schedule(r, s.turn+1)
	}
	t.task, t.woken, t.run, t.innermost, t.outermost = nil, nil, nil, nil, nil
	if clear(list.runs); s.due[s.turn+1] != nil && cap(list.runs) <= 2*len(s.due[s.turn+1].runs) {
		s.spare = list.runs[:0] // for runs that wake at every turn
	}
	s.sweep()
	return woken, err
}

func (r waiting) drawNumber() uint64 {
	if r.owner != 0 {
		return 0
	}
	return r.number
}

// wake runs the present run until it waits or ends.
func (t *TaskRunner) wake(l *lua.LState) {
	r, base := t.run, l.GetTop()
	at := r.frame
	for {
		task := t.task
		if at.point == nil {
			t.begin(l, task, t.argumentsOf(r))
		} else {
			task = at.point.task
			l.Push(task.code.Step)
			l.Push(vm.Integer(at.point.Number))
			for i := range at.slots {
				l.Push(at.slots[i].get(t.world))
			}
			l.Call(1+len(at.slots), lua.MultRet)
		}
		returned := vm.Above(l, base)
		point := t.outcome(task, returned)
		switch {
		case point != nil && r.ended: // it has stopped itself, or despawned its owner
			t.innermost = nil
		case point != nil && t.innermost == nil:
			r.frame = t.suspend(point, returned, r.slots)
			r.caller = at.caller
		case point != nil:
			t.outermost.caller = new(t.suspend(point, returned, nil))
			t.outermost.caller.caller = at.caller
			r.frame, t.innermost = *t.innermost, nil
		case at.caller != nil:
			at = *at.caller
			l.SetTop(base)
			continue
		default:
			t.task.state.end(r)
		}
		l.SetTop(base)
		return
	}
}

func (t *TaskRunner) argumentsOf(r *run) []lua.LValue {
	if t.arguments = t.arguments[:0]; r.owner != 0 {
		t.arguments = append(t.arguments, t.world.EntityValue(r.owner))
	}
	for i := range r.arguments {
		t.arguments = append(t.arguments, r.arguments[i].get(t.world))
	}
	return t.arguments
}

func (t *TaskRunner) begin(l *lua.LState, task *Task, arguments []lua.LValue) {
	arguments = task.code.Arguments(arguments)
	l.Push(task.code.Step)
	l.Push(lua.LFalse)
	for _, argument := range arguments {
		l.Push(argument)
	}
	l.Call(1+len(arguments), lua.MultRet)
}

// outcome reads what a step function has returned: a point, or else results.
func (t *TaskRunner) outcome(task *Task, returned []lua.LValue) *resumePoint {
	if len(returned) > 0 && returned[0] != lua.LFalse {
		return &task.points[int(returned[0].(lua.LNumber))-1]
	}
	t.results = append(t.results[:0], returned[min(1, len(returned)):]...)
	return nil
}

// await implements resumable.Hooks.Await.
func (t *TaskRunner) await(l *lua.LState) int {
	base := l.GetTop()
	var task *Task
	if data, ok := l.Get(1).(*lua.LUserData); ok {
		task, _ = data.Value.(*Task)
	}
	if task == nil { // an object of the script's own, with a method of that name
		if l.Get(1).Type() != lua.LTTable && l.Get(1).Type() != lua.LTUserData {
			lua51.Raise(fmt.Errorf("await needs a task, not %s (is a name misspelt?)", Show(l.Get(1))))
		}
		l.Insert(vm.Index(l, l.Get(1), lua.LString("await")), 1)
		l.Call(base, lua.MultRet)
		t.results = append(t.results[:0], vm.Arguments(l)...)
		return 0
	}
	t.arguments = append(t.arguments[:0], vm.Arguments(l)[1:]...)
	t.begin(l, task, t.arguments)
	returned := vm.Above(l, base)
	point := t.outcome(task, returned)
	if point == nil {
		return 0
	}
	stopped := new(t.suspend(point, returned, nil))
	if t.innermost == nil {
		t.innermost = stopped
	} else {
		t.outermost.caller = stopped
	}
	t.outermost = stopped
	l.Push(lua.LTrue)
	return 1
}

func (t *TaskRunner) pushResults(l *lua.LState) int { return argument.Return(l, t.results...) }
