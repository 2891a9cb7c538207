package frontend

import (
	"fmt"
	"slices"

	"github.com/ncsrun/ncs/internal/compiler/ir"
	"github.com/ncsrun/ncs/internal/compiler/kernel"
	"github.com/ncsrun/ncs/internal/lua51/profile"
	"github.com/ncsrun/ncs/internal/sim"
)

// Here returns the line that is being compiled.
func (c *Compiler) Here() sim.Position { return sim.Position{File: c.active.file, Line: c.line} }

// note makes one at a line. Inside another file, such as a library, it is put at
// the call from the pass's own file, which the script's author can do something about.
func (c *Compiler) note(reason, advice string) sim.Note {
	note := sim.Note{Position: c.Here(), Reason: reason, Advice: advice}
	for a := c.active; note.Position.File != c.Kernel.Start.File && a.caller != nil; a = a.caller {
		note.Position, note.Reason = sim.Position{File: a.caller.file, Line: a.calledAt}, fmt.Sprintf("%s (at %s)", reason, c.Here())
	}
	return note
}

// currentLine numbers the line that is being compiled, with the calls that lead to it.
func (c *Compiler) currentLine() int32 {
	at := site{call: c.active.site, name: c.line}
	number, known := c.lines[at]
	if !known {
		var stack []profile.Frame
		for a, line := c.active, c.line; a.caller != nil; a, line = a.caller, a.calledAt {
			stack = append(stack, profile.Frame{Function: fmt.Sprintf("%s:%d", a.file, a.expression.Line()), File: a.file, Line: line})
		}
		if stack == nil { // the loads and stores around the function
			stack = []profile.Frame{{Function: c.Kernel.Start.String(), File: c.active.file, Line: c.line}}
		}
		number = int32(len(c.Kernel.Stacks))
		c.lines[at], c.Kernel.Stacks = number, append(c.Kernel.Stacks, stack)
	}
	return number
}

func (c *Compiler) newExit(reason, advice string, cause kernel.Cause) int {
	if advice == "" && cause < kernel.Scalar {
		advice = "if that is intended, test for it first, or keep it to few entities"
	} else if advice == "" && cause == kernel.Interpreted {
		advice = "do it under a condition that few entities meet, or in a system of its own"
	} else if advice == "" {
		advice = "scalar code does this, one entity at a time; to keep the rest in lanes, do it under a condition that few entities meet, or in a system of its own"
	}
	exit := kernel.Exit{Note: c.note(reason, advice), Cause: cause}
	if i := slices.Index(c.Kernel.Exits, exit); i >= 0 {
		return i
	}
	c.Kernel.Exits = append(c.Kernel.Exits, exit)
	return len(c.Kernel.Exits) - 1
}

func (c *Compiler) abandon(reason, advice string, cause kernel.Cause) {
	c.Trap(c.now.mask, c.newExit(reason, advice, cause))
	panic(abandoned{})
}

// Exit leaves all current lanes to scalar code, and does not return.
func (c *Compiler) Exit(reason, advice string) { c.abandon(reason, advice, kernel.Scalar) }

// fail is Exit for the end of a chain of checks.
func (c *Compiler) fail(reason string) { c.abandon(reason, "", kernel.Check) }

// ExitIf leaves the current lanes in which condition holds to scalar code.
func (c *Compiler) ExitIf(condition ir.Value, reason string) {
	if condition == c.True {
		c.Exit(reason, "")
	}
	if mask := c.Op(ir.And, c.now.mask, condition); mask != c.False {
		c.Trap(mask, c.newExit(reason, "", kernel.Check))
	}
}

// TryHelper is Invoke for a helper that may trap, for the given reason.
func (c *Compiler) TryHelper(h *ir.Helper, reason string, args ...ir.Value) ir.Value {
	return c.TryCall(h, c.newExit(reason, "", kernel.Check), c.now.mask, args...)
}

// assuming answers a question about the uniforms and lookups, and makes the kernel
// fit only while the answer stays the same.
func (c *Compiler) assuming(question func() bool) bool {
	answer := question()
	c.Kernel.Guards = append(c.Kernel.Guards, func() bool { return question() == answer })
	return answer
}

// guard is assuming for something without which the current lanes exit.
func (c *Compiler) guard(holds func() bool, reason string) {
	if !c.assuming(holds) {
		c.Exit(reason, "")
	}
}
