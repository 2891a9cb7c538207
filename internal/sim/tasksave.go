package sim

import (
	"github.com/ncsrun/ncs/ecs"
	"github.com/ncsrun/ncs/internal/lua51/resumable"
	"github.com/ncsrun/ncs/internal/wire"
)

func (w *Simulation) writeTasks(out *wire.Writer) {
	encoder, points := w.tables.encoder, map[*resumePoint]int{}
	encoder.Handles = true
	defer func() { encoder.Handles = false }()
	writeByName(out, w.tasks, func(name string, state *taskState) {
		out.Bool(state.declared)
		out.Float(state.step)
		out.Uint(state.starts)
		out.Count(state.running)
		for _, r := range state.inOrder() {
			out.Uint(r.number)
			out.Uint(r.turn - state.turn)
			out.Uint(uint64(r.owner))
			out.Count(len(r.arguments))
			for i := range r.arguments {
				encoder.Encode(out, r.arguments[i].value(w), "an argument of task "+name)
			}
			for at := &r.frame; at != nil && at.point != nil; at = at.caller {
				writePoint(out, at.point, points)
				for i, variable := range at.point.Variables {
					value := at.saved(w, i)
					if out.Bool(value != absent); isScalar(value) {
						encoder.Encode(out, value, "")
					} else if value != absent {
						encoder.Encode(out, value, "task "+name+"'s "+variable.Name)
					}
				}
			}
			out.Count(0)
		}
	})
}

// writePoint writes a point's number, from 1, and at its first mention the point.
func writePoint(out *wire.Writer, point *resumePoint, numbers map[*resumePoint]int) {
	if number := numbers[point]; number > 0 {
		out.Count(number)
		return
	}
	numbers[point] = len(numbers) + 1
	out.Count(len(numbers))
	out.Text(point.taskName)
	out.Text(point.File)
	out.Count(point.Line)
	out.Bool(point.Await)
	out.Text(point.Label)
	out.Count(point.Position)
	out.Count(point.Among)
	out.Count(len(point.Variables))
	for _, variable := range point.Variables {
		out.Text(variable.Name)
		out.Bool(variable.Live)
	}
}

func readPoint(in *wire.Reader) *resumePoint {
	point := &resumePoint{taskName: in.Text()}
	point.Point = &resumable.Point{File: in.Text(), Line: in.Count(), Await: in.Bool(), Label: in.Text(), Position: in.Count(), Among: in.Count()}
	for range in.Times {
		point.Variables = append(point.Variables, resumable.Variable{Name: in.Text(), Live: in.Bool()})
	}
	return point
}

func (w *Simulation) readTasks(in *wire.Reader) {
	var points []*resumePoint
	readByName(in, w.tasks, func(string) *taskState {
		state := newTaskState()
		state.declared, state.step, state.starts = in.Bool(), in.Float(), in.Uint()
		in.Require(state.step > 0, "a task has no step")
		previous := uint64(0)
		for range in.Times {
			number, turns, r := in.Uint(), in.Uint(), &run{owner: ecs.Entity(in.Uint())}
			for range in.Times {
				r.arguments = append(r.arguments, slot{})
				r.arguments[len(r.arguments)-1].set(w.tables.decoder.Decode(in))
			}
			points = w.readFrames(in, r, points)
			owned := r.owner == 0 || w.Store.Alive(r.owner) && state.byOwner[r.owner] == nil
			if in.Require(owned && turns > 0 && number > previous && number <= state.starts, "a task has a bad run") {
				state.add(w, waiting{number, r}, turns)
			}
			previous = number
		}
		return state
	})
}

func (w *Simulation) readFrames(in *wire.Reader, r *run, points []*resumePoint) []*resumePoint {
	at := &r.frame
	for number := in.CountUpTo(len(points) + 1); number > 0 && in.Err() == nil; number = in.CountUpTo(len(points) + 1) {
		if number > len(points) {
			points = append(points, readPoint(in))
		}
		if at.point != nil {
			at.caller = &frame{}
			at = at.caller
		}
		at.point = points[number-1]
		at.slots = make([]slot, len(at.point.Variables))
		for i := range at.slots {
			if at.slots[i].set(absent); in.Bool() {
				at.slots[i].set(w.tables.decoder.Decode(in))
			}
		}
	}
	return points
}
