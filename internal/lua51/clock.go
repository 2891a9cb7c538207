package lua51

import "time"

// Clock adds up the time spent interpreting.
type Clock struct {
	// MachineRuns counts the entries to scalar machine code.
	MachineRuns uint64

	interpreting bool
	total        time.Duration // less the start of the present stretch, while interpreting
}

var clockOrigin = time.Now()

// Clock returns the state's clock.
func (s *State) Clock() *Clock { return &s.clock }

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

// Interpreted returns the total so far.
func (c *Clock) Interpreted() time.Duration {
	if c.interpreting {
		return c.total + time.Since(clockOrigin)
	}
	return c.total
}
