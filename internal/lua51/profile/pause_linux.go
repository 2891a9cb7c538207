package profile

import (
	"syscall"
	"time"
)

// pause goes round time.Sleep, which on Linux takes a millisecond or more.
func pause(duration time.Duration) {
	length := syscall.NsecToTimespec(int64(duration))
	_ = syscall.Nanosleep(&length, nil) // waking early is harmless
}
