package luabind

import (
	"context"
	"errors"
	"fmt"

	"github.com/ncsrun/ncs/ecs"
	"github.com/ncsrun/ncs/internal/lua51"
	"github.com/ncsrun/ncs/internal/sim"
)

// Position is a line of a script.
type Position struct {
	File string
	Line int
}

// String returns "file:line", or the file alone if the line is unknown.
func (p Position) String() string { return sim.Position(p).String() }

// Error is a fault in a script. After an interrupt it matches [context.Canceled].
type Error struct {
	Position Position
	Message  string
	// Source is the text of the line.
	Source string
	// System is what was running, such as `system "move"` or `startup "units"`.
	// It is "" at the top level.
	System string
	// Entity is the one being visited, or 0.
	Entity    ecs.Entity
	Traceback string
	// Warning marks a finding of [Script.Check] that need not be a fault.
	Warning bool
	// ExitCode is set if the script called os.exit, which needs Options.AllowIO.
	ExitCode *int

	cause error
}

// Error returns "file:line: message".
func (e *Error) Error() string {
	if e.Position.File == "" {
		return e.Message
	}
	return e.Position.String() + ": " + e.Message
}

// Unwrap returns the Go error behind the fault, if there is one.
func (e *Error) Unwrap() error { return e.cause }

// blame turns err into an *Error of what was running, which is declared at
// fallback. An error from something that this ran in its turn stays as it is.
func (s *Script) blame(err error, running string, fallback sim.Position) error {
	if err == nil {
		return nil
	}
	if inner, ok := errors.AsType[*Error](err); ok {
		return inner
	}
	fault := &Error{Position: Position(fallback), Message: err.Error(), System: running, cause: err}
	if declaration, ok := errors.AsType[*sim.DeclarationError](err); ok {
		fault.Position = Position(declaration.Position)
	}
	if visit, ok := errors.AsType[*sim.EntityError](err); ok {
		fault.Entity = visit.Entity
	}
	if thrown, ok := errors.AsType[*lua51.Error](err); ok {
		fault.Message, fault.Source, fault.Traceback = thrown.Message, thrown.SourceLine, thrown.Traceback
		if thrown.File != "" {
			fault.Position = Position{File: thrown.File, Line: thrown.Line}
		}
		if thrown.Exit {
			fault.ExitCode = new(thrown.ExitCode)
		} else if thrown.Interrupt {
			fault.cause = errors.Join(err, context.Canceled)
		}
	}
	return s.withSource(fault)
}

func (s *Script) errorAt(position sim.Position, format string, arguments ...any) *Error {
	return s.withSource(&Error{Position: Position(position), Message: fmt.Sprintf(format, arguments...)})
}

func (s *Script) withSource(fault *Error) *Error {
	if fault.Source == "" {
		fault.Source = s.module.State.SourceLine(fault.Position.File, fault.Position.Line)
	}
	return fault
}
