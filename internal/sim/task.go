package sim

import (
	"cmp"
	"fmt"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/ecs"
	"github.com/ncsrun/ncs/internal/lua51/resumable"
)

// Task is a declared task: a function that waits. Its System gives it its turns.
type Task struct {
	Declaration
	Function *lua.LFunction

	code   *resumable.Function
	points []resumePoint // by Number, less one
	runner *TaskRunner
	state  *taskState
}

// Describe names it in messages.
func (t *Task) Describe() string { return "the task " + t.Name }

// taskState is a task's runs. It outlives reloads.
type taskState struct {
	declared bool
	step     float64 // the ncs.dt that the waits were measured in
	turn     uint64  // turns begun
	starts   uint64  // runs ever started

	due     map[uint64]*wakeList // by turn
	byOwner map[ecs.Entity]*run
	untrack func() // stops the watch for despawned owners
	// A run that ends while it waits stays in its list until that is due, or swept.
	running, ended int

	// last is the list that was last added to, which the next run is likely to want too.
	last     *wakeList
	lastTurn uint64
	spare    []waiting
}

type wakeList struct{ runs []waiting }

// waiting repeats a run's number, so that sorting need not visit the run.
type waiting struct {
	number uint64
	*run
}

// run is one call of a task's function.
type run struct {
	frame     // the innermost
	owner     ecs.Entity
	arguments []slot // but for the owner
	ended     bool
}

// frame is where one task's function waits, within a run.
type frame struct {
	point  *resumePoint // nil if the run has yet to begin
	slots  []slot       // one for each of the point's variables
	caller *frame       // the frame that awaits this one
}

// resumePoint is a point of some task's function.
type resumePoint struct {
	*resumable.Point
	taskName string
	task     *Task // nil after a load, and for a dormant run
}

func newTaskState() *taskState {
	return &taskState{due: map[uint64]*wakeList{}, byOwner: map[ecs.Entity]*run{}}
}

func (s *taskState) schedule(r waiting, turn uint64) {
	if s.last == nil || s.lastTurn != turn {
		if s.last, s.lastTurn = s.due[turn], turn; s.last == nil {
			s.last, s.spare = &wakeList{s.spare}, nil
			s.due[turn] = s.last
		}
	}
	s.last.runs = append(s.last.runs, r)
}

func (s *taskState) add(w *Simulation, r waiting, turn uint64) {
	if r.owner != 0 {
		if s.end(s.byOwner[r.owner]); s.untrack == nil {
			s.untrack = w.Store.Track(nil, nil, func(e ecs.Entity) { s.end(s.byOwner[e]) })
		}
		s.byOwner[r.owner] = r.run
	}
	s.running++
	s.schedule(r, turn)
}

func (s *taskState) end(r *run) {
	if r != nil && !r.ended {
		delete(s.byOwner, r.owner)
		*r = run{ended: true}
		s.running, s.ended = s.running-1, s.ended+1
	}
}

// sweep frees the runs that have ended, once they are the majority. Amortised O(1).
func (s *taskState) sweep() {
	if len(s.byOwner) == 0 && s.untrack != nil {
		s.untrack()
		s.untrack, s.byOwner = nil, map[ecs.Entity]*run{}
	}
	if s.ended <= s.running+64 {
		return
	}
	for turn, list := range s.due {
		if list.runs = slices.Clone(slices.DeleteFunc(list.runs, func(r waiting) bool { return r.ended })); len(list.runs) == 0 {
			delete(s.due, turn)
		}
	}
	s.ended, s.last = 0, nil
}

// scheduled is a run and the turn in which it goes on.
type scheduled struct {
	waiting
	turn uint64
}

// inOrder lists the runs in the order of their starts, between turns. O(n log n).
func (s *taskState) inOrder() []scheduled {
	all := make([]scheduled, 0, s.running)
	for turn, list := range s.due {
		for _, r := range list.runs {
			if !r.ended {
				all = append(all, scheduled{r, turn})
			}
		}
	}
	slices.SortFunc(all, func(a, b scheduled) int { return cmp.Compare(a.number, b.number) })
	return all
}

// Count is the number of runs that have not ended.
func (t *Task) Count() int { return t.state.running }

// Start begins a run at the task's next turn, or queues that. Unless owner is 0 it
// is the first argument, and the run replaces the one that it had and ends with it.
// It keeps no hold on the slice.
func (t *Task) Start(w *Simulation, owner ecs.Entity, arguments []lua.LValue) error {
	r := &run{owner: owner, arguments: make([]slot, len(arguments))}
	for i, argument := range arguments {
		if !isScalar(argument) {
			if err := w.checkSavable(argument, t.argumentName(i, owner)); err != nil {
				return err
			}
		}
		r.arguments[i].set(argument)
	}
	w.changeTask(taskChange{task: t, start: r}, owner)
	return nil
}

func (t *Task) argumentName(i int, owner ecs.Entity) string {
	if owner != 0 {
		i++
	}
	if proto := t.Function.Proto; proto != nil && i < int(proto.NumParameters) {
		return "the argument " + proto.DbgLocals[i].Name
	}
	return fmt.Sprint("argument ", i+1)
}

// Stop ends the run of an entity, or with 0 every run, or queues that.
func (t *Task) Stop(w *Simulation, owner ecs.Entity) { w.changeTask(taskChange{task: t}, owner) }

// taskChange is a start, or a stop if there is no run to start.
type taskChange struct {
	task  *Task
	start *run
}

// taskQueue holds the changes that wait for the end of a pass.
type taskQueue struct {
	changes []taskChange
	apply   func(ecs.Entity, uint64) // made once
}

func (w *Simulation) changeTask(change taskChange, owner ecs.Entity) {
	q := &w.taskQueue
	if !w.InPass() {
		change.apply(w, owner)
		return
	}
	if q.apply == nil {
		q.apply = func(owner ecs.Entity, i uint64) { q.changes[i].apply(w, owner) }
	}
	w.queue().Call(q.apply, owner, uint64(len(q.changes)))
	q.changes = append(q.changes, change)
}

func (c taskChange) apply(w *Simulation, owner ecs.Entity) {
	switch s := c.task.state; {
	case c.start != nil && (owner == 0 || w.Store.Alive(owner)):
		s.starts++
		s.add(w, waiting{s.starts, c.start}, s.turn+1)
	case c.start != nil:
	case owner != 0:
		s.end(s.byOwner[owner])
	default:
		if c.task.runner.task == c.task {
			for _, r := range c.task.runner.woken {
				s.end(r.run)
			}
		}
		for _, list := range s.due {
			for _, r := range list.runs {
				s.end(r.run)
			}
		}
	}
	c.task.state.sweep()
}
