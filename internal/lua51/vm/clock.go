package vm

import "time"

// Clock adds up the time spent interpreting. It reads the time only when that
// starts or stops, which a hot loop never does.
type Clock struct {
	// MachineRuns counts the entries to scalar machine code.
	MachineRuns uint64

	interpreting bool
	total        time.Duration // less the start of the present stretch, while interpreting
}

var clockOrigin = time.Now()

// Switch says whether the interpreter runs from now on, and returns what to switch back to.
func (c *Clock) Switch(interpreting bool) (was bool) {
	if was = c.interpreting; interpreting && !was {
		c.total -= time.Since(clockOrigin)
	} else if was && !interpreting {
		c.total += time.Since(clockOrigin)
	}
	c.interpreting = interpreting
	return was
}

// IsInterpreting returns what the last Switch said.
func (c *Clock) IsInterpreting() bool { return c.interpreting }

// Interpreted returns the total so far.
func (c *Clock) Interpreted() time.Duration {
	if c.interpreting {
		return c.total + time.Since(clockOrigin)
	}
	return c.total
}
