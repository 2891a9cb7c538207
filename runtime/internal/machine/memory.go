// Package machine finds out what this process may use.
package machine

import (
	"math"
	"sync"

	"github.com/KimMachineGun/automemlimit/memlimit"
)

// Memory is the least of the machine's memory, the container's limit and the
// process's address space, in bytes. It is 0 if none of them is known.
var Memory = sync.OnceValue(func() uint64 {
	least := uint64(math.MaxUint64)
	for _, source := range []memlimit.Provider{memlimit.FromSystem, memlimit.FromCgroup, addressSpace} {
		if limit, err := source(); err == nil {
			least = min(least, limit)
		}
	}
	if least >= math.MaxInt64 {
		return 0
	}
	return least
})
