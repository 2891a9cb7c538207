package exec

import (
	"math"
	"time"

	"github.com/ncsrun/ncs/internal/compiler/ir"
)

// A tier is a way to run a pass.
type tier uint8

const (
	vectorTier tier = iota
	scalarTier
)

// How tiers are compared. Tests change it.
var (
	firstTier = vectorTier
	// windowsToJudge is how many windows a wait is cut into, and the most in a trial.
	windowsToJudge = 4
	// firstWait is how long the chosen tier runs before the other gets a trial. It
	// grows after each, up to longestWait, so trials soon cost next to nothing.
	firstWait, longestWait = 8 * time.Millisecond, 2 * time.Second
	// trialWindow is the time over which the other tier's cost is taken.
	trialWindow = 150 * time.Microsecond
	// unbeatable is a cost, in nanoseconds a visit, that the scalar tier cannot undercut.
	unbeatable = 5.0
	// margin is the share of the chosen tier's cost that the other must get below.
	margin = 0.85
)

// A chooser picks the quicker tier for one function by timing both. The vector tier
// nearly always wins, but not when many lanes exit, when their loops differ much
// in length, or when a pass is too short to pay for binding its kernel.
//
// A busy machine only ever adds time, so a tier is judged by its best window.
type chooser struct {
	chosen  tier
	onTrial bool
	wait    time.Duration
	// doubtful is set once the vector tier has met one of those things.
	doubtful bool
	// best is the chosen tier's least cost for a visit since the last trial.
	best float64
	// spent and visits make up the current window, and windows counts those before it.
	spent           time.Duration
	visits, windows int
}

// next returns the tier to use, and how many entities it may take before it is timed.
func (c *chooser) next() (t tier, most int) {
	switch {
	case c.onTrial && c.chosen == vectorTier:
		return scalarTier, 1 + int(float64(trialWindow)/8/c.best)
	case c.onTrial:
		return vectorTier, ir.Lanes + int(float64(trialWindow)/c.best)
	case c.chosen == scalarTier:
		return scalarTier, 16 * ir.Lanes
	}
	return vectorTier, math.MaxInt
}

// record takes the time of what next allowed.
func (c *chooser) record(spent time.Duration, visits int) {
	length := trialWindow
	if !c.onTrial {
		length = max(c.wait, firstWait) / time.Duration(windowsToJudge)
	}
	if c.spent, c.visits = c.spent+spent, c.visits+visits; c.spent < length || c.visits == 0 {
		return
	}
	cost := max(float64(c.spent)/float64(c.visits), 0.01)
	c.spent, c.visits, c.windows = 0, 0, c.windows+1
	switch {
	case !c.onTrial:
		if c.windows == 1 || cost < c.best {
			c.best = cost
		}
		if c.windows == windowsToJudge {
			c.onTrial, c.windows = c.chosen == scalarTier || c.doubtful && c.best > unbeatable, 0
			c.doubtful = false
		}
	case cost < margin*c.best:
		// The entities of a trial may have been easy ones, so a new scalar choice is soon checked.
		if c.chosen, c.onTrial, c.windows = 1-c.chosen, false, 0; c.chosen == scalarTier {
			c.wait /= 2
		} else {
			c.wait = min(8*max(c.wait, firstWait), longestWait)
		}
	case c.windows == windowsToJudge, c.windows > 1 && cost > 3*c.best: // the first may have gone on compiling
		c.onTrial, c.windows, c.wait = false, 0, min(4*max(c.wait, firstWait), longestWait)
	}
}

// postpone keeps the vector tier for another wait.
func (c *chooser) postpone() {
	if !c.onTrial && c.chosen == vectorTier {
		c.spent, c.visits, c.windows = 0, 0, 0
	}
}
