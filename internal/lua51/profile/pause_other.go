//go:build !linux

package profile

import "time"

func pause(duration time.Duration) { time.Sleep(duration) }
