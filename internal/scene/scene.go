// Package scene is what a script shares with those who watch and steer it: its
// layers, overlay, sounds and plots, the player's input, and a lens on its data. It lets the
// ncs module, the picture and the inspector meet without importing each other.
//
// Looking never changes a result. Whatever does change the world (input, an
// edit, a console line) is a plain value, so that it can be logged and replayed.
package scene

import "github.com/ncsrun/ncs/ecs"

// Stage is the part of a run that outlasts both reloads and rewinds.
type Stage struct {
	// Input is what the present tick sees, and Next what the next one will.
	Input, Next Input
	Plots       Chart
	// Show belongs to the world, so a load or a rewind replaces it.
	Show   Show
	Sounds SoundLog
	// KeepAllPoints lifts the limits of Plots, and Inspected raises them.
	KeepAllPoints, Inspected bool
}

// BeginTick fixes the input for one tick. A press lasts for that tick only, as the overlay does.
func (s *Stage) BeginTick() {
	s.Input = s.Next
	s.Next.Pressed = Keys{}
	s.Show.Overlay = s.Show.Overlay[:0]
	s.Sounds.beginTick()
}

// Lens looks into the script that is in force. Use it between ticks.
type Lens interface {
	// Attach gives the script the stage that it reads input from and plots on.
	Attach(*Stage)
	// Layers lists what ncs.draw declared, lowest first. The next call reuses the slice.
	Layers() []Layer
	// Assets reads the images and sounds that the script names as it runs.
	Assets() *Assets
	// Fields lists the values in one entity's component.
	Fields(ecs.Entity, *ecs.Component) Values
	// ResourceValues lists the values in each resource.
	ResourceValues() []Values
	// Tasks lists each task, with at most limit of its runs from offset on.
	Tasks(offset, limit int) []Task
	// Edit writes one value, with the checks that a script's write would meet.
	Edit(Edit) error
	// Evaluate runs an expression or statements, and writes each result as Lua.
	Evaluate(code string) ([]string, error)
	// ConsoleVariables names the globals that console lines have assigned.
	ConsoleVariables() []string
	// Shadows says what of the script's a console variable hides, or returns "".
	Shadows(name string) string
	// ChangedVariables names the script's Lua variables that its top level left otherwise.
	ChangedVariables() []string
	// QueryPositions tells how far each top-level ncs.query with a change filter has
	// read, which no snapshot holds. SetQueryPositions is for the same script.
	QueryPositions() []ecs.Tick
	SetQueryPositions([]ecs.Tick)
	// SourceLine returns the text of a line of the script, or "".
	SourceLine(file string, line int) string
}

// Values is the content of a component or a resource, with tables flattened.
type Values struct {
	Name   string  `json:"name"`
	Values []Value `json:"values"`
	// Truncated is set if there were too many to list.
	Truncated bool `json:"truncated,omitempty"`
}

// Value is one field, or one entry of a table.
type Value struct {
	// Path is the keys that lead to it.
	Path []any `json:"path"`
	// Kind is number, boolean, string, enum or entity; or other, which cannot be edited.
	Kind string `json:"kind"`
	// Value is a string also for a number that JSON cannot hold.
	Value   any      `json:"value"`
	Choices []string `json:"choices,omitempty"`
}

// Edit sets a value in an entity's component, or in a resource.
type Edit struct {
	Entity    ecs.Entity `json:"entity,omitempty"`
	Component string     `json:"component,omitempty"`
	Resource  string     `json:"resource,omitempty"`
	Path      []any      `json:"path"`
	Value     any        `json:"value"`
}
