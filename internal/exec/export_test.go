package exec

import (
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

// SwitchTiers makes passes change tier as often as they can, until the result is called.
func SwitchTiers() (restore func()) {
	wait, longest, window, floor, share := firstWait, longestWait, trialWindow, unbeatable, margin
	firstWait, longestWait, trialWindow, unbeatable, margin = 0, 0, 0, 0, 1
	return func() { firstWait, longestWait, trialWindow, unbeatable, margin = wait, longest, window, floor, share }
}
