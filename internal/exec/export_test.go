package exec

import (
	"math"
	"time"

	"github.com/ncsrun/ncs/internal/compiler/ir"
	"github.com/ncsrun/ncs/internal/compiler/kernel"
)

// Small worlds must reach the threaded paths too, and modes must not depend on the clock.
func init() { workPerThread, shareSize, firstWait, ir.Verifying = 1, ir.Lanes, time.Hour, true }

// LimitLog makes the log of effects small, until the result is called.
func LimitLog(words int) (restore func()) {
	old := kernel.MaxLogged
	kernel.MaxLogged = words
	return func() { kernel.MaxLogged = old }
}

// StartScalar keeps new functions in the scalar tier, until the result is called.
func StartScalar() (restore func()) {
	firstTier = scalarTier
	return func() { firstTier = vectorTier }
}

// SwitchTiers makes passes change tier as often as they can, until the result is called.
func SwitchTiers() (restore func()) {
	wait, longest, window, floor, share, windows := firstWait, longestWait, trialWindow, unbeatable, margin, windowsToJudge
	firstWait, longestWait, trialWindow, unbeatable, margin, windowsToJudge = 0, 0, 0, 0, math.Inf(1), 1
	return func() {
		firstWait, longestWait, trialWindow, unbeatable, margin, windowsToJudge = wait, longest, window, floor, share, windows
	}
}
