package machine

import "golang.org/x/sys/unix"

// addressSpace is what `ulimit -v` leaves for data. Go reserves address space
// far beyond what it uses, and cannot reuse a freed range for a larger slice,
// so only half counts.
func addressSpace() (uint64, error) {
	var limit unix.Rlimit
	err := unix.Getrlimit(unix.RLIMIT_AS, &limit)
	return limit.Cur / 2, err
}
