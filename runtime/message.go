package runtime

import (
	"errors"
	"fmt"
	"strings"
	"unicode"

	"github.com/ncsrun/ncs/luabind"
	"github.com/ncsrun/ncs/runtime/internal/config"
)

// ScriptError is a fault in a script. After an interrupt it matches [context.Canceled].
// Its fields are:
//
//	Position   Position
//	Message    string
//	Source     string      the text of the line
//	System     string      what was running, such as `system "move"`; "" at the top level
//	Entity     ecs.Entity  the one being visited, or 0
//	Traceback  string
//	Warning    bool        marks a finding of Runtime.Check that need not be a fault
//	ExitCode   *int        set if the script called os.exit, which needs Options.AllowIO
type ScriptError = luabind.Error

// Position is a line of a script. Its fields are File and Line.
type Position = luabind.Position

// InputError is a setting that cannot be used or a file that cannot be read.
// Its field Where is the place, such as "config.yaml:3", and Message the fault.
type InputError = config.Error

// Describe writes an error for a person. For a [ScriptError] it adds, on
// further lines, the source line, the system, the entity and the Lua traceback.
func Describe(err error) string {
	// Only the first line starts at the margin, so that a log can be read line by line.
	text := strings.NewReplacer("\n\t", "\n    ", "\n", "\n  ").Replace(err.Error())
	var fault *ScriptError
	if !errors.As(err, &fault) {
		return text
	}
	if source := strings.TrimSpace(fault.Source); source != "" {
		text += fmt.Sprintf("\n  %d | %.200s", fault.Position.Line, strings.Map(printable, source))
	}
	if fault.System != "" {
		text += "\n  in " + fault.System
		if fault.Entity != 0 {
			text += fmt.Sprintf(", entity %d", fault.Entity)
		}
	}
	for line := range strings.Lines(strings.TrimSpace(fault.Traceback)) {
		text += "\n  " + strings.ReplaceAll(strings.TrimRight(line, "\n"), "\t", "  ")
	}
	return text
}

// printable keeps a damaged source line from steering the terminal.
func printable(r rune) rune {
	if unicode.IsControl(r) && r != '\t' {
		return unicode.ReplacementChar
	}
	return r
}

// Message is something that the person running a script should be told.
type Message struct {
	Kind MessageKind
	// Text is the warning, what a reload changed, or the suspended system's name.
	Text string
	// Err is the cause of a ReloadFailed or a Suspended.
	Err error
}

// MessageKind says what a [Message] is about.
type MessageKind int

// The kinds of message.
const (
	Warning MessageKind = iota
	Reloaded
	ReloadFailed
	Suspended
)

// String gives the message as ncsrun prints it.
func (m Message) String() string {
	switch m.Kind {
	case Reloaded:
		return "reloaded " + m.Text
	case ReloadFailed:
		return "reload failed: " + Describe(m.Err)
	case Suspended:
		return fmt.Sprintf("error: %s\n  %s is suspended until the next save", Describe(m.Err), m.Text)
	}
	return "warning: " + m.Text
}

// Problems describes what stays wrong until a file is saved, with [Options.Watch]:
// a reload that failed, and each system or startup that is suspended.
func (r *Runtime) Problems() (problems []string) {
	add := func(text string) {
		if text != "" {
			problems = append(problems, text)
		}
	}
	add(r.inspection.reloadFailure)
	add(r.live.startupFailure)
	for _, system := range r.live.schedule {
		add(system.failure)
	}
	return problems
}

func (r *Runtime) log(message Message) {
	// What the script printed first should be read first. A failure is reported by the tick.
	_ = r.output.Flush()
	r.logging.Lock()
	defer r.logging.Unlock()
	r.inspection.log(message)
	r.options.Log(message)
}

// guard turns a panic inside the engine into an error, so that a script which
// finds a bug in it cannot take the host and the world down.
func guard(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("internal error, please report it: %v", cause)
	}
}
