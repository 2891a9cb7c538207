package compile

import (
	"slices"

	"github.com/ncsrun/ncs/internal/kernel"
	"github.com/ncsrun/ncs/internal/sim"
)

// An exit is a place where a lane is handed to the interpreter.
type exit struct {
	at             sim.Position
	reason, advice string
	// check is set if only odd values or errors lead there. The other kind is
	// code that does not compile.
	check bool
	// meeting is set if it only ends a speculative batch, and needs no interpreter.
	meeting bool
	// stale is set if compiling again might make it needless.
	stale bool
	tally *tally
}

// A tally counts one exit over all of a function's kernels.
type tally struct {
	note  sim.Note
	taken uint64
}

func (c *compiler) here() sim.Position { return sim.Position{File: c.active.file, Line: c.line} }

func (c *compiler) newExit(reason, advice string, check bool) int {
	if advice == "" && check {
		advice = "if that is intended, test for it first, or keep it to few entities"
	} else if advice == "" {
		advice = "unless it is a mistake, do it under a condition that few entities meet, or in a system without a query"
	}
	note := sim.Note{Position: c.here(), Reason: reason, Advice: advice}
	i := slices.IndexFunc(c.entry.tallies, func(t *tally) bool { return t.note == note })
	if i < 0 {
		i, c.entry.tallies = len(c.entry.tallies), append(c.entry.tallies, &tally{note: note})
	}
	c.exits = append(c.exits, exit{at: c.here(), reason: reason, advice: advice, check: check, tally: c.entry.tallies[i]})
	return len(c.exits) - 1
}

// exit sends all current lanes to the interpreter, and does not return.
func (c *compiler) exit(reason, advice string) {
	c.Trap(c.now.mask, c.newExit(reason, advice, false))
	panic(abandoned{})
}

// fail is exit for the end of a chain of checks.
func (c *compiler) fail(reason string) {
	c.Trap(c.now.mask, c.newExit(reason, "", true))
	panic(abandoned{})
}

// exitIf sends the current lanes in which condition holds to the interpreter.
func (c *compiler) exitIf(condition kernel.Value, reason string) {
	if condition == c.True {
		c.exit(reason, "")
	}
	if mask := c.Op(kernel.And, c.now.mask, condition); mask != c.False {
		c.Trap(mask, c.newExit(reason, "", true))
	}
}

// tryCall calls a function that may exit.
func (c *compiler) tryCall(function *kernel.Function, reason string, args ...kernel.Value) kernel.Value {
	return c.TryCall(function, c.newExit(reason, "", true), c.now.mask, args...)
}

// guard makes the kernel depend on something that is checked when a pass
// starts. If it does not hold now, the current lanes exit.
func (c *compiler) guard(holds func() bool, reason string) {
	now := holds()
	c.guards = append(c.guards, func() bool { return holds() == now })
	if !now {
		c.exit(reason, "")
	}
}

// becauseOf notes a line that makes the kernel serial, unless it is so anyway.
func (c *compiler) becauseOf(at sim.Position, reason, advice string) {
	if c.entity != 0 && !slices.ContainsFunc(c.serialBecause, func(n sim.Note) bool { return n.Position == at }) {
		c.serialBecause = append(c.serialBecause, sim.Note{Position: at, Reason: "serial: " + reason, Advice: advice})
	}
}

// obstacle is the exit that best explains why no lane gets through.
func (k *compiled) obstacle() exit {
	if i := slices.IndexFunc(k.exits, func(x exit) bool { return !x.check }); i >= 0 {
		return k.exits[i]
	}
	return k.exits[len(k.exits)-1]
}
