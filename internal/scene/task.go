package scene

import "github.com/ncsrun/ncs/ecs"

// Task is a declared task, with some of its runs in the order of their starts.
type Task struct {
	Name  string `json:"name"`
	Count int    `json:"count"` // of all its runs
	Runs  []Run  `json:"runs"`
}

// Run is one run of a task.
type Run struct {
	Entity ecs.Entity `json:"entity,omitempty"` // that it was started for
	Turns  uint64     `json:"turns"`            // until it goes on
	// Frames has the task's own first, then those that it awaits. A run that has yet to begin has none.
	Frames []Frame `json:"frames"`
}

// Frame is where one task's function waits. The name of its Locals is that task's.
type Frame struct {
	Position string `json:"position"`
	Source   string `json:"source"` // the text of that line
	Label    string `json:"label,omitempty"`
	Locals   Values `json:"locals"`
}
