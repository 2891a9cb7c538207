package inspect

import (
	"strings"

	"github.com/ncsrun/ncs/internal/scene"
)

// Tasks implements scene.Lens. O(runs log runs).
func (m *Lens) Tasks(offset, limit int) []scene.Task {
	tasks := []scene.Task{}
	for _, task := range m.Module.Tasks {
		shown := scene.Task{Name: task.Name, Count: task.Count(), Runs: []scene.Run{}}
		for _, run := range m.World().Runs(task.Name, offset, limit) {
			frames := []scene.Frame{}
			for _, frame := range run.Frames {
				locals := newLister(frame.Task)
				for i, name := range frame.Names {
					locals.add([]any{name}, frame.Values[i])
				}
				source := strings.TrimSpace(m.SourceLine(frame.Position.File, frame.Position.Line))
				frames = append(frames, scene.Frame{Position: frame.Position.String(), Source: source, Label: frame.Label, Locals: locals.Values})
			}
			shown.Runs = append(shown.Runs, scene.Run{Entity: run.Owner, Turns: run.Turns, Frames: frames})
		}
		tasks = append(tasks, shown)
	}
	return tasks
}
